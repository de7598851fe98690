@tool
extends EditorTranslationParserPlugin
## Puts the texts of Folkmind's resources into the POT file.


func _get_recognized_extensions() -> PackedStringArray:
	return ["tres", "res"]


func _parse_file(path: String) -> Array[PackedStringArray]:
	var messages: Array[PackedStringArray] = []
	for text in list_texts(load(path)):
		if text:
			messages.append(PackedStringArray([text]))
	return messages


## The texts of a resource, and of all Folkmind's resources in it.
static func list_texts(value: Variant) -> PackedStringArray:
	var texts := PackedStringArray()
	var parts := []
	if value is FolkmindMemory or value is FolkmindLine or value is FolkmindAttribute:
		texts.append(value.text)
	if value is FolkmindMemory:
		parts.append_array(value.lines)
	elif value is FolkmindBackstory:
		parts.append_array(value.memories)
	elif value is FolkmindGroup:
		parts.append_array(value.lore)
	elif value is FolkmindLibrary:
		for list: Array in [value.events, value.attributes, value.groups, value.lines]:
			parts.append_array(list)
	for part: Resource in parts:
		texts += list_texts(part)
	return texts
