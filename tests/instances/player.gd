extends "scenario.gd"


func play() -> void:
	var player: String = OS.get_environment("PLAYER")
	record_failures()
	MemoryManager.add_memory("Mara", {"content": player + " began"})
	report("slots", [MemoryManager.list_slots().size(), MemoryManager.last_error])
	report("saved", [MemoryManager.save_slot(player), error_code()])
	pause("playing")
	var id := MemoryManager.add_memory("Mara", {"content": player + " went on"})
	report("queued", [id, error_code()])
	report("flushed", MemoryManager.flush())
	report("memories", contents(MemoryManager.agent_memories.get("Mara", [])))
	await settle()
	report("failures", failures)


func write_through_restarts() -> void:
	record_failures()
	for index: int in given.count:
		MemoryManager.add_memory("Mara", {"content": str(index)})
		report("flushed %d" % index, [MemoryManager.flush(), MemoryManager.last_error])
		pause("stored %d" % index)
	report("memories", contents(MemoryManager.agent_memories.get("Mara", [])))
	await settle()
	report("failures", failures)
