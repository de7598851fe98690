@tool
extends "view.gd"
## The list from which a character is chosen.

## [member agent] changed.
signal agent_chosen

## Each listed character costs one call. If there are more, the user filters them by name.
const _MOST_LISTED := 200

## Without the scope for secrets, listing and counting load the characters. So the list is then read
## once, and only the chosen one is counted.
var _is_listing_cheap := true
var _is_listed := false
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


func list_again(is_cheap: bool) -> void:
	_is_listing_cheap = is_cheap
	_is_listed = false


func start_over() -> void:
	everybody = []
	super()


func list_questions() -> Dictionary:
	var questions := {"names": ["list_agents", {}]} if _is_listing_cheap or not _is_listed else {}
	for character: String in _list_shown():
		if _is_listing_cheap or character == agent:
			var arguments := {"agent": character, "filter": {"include_consolidated": true}}
			questions["count " + character] = ["count_memories", arguments]
	return questions


func show_answers(answers: Dictionary) -> void:
	if answers.get("names", everybody) != everybody:
		everybody = answers.names
		_ask_again()
	_is_listed = not everybody.is_empty() and (_is_listed or answers.has("names"))
	if everybody and agent.is_empty():
		choose(everybody[0])
	var rows := {}
	for character: String in _list_shown():
		rows[character] = [character, answers.get("count " + character, "")]
	_table.show_rows(rows)
	var is_cut := rows.size() < everybody.size()
	_table.set_column_title(
		0, "%d of %d" % [rows.size(), everybody.size()] if is_cut else "Character"
	)


func _list_shown() -> Array:
	var wanted := _filter.text.strip_edges()
	var shown := everybody.filter(
		func(each: String) -> bool: return not wanted or each.containsn(wanted)
	)
	shown = shown.slice(0, _MOST_LISTED)
	if agent and agent not in shown:
		shown.append(agent)
	return shown
