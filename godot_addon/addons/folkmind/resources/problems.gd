@tool
extends RefCounted
## Finds mistakes in authored resources. The editor shows them on nodes, and the game as warnings.

const _Spelling := preload("../nodes/spelling.gd")
const _Wording := preload("wording.gd")

const _BUILT_IN_ATTRIBUTE := "is"
const _ADDON_FOLDER := "addons/folkmind"


static func of_project() -> PackedStringArray:
	for plugin: String in ProjectSettings.get_setting("editor_plugins/enabled", []):
		if _ADDON_FOLDER in plugin:
			return []
	return ["Tick Folkmind under Project > Project Settings > Plugins."]


static func of_event_source(source: Node) -> PackedStringArray:
	var problems := of_project()
	var library := FolkmindLibrary._load_file()
	if library:
		problems += of_library(library)
	else:
		var file := FolkmindLibrary._get_file()
		problems.append("There are no events yet. Save a FolkmindLibrary as %s." % file)
	if source.sight_range <= 0 and source.hearing_range <= 0:
		problems.append("Sight Range and Hearing Range are both 0, so nobody notices anything.")
	return problems


static func of_library(library: FolkmindLibrary) -> PackedStringArray:
	var problems := _of_ids(library.events, "event") + _of_ids(library.attributes, "attribute")
	for event in library.events:
		if event:
			problems += _of_memory(event, event._list_arguments(), library)
	return problems + of_groups(library.groups, library)


static func of_groups(groups: Array[FolkmindGroup], library: FolkmindLibrary) -> PackedStringArray:
	var problems := _of_ids(groups, "group")
	for group in groups:
		if group:
			problems += of_memories(group.lore, [], library)
	return problems


## [param arguments] are those that these memories will be given.
static func of_memories(
	memories: Array[FolkmindMemory], arguments: PackedStringArray, library: FolkmindLibrary
) -> PackedStringArray:
	var named := memories.filter(func(memory: FolkmindMemory) -> bool: return memory and memory.id)
	var problems := _of_ids(named, "memory")
	for memory in memories:
		if memory:
			problems += _of_memory(memory, arguments, library)
	return problems


static func _of_ids(resources: Array, kind: String) -> PackedStringArray:
	var problems := PackedStringArray()
	var seen := {}
	for resource: Resource in resources:
		if resource == null:
			continue
		if resource.id.strip_edges().is_empty():
			problems.append("One %s has no id." % kind)
		elif resource.id != resource.id.strip_edges():
			problems.append('The %s id "%s" begins or ends with a space.' % [kind, resource.id])
		elif seen.has(resource.id):
			problems.append('The %s id "%s" is used twice.' % [kind, resource.id])
		seen[resource.id] = true
	return problems


static func _of_memory(
	memory: FolkmindMemory, arguments: PackedStringArray, library: FolkmindLibrary
) -> PackedStringArray:
	var problems := PackedStringArray()
	if memory.text.strip_edges().is_empty():
		problems.append("has no text.")
	for argument in memory._list_arguments():
		if argument not in arguments:
			var hint := _Spelling.suggest(argument, arguments)
			problems.append("uses {%s}, which only an event can be given.%s" % [argument, hint])
	for fact in memory.facts:
		if fact:
			problems += _of_fact(fact, library)
	var label := '"%s" ' % memory.resource_name if memory.resource_name else "One memory "
	return Array(problems).map(func(problem: String) -> String: return label + problem)


static func _of_fact(fact: FolkmindFact, library: FolkmindLibrary) -> PackedStringArray:
	if not (fact.subject and fact.attribute and fact.value):
		return ["has a fact without a subject, an attribute or a value."]
	if _Wording.list_placeholders(fact.value).is_empty() and fact._to_message({}).value == null:
		return ['has the value "%s", which does not fit its value type.' % fact.value]
	var known := [_BUILT_IN_ATTRIBUTE]
	for attribute: FolkmindAttribute in library.attributes if library else []:
		if attribute:
			known.append(attribute.id)
	if known.size() > 1 and fact.attribute not in known:
		var hint := _Spelling.suggest(fact.attribute, known)
		return ['has the attribute "%s", which is not in the library.%s' % [fact.attribute, hint]]
	return []
