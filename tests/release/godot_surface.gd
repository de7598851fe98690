extends "scenario.gd"
## Reports the addon's public surface, as the engine sees it.

const ADDON := "res://addons/folkmind/"

var _facts := []


func describe() -> void:
	for entry in ProjectSettings.get_global_class_list():
		if entry.path.begins_with(ADDON):
			_facts.append("godot class %s is %s" % [entry["class"], entry.path])
	# Not in the tree, so that they start no sidecar.
	var manager: Node = _instantiate("memory_manager.gd")
	var microverse: Node = _instantiate("compat/microverse.gd")
	_describe_object("godot MemoryManager", manager)
	_describe_object("godot MemoryManager.async", manager.async)
	_describe_object("godot MemoryEntry", _instantiate("memory_entry.gd"))
	_describe_object("godot compat/microverse.gd", microverse)
	manager.free()
	microverse.free()
	_describe_settings()
	report("facts", _facts)


func _instantiate(file: String) -> Object:
	var script: GDScript = load(ADDON + file)
	var object: Object = ClassDB.instantiate(script.get_instance_base_type())
	object.set_script(script)
	return object


func _describe_object(path: String, object: Object) -> void:
	var script: Script = object.get_script()
	_facts.append("%s extends %s" % [path, object.get_class()])
	for method in script.get_script_method_list():
		if _is_public(method.name) or (method.name == "_init" and object is MemoryEntry):
			_describe_method("%s.%s" % [path, method.name], method)
	for declared in script.get_script_signal_list():
		# One fact, since a handler with too few parameters is not called.
		var arguments: Array = declared.args.map(_name_and_type)
		if _is_public(declared.name):
			_facts.append("%s signal %s(%s)" % [path, declared.name, ", ".join(arguments)])
	for property in script.get_script_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and _is_public(property.name):
			var fact := "%s var %s" % [path, _name_and_type(property)]
			# An id is random, and the manager's dictionaries come from the sidecar.
			if property.name != "id" and (not object is Node or property.type < TYPE_OBJECT):
				fact += " = " + var_to_str(object.get(property.name))
			_facts.append(fact)
	while script:
		_describe_constants(path, script.get_script_constant_map())
		script = script.get_base_script()


func _describe_method(path: String, method: Dictionary) -> void:
	var required: int = method.args.size() - method.default_args.size()
	var kind := "static func" if method.flags & METHOD_FLAG_STATIC else "func"
	var result := _type_of(method["return"])
	_facts.append("%s is a %s that requires %d and returns %s" % [path, kind, required, result])
	for i: int in method.args.size():
		var fact := "%s argument %d is %s" % [path, i, _name_and_type(method.args[i])]
		if i >= required:
			fact += " = " + var_to_str(method.default_args[i - required])
		_facts.append(fact)


func _describe_constants(path: String, constants: Dictionary) -> void:
	for key: String in constants.keys().filter(_is_public):
		if constants[key] is Dictionary:
			_describe_constants("%s.%s" % [path, key], constants[key])
		else:
			_facts.append("%s const %s = %s" % [path, key, var_to_str(constants[key])])


func _describe_settings() -> void:
	load(ADDON + "settings.gd").register()
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("folkmind/"):
			var initial := var_to_str(ProjectSettings.property_get_revert(setting.name))
			_facts.append("godot setting %s = %s" % [_name_and_type(setting), initial])
			if setting.hint == PROPERTY_HINT_ENUM:
				for choice: String in setting.hint_string.split(","):
					_facts.append("godot setting %s may be %s" % [setting.name, choice])


func _is_public(member: String) -> bool:
	# The Microverse-style API has this one, though its name looks private.
	return member == "_format_memory_for_display" or member[0] not in "_@"


func _name_and_type(info: Dictionary) -> String:
	return "%s: %s" % [info.name, _type_of(info)]


func _type_of(info: Dictionary) -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.hint == PROPERTY_HINT_ARRAY_TYPE:
		return "Array[%s]" % info.hint_string
	return info["class_name"] if info.type == TYPE_OBJECT else type_string(info.type)
