extends "scenario.gd"


func rewind_to_a_slot() -> void:
	var loads := []
	MemoryManager.add_memory("Mara", {"content": "before the save"})
	MemoryManager.update_relationship("Mara", "Wren", 3)
	report("saved", MemoryManager.save_slot("day 1"))
	MemoryManager.add_memory("Mara", {"content": "the future"})
	MemoryManager.update_relationship("Mara", "Wren", -30)
	report("loaded", MemoryManager.load_slot("day 1"))
	loads.append(await MemoryManager.world_loaded)
	MemoryManager.add_memory("Mara", {"content": "after the load"})
	report("memories", contents(MemoryManager.get_recent_memories("Mara")))
	report("score", MemoryManager.get_relationship_score("Mara", "Wren"))
	report("missing", [MemoryManager.load_slot("day 2"), error_code()])
	report("slots", MemoryManager.list_slots())
	MemoryManager.world_loaded.connect(
		func(cause: String, slot: String) -> void: loads.append([cause, slot])
	)
	report("new game", [await MemoryManager.async.new_game(), MemoryManager.list_agents()])
	report("deleted", [MemoryManager.delete_slot("day 1"), MemoryManager.list_slots()])
	report("loads", loads)


func leave_playthroughs_with_signals_pending() -> void:
	var heard := []
	MemoryManager.memory_added.connect(
		func(_agent: String, memory: MemoryEntry) -> void:
			heard.append(memory.content)
			if memory.content == "makes its handler load":
				MemoryManager.load_slot("clean")
	)
	MemoryManager.save_slot("clean")
	MemoryManager.add_memory("Mara", {"content": "before a load"})
	MemoryManager.load_slot("clean")
	MemoryManager.add_memory("Mara", {"content": "before an awaited load"})
	await MemoryManager.async.load_slot("clean")
	MemoryManager.add_memories("Mara", [{"content": "makes its handler load"}, {"content": "next"}])
	await settle()
	MemoryManager.add_memory("Mara", {"content": "before a load that fails"})
	await MemoryManager.async.load_slot("missing")
	MemoryManager.add_memory("Mara", {"content": "before another world"})
	MemoryManager.flush()
	MemoryManager.use_world("other")
	await settle()
	report("heard", heard)


func write_through_a_second_manager_after_a_load() -> void:
	var second := FolkmindMemoryManager.new()
	add_child(second)
	second.get_time()
	MemoryManager.new_game()
	second.add_memory("Mara", {"content": "after the new game"})
	report("memories", contents(second.get_memories("Mara")))


func export_into_a_json_save() -> void:
	var batch := []
	for _index in 300:
		# Random, so that the export is larger than a frame even when compressed.
		batch.append({"content": Marshalls.raw_to_base64(Crypto.new().generate_random_bytes(6000))})
	MemoryManager.add_memories("Mara", batch)
	var exported := MemoryManager.export_world()
	FileAccess.open("user://save.json", FileAccess.WRITE).store_string(
		JSON.stringify({"gold": 3, "memory": exported})
	)
	report("size", exported.length())
	report("digest", "".join(contents(batch)).sha256_text())
	MemoryManager.new_game()


func import_from_a_json_save() -> void:
	var save: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("user://save.json"))
	report("cut", [MemoryManager.import_world(save.memory.left(-10)), error_code()])
	report("before", MemoryManager.count_memories("Mara"))
	report("imported", MemoryManager.import_world(save.memory))
	report("digest", "".join(contents(MemoryManager.agent_memories["Mara"])).sha256_text())


func read_then_start_a_new_game() -> void:
	report("memories", contents(MemoryManager.get_memories("Old Tom")))
	report("score", MemoryManager.get_relationship_score("Old Tom", "Player"))
	MemoryManager.new_game()
