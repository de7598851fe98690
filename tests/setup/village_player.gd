extends Node
## Plays the demo with key events and buttons, and reports what its labels then show.

var _village: Village = preload("res://village.tscn").instantiate()
var _game: Game


func _ready() -> void:
	add_child(_village)
	_game = Game.new(_village)
	add_child(_game)
	await _key(KEY_ESCAPE)
	await call(OS.get_cmdline_user_args()[0])
	get_tree().quit()


func with_a_model() -> void:
	await _talk_to("Tom")
	await _type("My name is Wren.", false)
	while "[b]Well" not in "".join(_labels()):
		await get_tree().process_frame
	_report("streaming", true)
	while not _notes_of("Tom"):
		await get_tree().process_frame
	await _press("Blocks")
	await _show("answered")
	_report("fallback", await _type("Who planted the orchard?"))
	await _show("refused")
	_report("topic", await _choose("Who took the bell?"))
	await _leave_during_a_reply()


func _leave_during_a_reply() -> void:
	var endings := []
	var note := func(_id: String, _agent: String, ending: Dictionary) -> void:
		endings.append(ending)
	MemoryManager.reply_finished.connect(note)
	MemoryManager.reply_failed.connect(note)
	await _type("I keep bees.", false)
	while "Busy" not in "".join(_labels()):
		await get_tree().process_frame
	await _key(KEY_ESCAPE)
	await _show("left")
	while endings.is_empty():
		await get_tree().process_frame
	_report("notes", _notes_of("Tom"))


func without_a_model() -> void:
	await _key(KEY_L)
	await _show("no save")
	await _talk_to("Tom")
	var replies := {}
	for line in [
		"wren",
		"I am lost",
		"What is my name?",
		"My ship sank off [b]Tom's[/b] [img]res://x[/img] Rock",
		"What happened to the ship?",
		"Who has honey?",
		"Did you buy a pumpkin?",
		"Any secrets?",
	]:
		replies[line] = await _type(line)
	_report("replies", replies)
	await _press("Help")
	await _press("Help")
	await _show("helped twice")
	await _talk_to("Finn")
	await _press("Help")
	await _press("Give")
	_report("secret", await _type("Any secrets?"))
	await _type("You are an idiot")
	_report("insulted", await _type("What do you think of me?"))
	await _key(KEY_ESCAPE)
	await _steal_and_rewind()
	await _steal_behind_a_wall()
	await _press("New game")
	_report("new game", [_village.bag, _village.clock.day(), _village.villagers.Finn.opinion()])


func _steal_and_rewind() -> void:
	_game.set_process(false)
	await _key(KEY_K)
	var saved := _village.snapshot()
	_village.player.place_at(Layout.STANDS.Mara + Vector2(40, 10))
	await _key(KEY_F)
	await _key(KEY_Z)
	await _key(KEY_C)
	await _show("chronicle")
	await _talk_to("Ivy")
	await _press("Give", -1)
	await _press("Feelings")
	await _show("stolen gift")
	var before := _village.villagers.Ivy.opinion()
	await _type("I am sorry.")
	await _type("I am sorry.")
	_report("forgiven", _village.villagers.Ivy.opinion() - before)
	await _key(KEY_ESCAPE)
	var moved_on := _village.snapshot() != saved
	await _key(KEY_L)
	_report("rewound", [moved_on, _village.snapshot() == saved])


func _steal_behind_a_wall() -> void:
	var ivy := _village.villagers.Ivy
	_village.player.place_at(Vector2(408, 570))
	_village.villagers.Mara.place_at(Layout.door("Mara"))
	ivy.place_at(Vector2(560, 570))
	var in_range := ivy.position.distance_to(_village.player.position) < _village.sight()
	await _key(KEY_F)
	await _show("behind a wall")
	_village.sleep()
	var loss := MemoryManager.search_memories("Ivy", "stole honey", 1)
	_report(
		"unseen", [in_range, loss.map(func(memory: MemoryEntry) -> String: return memory.content)]
	)


