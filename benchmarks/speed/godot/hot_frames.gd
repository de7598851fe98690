extends "timing.gd"
## Times frames in which every character makes three hot reads.

const ROUNDS := 8
const FRAMES_PER_ROUND := 10

var _names: Array[String] = []
var _knows := {}
var _trust := {}
var _scores := {}


func measure() -> void:
	record_failures()
	Engine.max_fps = 60
	_connect_to_echo()
	_populate()
	if given.watched:
		await MemoryManager.async.watch_agents(_names)
	await settle()
	_read_numbers()
	_read_dictionaries()
	var texts := _names.slice(0, 20)
	for _round in ROUNDS:
		_time_echoes(texts)
		for text: String in texts:
			_time("round trip", MemoryManager.count_memories.bind(text))
		await _time_frames("dictionary", _read_own_copy)
		await _time_frames("no write", _read_numbers)
		await _time_frames("clock and write", _write_and.bind(_read_numbers))
		await _time_frames("get_feelings, no write", _read_dictionaries)
		await _time_frames("get_feelings, clock and write", _write_and.bind(_read_dictionaries))
	await settle()
	assert(failures.is_empty(), str(failures))
	report("microseconds", _microseconds)


func _populate() -> void:
	for number: int in given.characters:
		_names.append("villager %d" % number)
	MemoryManager.set_time(0)
	MemoryManager.define_feeling_axes({"trust": {"half_life_hours": 24}, "fear": {}})
	var theft := {"id": "theft", "content": "Wren took the lantern"}
	MemoryManager.record_event(theft, _names, "Wren", {"trust": -30})
	for agent in _names:
		MemoryManager.update_relationship(agent, "Wren", -10)
		_knows[agent] = {"theft": true}
		_trust[agent] = {"Wren": {"trust": -30.0}}
		_scores[agent] = {"Wren": 40}


func _time_frames(kind: String, work: Callable) -> void:
	for _frame in FRAMES_PER_ROUND:
		await get_tree().process_frame
		_time(kind, work)
		assert(error_code().is_empty())


func _write_and(read: Callable) -> void:
	MemoryManager.advance_time(60)
	MemoryManager.adjust_feeling(_names.pick_random(), "Wren", "trust", 1)
	read.call()


func _read_numbers() -> float:
	var sum := 0.0
	for agent in _names:
		if MemoryManager.knows(agent, "theft"):
			sum += MemoryManager.get_feeling(agent, "Wren", "trust")
		sum += MemoryManager.get_relationship_score(agent, "Wren")
	return sum


func _read_dictionaries() -> float:
	var sum := 0.0
	for agent in _names:
		if MemoryManager.knows(agent, "theft"):
			sum += MemoryManager.get_feelings(agent, "Wren").axes.trust
		sum += MemoryManager.get_relationship_score(agent, "Wren")
	return sum


func _read_own_copy() -> float:
	var sum := 0.0
	for agent in _names:
		if _knows[agent].get("theft", false):
			sum += _trust[agent]["Wren"].get("trust", 0.0)
		sum += _scores[agent].get("Wren", 50)
	return sum
