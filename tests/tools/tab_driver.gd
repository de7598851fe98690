@tool
extends EditorPlugin
## Plays the watched game from the editor, works the Folkmind tab, and reports what it shows.

var tab: Control


func _ready() -> void:
	await get_tree().process_frame
	await until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("network/debug/remote_port", int(OS.get_environment("DEBUGGER_PORT")))
	tab = EditorInterface.get_base_control().find_child("Folkmind", true, false)
	await drive()
	EditorInterface.stop_playing_scene()
	get_tree().quit()


func drive() -> void:
	await see("before running", "Run the game")
	await play()
	report("characters", rows(tab._characters))
	await _look_through_views()
	await _solve_the_theft()
	await order("report_disturbances")
	await _watch_the_crowd()
	await order("make_calls")
	await _watch_a_busy_game()
	await _follow_changes()
	EditorInterface.stop_playing_scene()
	await see("stopped", "The game has stopped")
	await _watch_without_secrets()
	OS.set_environment("FOLKMIND_SIDECAR", "/nowhere/folkmind")
	EditorInterface.play_custom_scene("res://watched.tscn")
	await see("no sidecar", "The game has no sidecar")
	var translating := tab.find_children("", "Control", true, false).filter(
		func(control: Control) -> bool: return control.can_auto_translate()
	)
	report("translating", translating.map(str))


func play() -> void:
	EditorInterface.play_custom_scene("res://watched.tscn")
	await see("running", "day 3, 09:00")
	await see("listed", "Mara | 126")
	tab._characters.choose("Mara")
	await see("first page", "1 to 50 of")


func _look_through_views() -> void:
	press("Older")
	await see("second page", "51 to 100 of")
	press("Newer")
	await see("first page again", "1 to 50 of")
	type(open("Search")._query, "who returned the lantern?")
	await see("search", "the parts added")
	var view := open("Relationships")
	await see("relationships", "Mended the oven")
	report("scores drawn", view._graph._edges)
	view._measure.select(1)
	view._measure.item_selected.emit(1)
	report("trust drawn", view._graph._edges)
	open("Blocks")
	await see("blocks", "slow to forgive")
	view = open("Prompt")
	type(view._other, "x".repeat(300))
	await see("refused", "other_agent")
	type(view._other, "Wren")
	await see("prompt", "tokens, estimated")


func _solve_the_theft() -> void:
	tab._characters.choose("Eve")
	var view := open("Memories")
	await choose_row(view, "Bo took the silver cup")
	await see("lie", "Also known by")
	view._details.meta_clicked.emit("bo_did_it")
	await see("following", "from Odo")
	report("rumour", rows(tab._views.get_current_tab_control()))
	view = open("Beliefs")
	await choose_row(view, "culprit | Gus | held")
	await until(func() -> bool: return "For (2)" in read(tab) and "Against" in read(tab))
	await see("evidence", "Other values")
	report("beliefs", rows(view))
	view._kind.select(5)
	view._kind.item_selected.emit(5)
	report("promises", rows(view))
	view._kind.select(0)
	tab._characters.choose("Gus")
	type(view._other, "Piet")
	await see("other mind", "this lie")
	type(view._other, "")


func _watch_the_crowd() -> void:
	var view := open("Rumour")
	view.follow("bell")
	await see("nobody", "Nobody has")
	var loaded := {}
	var operations := {}
	var note := func(_answers: Dictionary, _error: String) -> void:
		for question: Array in tab._reader._questions.values():
			operations[question[0]] = operations.get(question[0], 0) + 1
			if question[0] != "count_memories" and question[1].has("agent"):
				loaded[question[1].agent] = true
	tab._reader.answered.connect(note)
	await order("gather_crowd")
	await see("crowd", "Pilgrim 0 | saw it")
	report("crowd asked about", loaded.keys())
	press("Show more")
	await until(func() -> bool: return rows(view).size() == 40)
	report("more of the crowd", read(tab))
	operations.clear()
	await until(func() -> bool: return operations.get("get_time", 0) >= 2)
	var asked := operations.keys()
	asked.sort()
	report("asked when quiet", asked)
	tab._reader.answered.disconnect(note)


func _watch_a_busy_game() -> void:
	open("Memories")
	tab._characters.choose("Odo")
	await order("toggle_chatter")
	await see("chatter", "Some chatter")
	var batches := await _record_batches(6)
	report("busy", batches.map(func(batch: Array) -> bool: return "get_memory_page" in batch))
	await order("toggle_chatter")
	tab._characters.choose("Mara")


