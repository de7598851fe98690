extends RefCounted
## Converts a game's arguments for sending. A wrong value is sent too, so that the sidecar's error
## can name it.

const _Entry := preload("../entry.gd")


## An entry's automatic id is left out. It is different in every run, so it identifies nothing.
static func memory(given: Variant) -> Variant:
	if typeof(given) != TYPE_OBJECT or not is_instance_valid(given):
		return given
	if given is _Entry:
		return given._to_message(false)
	return given.to_dict() if given.has_method(&"to_dict") else given


static func memories(given: Array) -> Array:
	return given.map(memory)


## Like [method memory], but it has an id, so that the call can return it without waiting.
static func memory_with_id(given: Variant) -> Variant:
	if is_instance_valid(given) and given is _Entry:
		return given._to_message(true)
	var fields: Variant = memory(given)
	if fields is Dictionary and fields.get("id") == null:
		var identified := {}
		identified.merge(fields)
		identified["id"] = _Entry.mint_id()
		return identified
	return fields


static func memories_with_ids(given: Array) -> Array:
	return given.map(memory_with_id)


static func id_of(fields: Variant) -> String:
	return str(fields["id"]) if typeof(fields) == TYPE_DICTIONARY else ""


static func ids_of(list: Array) -> Array[String]:
	return Array(list.map(id_of), TYPE_STRING, &"", null)


## A batch is identified by the id of its first memory.
static func first_id_of(list: Array) -> String:
	return "" if list.is_empty() else id_of(list[0])


## Keeps only the given keys. The sidecar ignores the others, and they may hold the game's own
## objects.
static func known_keys(given: Dictionary, keys: Array) -> Dictionary:
	var sent := {}
	for key: String in keys:
		if given.has(key):
			sent[key] = given[key]
	return sent
