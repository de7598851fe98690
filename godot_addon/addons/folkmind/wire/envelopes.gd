extends RefCounted
## Encodes a request in two steps: its body at the call, and its numbers at each send.

const _Writer := preload("msgpack_writer.gd")

const MAX_NUMBERS_BYTES := 64
## A placeholder that takes all eight bytes, so that any number can be written over it.
const _WIDE := 1 << 62
const _FIXMAP := 0x80

var _writer := _Writer.new()
## By operation: the map's size, the operation and the key of the arguments.
var _starts := {}
var _read_numbers := StreamPeerBuffer.new()
var _write_numbers := StreamPeerBuffer.new()
var _ends: Array[int] = []


func _init() -> void:
	_read_numbers.big_endian = true
	_write_numbers.big_endian = true
	_read_numbers.put_data(_writer.pack(_WIDE, _writer.pack("id")))
	for key: String in ["id", "seq", "oldest", "epoch"]:
		_write_numbers.put_data(_writer.pack(_WIDE, _writer.pack(key)))
		_ends.append(_write_numbers.get_size())


## Returns the body, or no bytes if the arguments cannot be encoded.
## With [param holds], the sidecar is asked to keep the answer current.
func open(operation: String, arguments: Dictionary, writes: bool, holds: bool) -> PackedByteArray:
	if not _starts.has(operation):
		var start := PackedByteArray([_FIXMAP | (6 if writes else 3)])
		for text: String in ["op", operation, "args"]:
			start = _writer.pack(text, start)
		_starts[operation] = start
	var body := _writer.pack(arguments, _starts[operation])
	if holds and body:
		body[0] += 1
		return _writer.pack(true, _writer.pack("hold", body))
	return body


func get_error() -> String:
	return _writer.error


func finish_read(body: PackedByteArray, id: int) -> PackedByteArray:
	_read_numbers.seek(_ends[0] - 8)
	_read_numbers.put_64(id)
	return body + _read_numbers.get_data_array()


## [param numbers] are the id, the write's number, that of the oldest write, and the epoch.
func finish_write(body: PackedByteArray, numbers: Array[int]) -> PackedByteArray:
	for index in numbers.size():
		_write_numbers.seek(_ends[index] - 8)
		_write_numbers.put_64(numbers[index])
	return body + _write_numbers.get_data_array()
