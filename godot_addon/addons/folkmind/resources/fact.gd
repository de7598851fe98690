@tool
@icon("../icons/fact.svg")
class_name FolkmindFact
extends Resource
## One thing that a [FolkmindMemory] claims, such as that the key's place is the chest.
##
## Beliefs are made from facts: see [method FolkmindCharacter.believes]. The subject and the value
## may hold arguments, such as [code]{actor}[/code]. They are never translated.

enum ValueType { TEXT, NUMBER, FLAG }

const _Wording := preload("wording.gd")

## Who or what it is about.
@export var subject := ""
## Which side of the subject it is about. See [FolkmindAttribute].
@export var attribute := ""
## The value. For a flag, write [code]true[/code] or [code]false[/code].
@export var value := ""
## How [member value] is read.
@export var value_type := ValueType.TEXT
## The claim is that this is not the value.
@export var negated := false


## Its value is null if it does not fit the type.
func _to_message(arguments: Dictionary) -> Dictionary:
	var text := _Wording.fill(value, arguments)
	var typed: Variant = text
	if value_type == ValueType.NUMBER:
		typed = text.to_float() if text.strip_edges().is_valid_float() else null
	elif value_type == ValueType.FLAG:
		typed = {"true": true, "false": false}.get(text.strip_edges().to_lower())
	return {
		"subject": _Wording.fill(subject, arguments),
		"attribute": attribute,
		"value": typed,
		"negated": negated,
	}
