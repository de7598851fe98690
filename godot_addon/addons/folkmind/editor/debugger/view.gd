@tool
extends VBoxContainer
## A part of the tab. It lists what it needs from the sidecar, and is shown the answers.

## [method list_questions] would now give something else.
signal questions_changed
## A character should be chosen.
signal agent_clicked(agent: String)
## The way of this memory through the village should be shown.
signal rumour_clicked(memory_id: String)

const _Controls := preload("controls.gd")
const _Fields := preload("../../generated/memory_fields.gd")
const _TextPanel := preload("text_panel.gd")
const _Table := preload("table.gd")
const _Words := preload("words.gd")

const _AGE_UNITS := {"y": 31_557_600, "d": 86_400, "h": 3600, "min": 60}

## The chosen character, or empty.
var agent := ""
## The world's time.
var now := 0.0
## The names of the characters that have memories.
var everybody := []


## Returns [code][operation, arguments][/code] under keys of the view's choosing. If the answers
## lead to other questions, those are asked next.
func list_questions() -> Dictionary:
	return {}


## [param _answers] is by those keys. It is empty if there is nothing to show.
func show_answers(_answers: Dictionary) -> void:
	pass


## Another character was chosen, or the playthrough was replaced.
func start_over() -> void:
	show_answers({})


func _ask_again() -> void:
	questions_changed.emit()


func _describe_age(timestamp: float) -> String:
	var seconds := absf(now - timestamp)
	for unit: String in _AGE_UNITS:
		if seconds >= _AGE_UNITS[unit]:
			var amount := "%d %s" % [seconds / _AGE_UNITS[unit], unit]
			return amount + " ago" if timestamp < now else "in " + amount
	return "just now"


## [param trace] is what [code]trace_memory[/code] gave. It may be empty.
static func _add_origin(panel: _TextPanel, memory: _Fields, trace: Array) -> void:
	if memory.refuted:
		panel.add_marked("refuted", "Refuted: the character knows that it is false.")
	if _Words.is_lie(trace):
		panel.add_marked("lie", "A lie by %s." % trace[-1].agent)
	if trace.size() == 1:
		panel.add_fact("Origin", _Words.HOW.get(trace[0].how, trace[0].how))
	else:
		panel.add_fact("Chain", _Words.describe_chain(trace))


## [param none] is the answer if there is no such memory.
static func _ask_about_memory(operation: String, who: String, id: String, none: Variant) -> Array:
	return [operation, {"agent": who, "id": id}, none]


static func _read_memory(row: Array) -> _Fields:
	var memory := _Fields.new()
	memory._read_row(row)
	return memory


## [param notes] says of each note whether it holds.
static func _join_notes(notes: Dictionary) -> String:
	return ", ".join(notes.keys().filter(func(note: String) -> bool: return notes[note]))
