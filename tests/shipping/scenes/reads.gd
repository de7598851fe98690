extends Node
## Times a search with and without a listener, in turns, so that a busy machine slows both alike.


func _ready() -> void:
	MemoryManager.add_memory("Mara", {"content": "Wren returned my lantern"})
	var listener := func(_agent: String, _memories: Array) -> void: pass
	var times := {"plain": [], "connected": []}
	for _round in 10:
		await _measure(times.plain)
		MemoryManager.memory_retrieved.connect(listener)
		await _measure(times.connected)
		MemoryManager.memory_retrieved.disconnect(listener)
	print("REPORT ", JSON.stringify(["microseconds", times]))
	get_tree().quit()


func _measure(times: Array) -> void:
	for _read in 20:
		await get_tree().process_frame
		var started := Time.get_ticks_usec()
		if MemoryManager.search_memories("Mara", "lantern").size() == 1:
			times.append(Time.get_ticks_usec() - started)
