extends "timing.gd"
## Times the calls that have to load characters, and those of one world while another is busy.


func first_calls() -> void:
	for number: int in given.rounds:
		assert(MemoryManager.load_slot("start"))
		pause("before %d" % number)
		var started := Time.get_ticks_usec()
		if given.names.size() == 1:
			assert(MemoryManager.search_memories(given.names[0], given.query))
		else:
			MemoryManager.record_event({"id": "fire", "content": "The barn burned"}, given.names)
			assert(MemoryManager.knows(given.names[0], "fire"))
		_note("first", Time.get_ticks_usec() - started)
		pause("after %d" % number)
	report("microseconds", _microseconds)


func walk() -> void:
	MemoryManager.get_time()
	pause("connected")
	var in_use: Array = given.names.slice(0, given.in_use)
	await MemoryManager.async.watch_agents(in_use)
	await MemoryManager.async.preload_agents(in_use)
	report("background jobs", MemoryManager.get_world_info().pending_jobs)
	pause("in use")
	for index: int in given.names.size():
		_time("visit", _visit.bind(given.names[index], index))
		if (index + 1) % int(given.between_pauses) == 0:
			pause("walked %d" % (index + 1))
	report("microseconds", _microseconds)


## The test makes a long call in another world, and then one in this world to say that it is over.
func read_beside_long_calls() -> void:
	_connect_to_echo()
	_time_echoes(range(200).map(str))
	for index: int in given.calls.size():
		pause("ready for %d" % index)
		var longest := 0
		while true:
			var started := Time.get_ticks_usec()
			var count: int = MemoryManager.count_memories("calls done")
			longest = maxi(longest, Time.get_ticks_usec() - started)
			if count > index:
				break
			OS.delay_msec(2)
		_note(given.calls[index], longest)
	report("microseconds", _microseconds)


func _visit(agent: String, index: int) -> void:
	MemoryManager.add_memory(agent, {"content": "Wren came by"})
	assert(MemoryManager.search_memories(agent, given.queries[index % given.queries.size()]))