func _watch_without_secrets() -> void:
	tab.set_addresses([JSON.parse_string(OS.get_environment("HOSTED_ADDRESS"))])
	await see("hosted list", "Guest 2")
	tab._characters.choose("Guest 1")
	await see("hosted", "Guest 1 | 1")
	tab._outdate_all()
	report("hosted refresh", await _record_batches(3))


## The operations of each.
func _record_batches(count: int) -> Array:
	var batches := []
	var note := func(_answers: Dictionary, _error: String) -> void:
		batches.append(tab._reader._questions.values().map(func(q: Array) -> String: return q[0]))
	tab._reader.answered.connect(note)
	await until(func() -> bool: return batches.size() >= count)
	tab._reader.answered.disconnect(note)
	return batches


func _follow_changes() -> void:
	open("Memories")
	await order("remember")
	await see("followed", "Bold")
	tab._views.get_node("Memories")._table.get_root().get_child(0).select(0)
	report("followed", read(tab))
	open("Beliefs")
	await see("marked-up belief", "For (1)")
	open("Memories")
	await order("load_slot")
	await until(func() -> bool: return "Bold" not in read(tab) and "1 to 50 of" in read(tab))
	report("loaded", read(tab))
	await order("pause")
	await until(func() -> bool: return not _find_continue_button().disabled)
	tab._characters.choose("Tom")
	await see("at a breakpoint", "1 to 3 of 3")
	# The editor logs an error if the game stops before it has shown the stack.
	await until(func() -> bool: return "at function: pause" in _read_stack())


func _read_stack() -> String:
	var texts := []
	for tree: Tree in tab.get_parent().find_children("", "Tree", true, false):
		if tree.get_selected():
			texts.append(tree.get_selected().get_text(0))
	return " ".join(texts)


func _find_continue_button() -> Button:
	for button: Button in tab.get_parent().find_children("", "Button", true, false):
		if button.tooltip_text.begins_with("Continue"):
			return button
	return null


func open(view_name: String) -> Control:
	var view: Control = tab._views.get_node(view_name)
	tab._views.current_tab = view.get_index()
	return view


func choose_row(view: Control, text: String) -> void:
	var has_text := func(row: Array) -> bool: return text in " | ".join(row)
	await until(func() -> bool: return rows(view).any(has_text))
	view._table.get_root().get_child(rows(view).find_custom(has_text)).select(0)


func type(field: LineEdit, text: String) -> void:
	field.text = text
	field.text_changed.emit(text)


func press(text: String) -> void:
	for button: Button in tab.find_children("", "Button", true, false):
		if button.text == text and not button.disabled:
			button.pressed.emit()


func order(function: String) -> void:
	FileAccess.open("res://order.new", FileAccess.WRITE).store_string(function)
	DirAccess.rename_absolute("res://order.new", "res://order.txt")
	await until(func() -> bool: return not FileAccess.file_exists("res://order.txt"))


func see(key: String, text: String) -> void:
	await until(func() -> bool: return text in read(tab))
	report(key, read(tab))


func until(condition: Callable) -> void:
	var give_up_at := Time.get_ticks_msec() + 90_000
	while not condition.call():
		if Time.get_ticks_msec() > give_up_at:
			push_error("Waited in vain. The tab shows: " + read(tab))
			return
		_bring_into_sight()
		await get_tree().process_frame


## Playing and breakpoints bring other panels to the front.
func _bring_into_sight() -> void:
	var control := tab
	while control and not tab.is_visible_in_tree():
		var tabs := control.get_parent() as TabContainer
		if tabs:
			tabs.current_tab = tabs.get_tab_idx_from_control(control)
		elif control.is_class("EditorDebuggerNode"):
			make_bottom_panel_item_visible(control)
		control = control.get_parent_control()


func read(control: Control) -> String:
	var texts := []
	for child: Control in control.find_children("", "Control", true, false):
		if not child.is_visible_in_tree():
			continue
		if child is Label:
			texts.append(child.text)
		elif child is RichTextLabel:
			texts.append(child.get_parsed_text())
		elif child is Tree:
			texts.append_array(_list_rows(child).map(" | ".join))
	return "\n".join(texts)


func rows(view: Control) -> Array:
	return _list_rows(view._table)


func _list_rows(tree: Tree) -> Array:
	return tree.get_root().get_children().map(
		func(item: TreeItem) -> Array: return range(tree.columns).map(item.get_text)
	)


func report(key: String, value: Variant) -> void:
	print("REPORT ", JSON.stringify([key, value]))
