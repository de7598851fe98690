@tool
extends Tree
## Rows of plain text. The chosen row stays chosen when they are replaced.

const _Controls := preload("controls.gd")

## The key of the chosen row. It is remembered while that row is not shown.
var chosen_key := ""


## [param widths] is by title. A column of width 0 takes the room that is left.
func _init(widths: Dictionary = {}) -> void:
	hide_root = true
	hide_folding = true
	select_mode = Tree.SELECT_ROW
	scroll_horizontal_enabled = false
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	columns = maxi(1, widths.size())
	column_titles_visible = true
	for column in widths.size():
		var width: int = widths.values()[column]
		set_column_title(column, widths.keys()[column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand(column, width == 0)
		set_column_clip_content(column, true)
		set_column_custom_minimum_width(column, int(_Controls.scaled(width)))
	create_item()
	item_selected.connect(func() -> void: chosen_key = get_selected().get_metadata(0))


## [param rows] gives the texts of the cells by key. Without a chosen row, the first is chosen.
## A cell may be [code][text, mark][/code], with a mark that controls.gd lists, or an empty one.
func show_rows(rows: Dictionary, faint_keys: Array = []) -> void:
	set_block_signals(true)
	deselect_all()
	# Items are reused, so that the scroll position stays.
	var items := get_root().get_children()
	for index in range(rows.size(), items.size()):
		items[index].free()
	var keys := rows.keys()
	if keys and chosen_key.is_empty():
		chosen_key = keys[0]
	for index in keys.size():
		var item := items[index] if index < items.size() else create_item()
		_fill(item, rows[keys[index]], keys[index] in faint_keys)
		item.set_metadata(0, keys[index])
		if keys[index] == chosen_key:
			item.select(0)
	set_block_signals(false)


func _fill(item: TreeItem, cells: Array, is_faint: bool) -> void:
	for column in cells.size():
		var cell: Array = cells[column] if cells[column] is Array else [cells[column], ""]
		var mark: String = cell[1]
		item.set_text(column, _Controls.one_line(str(cell[0])))
		item.set_icon(column, _Controls.mark_icon(mark) if mark else null)
		if mark and not is_faint:
			item.set_custom_color(column, _Controls.mark_color(mark))
		elif is_faint:
			item.set_custom_color(column, _Controls.faint_color())
		else:
			item.clear_custom_color(column)
