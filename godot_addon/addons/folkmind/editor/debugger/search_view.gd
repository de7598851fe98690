@tool
extends "view.gd"
## A search of a character's memories, with each part of each score.

const _COUNT := 20
const _MEANINGS := {
	"words": "shared with the query",
	"context": "words in the turns around it",
	"time": "from a period that the query names",
	"meaning": "close in meaning",
	"participant": "the query names a participant",
	"says_when": "says when, as the query asks",
	"recency": "newer counts more",
	"importance": "important counts more",
	"substance": "very short counts less",
}

## By the memory's id.
var _results := {}
var _query := _Controls.add_field(self, "Search this character's memories", _on_typed)
var _table := _Table.new({"Score": 76, "Memory": 0, "When": 90})
var _details := _TextPanel.new()


func _init() -> void:
	name = "Search"
	var split := _Controls.add_split(self)
	split.add_child(_table)
	split.add_child(_details)
	_details.size_flags_stretch_ratio = 0.8
	_table.item_selected.connect(_show_chosen)


func list_questions() -> Dictionary:
	if _query.text.strip_edges().is_empty():
		return {}
	return {"results": ["explain_search", {"agent": agent, "query": _query.text, "count": _COUNT}]}


func show_answers(answers: Dictionary) -> void:
	var cells := {}
	_results = {}
	for result: Dictionary in answers.get("results", []):
		var memory := _read_memory(result.memory)
		_results[memory.id] = result
		var text := [memory.content, "refuted" if memory.refuted else ""]
		cells[memory.id] = ["%.3f" % result.score, text, _describe_age(memory.timestamp)]
	if not _results.has(_table.chosen_key):
		_table.chosen_key = ""
	_table.show_rows(cells)
	if _results:
		_show_chosen()
	elif _details.begin([answers]) and answers:
		_details.add_note("No memory matches.")


func _on_typed() -> void:
	_table.chosen_key = ""
	_ask_again()


func _show_chosen() -> void:
	var result: Dictionary = _results[_table.chosen_key]
	if not _details.begin([result]):
		return
	_details.add_heading("Score %.3f: the parts added, times the factors" % result.score)
	for part: String in result.parts:
		_add_step("+ %.3f" % result.parts[part], part)
		if part == "words":
			for term: String in result.terms:
				_details.add_line('\t\t%.3f  "%s"' % [result.terms[term], term])
	for factor: String in result.factors:
		_add_step("× %.3f" % result.factors[factor], factor)
	var memory := _read_memory(result.memory)
	_details.add_line("\n" + memory.content)
	_add_origin(_details, memory, [])


func _add_step(amount: String, step: String) -> void:
	_details.add_text("%s  %s:  " % [amount, step])
	_details.add_note(_MEANINGS.get(step, ""))
