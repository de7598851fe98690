@tool
@icon("../icons/event.svg")
class_name FolkmindEvent
extends FolkmindMemory
## Something that can happen in the game, with its text, facts and effects.
##
## Put it in [member FolkmindLibrary.events], and raise it by its id, with
## [method FolkmindEventSource2D.raise_event], [method FolkmindEventSource3D.raise_event],
## [method FolkmindCharacter.witness] or [method FolkmindCharacter.tell_lie]. Its texts may hold
## [code]{actor}[/code], and any other argument that you give there.
## [codeblock]
## # The text is "{actor} stole {item}".
## $Stall/Source.raise_event("theft", "Wren", {"item": "a loaf"})
## [/codeblock]

## For each axis, such as [code]trust[/code], the change in the feelings toward the actor.
@export var effects: Dictionary[String, float] = {}
## The id of the memory, for an event that can happen in several ways:
## [code]theft-{item}-{day}[/code]. If it is empty, the memory has the event's id.
@export_placeholder("The same as ID") var memory_id := ""


func _to_message(category: String, arguments: Dictionary) -> Dictionary:
	var message := super(category, arguments)
	# Without the text, so that it stays the same story when a later version of the game rewords it.
	message.metadata[_Wording.TEMPLATE] = {"event": id, "arguments": arguments}
	var actor := str(arguments.get("actor", ""))
	if actor and actor not in message.participants:
		message.participants.push_front(actor)
	return message


func _make_id(arguments: Dictionary) -> String:
	return _Wording.fill(memory_id, arguments) if memory_id else id


func _list_arguments() -> PackedStringArray:
	return super() + _Wording.list_placeholders(memory_id + ("{actor}" if effects else ""))
