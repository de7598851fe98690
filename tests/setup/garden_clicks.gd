extends Node
## Presses the demo's buttons, and reports what the scene then shows.

var _garden: Control


func _ready() -> void:
	_garden = load("res://garden.tscn").instantiate()
	add_child(_garden)
	await _press("Steal apples")
	await _press("Give her honey")
	MemoryManager.add_memory("Mara", {"content": "[b]A bold[/b] [img]res://x[/img] fox"})
	await _press("Visit again")
	var query: LineEdit = _garden.get_node("%Query")
	query.text = "honey"
	query.text_changed.emit(query.text)
	await _report("search")
	await _press("Start over")
	get_tree().quit()


func _press(text: String) -> void:
	for button: Button in _garden.find_children("*", "Button", true, false):
		if button.text == text:
			button.pressed.emit()
	await _report(text)


func _report(step: String) -> void:
	for _frame in 2:
		await get_tree().process_frame
	var labels := _garden.find_children("*", "Label", true, false)
	var texts := labels.map(func(label: Label) -> String: return label.text)
	print("REPORT ", JSON.stringify([step, texts]))
