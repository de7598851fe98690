@tool
@icon("../icons/event_source_2d.svg")
class_name FolkmindEventSource2D
extends Node2D
## A place where events happen. It gives an event to exactly the characters who can see or hear it.
##
## Put it where things happen, such as on a market stall or on the player. The event is a
## [FolkmindEvent] from the [FolkmindLibrary], and each character is a [FolkmindCharacter].
## [codeblock]
## $Stall/Source.raise_event("theft", "Wren", {"item": "a loaf"})
## [/codeblock]

## An event was raised here. [param witnesses] may be empty.
signal event_raised(id: String, witnesses: Array[String])

const _Perception := preload("perception.gd")
const _Problems := preload("../resources/problems.gd")
const _Roster := preload("roster.gd")

const _SIGHT_COLOR := Color(1.0, 0.8, 0.3, 0.8)
const _HEARING_COLOR := Color(0.5, 0.8, 1.0, 0.8)

## A character this near sees the event, if it faces it and no wall is between them. See
## [member FolkmindCharacter.field_of_view].
@export_range(0, 2000, 1, "or_greater", "suffix:px") var sight_range := 200.0:
	set(value):
		sight_range = value
		queue_redraw()
## A character this near notices the event, also behind its back or through a wall.
@export_range(0, 2000, 1, "or_greater", "suffix:px") var hearing_range := 0.0:
	set(value):
		hearing_range = value
		queue_redraw()
## The physics layers that block sight. Characters never do, nor does this node's parent.
@export_flags_2d_physics var wall_mask := 1

## Your game's own rule, which has the last word. It gets each [FolkmindCharacter], and whether that
## can see or hear this place. It returns whether the character is a witness.
## [codeblock]
## source.rule = func(character, perceives): return perceives and not is_dark
## [/codeblock]
var rule: Callable


func _draw() -> void:
	if Engine.is_editor_hint() or get_tree().debug_collisions_hint:
		# The ranges do not follow the node's scale.
		draw_set_transform_matrix(global_transform.affine_inverse())
		draw_circle(global_position, sight_range, _SIGHT_COLOR, false)
		draw_circle(global_position, hearing_range, _HEARING_COLOR, false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_EDITOR_POST_SAVE:
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	return _Problems.of_event_source(self)


## Gives an event to all who can see or hear this place, and returns the id of its memory.
## [param actor] is who did it, and [param arguments] fill in the event's texts. An unknown event or
## a missing argument gets a warning, and the result is then empty.
func raise_event(event: String, actor := "", arguments: Dictionary = {}) -> String:
	var witnesses := find_witnesses()
	var id: String = _Roster.get_shared().record_event(event, witnesses, actor, arguments)
	if id:
		event_raised.emit(id, witnesses)
	return id


## Returns the names of those who would witness an event now, sorted.
func find_witnesses() -> Array[String]:
	return _Perception.new(_Roster.get_shared().list_characters()).find_witnesses(self)
