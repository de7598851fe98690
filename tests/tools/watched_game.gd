extends Node
## The game that the debugger tab looks at. It does what the file `order.txt` names.

const MARKUP := "[b]Bold[/b] [color=red]words[/color] [img]res://none.png[/img]"

var disturbances := []
var is_chattering := false


func _ready() -> void:
	MemoryManager.set_time(0)
	MemoryManager.new_game()
	MemoryManager.set_time(0)
	_fill_village()
	MemoryManager.save_slot("start")
	MemoryManager.get_memory("", "a failure that the game has yet to look at")
	await get_tree().process_frame
	await get_tree().process_frame
	MemoryManager.memory_retrieved.connect(disturbances.append.unbind(1))
	MemoryManager.request_failed.connect(disturbances.append.unbind(2))


func _process(_delta: float) -> void:
	if is_chattering:
		MemoryManager.add_memory("Odo", {"content": "Some chatter", "source": "Tom"})
	if FileAccess.file_exists("res://order.txt"):
		var order := FileAccess.get_file_as_string("res://order.txt")
		DirAccess.remove_absolute("res://order.txt")
		call(order)


func report_disturbances() -> void:
	var seen := [disturbances, MemoryManager.last_error.get("code")]
	print("REPORT ", JSON.stringify(["disturbances", seen]))


func remember() -> void:
	var facts := [{"subject": "sign", "attribute": "place", "value": MARKUP}]
	MemoryManager.add_memory("Mara", {"content": MARKUP, "facts": facts})


func gather_crowd() -> void:
	var crowd := range(60).map(func(number: int) -> String: return "Pilgrim %d" % number)
	MemoryManager.record_event({"id": "bell", "content": "The bell fell"}, crowd)


func toggle_chatter() -> void:
	is_chattering = not is_chattering


func load_slot() -> void:
	MemoryManager.load_slot("start")


func pause() -> void:
	breakpoint


func make_calls() -> void:
	Performance.get_custom_monitor("Folkmind/Calls per Second")
	for call_number in 100:
		MemoryManager.count_memories("Mara")
	for write in 3:
		MemoryManager.advance_time(1)
	OS.delay_msec(300)
	var monitors := {}
	for monitor in Performance.get_custom_monitor_names():
		monitors[monitor] = Performance.get_custom_monitor(monitor)
	print("REPORT ", JSON.stringify(["monitors", monitors]))


func _fill_village() -> void:
	var chores := []
	for number in 120:
		chores.append({"content": "Baked batch %d of rye bread" % number, "importance": 0.2})
	MemoryManager.add_memories("Mara", chores)
	MemoryManager.define_block("Mara", "persona", "The village baker. Warm, and slow to forgive.")
	MemoryManager.set_block("Mara", "human", "Wren, a traveller who lodges at the inn.")
	MemoryManager.advance_time(86_400)
	var kindness := {"content": "Wren returned my lantern", "importance": 0.7, "location": "bakery"}
	MemoryManager.record_event(kindness, ["Mara"], "Wren", {"trust": 20, "affection": 15})
	MemoryManager.add_memory("Mara", {"content": "I owe the miller nine coins", "secret": true})
	MemoryManager.advance_time(86_400)
	var deed := {"content": "Wren stole a loaf from the stall", "importance": 0.8}
	var theft := MemoryManager.record_event(deed, ["Tom", "Odo"], "Wren", {"trust": -60})
	MemoryManager.adjust_feeling("Mara", "Tom", "trust", 45, "Mended the oven for nothing")
	MemoryManager.adjust_feeling("Tom", "Mara", "trust", 30, "Always pays on time")
	MemoryManager.update_relationship("Mara", "Tom", 32)
	MemoryManager.update_relationship("Mara", "Odo", -24)
	MemoryManager.update_relationship("Ilse", "Mara", 12)
	MemoryManager.update_relationship("Ilse", "Piet", 40)
	MemoryManager.update_relationship("Odo", "Tom", -10)
	MemoryManager.advance_time(4 * 3600)
	MemoryManager.tell("Tom", "Mara", theft)
	_frame_bo()


func _frame_bo() -> void:
	MemoryManager.define_attributes({"culprit": {"kind": "fixed"}, "place": {}, "debt": {}})
	for errand in 250:
		MemoryManager.add_memory("Eve", {"content": "Swept the chapel, day %d" % errand})
		if errand == 150:
			var glimpse := _claim("The Fox ran from the chapel", "theft", "culprit", "Fox")
			MemoryManager.add_memory(
				"Eve", glimpse.merged({"source": "Tom", "confidence": 0.6}, true)
			)
	MemoryManager.add_memory("Eve", _claim("The cup is on the altar", "cup", "place", "the chapel"))
	var lie := _claim("Bo took the silver cup", "theft", "culprit", "Bo").merged(
		{"id": "bo_did_it"}
	)
	MemoryManager.tell_lie("Gus", "Piet", lie, "Bo")
	for pair: Array in [["Piet", "Eve"], ["Piet", "Odo"], ["Odo", "Bo"]]:
		MemoryManager.advance_time(3600)
		MemoryManager.tell(pair[0], pair[1], lie.id)
	MemoryManager.forget_memory("Odo", lie.id)
	MemoryManager.tell_lie("Gus", "Ilse", lie, "Bo")
	var truth := _claim("Gus had the cup under his coat", "theft", "culprit", "Gus")
	MemoryManager.tell("Ilse", "Eve", MemoryManager.record_event(truth, ["Ilse"], "Gus"))
	MemoryManager.advance_time(2 * 3600)
	MemoryManager.tell("Ilse", "Eve", lie.id)
	var denial := _claim("Gus swears that he was at home", "theft", "culprit", "Gus")
	denial.facts[0].negated = true
	MemoryManager.add_memory("Eve", denial.merged({"source": "Gus", "confidence": 0.3}))
	MemoryManager.add_memory("Eve", _claim("The Fox's mask slipped", "Fox", "is", "Gus"))
	MemoryManager.add_memory("Eve", _claim("I found the cup", "cup", "place", "the cellar"))
	var loan := _claim("Bo will repay 40 coins", "Bo", "debt", 40)
	loan.facts[0].due = MemoryManager.get_time() + 2.5 * 86_400
	MemoryManager.add_memory("Eve", loan)


func _claim(content: String, subject: String, attribute: String, value: Variant) -> Dictionary:
	var fact := {"subject": subject, "attribute": attribute, "value": value}
	return {"content": content, "importance": 0.9, "facts": [fact]}
