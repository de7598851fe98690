extends "scenario.gd"

const Reader := preload("res://addons/folkmind/wire/msgpack_reader.gd")
const Writer := preload("res://addons/folkmind/wire/msgpack_writer.gd")


## Each decoded value goes back both as msgpack and, to not rest on the writer, as Godot's types.
func decode_and_encode() -> void:
	var reader := Reader.new()
	var writer := Writer.new()
	var outcomes := []
	for hex: String in given.messages:
		var value: Variant = reader.unpack(hex.hex_decode())
		var packed := writer.pack(value).hex_encode()
		outcomes.append({"error": reader.error, "value": _describe(value), "packed": packed})
	report("outcomes", outcomes)


func encode_godot_types() -> void:
	var writer := Writer.new()
	var strings: Array[String] = ["a"]
	var values := [
		&"name",
		^"Village/Mara",
		{key = 1},
		strings,
		PackedStringArray(["a", "b"]),
		PackedInt64Array([1, -300]),
		PackedVector2Array([Vector2(1, 2)]),
		Vector3i(1, 2, 3),
		Color(1, 0.5, 0, 1),
	]
	report("packed", writer.pack(values).hex_encode())
	var cycle := []
	cycle.append(cycle)
	var errors := []
	for value: Variant in [{"at": [0, self]}, {Vector2.ONE: 1}, cycle, report]:
		var size := writer.pack(value).size()
		errors.append([size, writer.error])
	cycle.clear()
	report("errors", errors)


func _describe(value: Variant) -> Variant:
	match typeof(value):
		TYPE_INT:
			return "int %d" % value
		TYPE_FLOAT:
			return "float " + PackedFloat64Array([value]).to_byte_array().hex_encode()
		TYPE_STRING, TYPE_PACKED_BYTE_ARRAY:
			var is_text := value is String
			return ("text " if is_text else "bytes ") + _to_hex(value)
		TYPE_ARRAY:
			return value.map(_describe)
		TYPE_DICTIONARY:
			return {"keys": _describe(value.keys()), "values": _describe(value.values())}
	return value


func _to_hex(value: Variant) -> String:
	return (value.to_utf8_buffer() if value is String else value).hex_encode()
