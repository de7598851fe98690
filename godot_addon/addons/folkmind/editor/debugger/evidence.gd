@tool
extends RefCounted
## Finds the memories of one character that bear on a belief.
##
## No filter selects by fact. So this reads each memory once, a page at a time, and notes where the
## facts are. After that it reads only the last page, for what is new.

const _Fields := preload("../../generated/memory_fields.gd")

const _PAGE_SIZE := 100
const _IDENTITY := "is"

var is_complete := false

var _cursor := ""
## By attribute and then subject, a set of memories' ids, oldest first.
var _ids := {}
## Whom the character takes each disguise for.
var _real_names := {}


func ask_for_page(agent: String) -> Array:
	var arguments := {"agent": agent, "cursor": _cursor, "count": _PAGE_SIZE}
	return ["get_memory_page", arguments.merged({"filter": {"include_consolidated": true}})]


func note_page(page: Dictionary) -> void:
	var memory := _Fields.new()
	for row: Array in page.memories:
		memory._read_row(row)
		for fact: Dictionary in memory.facts:
			_ids.get_or_add(fact.attribute, {}).get_or_add(fact.subject, {})[memory.id] = true
	is_complete = page.cursor.is_empty()
	if not is_complete:
		_cursor = page.cursor


func note_beliefs(beliefs: Array) -> void:
	_real_names = {}
	for belief: Dictionary in beliefs:
		if belief.attribute == _IDENTITY and belief.status == "held" and not belief.negated:
			_real_names[belief.subject] = belief.value


## Of all the memories that have a fact about the same subject and attribute, newest first.
func list_ids(belief: Dictionary) -> Array:
	var ids := []
	var by_subject: Dictionary = _ids.get(belief.attribute, {})
	for subject: String in by_subject:
		if _is_about(subject, belief):
			ids += by_subject[subject].keys()
	ids.reverse()
	return ids


func shares_topic(fact: Dictionary, belief: Dictionary) -> bool:
	return fact.attribute == belief.attribute and _is_about(fact.subject, belief)


## "For", "Against" or "Other values". Empty if none of the facts bears on the belief.
func find_side(facts: Array, belief: Dictionary) -> String:
	var side := ""
	for fact: Dictionary in facts.filter(shares_topic.bind(belief)):
		if is_same(_resolve(fact.value, belief), _resolve(belief.value, belief)):
			return "For" if fact.negated == belief.negated else "Against"
		if not (fact.negated or belief.negated):
			side = "Other values"
	return side


func _is_about(subject: String, belief: Dictionary) -> bool:
	return subject == belief.subject or str(_resolve(subject, belief)) == belief.subject


func _resolve(value: Variant, belief: Dictionary) -> Variant:
	return value if belief.attribute == _IDENTITY else _real_names.get(value, value)
