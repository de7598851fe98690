extends RefCounted
## Puts a memory into the present language, and into the right person.

const _Authored := preload("authored.gd")
const _Entry := preload("../entry.gd")
const _Wording := preload("../resources/wording.gd")


## The memory's content, as it would be stored now.
static func translate(memory: _Entry, authored: _Authored) -> String:
	var template := _get_template(memory)
	if template.is_empty():
		return memory.content
	var resource := authored.find_resource(template)
	var arguments := _get_arguments(memory, template)
	# A later version of the game may have reworded the event, with arguments that this one lacks.
	if resource and arguments.has_all(resource._list_arguments()):
		return _Wording.translate(resource.text, arguments)
	return _Wording.translate(template.text, arguments) if template.has("text") else memory.content


static func recount(
	memory: _Entry, speaker: String, listener: String, authored: _Authored
) -> String:
	var template := _get_template(memory)
	var arguments := _get_arguments(memory, template)
	arguments.get_or_add("source", memory.source)
	var people := {"speaker": speaker, "listener": listener, "source": memory.source}
	var resource := authored.find_resource(template) if template else null
	var own := _choose(resource.lines, memory, arguments, people) if resource else null
	var text := _Wording.translate(own.text, arguments) if own else translate(memory, authored)
	if own and own.knowledge != FolkmindLine.Knowledge.ANY:
		return text
	arguments.erase("text")
	var general := _choose(authored.library.lines, memory, arguments, people)
	return _Wording.translate(general.text, arguments, {"text": text}) if general else text


## Empty for a memory that was not authored, or whose words the game has changed since.
static func _get_template(memory: _Entry) -> Dictionary:
	var template: Variant = memory.metadata.get(_Wording.TEMPLATE)
	var stored_hash: Variant = memory.metadata.get(_Wording.HASH)
	var is_unedited: bool = stored_hash is int and stored_hash == memory.content.hash()
	return template if is_unedited and template is Dictionary else {}


static func _get_arguments(memory: _Entry, template: Dictionary) -> Dictionary:
	var arguments: Dictionary = template.get("arguments", {}).duplicate()
	if memory.actor:
		arguments.actor = memory.actor  # It follows rename_agent.
	return arguments


static func _choose(
	lines: Array[FolkmindLine], memory: _Entry, arguments: Dictionary, people: Dictionary
) -> FolkmindLine:
	var best: FolkmindLine
	var best_rating := -1
	for line in lines:
		var rating := line._rate(memory, arguments, people) if line and line.text else -1
		if rating > best_rating:
			best = line
			best_rating = rating
	return best
