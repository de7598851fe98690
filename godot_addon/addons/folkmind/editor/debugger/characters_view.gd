@tool
extends "view.gd"
## The list from which a character is chosen.

## [member agent] changed.
signal agent_chosen

## Each listed character costs one call. If there are more, the user filters them by name.
const _MOST_LISTED := 200

var _names := []
var _filter := _Controls.add_field(self, "Filter, or name and Enter", _ask_again)
var _table := _Table.new({"Character": 0, "Memories": 84})


func _init() -> void:
	custom_minimum_size.x = _Controls.scaled(210)
	add_child(_table)
	_table.item_selected.connect(func() -> void: choose(_table.chosen_key))
	# Somebody without memories is not listed, and may still have blocks and feelings.
	_filter.text_submitted.connect(func(text: String) -> void: choose(text.strip_edges()))


func choose(character: String) -> void:
	if character and character != agent:
		agent = character
		_table.chosen_key = character
		agent_chosen.emit()


func list_questions() -> Dictionary:
	var questions := {"names": ["list_agents", {}]}
	for character: String in _list_shown():
		var arguments := {"agent": character, "filter": {"include_consolidated": true}}
		questions["count " + character] = ["count_memories", arguments]
	return questions


func show_answers(answers: Dictionary) -> void:
	if answers.get("names", []) != _names:
		_names = answers.get("names", [])
		_ask_again()
	if _names and agent.is_empty():
		choose(_names[0])
	var rows := {}
	for character: String in _list_shown():
		rows[character] = [character, answers.get("count " + character, "")]
	_table.show_rows(rows)
	var is_cut := rows.size() < _names.size()
	_table.set_column_title(0, "%d of %d" % [rows.size(), _names.size()] if is_cut else "Character")


func _list_shown() -> Array:
	var wanted := _filter.text.strip_edges()
	var shown := _names.filter(
		func(each: String) -> bool: return not wanted or each.containsn(wanted)
	)
	shown = shown.slice(0, _MOST_LISTED)
	if agent and agent not in shown:
		shown.append(agent)
	return shown
