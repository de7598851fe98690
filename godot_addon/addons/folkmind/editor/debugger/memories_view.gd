@tool
extends "view.gd"
## A character's memories, a page at a time, the last added first.

const _PAGE_SIZE := 50

## The cursor of each page up to the one shown.
var _cursors: Array[String] = [""]
var _next_cursor := ""
## By id.
var _rows := {}
var _bar := _Controls.add_row(self)
var _newer := _Controls.add_button(_bar, "Newer", _show_newer_page)
var _older := _Controls.add_button(_bar, "Older", _show_older_page)
var _range := _Controls.add_label(_bar)
var _with_consolidated := _Controls.add_check(_bar, "Consolidated too", true, _refilter)
var _table := _Table.new({"When": 84, "Memory": 0, "Importance": 92, "Notes": 104})
var _details := _TextPanel.new()


func _init() -> void:
	name = "Memories"
	var split := _Controls.add_split(self)
	split.add_child(_table)
	split.add_child(_details)
	_details.size_flags_stretch_ratio = 0.4
	_table.item_selected.connect(_show_chosen)


func list_questions() -> Dictionary:
	var subject := {"agent": agent}
	subject.filter = {"include_consolidated": _with_consolidated.button_pressed}
	var page := {"cursor": _cursors[-1], "count": _PAGE_SIZE, "newest_first": true}
	return {"page": ["get_memory_page", page.merged(subject)], "count": ["count_memories", subject]}


func show_answers(answers: Dictionary) -> void:
	var page: Dictionary = answers.get("page", {"memories": [], "cursor": ""})
	var cells := {}
	var consolidated := []
	_rows = {}
	for row: Array in page.memories:
		var memory := _read_memory(row)
		var age := _describe_age(memory.timestamp)
		_rows[memory.id] = row
		cells[memory.id] = [age, memory.content, "%.2f" % memory.importance, _list_notes(memory)]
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


func _list_notes(memory: _Fields) -> String:
	var notes := {
		"from " + memory.source: memory.source != "",
		"secret": memory.secret,
		"pinned": memory.pinned,
		"summary": memory.category == "summary",
		"consolidated": not memory.active,
	}
	return _join_notes(notes)


func _show_chosen() -> void:
	var row: Array = _rows.get(_table.chosen_key, [])
	if not _details.begin(row) or row.is_empty():
		return
	var memory := _read_memory(row)
	_details.add_line(memory.content)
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
