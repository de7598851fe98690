@tool
@icon("../icons/attribute.svg")
class_name FolkmindAttribute
extends Resource
## One thing that can be believed about a subject, such as its place.
##
## Put it in [member FolkmindLibrary.attributes]. A [FolkmindFact] names it by its [member id].

## The name that facts use, such as [code]place[/code].
@export var id := "":
	set(value):
		id = value
		resource_name = value
## [code]changing[/code]: the newest value counts. [code]fixed[/code]: the value with the best
## evidence counts. [code]many[/code]: several values can be true together.
@export_enum("changing", "fixed", "many") var kind := "changing"
## The time in which a belief loses half its confidence. 0 is never.
@export_range(0, 1000, 0.1, "or_greater", "suffix:h") var half_life_hours := 0.0
## A character believes hearsay against its own sighting only if the hearsay is newer by this much.
@export_range(0, 1000, 0.1, "or_greater", "suffix:h") var min_change_hours := 0.0
## The fact in words, for prompts: [code]{subject} is in {value}[/code]. It is translated.
@export var text := ""


func _to_message() -> Dictionary:
	return {
		"kind": kind,
		"half_life_hours": half_life_hours,
		"min_change_hours": min_change_hours,
		"text": TranslationServer.translate(text),
	}
