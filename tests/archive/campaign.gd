extends "res://scenario.gd"


func play_a_campaign() -> void:
	record_failures()
	var compressions := []
	MemoryManager.archive_compressed.connect(
		func(turn: int, reason: String, _size: int) -> void: compressions.append([turn, reason])
	)
	MemoryManager.configure_archive({max_summaries = 4})
	for turn in range(1, 26):
		var rhea := {id = &"Rhea", morale = 65, position = Vector2(turn, 2.5)}
		var state := {world = {threat_level = turn / 2.0}, npc_locations = [rhea]}
		state[&"cell"] = Vector2i(3, 4)
		var flags := PackedStringArray(["The gate fell"] if turn == 3 else [])
		MemoryManager.record_turn(turn, state, {recent_events = [&"Rain"], flags_added = flags})
	MemoryManager.record_turn(25, {}, {})
	MemoryManager.record_turn(26, {tiles = {Vector2i(1, 2): "wall"}}, {})
	MemoryManager.record_turn(26, {range = INF}, {})
	report("context", MemoryManager.get_context_for_prompt(25))
	report("adaptive", MemoryManager.get_context_adaptive(25, 30))
	report("injected", MemoryManager.inject_archive_to_prompt(25, "Narrate."))
	report("turn", MemoryManager.get_archived_turn(25))
	report("info", MemoryManager.get_archive_info())

	var save := JSON.stringify(MemoryManager.archive_to_dict())
	report("compacted", MemoryManager.compact_archive(MemoryManager.get_archive_size() / 2))
	await settle()  # A new game drops the signals that are still pending.
	MemoryManager.new_game()
	report("emptied", MemoryManager.get_archive_size())
	report("restored", MemoryManager.archive_from_dict(JSON.parse_string(save)))
	var saved_turn: Variant = JSON.parse_string("25")
	report("restored context", await MemoryManager.async.get_context_for_prompt(saved_turn))
	await settle()
	report("compressions", compressions)
	report("failures", failures)


func build_a_prompt() -> void:
	MemoryManager.configure_prompts({language = &"chinese"})
	MemoryManager.add_memory("Mara", {id = "m", content = "灯笼找到了", source = "Tom"})
	var context := {query = "灯笼", present = [&"Wren"], include_history = true, speaker = self}
	report("context", MemoryManager.get_context_for_prompt(25))
	report("prompt", MemoryManager.build_prompt("Mara", context, 400))
