extends "scenario.gd"
## Written as for the Microverse-style API: no call to the manager is awaited.

var heard := []


func first_run() -> void:
	MemoryManager.memory_added.connect(_on_memory_added)
	MemoryManager.memory_retrieved.connect(_on_memory_retrieved)
	MemoryManager.relationship_updated.connect(_on_relationship_updated)
	var memory := MemoryEntry.new(
		{"content": "Wren returned my lantern", "participants": ["Wren"], "importance": 0.9}
	)
	memory.location = "mill"
	memory.tags = ["favour"]
	MemoryManager.add_memory("Mara", memory)
	MemoryManager.add_memory("李明/x", MemoryEntry.new({"content": "北门的桥塌了 🌉", "timestamp": -5}))
	MemoryManager.update_relationship("Mara", "Wren", 4)
	report("id", memory.id)
	report("found", contents(MemoryManager.get_memories("Mara")))
	report("heard during the calls", heard)
	await wait_until(func() -> bool: return heard.size() >= 4)
	report("heard", heard)
	MemoryManager.add_memory("Mara", MemoryEntry.new({"content": "A last word before quitting"}))


func second_run() -> void:
	var lantern: MemoryEntry = MemoryManager.search_memories("Mara", "lantern")[0]
	report("lantern", lantern.to_dict())
	report("recent", contents(MemoryManager.get_recent_memories("Mara")))
	report("bridge", MemoryManager.get_memories("李明/x")[0].to_dict())
	report("since", MemoryManager.get_memories_since("Mara", 1).size())
	report("with", contents(MemoryManager.get_memories_with_agent("Mara", "Wren")))
	var history := MemoryManager.get_relationship_history("Mara", "Wren")
	report(
		"history", [history.current_score, history.status, contents(history.recent_interactions)]
	)
	var context := {"other_agent": "Wren", "node": self}
	report("prompt", MemoryManager.format_memories_for_prompt("Mara", context))


func use_the_remaining_members() -> void:
	var manager := MemoryManager.new()
	var plain := FolkmindMemoryManager.new()
	report("new", [manager == MemoryManager, plain == MemoryManager])
	add_child(plain)
	var batch := []
	for index in 600:
		batch.append({"content": "Sold fish number %d" % index})
	manager.add_memories("Mara", batch)
	manager.update_relationship("Wren", "Mara", 3)
	manager.record_relationship_event("Wren", "Tom", -10, 40)
	manager.load_all_memories()
	manager.load_agent_memories("Mara")
	manager.load_relationships()
	manager.consolidate_old_memories("Mara")
	report("saved", [manager.save_agent_memories("Mara"), manager.save_relationships()])
	var copy := manager.agent_memories
	report("agents", copy.keys())
	report("all", contents(copy["Mara"]) == contents(batch))
	report("read only", copy.is_read_only() and copy["Mara"].is_read_only())
	report("scores", manager.relationship_scores)
	report("key", manager.get_relationship_key("Wren", "Mara"))
	report("week", manager.generate_week_summary(copy["Mara"].slice(0, 3)))
	report("weeks", manager.summarize_memories_by_week(copy["Mara"].slice(0, 3))[0].category)
	report("label", manager.format_timestamp(int(manager.get_time()) - 8 * 86400))
	report("status", manager.get_relationship_status(manager.RELATIONSHIP_MAX))
	report("seen by a plain node", plain.count_memories("Mara"))
	report("path", manager.MEMORY_SAVE_PATH)
	report(
		"numbers",
		[manager.MAX_MEMORIES_PER_AGENT, manager.RELATIONSHIP_MIN, manager.RELATIONSHIP_DEFAULT]
	)


func store_conversation() -> void:
	MemoryManager.set_time(given.now)
	report("time", MemoryManager.get_time())
	var started := Time.get_ticks_usec()
	for memory: Dictionary in given.memories:
		MemoryManager.add_memory("Listener", MemoryEntry.new(memory))
	report("usec per call", float(Time.get_ticks_usec() - started) / given.memories.size())


func answer_questions() -> void:
	report("count", MemoryManager.count_memories("Listener", {"include_consolidated": true}))
	MemoryManager.search_memories("Listener", "The first search builds the index")
	var answers := []
	var started := Time.get_ticks_usec()
	for question: Dictionary in given.questions:
		var found := MemoryManager.search_memories("Listener", question.query)
		answers.append(found.map(func(memory: MemoryEntry) -> String: return memory.id))
	report("usec per call", float(Time.get_ticks_usec() - started) / given.questions.size())
	report("answers", answers)


func _on_memory_added(agent: String, memory: MemoryEntry) -> void:
	heard.append(["added", agent, memory.content])


func _on_memory_retrieved(agent: String, memories: Array) -> void:
	heard.append(["retrieved", agent, contents(memories)])


func _on_relationship_updated(agent1: String, agent2: String, score: int) -> void:
	heard.append(["relationship", agent1, agent2, score])
