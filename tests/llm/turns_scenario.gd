extends "res://scenario.gd"

var pieces := []
var endings := []


func listen() -> void:
	record_failures()
	MemoryManager.reply_streamed.connect(
		func(_id: String, _agent: String, piece: String, _text: String) -> void:
			pieces.append(piece)
	)
	MemoryManager.reply_finished.connect(
		func(id: String, agent: String, reply: Dictionary) -> void:
			endings.append([id, agent, reply.text])
	)
	MemoryManager.reply_failed.connect(
		func(id: String, agent: String, error: Dictionary) -> void:
			endings.append([id, agent, error.code])
	)


func begin() -> String:
	pieces.clear()
	var turn := MemoryManager.converse("Mara", "Player", "Hello")
	# All that the held answer shows, or a late piece would pass for the next turn's.
	await wait_until(func() -> bool: return "".join(pieces) == "Good day")
	return turn


func report_endings(turns: Array) -> void:
	await wait_until(func() -> bool: return endings.size() >= turns.size())
	await settle()
	report("turns", turns)
	report("endings", endings)
	report("failures", failures)
	report("memories", MemoryManager.count_memories("Mara"))


func say_one_line() -> void:
	listen()
	var turn := MemoryManager.converse("Mara", "Player", "I am Wren.")
	report("connected at the return", MemoryManager.is_sidecar_connected())
	await wait_until(func() -> bool: return not endings.is_empty())
	report("turn", turn)
	report("endings", endings)
	report("pieces", pieces)
	report("failures", failures)


func fail_unheard() -> void:
	await MemoryManager.async.converse("Mara", "Player", " ")


func await_one_line() -> void:
	var turn := await MemoryManager.async.converse("Mara", "Player", "Who am I?")
	report("reply", await MemoryManager.async.wait_for_reply(turn))


func await_a_refused_line() -> void:
	listen()
	var turn := MemoryManager.converse("Mara", "Player", " ")
	report("reply", await MemoryManager.async.wait_for_reply(turn))
	await settle()
	report("failures", failures)


func cut_turns_off() -> void:
	listen()
	MemoryManager.save_slot("before")
	var turns := [await begin()]
	MemoryManager.cancel_turn(turns[0])
	turns.append(await begin())
	MemoryManager.load_slot("before")
	turns.append(await begin())
	MemoryManager.use_world("elsewhere")
	MemoryManager.use_world("default")
	turns.append(await begin())
	pause("streaming")
	await wait_until(func() -> bool: return endings.size() == turns.size())
	turns.append(MemoryManager.converse("Mara", "Player", " "))
	await report_endings(turns)


func ask_for_an_item() -> void:
	var count := {"type": "integer", "maximum": 3}
	MemoryManager.define_actions({"give": {"description": "Pay.", "arguments": {"count": count}}})
	MemoryManager.record_dialogue("Mara", "Player", "", "What do you want?")
	var options := {"actions": ["give"], "feelings": {"fear": 10}, "manage_memory": false}
	MemoryManager.converse("Mara", "Player", "Your gold!", options)
	var ending: Array = await MemoryManager.reply_finished
	report("reply", ending[2])
	report("fear", MemoryManager.get_feeling("Mara", "Player", "fear"))
