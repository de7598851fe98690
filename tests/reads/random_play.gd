extends "scenario.gd"
## Plays at random, and after each step compares every hot read with a fresh answer.

const NAMES := ["Mara", "Tom", "Wren", "the Fox"]
const IDS := ["theft", "fire", "fair", "key"]
const AXES := ["trust", "anger"]
const FACTS := [
	["key", "place", "chest"],
	["key", "place", "well"],
	["theft", "culprit", "the Fox"],
	["theft", "culprit", "Wren"],
	["the Fox", "is", "Wren"],
	["Tom", "owns", 1],
	["Tom", "owns", true],
]
const HOUR := 3600

var _chance := RandomNumberGenerator.new()
var _other := FolkmindMemoryManager.new()
var _questions := []
var _watched := {}
var _export := ""
var _history := []
var _mismatches := []
var _counts := {}
var _answers_seen := {}


func play() -> void:
	_chance.seed = int(given.seed)
	_list_questions()
	add_child(_other)
	for manager: Node in [MemoryManager, _other]:
		manager.request_failed.connect(_ignore)
	if given.has("url"):
		MemoryManager.use_server(given.url, given.player_token, "default")
		_other.use_server(given.url, given.token, "default")
	_other.set_time(0)
	_other.configure_world({"memory_limit": 6, "ram_megabytes": 0.02})
	_define_axes(_other)
	_define_attributes(_other)
	await _other.async.save_slot("slot")
	await _watch(["Mara", "Tom"])
	for step: int in given.steps:
		if step % int(given.steps_between_kills) == int(given.steps_between_kills) - 1:
			await _check_across_a_kill(step)
		for _action in _chance.randi_range(1, 4):
			await _act()
		await _check(false)
		await _check_when_settled()
		if _mismatches:
			break
	for step: int in given.steps:
		report("kill at %d" % step, false)
	report("mismatches", [_mismatches.slice(0, 3), _history.slice(-8)] if _mismatches else [])
	report("counts", _counts)
	report("answers", _answers_seen)


func _list_questions() -> void:
	_questions = [["get_time"], ["get_relationship_status", 80], ["knows", "Mara", " "]]
	for agent: String in NAMES:
		for id: String in IDS:
			_questions.append(["knows", agent, id])
		for other: String in NAMES:
			_questions.append(["get_relationship_score", agent, other])
			_questions.append(["get_feelings", agent, other])
			for axis: String in AXES:
				_questions.append(["get_feeling", agent, other, axis])
		for fact: Array in FACTS:
			_questions.append(["believes", agent] + fact)
			_questions.append(["get_belief", agent, fact[0], fact[1]])
		_questions.append(["believes", agent, "Tom", "owns", 1.0])
		_questions.append(["get_belief", agent, "key", "place", "Wren"])


func _act() -> void:
	var manager: FolkmindMemoryManager = MemoryManager if _chance.randf() < 0.6 else _other
	var roll := _chance.randf()
	if roll < 0.06:
		await _replace_world(_other if given.has("url") else manager)
	elif roll < 0.12:
		await _change_watching()
	elif roll < 0.16:
		(_define_axes if _chance.randf() < 0.7 else _define_attributes).call(manager)
	else:
		var write := _choose_write()
		_history.append([manager == _other, write])
		_count(write[0])
		manager.callv(write[0], write.slice(1))
	if manager == _other:
		await _other.async.flush()


func _choose_write() -> Array:
	var names := NAMES.duplicate()
	var one: String = names.pop_at(_chance.randi() % names.size())
	var two: String = _pick(names)
	var id: String = _pick(IDS)
	var amount := _chance.randi_range(-30, 30)
	var effects := {"trust": amount, "anger": _chance.randi_range(1, 30)}
	var memory := _make_memory(id)
	var common := [
		["add_memory", one, memory],
		["record_event", memory, [one, _pick(NAMES)], two, effects],
		["adjust_feeling", one, two, _pick(AXES), amount, "a reason"],
		["update_relationship", one, two, amount],
		["advance_time", absi(amount) * HOUR / 4.0],
		["tell_lie", one, two, memory, _pick(NAMES), effects],
		["gossip", one, two, 2],
	]
	var rare := [
		["add_memories", one, [memory, {"content": "an errand"}]],
		["define_memories", one, [memory], true],
		["update_memory", one, id, {"secret": amount > 0, "confidence": absi(amount) / 30.0}],
		["forget_memory", one, id],
		["forget_agent", one],
		["rename_agent", one, two],
		["consolidate_old_memories", one],
		["tell", one, two, id],
		["gossip_many", [[one, two], [two, _pick(NAMES)]], 2],
		["refute", one, id],
		["forgive", one, id],
		["define_group", "guild", [memory], [one], true],
		["join_group", one, "guild"],
		["leave_group", one, "guild"],
		["record_relationship_event", one, two, amount, 50],
		["set_time", absi(amount) * HOUR],
		["set_block", one, "mood", "calm"],
		["record_turn", _history.size(), {"day": amount}],
		["import_files", _make_files(one, two, id)],
	]
	return _pick(common if _chance.randf() < 0.55 else rare)


