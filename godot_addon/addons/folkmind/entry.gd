extends "generated/memory_fields.gd"
## All of [MemoryEntry] but its name, so that the addon compiles beside a project's own such class.

## Given to the constructor by the addon, which then fills in every field.
const FROM_ROW := {&"from_row": true}
const _NO_MISFITS := {}

## From Crypto, because a game that seeds its random numbers would repeat them at every run.
static var _id_prefix := Crypto.new().generate_random_bytes(8).hex_encode() + "_"
static var _ids_minted := 0

var _minted_id := ""
## Values that do not fit their field. They are sent as given, so that the error names them.
var _misfits := _NO_MISFITS


## Takes the writable fields from [param data] and ignores its other keys.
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
			_misfits = _misfits.merged({key: value})
	if id.is_empty():
		id = mint_id()
		_minted_id = id


## Returns an id that no other call and no other run returns.
static func mint_id() -> String:
	_ids_minted += 1
	return _id_prefix + str(_ids_minted)


func _to_message(with_minted_id: bool) -> Dictionary:
	var fields := _get_changed_fields()
	if id.is_empty() and with_minted_id:
		fields["id"] = mint_id()
	elif id == _minted_id and not with_minted_id:
		fields.erase("id")
	for key: Variant in _misfits:
		# A field that the game has set since is no longer a mistake.
		if not fields.has(key) or (key == "id" and id == _minted_id):
			fields[key] = _misfits[key]
	return fields


func _convert(key: StringName, type: int, value: Variant) -> bool:
	var given := typeof(value)
	if type == TYPE_ARRAY and (given == TYPE_ARRAY or given == TYPE_PACKED_STRING_ARRAY):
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
