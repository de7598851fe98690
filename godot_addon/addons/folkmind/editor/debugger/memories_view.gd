@tool
extends "view.gd"
## A character's memories, a page at a time, the last added first.

const _PAGE_SIZE := 50
const _MOST_NAMED := 12

## The cursor of each page up to the one shown.
var _cursors: Array[String] = [""]
var _next_cursor := ""
## By id.
var _rows := {}
## The ids of those that were told.
var _heard := []
var _answers := {}
var _bar := _Controls.add_row(self)
var _newer := _Controls.add_button(_bar, "Newer", _show_newer_page)
var _older := _Controls.add_button(_bar, "Older", _show_older_page)
var _range := _Controls.add_label(_bar)
var _with_consolidated := _Controls.add_check(_bar, "Consolidated too", true, _refilter)
var _table := _Table.new({"When": 84, "Memory": 0, "Importance": 92, "Notes": 196})
var _details := _TextPanel.new()


func _init() -> void:
	name = "Memories"
	var split := _Controls.add_split(self)
	split.add_child(_table)
	split.add_child(_details)
	_details.size_flags_stretch_ratio = 0.5
	_details.meta_clicked.connect(rumour_clicked.emit)
	_table.item_selected.connect(_show_chosen)
	_table.item_selected.connect(_ask_again)


func list_questions() -> Dictionary:
	var subject := {"agent": agent}
	subject.filter = {"include_consolidated": _with_consolidated.button_pressed}
	var page := {"cursor": _cursors[-1], "count": _PAGE_SIZE, "newest_first": true}
	var questions := {"page": ["get_memory_page", page.merged(subject)]}
	questions["count"] = ["count_memories", subject]
	for id: String in _heard:
		questions["lie " + id] = _ask_about_memory("is_lie", agent, id, false)
	var chosen := _table.chosen_key
	if chosen:
		questions["trace " + chosen] = _ask_about_memory("trace_memory", agent, chosen, [])
		questions["knowers " + chosen] = ["who_knows", {"id": chosen}]
	return questions


func show_answers(answers: Dictionary) -> void:
	var page: Dictionary = answers.get("page", {"memories": [], "cursor": ""})
	var cells := {}
	var consolidated := []
	_answers = answers
	_rows = {}
	_heard = []
	for row: Array in page.memories:
		var memory := _read_memory(row)
		var age := _describe_age(memory.timestamp)
		_rows[memory.id] = row
		cells[memory.id] = [age, memory.content, "%.2f" % memory.importance, _list_notes(memory)]
		if memory.source:
			_heard.append(memory.id)
		if not memory.active:
			consolidated.append(memory.id)
	if not _rows.has(_table.chosen_key):
		_table.chosen_key = ""
	_table.show_rows(cells, consolidated)
	_next_cursor = page.cursor
	_older.disabled = _next_cursor.is_empty()
	_newer.disabled = _cursors.size() == 1
	var first := (_cursors.size() - 1) * _PAGE_SIZE
	_range.text = "No memories." if answers else ""
	if cells:
		_range.text = "%d to %d of %d" % [first + 1, first + cells.size(), answers.count]
	_show_chosen()


func get_chosen_id() -> String:
	return _table.chosen_key


func start_over() -> void:
	_cursors = [""]
	super()


func _refilter() -> void:
	start_over()
	_ask_again()


func _show_older_page() -> void:
	_older.disabled = true
	_cursors.append(_next_cursor)
	_ask_again()


func _show_newer_page() -> void:
	_cursors.pop_back()
	_newer.disabled = _cursors.size() == 1
	_older.disabled = true
	_ask_again()


func _list_notes(memory: _Fields) -> Array:
	var is_lie: bool = _answers.get("lie " + memory.id, false)
	var notes := {
		"refuted": memory.refuted,
		"lie": is_lie,
		"from " + memory.source: memory.source != "",
		"secret": memory.secret,
		"pinned": memory.pinned,
		"summary": memory.category == "summary",
		"consolidated": not memory.active,
	}
	return [_join_notes(notes), "refuted" if memory.refuted else ("lie" if is_lie else "")]


func _show_chosen() -> void:
	var row: Array = _rows.get(_table.chosen_key, [])
	var trace: Array = _answers.get("trace " + _table.chosen_key, [])
	var others: Array = _answers.get("knowers " + _table.chosen_key, []).duplicate()
	others.erase(agent)
	if not _details.begin([row, trace, others]) or row.is_empty():
		return
	var memory := _read_memory(row)
	_details.add_line(memory.content)
	_add_origin(_details, memory, trace)
	_details.add_fact("Also known by", _Words.list_some(others, _MOST_NAMED))
	if others or trace.size() > 1:
		_details.add_rumour_link("Follow the rumour", memory.id)
	_details.add_fact("Actor", memory.actor)
	for fact: Dictionary in memory.facts:
		_details.add_fact("Fact", _Words.describe_fact(fact))
	_details.add_fact("Summary", memory.summary)
	_details.add_fact("Told by", memory.source)
	_details.add_fact("Confidence", "%.2f" % memory.confidence)
	_details.add_fact("Participants", ", ".join(memory.participants))
	_details.add_fact("Location", memory.location)
	_details.add_fact("Category", memory.category)
	_details.add_fact("Tags", ", ".join(memory.tags))
	_details.add_fact("Metadata", JSON.stringify(memory.metadata) if memory.metadata else "")
	_details.add_fact("Consolidated into", memory.summary_id)
	_details.add_fact("Timestamp", str(memory.timestamp))
	_details.add_fact("Id", memory.id)
