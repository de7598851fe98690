extends "res://scenario.gd"
## Reads and writes as a game with a hundred characters would.

const FRAMES_PER_SECOND := 50
const CALLS_PER_FRAME := 4

var _missed := 0
var _consolidations := 0


func read_everybody() -> void:
	var started := Time.get_ticks_usec()
	MemoryManager.list_agents()
	report("start", Time.get_ticks_usec() - started)
	report("after a start", _search_each())
	var is_loaded := MemoryManager.load_slot("village")
	assert(is_loaded)
	report("after a load", _search_each())
	report("failures", _missed)


func play() -> void:
	MemoryManager.use_world("empty")
	await MemoryManager.async.get_time()
	pause("connected")
	MemoryManager.use_world("default")
	MemoryManager.configure_world({"memory_limit": given.limit, "ram_megabytes": 200})
	# Otherwise all would fill their active sets in the same second, and then none for a minute.
	var memories := 0
	for index: int in given.names.size():
		MemoryManager.add_memories(given.names[index], given.memories.slice(0, index + 1))
		memories += 1000 + index + 1
	report("memories at the start", memories)
	await MemoryManager.async.preload_agents(given.names)
	while (await MemoryManager.async.get_world_info()).get("pending_jobs", 1):
		await get_tree().create_timer(0.2).timeout
	MemoryManager.memories_consolidated.connect(_count_consolidation)
	pause("warm")

	Engine.max_fps = FRAMES_PER_SECOND
	var reads := []
	var started := Time.get_ticks_msec()
	for _frame: int in int(given.duration) * FRAMES_PER_SECOND:
		for _call in CALLS_PER_FRAME:
			var number := reads.size()
			var fields: Dictionary = given.memories[number % given.memories.size()]
			var memory := {"content": fields.content, "importance": fields.importance}
			MemoryManager.add_memory(given.names[number % given.names.size()], memory)
			reads.append(_timed_search(given.names[number * 37 % given.names.size()], number))
		await get_tree().process_frame
	report("seconds", (Time.get_ticks_msec() - started) / 1000.0)
	report("reads", reads)
	report("consolidations", _consolidations)
	report("failures", _missed)
	pause("played")


func _count_consolidation(_agent: String, _summaries: Array) -> void:
	_consolidations += 1


func _search_each() -> Array:
	var times := []
	for agent: String in given.names:
		times.append(_timed_search(agent, times.size()))
	return times


func _timed_search(agent: String, number: int) -> int:
	var started := Time.get_ticks_usec()
	MemoryManager.search_memories(agent, given.queries[number % given.queries.size()])
	_missed += int(not MemoryManager.last_error.is_empty())
	return Time.get_ticks_usec() - started
