extends RefCounted
## Translates between the Microverse game's memory dictionaries and Folkmind's memories.

const _Entry := preload("../entry.gd")

## This key marks a dictionary that Folkmind has stored. The mark stays in the game's own saves too.
const ID := "folkmind_id"

const _OWN_FIELDS := "microverse"
## In the order of MemoryType.
const _CATEGORIES := ["personal", "interaction", "task", "emotion", "event"]
## Memories with the importance HIGH or more are the last to be consolidated.
const _IMPORTANCES := {1: 0.2, 3: 0.5, 5: 0.7, 10: 1.0}
const _NORMAL := 3
const _MAX_DEPTH := 8


static func make(content: String, type: int, importance: int) -> Dictionary:
	var now := Time.get_unix_time_from_system()
	return {
		"content": content,
		"timestamp": _format_time(now),
		"type": type,
		"importance": importance,
		"created_at": now,
		ID: _Entry.mint_id(),
	}


static func has_content(memory: Variant) -> bool:
	if memory is not Dictionary or memory.get("content") == null:
		return false
	return not str(memory.content).strip_edges().is_empty()


## Returns Unix time, or 0 for a memory that gives none.
static func get_time(memory: Dictionary) -> float:
	return _get_number(memory, "created_at", _get_number(memory, "timestamp", 0))


static func get_importance(memory: Dictionary) -> float:
	return _get_number(memory, "importance", _NORMAL)


static func is_older(one: Dictionary, other: Dictionary) -> bool:
	return get_time(one) < get_time(other)


## The same in every run. It takes whole seconds, since a JSON save rounds the rest.
static func get_fingerprint(memory: Dictionary) -> String:
	return ("%d %s" % [get_time(memory), memory.content]).sha256_text().left(24)


static func describe(memory: Dictionary) -> String:
	var content := str(memory.get("content", ""))
	var time: Variant = memory.get("timestamp")
	if time is float or time is int:
		time = _format_time(time)
	return "[%s] %s" % [time, content] if time else content


static func to_stored(memory: Dictionary) -> Dictionary:
	var own_fields := {}
	for key: Variant in memory:
		if key not in ["content", ID] and _is_plain({key: memory[key]}):
			own_fields[key] = memory[key]
	var type := int(_get_number(memory, "type", 0))
	return {
		"id": memory[ID],
		"content": str(memory.content),
		"timestamp": int(get_time(memory)),
		"category": _CATEGORIES[type if type in range(_CATEGORIES.size()) else 0],
		"importance": _to_fraction(get_importance(memory)),
		"metadata": {_OWN_FIELDS: own_fields},
	}


static func from_stored(stored: _Entry) -> Dictionary:
	var memory := {
		"content": stored.content,
		"type": maxi(0, _CATEGORIES.find(stored.category)),
		"importance": _NORMAL,
		"created_at": float(stored.timestamp),
		ID: stored.id,
	}
	memory.merge(stored.metadata.get(_OWN_FIELDS, {}), true)
	if not stored.metadata.has(_OWN_FIELDS):
		memory["timestamp"] = _format_time(stored.timestamp)
	# They differ if the memory was made or changed through Folkmind's own calls.
	if _to_fraction(get_importance(memory)) != stored.importance:
		memory.importance = 1
		for level: int in _IMPORTANCES:
			if stored.importance >= _IMPORTANCES[level]:
				memory.importance = level
	return memory


static func _to_fraction(importance: float) -> float:
	var fraction: float = _IMPORTANCES[1]
	for level: int in _IMPORTANCES:
		if importance >= level:
			fraction = _IMPORTANCES[level]
	return fraction


static func _get_number(memory: Dictionary, key: String, default: float) -> float:
	var value: Variant = memory.get(key)
	return value if value is int or (value is float and is_finite(value)) else default


static func _format_time(unix_time: float) -> String:
	var local_time: int = int(unix_time) + Time.get_time_zone_from_system().bias * 60
	return Time.get_datetime_string_from_unix_time(local_time, true).left(-3)


## Without this check, a node in one of a memory's fields would make the sidecar refuse the memory.
static func _is_plain(value: Variant, depth := 0) -> bool:
	if value is Dictionary:
		for key: Variant in value:
			if key is not String and key is not StringName:
				return false
		value = value.values()
	if value is Array:
		for item: Variant in value:
			if depth == _MAX_DEPTH or not _is_plain(item, depth + 1):
				return false
		return true
	if value is float:
		return is_finite(value)
	return typeof(value) in [TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_STRING, TYPE_STRING_NAME]
