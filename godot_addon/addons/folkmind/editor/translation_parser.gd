@tool
extends EditorTranslationParserPlugin
## Puts the texts of Folkmind's resources into the POT file.

## They are known by their folder. If a plugin names their classes, Godot leaks scripts at exit.
const _RESOURCES := "res://addons/folkmind/resources/"


func _get_recognized_extensions() -> PackedStringArray:
	return ["tres"]


func _parse_file(path: String) -> Array[PackedStringArray]:
	var messages: Array[PackedStringArray] = []
	for text in list_texts(load(path)):
		if text:
			messages.append(PackedStringArray([text]))
	return messages


## The texts of a resource, and of all Folkmind's resources in it.
static func list_texts(resource: Resource) -> PackedStringArray:
	var texts := PackedStringArray()
	var script: Script = resource.get_script() if resource else null
	while script and not script.resource_path.begins_with(_RESOURCES):
		script = script.get_base_script()
	if script == null:
		return texts
	if "text" in resource:
		texts.append(resource.text)
	for list: String in ["events", "attributes", "groups", "memories", "lore", "lines"]:
		for part: Resource in resource.get(list) if list in resource else []:
			texts += list_texts(part)
	return texts
