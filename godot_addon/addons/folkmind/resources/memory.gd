@tool
@icon("../icons/memory.svg")
class_name FolkmindMemory
extends Resource
## A memory that you write in the inspector, for a [FolkmindBackstory] or a [FolkmindGroup].
##
## What a character really remembers is a [MemoryEntry].

const _Wording := preload("wording.gd")

## The name by which the game asks for it, as in [method FolkmindCharacter.knows]. A memory keeps
## its id when it is told, so no two may share one. You may leave it empty, except in an event.
@export var id := "":
	set(value):
		id = value
		resource_name = id if id else text
## What happened, or a translation key for that. Write it in the third person, because gossip keeps
## the words. In a backstory, [code]{self}[/code] is the character.
@export_multiline var text := "":
	set(value):
		text = value
		resource_name = id if id else text
## How important it is. By default, gossip leaves out what is below 0.2.
@export_range(0, 1, 0.05) var importance := 0.5
## What it claims. Beliefs are made from these.
@export var facts: Array[FolkmindFact] = []
## Other ways to say it, for [method FolkmindCharacter.recount].
@export var lines: Array[FolkmindLine] = []

@export_group("Details")
## A secret is kept out of gossip.
@export var secret := false
## A pinned memory never leaves the active set.
@export var pinned := false
## Labels that you can use in a filter.
@export var tags: PackedStringArray = []
## Who took part. A name may be an argument, such as [code]{owner}[/code].
@export var participants: PackedStringArray = []
## Where it happened. It may be an argument.
@export var location := ""


func _to_message(category: String, arguments: Dictionary) -> Dictionary:
	var content := _Wording.translate(text, arguments)
	var template := {"text": text, "arguments": arguments}
	var message := {
		"id": _make_id(arguments),
		"category": category,
		"content": content,
		"importance": importance,
		"secret": secret,
		"pinned": pinned,
		"tags": tags,
		"participants": Array(participants).map(_Wording.fill.bind(arguments)),
		"facts": [],
		"metadata": {_Wording.TEMPLATE: template, _Wording.HASH: content.hash()},
	}
	if location:
		message.location = _Wording.fill(location, arguments)
	for fact in facts:
		if fact:
			message.facts.append(fact._to_message(arguments))
	return message


## Without an id it is named by its untranslated text, so that it is one memory in all languages.
func _make_id(arguments: Dictionary) -> String:
	if id:
		return _Wording.fill(id, arguments)
	return "authored-" + (text + str(arguments)).sha256_text().left(16)


## The arguments without which it cannot be stored.
func _list_arguments() -> PackedStringArray:
	var texts := PackedStringArray([id, text, TranslationServer.translate(text), location])
	for fact in facts:
		if fact:
			texts.append_array([fact.subject, fact.value])
	return _Wording.list_placeholders(" ".join(texts + participants))
