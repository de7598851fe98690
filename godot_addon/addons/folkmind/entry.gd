extends "res://addons/folkmind/generated/memory_fields.gd"
## This is [MemoryEntry] without its class name. So the addon still compiles in a project that has
## its own class of that name.

## The addon gives this to the constructor, and then fills in every field. A game does not need it.
const FROM_ROW := {&"from_row": true}
const _NO_INVALID_FIELDS := {}

## This uses Crypto, because a game that seeds its random numbers would repeat them in every run.
static var _id_prefix := Crypto.new().generate_random_bytes(8).hex_encode() + "_"
static var _id_count := 0

var _automatic_id := ""
## Values that do not fit their field. They are sent as given, so that the error names them.
var _invalid_fields := _NO_INVALID_FIELDS


## Copies the writable fields from [param data]. Other keys are ignored.
func _init(data: Dictionary = {}) -> void:
	if is_same(data, FROM_ROW):
		return
	for key: Variant in data:
		var type: int = _FIELD_TYPES.get(key, TYPE_NIL)
		var value: Variant = data[key]
		if type == TYPE_NIL or typeof(value) == TYPE_NIL:
			continue
		if typeof(value) == type and type < TYPE_DICTIONARY:
			set(key, value)
		elif not _convert(key, type, value):
			_invalid_fields = _invalid_fields.merged({key: value})
	if id.is_empty():
		id = mint_id()
		_automatic_id = id


## Returns a new id. No other call returns the same id, in this run of the game or in another.
static func mint_id() -> String:
	_id_count += 1
	return _id_prefix + str(_id_count)


func _to_message(with_automatic_id: bool) -> Dictionary:
	var fields := _get_changed_fields()
	if id.is_empty() and with_automatic_id:
		fields["id"] = mint_id()
	elif id == _automatic_id and not with_automatic_id:
		fields.erase("id")
	for key: Variant in _invalid_fields:
		# A field that the game has set since is no longer a mistake.
		if not fields.has(key) or (key == "id" and id == _automatic_id):
			fields[key] = _invalid_fields[key]
	return fields


func _convert(key: StringName, type: int, value: Variant) -> bool:
	var given := typeof(value)
	if key == &"facts" and given == TYPE_ARRAY:
		facts = value.duplicate(true)
	elif type == TYPE_ARRAY and (given == TYPE_ARRAY or given == TYPE_PACKED_STRING_ARRAY):
		for item: Variant in value:
			if typeof(item) != TYPE_STRING and typeof(item) != TYPE_STRING_NAME:
				return false
		get(key).assign(Array(value))
	elif type == TYPE_DICTIONARY and given == TYPE_DICTIONARY:
		set(key, value.duplicate())
	elif type == TYPE_STRING and given == TYPE_STRING_NAME:
		set(key, String(value))
	elif type == TYPE_FLOAT and given == TYPE_INT:
		set(key, float(value))
	elif type == TYPE_INT and given == TYPE_FLOAT and absf(value) < -UNSET:
		set(key, floori(value))
	else:
		return false
	return true
