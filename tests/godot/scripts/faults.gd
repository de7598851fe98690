extends "scenario.gd"


func play_without_a_sidecar() -> void:
	record_failures()
	report("read", [MemoryManager.get_memories("Mara"), MemoryManager.last_error])
	report("score", MemoryManager.get_relationship_score("Mara", "Wren"))
	report("history", MemoryManager.get_relationship_history("Mara", "Wren").current_score)
	report("copies", [MemoryManager.agent_memories, MemoryManager.relationship_scores])
	report("saved", [MemoryManager.save_slot("one"), error_code()])
	report("awaited", [await MemoryManager.async.list_agents(), error_code()])
	report("write", [await MemoryManager.async.add_memory("Mara", {"content": "x"}), error_code()])
	while MemoryManager.add_memory("Mara", {"content": "x".repeat(4096)}):
		pass
	report("full", [MemoryManager.count_queued_writes(), error_code()])
	await MemoryManager.async.get_time()
	report("failures", failures.map(func(failure: Dictionary) -> String: return failure.operation))
	report("connected", MemoryManager.is_sidecar_connected())


func write_until_a_sidecar_appears() -> void:
	MemoryManager.add_memory("Mara", {"content": "written too early"})
	MemoryManager.get_time()
	pause("absent")
	report("connected", await MemoryManager.connection_changed)
	report("memories", contents(MemoryManager.get_memories("Mara")))


## The sidecar is killed each time with writes committed, unread and not yet sent.
func write_through_kills() -> void:
	record_failures()
	MemoryManager.flush()
	for kill in 3:
		for index in 100:
			MemoryManager.add_memory("Mara", {"content": str(100 * kill + index)})
			if index % 10 == 0:
				MemoryManager.update_relationship("Mara", "Wren", 1)
		pause("kill %d" % kill)
		report("flushed %d" % kill, MemoryManager.flush())
	report("order", contents(MemoryManager.agent_memories["Mara"]))
	report("score", MemoryManager.get_relationship_score("Mara", "Wren"))
	await settle()
	report("failures", failures)


## The test kills the sidecar once these writes are on disk, before their answers are read.
func write_and_miss_the_answers() -> void:
	record_failures()
	MemoryManager.save_slot("start")
	pause("connected")
	MemoryManager.update_relationship("Mara", "Wren", 4)
	if given.own_load:
		MemoryManager.async.load_slot("start")
		MemoryManager.update_relationship("Mara", "Wren", 1)
	await get_tree().process_frame
	await get_tree().process_frame
	report("unanswered", MemoryManager.count_queued_writes())
	pause("sent")
	await wait_until(func() -> bool: return MemoryManager.count_queued_writes() == 0)
	report("flushed", MemoryManager.flush())
	report("score", MemoryManager.get_relationship_score("Mara", "Wren"))
	await settle()
	report("failures", failures)


func read_across_a_stall() -> void:
	MemoryManager.add_memories("Mara", [{"content": "an apple"}, {"content": "a boat"}])
	MemoryManager.flush()
	await MemoryManager.async.search_memories("Mara", "apple")
	pause("ready")
	report("first", [MemoryManager.search_memories("Mara", "apple"), error_code()])
	pause("timed out")
	report("second", [contents(MemoryManager.search_memories("Mara", "boat")), error_code()])


func read_while_frozen() -> void:
	MemoryManager.flush()
	pause("ready")
	report("save", [MemoryManager.save_slot("one"), error_code()])
	report("first", [MemoryManager.get_relationship_score("Mara", "Wren"), error_code()])
	MemoryManager.update_relationship("Mara", "Wren", 2)
	# If each waited for its deadline, these would outlast the test's time limit.
	var codes := {}
	for _index in 2000:
		MemoryManager.get_time()
		codes[error_code()] = true
	report("later", [codes.keys(), MemoryManager.is_sidecar_connected()])
	pause("frozen")
	await wait_until(MemoryManager.is_sidecar_connected)
	report("recovered", await MemoryManager.async.get_relationship_score("Mara", "Wren"))
	pause("done")


func hang_with_a_later_child() -> void:
	MemoryManager.flush()
	pause("ready")
	# It may inherit the pipe whose closing would tell the sidecar that the game is gone.
	report("child", OS.create_process(given.python, ["-c", "import time; time.sleep(60)"]))
	pause("started")


func write_a_burst() -> void:
	record_failures()
	if given.connect_first:
		MemoryManager.flush()
	var refused := 0
	for index: int in given.count:
		var content := ("%d " % index).rpad(4096, ".")
		if MemoryManager.add_memory("Villager %d" % (index % 10), {"content": content}).is_empty():
			refused += 1
	report("refused", refused)


func pause_and_block() -> void:
	get_tree().paused = true
	MemoryManager.add_memory("Mara", {"content": "while paused"})
	report("paused", (await MemoryManager.memory_added)[1].content)
	var counts := []
	var count := func() -> void: counts.append(await MemoryManager.async.count_memories("Mara"))
	MemoryManager.add_memory("Mara", {"content": "before the block"})
	count.call()
	pause("blocked")
	await wait_until(func() -> bool: return not counts.is_empty())
	report("counts", counts + [MemoryManager.count_memories("Mara")])


func block_during_the_handshake() -> void:
	pause("blocked")
	report("read", [MemoryManager.get_time() > 0, error_code()])


func write_to_a_failing_disk() -> void:
	record_failures()
	MemoryManager.add_memory("Mara", {"content": "0"})
	MemoryManager.flush()
	pause("ready")
	for index in range(1, 50):
		MemoryManager.add_memory("Mara", {"content": str(index)})
	MemoryManager.update_relationship("Mara", "Wren", 3)
	report("save", [MemoryManager.save_slot("one"), error_code()])
	report("flush", [MemoryManager.flush(), error_code()])
	report("queued", MemoryManager.count_queued_writes())
	report("read", [MemoryManager.count_memories("Mara"), error_code()])
	pause("failing")
	await wait_until(func() -> bool: return MemoryManager.count_queued_writes() == 0)
	report("order", contents(MemoryManager.agent_memories["Mara"]))
	report("score", MemoryManager.get_relationship_score("Mara", "Wren"))
	report("slots", MemoryManager.list_slots())
	await settle()
	report("failures", failures)
