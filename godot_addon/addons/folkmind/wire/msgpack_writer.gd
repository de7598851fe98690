extends RefCounted
## Encodes Variants as msgpack.
##
## Names and node paths become strings. Packed arrays, vectors and colours become lists.

const MAX_DEPTH := 64
const _NO_BYTES: PackedByteArray = []
const _MAX_CACHED_KEYS := 1024
const _MAX_CACHED_KEY_BYTES := 32

## Why the last [method pack] failed. Empty if it did not.
var error := ""

var _bytes := PackedByteArray()
var _path := ""
## The tag of a float, then room for any number.
var _number := StreamPeerBuffer.new()
var _packed_keys := {}


func _init() -> void:
	_number.big_endian = true
	_number.put_u8(0xCB)


## Returns [param prefix] and the encoded value, or no bytes if it has none. See [member error].
func pack(value: Variant, prefix := _NO_BYTES) -> PackedByteArray:
	var packed := prefix.duplicate()
	_bytes = packed
	var succeeded := _write(value, 0)
	_bytes = _NO_BYTES
	if succeeded:
		error = ""
		return packed
	error = "%s %s" % [_path.trim_prefix(".").left(120) if _path else "the value", error]
	_path = ""
	return PackedByteArray()


# A chain of comparisons is several times faster than a match.
func _write(value: Variant, depth: int) -> bool:
	var type := typeof(value)
	if type == TYPE_DICTIONARY:
		return _write_map(value, depth + 1)
	if type == TYPE_ARRAY:
		return _write_list(value, depth + 1)
	if type == TYPE_FLOAT:
		_number.seek(1)
		_number.put_double(value)
		_bytes.append_array(_number.get_data_array())
	elif type == TYPE_INT:
		_write_integer(value)
	elif type == TYPE_STRING or type == TYPE_STRING_NAME or type == TYPE_NODE_PATH:
		_write_text(value)
	elif type == TYPE_BOOL:
		_bytes.append(0xC3 if value else 0xC2)
	elif type == TYPE_NIL:
		_bytes.append(0xC0)
	elif type == TYPE_PACKED_BYTE_ARRAY:
		_write_size(value.size(), 0xC4, 0xC5)
		_bytes.append_array(value)
	else:
		return _write_as_list(value, depth + 1)
	return true


func _write_text(text: String) -> void:
	var utf8 := text.to_utf8_buffer()
	var size := utf8.size()
	if size < 32:
		_bytes.append(0xA0 | size)
	else:
		_write_size(size, 0xD9, 0xDA)
	_bytes.append_array(utf8)


func _write_map(map: Dictionary, depth: int) -> bool:
	if depth > MAX_DEPTH:
		return _refuse_depth()
	var size := map.size()
	if size < 16:
		_bytes.append(0x80 | size)
	else:
		_write_size(size, 0, 0xDE)
	for key: Variant in map:
		var packed_key: PackedByteArray = _packed_keys.get(key, _NO_BYTES)
		if not packed_key.is_empty():
			_bytes.append_array(packed_key)
		elif not _write_key(key):
			return false
		var value: Variant = map[key]
		if value is String:
			_write_text(value)
		elif not (_write_map(value, depth + 1) if value is Dictionary else _write(value, depth)):
			_path = ".%s%s" % [key, _path]
			return false
	return true


func _write_key(key: Variant) -> bool:
	var type := typeof(key)
	# A list or a map as a key would make the whole message unreadable to the sidecar.
	if type > TYPE_STRING and type != TYPE_STRING_NAME and type != TYPE_NODE_PATH:
		error = "has a key of type %s; keys must be text or integers" % type_string(type)
		return false
	var start := _bytes.size()
	_write(key, 0)
	var is_short := _bytes.size() - start <= _MAX_CACHED_KEY_BYTES
	if type >= TYPE_STRING and is_short and _packed_keys.size() < _MAX_CACHED_KEYS:
		_packed_keys[key] = _bytes.slice(start)
	return true


func _write_list(list: Array, depth: int) -> bool:
	if depth > MAX_DEPTH:
		return _refuse_depth()
	var size := list.size()
	if size < 16:
		_bytes.append(0x90 | size)
	else:
		_write_size(size, 0, 0xDC)
	for index in size:
		var value: Variant = list[index]
		if value is String:
			_write_text(value)
		elif not _write(value, depth):
			_path = "[%d]%s" % [index, _path]
			return false
	return true


func _write_as_list(value: Variant, depth: int) -> bool:
	var type := typeof(value)
	match type:
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return _write_list([value.x, value.y], depth)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return _write_list([value.x, value.y, value.z], depth)
		TYPE_VECTOR4, TYPE_VECTOR4I:
			return _write_list([value.x, value.y, value.z, value.w], depth)
		TYPE_COLOR:
			return _write_list([value.r, value.g, value.b, value.a], depth)
	if type > TYPE_PACKED_BYTE_ARRAY:
		return _write_list(Array(value), depth)
	var kind := type_string(type)
	if type == TYPE_OBJECT:
		kind = value.get_class() if is_instance_valid(value) else "freed Object"
	error = "is of type %s; use text, numbers, arrays and dictionaries" % kind
	return false


func _write_integer(number: int) -> void:
	if number >= -32 and number < 128:
		_bytes.append(number & 0xFF)
		return
	# Tags for 1, 2, 4 and 8 bytes follow each other. A negative number needs a bit for its sign.
	var tag := 0xCC if number > 0 else 0xD0
	var magnitude := number if number > 0 else ~number
	var shift := 8 if number > 0 else 7
	var width := 1
	while width < 8 and magnitude >> shift != 0:
		shift += 8 * width
		width *= 2
		tag += 1
	_bytes.append(tag)
	_write_big_endian(number, width)


## [param tag8] is 0 for a type that has no one-byte size. The four-byte tag follows [param tag16].
func _write_size(size: int, tag8: int, tag16: int) -> void:
	if tag8 != 0 and size < 0x100:
		_bytes.append(tag8)
		_bytes.append(size)
	elif size < 0x10000:
		_bytes.append(tag16)
		_write_big_endian(size, 2)
	else:
		_bytes.append(tag16 + 1)
		_write_big_endian(size, 4)


func _write_big_endian(number: int, width: int) -> void:
	_number.seek(1)
	_number.put_64(number)
	_bytes.append_array(_number.get_data_array().slice(-width))


func _refuse_depth() -> bool:
	error = "is nested more than %d levels deep, or contains itself" % MAX_DEPTH
	return false