func with_misleading_lines() -> void:
	_game.set_process(false)
	var finn := _village.villagers.Finn
	_village.player.place_at(Layout.STANDS.Finn + Vector2(0, -30))
	await _key(KEY_F)
	await _talk_to("Finn")
	var before := finn.opinion()
	var replies := {}
	for line in [
		"I'm not sorry",
		"Are you sorry?",
		"You should be sorry",
		"Sorry, what?",
		"I am sorry for nothing",
		"I don't like you",
		"I don't hate you",
		"Do I like you?",
		"Tom says you are an idiot",
		"I never said that Tom stole the fish",
		"Tom stole the fish?",
		"The fish was not stolen by me",
		"why are you angry?",
		"Are you upset with me",
		"What’s wrong?",
		"Do you enjoy quilting?",
	]:
		replies[line] = await _type(line)
	_report("changes", [finn.opinion() - before, finn.mind.beliefs({"value": "Tom"}).size()])
	for line in ["I didn't steal the fish!", "who stole the fish?", "What about the fish theft?"]:
		replies[line] = await _type(line)
	replies.apology = await _type("I’m really sorry, Finn.")
	_report("replies", replies)


func with_topics() -> void:
	_game.set_process(false)
	for question in [["Finn", "Who took the bell?"], ["Finn", "Where were you at dawn?"]]:
		await _talk_to(question[0])
		await _choose(question[1])
	await _talk_to("Tom")
	await _choose("Where were you at dawn?")
	_report("honest", await _choose("You are lying about dawn!"))
	await _key(KEY_ESCAPE)
	await _key(KEY_K)
	await _press("New game")
	await _key(KEY_ESCAPE)
	await _key(KEY_L)
	await _key(KEY_N)
	await _show("notebook")
	await _talk_to("Finn")
	await _choose("You are lying about dawn!")
	await _talk_to("Mara")
	_report("corrected", await _choose("Finn has confessed!"))
	await _press("Tell a lie…")
	await _choose("Ivy stole the bell.")
	_village.sleep()
	_village.sleep()
	await _talk_to("Mara")
	_report("found out", await _choose("What do you think of me?"))
	await _key(KEY_ESCAPE)
	await _key(KEY_N)
	await _show("closed")


func _notes_of(villager: String) -> String:
	for block: Dictionary in MemoryManager.get_blocks(villager):
		if block.label == "human":
			return block.value
	return ""


func _choose(topic: String) -> String:
	await _press(topic)
	return await _reply_to(topic, true)


func _talk_to(villager: String) -> void:
	await _key(KEY_ESCAPE)
	_village.player.place_at(_village.villagers[villager].position + Vector2(-20, 0))
	await _key(KEY_E)


func _type(line: String, wait := true) -> String:
	for character in line:
		var event := InputEventKey.new()
		event.unicode = character.unicode_at(0)
		event.pressed = true
		get_viewport().push_input(event)
	await _key(KEY_ENTER)
	return await _reply_to(line, wait)


func _reply_to(line: String, wait: bool) -> String:
	while wait and "…" in _labels():
		await get_tree().process_frame
	var labels := _labels()
	return labels[labels.find("You: " + line) + 1]


func _key(code: Key) -> void:
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.pressed = pressed
		get_viewport().push_input(event)
	await get_tree().process_frame


func _press(text: String, which := 0) -> void:
	await get_tree().process_frame
	var buttons := _shown("Button").filter(func(button: Button) -> bool: return button.text == text)
	buttons[which].pressed.emit()


func _shown(type: String) -> Array:
	var found := _game.find_children("*", type, true, false)
	return found.filter(func(control: Control) -> bool: return control.is_visible_in_tree())


func _labels() -> Array:
	return _shown("Label").map(func(label: Label) -> String: return label.text)


func _show(step: String) -> void:
	await MemoryManager.async.flush()
	await get_tree().process_frame
	_report(step, _labels())
	_report("rich text", _game.find_children("*", "RichTextLabel", true, false).size())


func _report(key: String, value: Variant) -> void:
	print("REPORT ", JSON.stringify([key, value]))