func _make_memory(id: String) -> Dictionary:
	var fact: Array = FACTS[(2 * IDS.find(id) + _chance.randi() % 2) % FACTS.size()]
	var facts := [{"subject": fact[0], "attribute": fact[1], "value": fact[2]}]
	var is_secret := id == "fire" or _chance.randf() < 0.1
	return {"id": id, "content": id, "facts": facts, "secret": is_secret, "importance": 0.9}


func _make_files(one: String, two: String, id: String) -> Dictionary:
	var memories := JSON.stringify([{"id": id, "content": id, "timestamp": 0}])
	var scores := JSON.stringify({one + "_" + two: _chance.randi_range(0, 100)})
	return {
		one + "_memories.json": memories.to_utf8_buffer(),
		two + "_memories.json": "[]".to_utf8_buffer(),
		"relationships.json": scores.to_utf8_buffer(),
	}


func _define_axes(manager: FolkmindMemoryManager) -> void:
	var axes := {}
	for axis: String in AXES:
		axes[axis] = {"baseline": _pick([0, 10]), "half_life_hours": _pick([0, 3, 7.5])}
	axes.anger.minimum = 0
	_history.append(axes)
	manager.define_feeling_axes(axes)


func _define_attributes(manager: FolkmindMemoryManager) -> void:
	var place := {"kind": "changing", "half_life_hours": _pick([0, 4])}
	_history.append(place)
	var attributes := {"place": place, "culprit": {"kind": "fixed"}, "owns": {"kind": "many"}}
	manager.define_attributes(attributes)


func _replace_world(manager: FolkmindMemoryManager) -> void:
	var how: String = _pick(["save", "save", "load", "load", "import", "new game"])
	_history.append(how)
	_count(how)
	if how == "save":
		manager.save_slot("slot")
		_export = manager.export_world()
	elif how == "load":
		manager.load_slot("slot")
	elif how == "import" and _export:
		manager.import_world(_export)
	else:
		await manager.async.new_game()


func _change_watching() -> void:
	var name_chosen: String = _pick(NAMES)
	_history.append(["watching", name_chosen])
	if _watched.erase(name_chosen):
		MemoryManager.unwatch_agents([name_chosen])
	else:
		await _watch([name_chosen])


func _watch(names: Array) -> void:
	assert(await MemoryManager.async.watch_agents(names))
	for watched: String in names:
		_watched[watched] = true


func _check_across_a_kill(step: int) -> void:
	var write := _choose_write()
	while write[0] == "import_files":
		write = _choose_write()
	MemoryManager.callv(write[0], write.slice(1))
	pause("kill at %d" % step)
	_history.append("kill")
	await _check(false)
	await _other.async.flush()


func _check_when_settled() -> void:
	await settle()
	var give_up_at := Time.get_ticks_msec() + 20_000
	while Time.get_ticks_msec() < give_up_at:
		MemoryManager.get_time()
		if error_code() != "stale":
			break
		await get_tree().process_frame
	await _check(true)


## All held answers are read first, since any fresh one would bring them up to date.
func _check(is_settled: bool) -> void:
	var reads := []
	var first := _chance.randi() % _questions.size()
	for question: Array in _questions.slice(first) + _questions.slice(0, first):
		var calls_before: int = MemoryManager._caller.calls_made
		var answer: Variant = MemoryManager.callv(question[0], question.slice(1))
		var was_sent: bool = MemoryManager._caller.calls_made > calls_before
		reads.append({"question": question, "answer": answer, "code": error_code()})
		_count(error_code() if error_code() else ("sent" if was_sent else "held"))
		var is_covered: bool = question.size() > 2 and question[1] in _watched
		is_covered = is_covered and not (question[0] == "get_belief" and question.size() > 4)
		if was_sent and is_covered and not error_code() and (is_settled or given.has("url")):
			_mismatches.append(["a watched read blocked", question])
	for read: Dictionary in reads:
		_ask_afresh(read)
	await wait_until(func() -> bool: return reads.all(func(r): return r.has("fresh")))
	for read: Dictionary in reads:
		if read.code in ["stale", "unavailable", "timeout"] and not is_settled:
			continue
		if read.code != read.fresh_code or not _are_alike(read.answer, read.fresh):
			_mismatches.append(read)
		_answers_seen.get_or_add(read.question[0], {})[hash(read.fresh)] = true


func _ask_afresh(read: Dictionary) -> void:
	var fresh: Variant = await MemoryManager.async.callv(read.question[0], read.question.slice(1))
	read.fresh_code = error_code()
	read.fresh = fresh


func _are_alike(ours: Variant, theirs: Variant) -> bool:
	if typeof(ours) != typeof(theirs):
		return false
	if ours is Dictionary:
		return ours.keys() == theirs.keys() and _are_alike(ours.values(), theirs.values())
	if ours is Array:
		var is_alike := func(index: int) -> bool: return _are_alike(ours[index], theirs[index])
		return ours.size() == theirs.size() and range(ours.size()).all(is_alike)
	return absf(ours - theirs) <= 1e-12 if ours is float else ours == theirs


func _pick(choices: Array) -> Variant:
	return choices[_chance.randi() % choices.size()]


func _count(what: String) -> void:
	_counts[what] = _counts.get(what, 0) + 1


func _ignore(_operation: String, _id: String, _error: Dictionary) -> void:
	pass
