extends RefCounted
## Turns the memory rows in a result into entries.

const _Entry := preload("../entry.gd")

const _NAMED_ENTRY_PATH := "res://addons/folkmind/memory_entry.gd"

static var _entry_script: GDScript = _choose_entry_script()


## A shape is "memory" for a row, [shape] for a list, {field: shape} for a map, or null for no rows.
static func revive(shape: Variant, value: Variant) -> Variant:
	if shape == null:
		return value
	if value == null:
		return {} if shape is Dictionary else null
	if shape is String:
		var entry: _Entry = _entry_script.new(_Entry.FROM_ROW)
		entry._read_row(value)
		return entry
	if shape is Array:
		var item_shape: Variant = shape[0]
		var list: Array = value
		for index in list.size():
			list[index] = revive(item_shape, list[index])
	else:
		for field: String in shape:
			value[field] = revive(shape[field], value.get(field))
	return value


## If the project has its own MemoryEntry, the addon's does not compile. Its base class is used
## then.
static func _choose_entry_script() -> GDScript:
	for global_class in ProjectSettings.get_global_class_list():
		if global_class["class"] == &"MemoryEntry" and global_class.path != _NAMED_ENTRY_PATH:
			return _Entry
	return load(_NAMED_ENTRY_PATH)
