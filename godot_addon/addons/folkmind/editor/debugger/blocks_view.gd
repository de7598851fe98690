@tool
extends "view.gd"
## A character's blocks, and the latest edits of the chosen one.

## By label.
var _blocks := {}
var _table := _Table.new({"Block": 116, "Text": 0, "Size": 100, "Notes": 90})
var _details := _TextPanel.new()


func _init() -> void:
	name = "Blocks"
	var split := _Controls.add_split(self)
	split.add_child(_table)
	split.add_child(_details)
	_table.item_selected.connect(_on_chosen)


func list_questions() -> Dictionary:
	var questions := {"blocks": ["get_blocks", {"agent": agent}]}
	if _blocks.has(_table.chosen_key):
		questions.edits = ["get_block_history", {"agent": agent, "label": _table.chosen_key}]
	return questions


func show_answers(answers: Dictionary) -> void:
	var cells := {}
	_blocks = {}
	for block: Dictionary in answers.get("blocks", []):
		var notes := {"read-only": block.read_only, "shared": block.shared}
		var used := "%d / %d" % [block.value.length(), block.limit]
		_blocks[block.label] = block
		cells[block.label] = [block.label, block.value, used, _join_notes(notes)]
	if not _blocks.has(_table.chosen_key):
		_table.chosen_key = ""
	_table.show_rows(cells)
	_show_chosen(answers.get("edits", []))


func _on_chosen() -> void:
	_show_chosen([])
	_ask_again()


func _show_chosen(edits: Array) -> void:
	var block: Dictionary = _blocks.get(_table.chosen_key, {})
	if not _details.begin([block, edits]) or block.is_empty():
		return
	_details.add_heading(block.label)
	if block.value:
		_details.add_line(block.value)
	if block.description:
		_details.add_note(block.description)
	for edit: Dictionary in edits:
		var editor: String = edit.editor if edit.editor else "the game"
		_details.add_heading("\nEdited by %s at %d" % [editor, edit.timestamp])
		_details.add_fact("Before", edit.old_value)
		_details.add_fact("After", edit.new_value)
