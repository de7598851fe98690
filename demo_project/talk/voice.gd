class_name Voice
extends RefCounted
## Has a villager say its memories to the player, and keeps track of what it has said.
##
## The words are the lines in the library and in the backstories.

## The id of the memory that was said last, for "who told you?".
var topic := ""

var _mind: FolkmindCharacter
var _said := {}


func _init(mind: FolkmindCharacter) -> void:
	_mind = mind


static func list(names: Array) -> String:
	if names.size() < 2:
		return "".join(names)
	return "%s and %s" % [", ".join(names.slice(0, -1)), names[-1]]


## A clue is really told, so that the player's mind has it too, with its source.
func say(id: String) -> String:
	var memory := _mind.memory(id) if id else null
	if memory == null:
		return ""
	topic = id
	_said[id] = true
	if "clue" in memory.tags:
		_mind.tell(Cast.PLAYER, id)
	return _mind.recount(id, Cast.PLAYER)


func is_new(memory: MemoryEntry) -> bool:
	return not _said.has(memory.id)
