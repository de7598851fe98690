extends "scenario.gd"


class ForeignEntry:
	func to_dict() -> Dictionary:
		return {"content": "from another class"}


func await_twins() -> void:
	var id: String = await MemoryManager.async.add_memory("Mara", {"content": "a red kite"})
	report("queued after the commit", MemoryManager.count_queued_writes())
	var found: Array = await MemoryManager.async.search_memories("Mara", "kite")
	report("found", found[0].id == id and found[0] is MemoryEntry)
	var ids: Array[String] = await MemoryManager.async.add_memories("Tom", [{"content": "x"}])
	report("forgot", await MemoryManager.async.forget_memory("Tom", ids[0]))
	report("forgot again", [await MemoryManager.async.forget_memory("Tom", ids[0]), error_code()])
	report("unsendable", [await MemoryManager.async.add_memory("Tom", self), error_code()])
	report("missing", [await MemoryManager.async.get_memory("Tom", ids[0]), error_code()])
	MemoryManager.add_memory("Mara", {"content": "connected after the call"})
	report("signal", (await MemoryManager.memory_added)[1].content)
	# Still waiting when the game quits, which must leak nothing.
	MemoryManager.async.get_time()


func make_mistakes() -> void:
	record_failures()
	var ids := [
		MemoryManager.add_memory("Mara", {"content": "a", "importnce": 1}),
		MemoryManager.add_memory("Mara", MemoryEntry.new({"content": "b", "importance": "high"})),
		MemoryManager.add_memory("Mara", MemoryEntry.new({"content": "c", "tags": ["x", null]})),
		MemoryManager.add_memory("Mara", MemoryEntry.new({"content": "d", "importance": NAN})),
		MemoryManager.add_memory("Mara", MemoryEntry.new()),
	]
	report("ids", ids)
	MemoryManager.add_memory("Mara", MemoryEntry.new({"content": "good", "mood": "ignored"}))
	await settle()
	var unsendable := MemoryManager.add_memory("Mara", {"content": "e", "metadata": {"who": self}})
	report("unsendable", [unsendable, MemoryManager.last_error])
	var huge := []
	huge.resize(300)
	huge.fill({"content": "x".repeat(30000)})
	report("huge", [MemoryManager.add_memories("Mara", huge), error_code()])
	report("bad read", [MemoryManager.get_memories("Mara", -1), error_code()])
	report("stored", [contents(MemoryManager.get_memories("Mara")), MemoryManager.last_error])
	await settle()
	report("failures", failures)


func repeat_a_mistake_unheard() -> void:
	for index in 200:
		MemoryManager.forget_memory("Mara", str(index))
	await settle()


func change_what_was_passed() -> void:
	var fields := {"content": "as given", "metadata": {"at": Vector2(1, 2)}}
	var entry := MemoryEntry.new({"content": "entry as given", "timestamp": 0.9})
	var ids := MemoryManager.add_memories("Mara", [fields, entry, ForeignEntry.new()])
	fields.content = "changed"
	entry.content = "changed"
	report("untouched", fields.keys())
	var stored := ids.map(func(id: String) -> Variant: return MemoryManager.get_memory("Mara", id))
	report("stored", contents(stored))
	report("metadata", stored[0].metadata)
	report("timestamp", stored[1].timestamp)
	report("unset", MemoryEntry.new().to_dict().has("timestamp"))


func define_a_backstory() -> void:
	var named := MemoryEntry.new({"id": "birth", "content": "Born at the mill"})
	MemoryManager.define_memories("Mara", [named, MemoryEntry.new({"content": "Afraid of geese"})])
	report("count", MemoryManager.count_memories("Mara"))
	report("birth", MemoryManager.get_memory("Mara", "birth").content)


func switch_worlds() -> void:
	MemoryManager.add_memory("Mara", {"content": "first world"})
	MemoryManager.use_world("second")
	MemoryManager.add_memory("Mara", {"content": "second world"})
	report("second", contents(MemoryManager.get_memories("Mara")))
	MemoryManager.use_world("first")
	report("first", contents(MemoryManager.get_memories("Mara")))
	await settle()
	MemoryManager.use_world("second")
	MemoryManager.add_memory("Mara", {"content": "left behind"})
	MemoryManager.use_world("first")


func read_settings() -> void:
	if given.has("configure"):
		MemoryManager.configure_world(given.configure)
	report("settings", MemoryManager.get_world_info().get("settings"))
	report("error", MemoryManager.last_error)
	report("user folder", OS.get_user_data_dir())


func listen_for_a_while() -> void:
	var listener := func(_agent: String, _memory: MemoryEntry) -> void: pass
	MemoryManager.get_time()
	MemoryManager.memory_added.connect(listener)
	MemoryManager.get_time()
	MemoryManager.memory_added.disconnect(listener)
	report("time", MemoryManager.get_time())
	await get_tree().process_frame


func call_from_a_thread() -> void:
	var thread := Thread.new()
	thread.start(func() -> String: return MemoryManager.add_memory("Mara", {"content": "x"}))
	report("id", thread.wait_to_finish())
	report("count", MemoryManager.count_memories("Mara"))
