extends RefCounted
## Sends authored resources to the world, and finds them again by id.

const _Problems := preload("../resources/problems.gd")
const _Spelling := preload("spelling.gd")
const _Wording := preload("../resources/wording.gd")

const _MOST_WARNINGS := 1000

var library := FolkmindLibrary.new()
## The ids of the authored memories that this run has met, as a set.
var ids := {}

var _manager: FolkmindMemoryManager
var _events: Dictionary[String, FolkmindEvent] = {}
## The memories of backstories and lore, by their text.
var _memories: Dictionary[String, FolkmindMemory] = {}
## The groups that the present playthrough has been sent, by id.
var _groups: Dictionary[String, FolkmindGroup] = {}
## The resources that have been checked, and the warnings that have been given, as sets.
var _checked := {}
var _warned := {}


func _init(manager: FolkmindMemoryManager) -> void:
	_manager = manager
	var saved := FolkmindLibrary._load_file()
	if saved:
		use_library(saved)


func use_library(new_library: FolkmindLibrary) -> void:
	library = new_library
	_warn_of(_Problems.of_library(library), library)
	_events.clear()
	for event in library.events:
		if event:
			_events[event.id] = event
			if event.memory_id.is_empty():
				ids[event.id] = true


func define_library() -> void:
	_groups.clear()
	var attributes := {}
	for attribute in library.attributes:
		if attribute and attribute.id:
			attributes[attribute.id] = attribute._to_message()
	if attributes:
		_manager.define_attributes(attributes)
	for group in library.groups:
		_define_group(group)


func define_character(character: FolkmindCharacter) -> void:
	var agent := character.agent_name
	var backstory := character.backstory
	var memories := []
	if backstory:
		if _is_new(backstory):
			_warn_of(_Problems.of_memories(backstory.memories, ["self"], library), backstory)
		memories = _to_messages(backstory.memories, "backstory", {"self": agent})
	var persona := TranslationServer.translate(character.persona)
	if character.temporary:
		_manager.add_temporary_agent(agent, memories)
	elif backstory:
		_manager.define_memories(agent, memories, true)
	if character.persona:
		_manager.define_block(agent, "persona", persona)
	for group in character.groups:
		if not _define_group(group):
			continue
		if character.temporary:
			_manager.join_group(agent, group.id)
		else:
			_manager.define_group(group.id, [], [agent])


## Returns the event's memory and effects. It warns and returns nothing if it cannot make them.
func make_event(id: String, actor: String, arguments: Dictionary) -> Dictionary:
	var event: FolkmindEvent = _events.get(id)
	if event == null:
		var hint := _Spelling.suggest(id, _events.keys())
		if hint.is_empty():
			hint = " Add it to a FolkmindLibrary, saved as %s." % FolkmindLibrary._get_file()
		warn('There is no event "%s".%s' % [id, hint])
		return {}
	var plain := {"actor": actor} if actor else {}
	for key: Variant in arguments:
		plain.get_or_add(str(key), _to_plain(arguments[key]))
	for needed in event._list_arguments():
		if not plain.has(needed):
			warn('The event "%s" needs "%s", but got only %s.' % [id, needed, plain.keys()])
			return {}
	return {
		"memory": event._to_message("event", plain),
		"actor": str(plain.get("actor", "")),
		"effects": event.effects,
	}


## Returns the resource that a memory was made from, or null.
func find_resource(template: Dictionary) -> FolkmindMemory:
	if template.has("event"):
		return _events.get(template.event)
	return _memories.get(template.get("text", ""))


## Warns if the game asks for an id that is probably a mistake.
func check_id(id: String) -> void:
	if ids.has(id) or not _is_new(["id", id]):
		return
	var meant := _Spelling.find_meant(id, ids.keys())
	var hint := ' The nearest is "%s".' % meant
	if _events.has(id):
		hint = ' The memories of that event have the id "%s".' % _events[id].memory_id
	elif meant.is_empty():
		return
	if (await _manager.async.who_knows(id)).is_empty():
		warn('No memory has the id "%s".%s' % [id, hint])


## Warns if the game uses a name that is probably a misspelling of one in [param cast].
func check_name(agent: String, cast: Dictionary) -> void:
	if cast.has(agent) or not _is_new(["name", agent]):
		return
	var meant := _Spelling.find_meant(agent, cast.keys())
	if meant and agent not in await _manager.async.list_agents():
		warn('There is no character "%s". The nearest is "%s".' % [agent, meant])


## Each warning is given once, since a game may repeat its mistake in every frame.
func warn(text: String) -> void:
	if _warned.size() < _MOST_WARNINGS and not _warned.has(text):
		_warned[text] = true
		push_warning("Folkmind: " + text)


func _is_new(subject: Variant) -> bool:
	if not OS.is_debug_build() or _checked.has(subject) or _checked.size() >= _MOST_WARNINGS:
		return false
	_checked[subject] = true
	return true


func _define_group(group: FolkmindGroup) -> bool:
	if group == null:
		return false
	if _is_new(group):
		_warn_of(_Problems.of_groups([group], library), group)
	if group.id.is_empty():
		return false
	if not _groups.has(group.id):
		_groups[group.id] = group
		_manager.define_group(group.id, _to_messages(group.lore, "lore", {}), group.members, true)
	elif _groups[group.id] != group and (group.lore or group.members):
		warn('Two FolkmindGroup resources have the id "%s". Save one, and use it in both.' % group.id)
	return true


func _to_messages(
	memories: Array[FolkmindMemory], category: String, arguments: Dictionary
) -> Array:
	var messages := []
	for memory in memories:
		if memory and memory.text.strip_edges():
			messages.append(memory._to_message(category, arguments))
			_memories[memory.text] = memory
			if memory.id and "{" not in memory.id:
				ids[memory.id] = true
	return messages


func _to_plain(value: Variant) -> Variant:
	if value is FolkmindCharacter:
		return value.agent_name
	return value if value is int or value is float or value is bool else str(value)


func _warn_of(problems: PackedStringArray, resource: Resource) -> void:
	var place := " (%s)" % resource.resource_path if resource.resource_path else ""
	for problem in problems:
		warn(problem + place)
