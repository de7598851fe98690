@tool
@icon("../icons/line.svg")
class_name FolkmindLine
extends Resource
## One way to say a memory, such as "I saw you take it".
##
## [method FolkmindCharacter.recount] picks the line that meets the most conditions. Each line is a
## whole sentence and is translated as one, so it works with the grammar of any language.

## How the speaker knows the memory. [constant DOUBTED] is hearsay with a confidence below 0.5,
## which [constant HEARD] also fits. A refuted memory fits only [constant REFUTED] and
## [constant ANY].
enum Knowledge { ANY, SEEN, HEARD, DOUBTED, REFUTED }

const _CREDIBLE := 0.5

## What is said. It may hold the memory's arguments, and [code]{source}[/code] for who told it. In
## [member FolkmindLibrary.lines], [code]{text}[/code] is the memory's own sentence.
@export_multiline var text := "":
	set(value):
		text = value
		resource_name = value
## The line is used only if the speaker knows the memory in this way.
@export var knowledge := Knowledge.ANY
## The name of an argument, such as [code]actor[/code]. The line is used only if the speaker is that
## character.
@export_placeholder("Anybody") var speaker := ""
## Like [member speaker], for the one who listens.
@export_placeholder("Anybody") var listener := ""
## Like [member speaker], for the one who told the speaker.
@export_placeholder("Anybody") var source := ""


## Negative if it does not fit. [param people] has a speaker, a listener and a source.
func _rate(memory: RefCounted, arguments: Dictionary, people: Dictionary) -> int:
	var rating := int(knowledge)
	for role: String in people:
		var argument: String = get(role)
		if argument:
			if people[role].is_empty() or str(arguments.get(argument, "")) != people[role]:
				return -1
			rating += Knowledge.size()
	return rating if _fits_knowledge(memory) else -1


func _fits_knowledge(memory: RefCounted) -> bool:
	if knowledge == Knowledge.ANY:
		return true
	if memory.refuted:
		return knowledge == Knowledge.REFUTED
	if memory.source.is_empty():
		return knowledge == Knowledge.SEEN
	var is_doubted: bool = memory.confidence < _CREDIBLE
	return knowledge == Knowledge.HEARD or (knowledge == Knowledge.DOUBTED and is_doubted)
