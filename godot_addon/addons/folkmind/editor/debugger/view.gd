@tool
extends VBoxContainer
## A part of the tab. It lists what it needs from the sidecar, and is shown the answers.

## [method list_questions] would now give something else.
signal questions_changed

const _Controls := preload("controls.gd")
const _Fields := preload("../../generated/memory_fields.gd")
const _TextPanel := preload("text_panel.gd")
const _Table := preload("table.gd")

const _AGE_UNITS := {"y": 31_557_600, "d": 86_400, "h": 3600, "min": 60}

## The chosen character, or empty.
var agent := ""
## The world's time.
var now := 0.0


## Returns [code][operation, arguments][/code] under keys of the view's choosing.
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


static func _read_memory(row: Array) -> _Fields:
	var memory := _Fields.new()
	memory._read_row(row)
	return memory


## [param notes] says of each note whether it holds.
static func _join_notes(notes: Dictionary) -> String:
	return ", ".join(notes.keys().filter(func(note: String) -> bool: return notes[note]))
