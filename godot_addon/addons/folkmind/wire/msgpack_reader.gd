extends RefCounted
## Decodes msgpack. It refuses what a Variant cannot hold: extensions and integers from 2^63.

const MAX_DEPTH := 64
const _CUT := "the data ends in the middle of a value"

## Why the last [method unpack] failed. Empty if it did not.
var error := ""

var _bytes := PackedByteArray()
var _size := 0
var _at := 0
var _stream := StreamPeerBuffer.new()


func _init() -> void:
	_stream.big_endian = true


## Returns the one value in [param bytes], or null if there is none. See [member error].
func unpack(bytes: PackedByteArray) -> Variant:
	error = ""
	_bytes = bytes
	_stream.data_array = bytes
	_size = bytes.size()
	_at = 0
	var values := _read_list(1, 0)
	_bytes = PackedByteArray()
	_stream.clear()
	if error.is_empty() and _at < _size:
		error = "more bytes follow the first value"
	return values[0] if error.is_empty() else null


## A call costs more than most values do, so all that a memory's row holds is decoded in this loop.
func _read_list(count: int, depth: int) -> Array:
	var list := []
	var bytes := _bytes
	var size := _size
	var at := _at
	if depth > MAX_DEPTH:
		return _refuse("it is nested more than %d levels deep" % MAX_DEPTH)
	if count > size - at:
		return _refuse(_CUT)
	list.resize(count)
	for index in count:
		if at >= size:
			return _refuse(_CUT)
		var tag := bytes[at]
		at += 1
		if tag == 0xA0:
			list[index] = ""
		elif tag & 0xE0 == 0xA0 or (tag == 0xD9 and at < size):
			var length := tag - 0xA0
			if tag == 0xD9:
				length = bytes[at]
				at += 1
			if at + length < size and bytes[at] != 0xEF:
				_stream.seek(at)
				list[index] = _stream.get_utf8_string(length)
				at += length
			else:
				_at = at
				list[index] = _read_text(length)
				at = _at
		elif tag | 1 == 0xC3:
			list[index] = tag == 0xC3
		elif tag == 0xCB and at + 8 <= size:
			_stream.seek(at)
			list[index] = _stream.get_double()
			at += 8
		elif tag < 0x80:
			list[index] = tag
		elif tag == 0x90 and depth < MAX_DEPTH:
			list[index] = []
		elif tag == 0x80 and depth < MAX_DEPTH:
			list[index] = {}
		elif tag == 0xCE and at + 4 <= size:
			_stream.seek(at)
			list[index] = _stream.get_u32()
			at += 4
		elif tag == 0xCD and at + 2 <= size:
			list[index] = bytes[at] << 8 | bytes[at + 1]
			at += 2
		else:
			_at = at
			if tag >= 0x90 and tag < 0xA0:
				list[index] = _read_list(tag - 0x90, depth + 1)
			elif tag == 0xDC and at + 2 <= size:
				_at += 2
				list[index] = _read_list(bytes[at] << 8 | bytes[at + 1], depth + 1)
			elif tag != 0xC0:
				list[index] = _read_other(tag, depth + 1)
			if error:
				return []
			at = _at
	_at = at
	return list


func _read_other(tag: int, depth: int) -> Variant:
	var value: Variant = null
	if tag >= 0xE0:
		value = tag - 0x100
	elif tag >= 0xD9 and tag <= 0xDB:
		value = _read_text(_read_unsigned(1 << (tag - 0xD9)))
	elif tag == 0xDC or tag == 0xDD:
		value = _read_list(_read_unsigned(2 << (tag - 0xDC)), depth)
	elif tag < 0x90:
		value = _read_map(tag - 0x80, depth)
	elif tag >= 0xCC and tag <= 0xCF:
		value = _read_unsigned(1 << (tag - 0xCC))
		if value < 0:
			_refuse("an integer does not fit Godot's 64 bits")
	elif tag >= 0xD0 and tag <= 0xD3:
		value = _read_signed(1 << (tag - 0xD0))
	elif tag == 0xDE or tag == 0xDF:
		value = _read_map(_read_unsigned(2 << (tag - 0xDE)), depth)
	elif tag >= 0xC4 and tag <= 0xC6:
		var length := _read_unsigned(1 << (tag - 0xC4))
		if _take(length):
			value = _bytes.slice(_at - length, _at)
	elif tag == 0xCA:
		value = _stream.get_float() if _take(4) else 0.0
	elif tag == 0xCB:
		value = _stream.get_double() if _take(8) else 0.0
	else:
		_refuse("byte 0x%X starts an extension or no value at all" % tag)
	return value


func _read_map(count: int, depth: int) -> Dictionary:
	var map := {}
	var items := _read_list(count * 2, depth)
	for index in range(0, items.size(), 2):
		map[items[index]] = items[index + 1]
	return map


func _read_text(length: int) -> String:
	if length == 0 or not _take(length):
		return ""
	var start := _at - length
	if _bytes[start] != 0xEF:
		return _stream.get_utf8_string(length)
	# Godot drops a leading U+FEFF as a byte order mark, so it is given one to drop.
	return (PackedByteArray([0xEF, 0xBB, 0xBF]) + _bytes.slice(start, _at)).get_string_from_utf8()


func _read_unsigned(width: int) -> int:
	if not _take(width):
		return 0
	if width == 1:
		return _stream.get_u8()
	if width == 2:
		return _stream.get_u16()
	return _stream.get_u32() if width == 4 else _stream.get_64()


func _read_signed(width: int) -> int:
	var number := _read_unsigned(width)
	if width < 8 and number >= 1 << (8 * width - 1):
		number -= 1 << (8 * width)
	return number


## Moves past [param length] bytes, if there are so many, and leaves the stream at the first.
func _take(length: int) -> bool:
	if length > _size - _at:
		_refuse(_CUT)
		return false
	_stream.seek(_at)
	_at += length
	return true


func _refuse(cause: String) -> Array:
	if error.is_empty():
		error = cause
	_at = _size
	return []
