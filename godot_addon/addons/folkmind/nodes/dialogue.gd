@icon("../icons/dialogue.svg")
class_name FolkmindDialogue
extends Node
## Calls for dialogue files. They take and return only text, numbers and flags, and never wait.
##
## Add this script as an autoload named [code]Folkmind[/code]. The calls are those of
## [FolkmindCharacter], with the character's name first. The character needs no node.
## [codeblock lang=text]
## if Folkmind.knows("Mara", "theft")
##     Mara: {{Folkmind.recount("Mara", "theft", "Wren")}}
## [/codeblock]

const _Roster := preload("roster.gd")
const _Wording := preload("../resources/wording.gd")

## It stays outside the tree, where it can stand for any character without being seen as one.
var _character := FolkmindCharacter.new()


## Returns whether the character has a memory with this id.
func knows(agent: String, id: String) -> bool:
	return _as(agent).knows(id)


## Returns whether the character believes that a subject's attribute has this value.
func believes(agent: String, subject: String, attribute: String, value: Variant) -> bool:
	return _as(agent).believes(subject, attribute, value)


## Returns the value that the character believes, as text in the present language. It is empty if
## the character believes none.
func belief(agent: String, subject: String, attribute: String) -> String:
	var held := _as(agent).belief(subject, attribute)
	if held == null or held.negated or held.status != "held":
		return ""
	return _Wording.translate("{value}", {"value": held.value})


## Returns what the character feels toward [param other] on one axis.
func feeling(agent: String, other: String, axis: String) -> float:
	return _as(agent).feeling(other, axis)


## Returns a memory as the character would say it to [param listener], or an empty text.
func recount(agent: String, id: String, listener := "") -> String:
	return _as(agent).recount(id, listener)


## Like [method recount], for the memory that best matches [param query].
func recall(agent: String, query: String, listener := "") -> String:
	var found := _as(agent)._search(query, 1, {})
	return recount(agent, found[0].id, listener) if found else ""


## Returns who told the character a memory. It is empty if the character saw it, or does not know
## it.
func source(agent: String, id: String) -> String:
	var entry: Variant = _as(agent)._find(id)
	return _Wording.translate("{name}", {"name": entry.source}) if entry else ""


## Gives the character a memory. With an [param id], you can ask for it with [method knows].
func remember(agent: String, content: String, id := "") -> void:
	_as(agent).remember(content, {"id": id} if id else {})


## Makes the character witness a [FolkmindEvent]. Write each argument as [code]"item=a loaf"[/code].
func witness(
	agent: String, event: String, actor := "", first := "", second := "", third := ""
) -> void:
	_as(agent).witness(event, actor, _read_arguments([first, second, third]))


## Passes a memory to [param listener].
func tell(speaker: String, listener: String, id: String) -> void:
	_as(speaker).tell(listener, id)


## Tells [param listener] that a [FolkmindEvent] happened, although it did not. The arguments are
## those of [method witness].
func tell_lie(
	speaker: String,
	listener: String,
	event: String,
	actor := "",
	first := "",
	second := "",
	third := "",
) -> void:
	_as(speaker).tell_lie(listener, event, actor, _read_arguments([first, second, third]))


## Changes a feeling toward [param other].
func adjust_feeling(
	agent: String, other: String, axis: String, change: float, reason := ""
) -> void:
	_as(agent).adjust_feeling(other, axis, change, reason)


## Makes the character find out that a memory is false.
func refute(agent: String, id: String) -> void:
	_as(agent).refute(id)


## Gives back what is left of a memory's effects on the character's feelings.
func forgive(agent: String, id: String) -> void:
	_as(agent).forgive(id)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_character.free()


func _as(agent: String) -> FolkmindCharacter:
	var roster: _Roster = _Roster.get_shared()
	roster.authored.check_name(agent, roster.cast)
	_character.agent_name = agent
	return _character


func _read_arguments(pairs: Array[String]) -> Dictionary:
	var arguments := {}
	for pair in pairs:
		var sign_at := pair.find("=")
		if sign_at > 0:
			arguments[pair.left(sign_at).strip_edges()] = pair.substr(sign_at + 1).strip_edges()
		elif pair:
			push_warning('Folkmind: write the argument "%s" as "name=value".' % pair)
	return arguments
