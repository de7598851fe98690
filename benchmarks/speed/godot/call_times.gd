extends "timing.gd"
## Times single calls. The kinds take turns in rounds, so that a slow spell touches all alike.

const InEngineStore := preload("in_engine_store.gd")

const ROUNDS := 10
const CALLS_PER_ROUND := 40
const IDLE_ROUNDS := 5
const IDLE_SECONDS := 5.0
const CALLS_AFTER_IDLING := 21
const PARTNER := "John"

var _stores := {}


func measure() -> void:
	record_failures()
	await _prepare()
	for round_number in ROUNDS:
		var first := round_number * CALLS_PER_ROUND
		var queries: Array = given.queries.slice(first, first + CALLS_PER_ROUND)
		_time_reads(queries)
		_time_in_engine(queries[0])
	for round_number in ROUNDS:
		var first := round_number * CALLS_PER_ROUND
		_time_writes(given.queries.slice(first, first + CALLS_PER_ROUND / 4))
	var commits: int = MemoryManager.get_world_info().commits
	for fields: Dictionary in given.memories.slice(0, 1000):
		MemoryManager.add_memory("burst", fields)
	MemoryManager.flush()
	commits = MemoryManager.get_world_info().commits - commits
	report("counts", {"commits for 1000 writes": commits})
	await settle()
	assert(failures.is_empty(), str(failures))
	report("microseconds", _microseconds)


func measure_after_idling() -> void:
	await _prepare()
	var context := {"other_agent": PARTNER}
	for round_number in IDLE_ROUNDS:
		var first := round_number * CALLS_AFTER_IDLING
		var queries: Array = given.queries.slice(first, first + CALLS_AFTER_IDLING)
		for size: int in given.sizes:
			await get_tree().create_timer(IDLE_SECONDS).timeout
			for query: String in queries:
				_time("search %d" % size, MemoryManager.search_memories.bind(str(size), query))
			await get_tree().create_timer(IDLE_SECONDS).timeout
			var prompt := MemoryManager.format_memories_for_prompt.bind(str(size), context)
			for _query: String in queries:
				_time("prompt %d" % size, prompt)
		for size: int in _stores:
			for query: String in queries.slice(0, 3):
				_time("in-engine search %d" % size, _stores[size].search.bind(query))
				_time("in-engine prompt %d" % size, _stores[size].prompt.bind(PARTNER))
		_time_echoes(queries)
	report("microseconds", _microseconds)


func _prepare() -> void:
	_connect_to_echo()
	for size: int in given.in_engine_sizes:
		_stores[size] = InEngineStore.new()
		for fields: Dictionary in given.memories.slice(0, size):
			_stores[size].entries.append(MemoryEntry.new(fields))
	await MemoryManager.async.preload_agents(given.sizes.map(func(size: int): return str(size)))


func _time_reads(queries: Array) -> void:
	_time_echoes(queries)
	for _query: String in queries:
		_time("count_memories", MemoryManager.count_memories.bind("nobody"))
	for size: int in given.sizes:
		for query: String in queries:
			_time("search %d" % size, MemoryManager.search_memories.bind(str(size), query))
		var prompt := MemoryManager.format_memories_for_prompt
		for _query: String in queries:
			_time("prompt %d" % size, prompt.bind(str(size), {"other_agent": PARTNER}))


func _time_in_engine(query: String) -> void:
	for size: int in _stores:
		var store: InEngineStore = _stores[size]
		_time("in-engine search %d" % size, store.search.bind(query))
		_time("in-engine prompt %d" % size, store.prompt.bind(PARTNER))
		_time("in-engine add %d" % size, store.add.bind(_new_entry()))


func _time_writes(queries: Array) -> void:
	for size: int in given.sizes:
		for query: String in queries:
			_time("add and search %d" % size, _add_and_search.bind(str(size), _new_entry(), query))
			MemoryManager.flush()
	# Besides the call, a write costs the frame that sends it and the frame that reads its answer.
	for _query: String in queries:
		var call_time := _time("add, the call", MemoryManager.add_memory.bind("adds", _new_entry()))
		var frame_time := _run_frame()
		OS.delay_msec(16)
		frame_time += _run_frame()
		OS.delay_msec(16)
		_note("add, all told", call_time + frame_time - 2 * _run_frame())
		MemoryManager.flush()


func _new_entry() -> MemoryEntry:
	var fields: Dictionary = given.memories[_microseconds.get("add, the call", []).size()]
	return MemoryEntry.new({"content": fields.content, "participants": fields.participants})


func _add_and_search(agent: String, entry: MemoryEntry, query: String) -> void:
	MemoryManager.add_memory(agent, entry)
	MemoryManager.search_memories(agent, query)


func _run_frame() -> int:
	var started := Time.get_ticks_usec()
	MemoryManager.notification(NOTIFICATION_INTERNAL_PROCESS)
	return Time.get_ticks_usec() - started
