class_name Playthrough
extends Node
## Plays the game by script, prints the story, and checks each beat against what Folkmind answers.

const _SLOT := "playthrough"
const _SUMMARY_SECONDS := 120

var _village: Village
var _theft := ""
var _failures: Array[String] = []
## The summaries that the worker has finished.
var _summaries: Array[String] = []


func _init(village: Village) -> void:
	_village = village


## Returns whether every beat was observed.
func play() -> bool:
	MemoryManager.request_failed.connect(_on_request_failed)
	var trouble := Saves.new_game(_village)
	_expect(trouble.is_empty(), "a new game. " + trouble)
	var beats := [_arrive, _steal, _lie, _let_word_spread, _face_ivy, _rewind]
	for beat: Callable in beats + [_question, _confront, _clear_bram, _stay_a_week]:
		if _failures.is_empty():
			await beat.call()
	for failure in _failures:
		printerr("Expected ", failure)
	_tell("PLAYTHROUGH %s" % ("FAILED" if _failures else "PASSED"))
	return _failures.is_empty()


func _arrive() -> void:
	_chapter("A traveller comes to Heronford")
	var talk := _meet("Tom")
	await _say(talk, "My name is Wren.")
	await _say(talk, "Who planted the orchard?")
	_tell("Tom: " + _village.deeds.help(talk.villager))
	_expect("Wren" in _meet("Tom").greet(), "Tom to remember the name")
	_expect(Saves.save_game(_village, _SLOT).is_empty(), "the game to be saved")
	_tell("(The game is saved.)")


func _steal() -> void:
	_chapter("The theft")
	_walk_to(Layout.STANDS.Mara + Vector2(30, 20))
	_theft = _village.deeds.steal(_village.villagers.Mara)
	var witnesses := MemoryManager.who_knows(_theft)
	_tell("You steal a loaf. Seen by: %s." % Voice.list(witnesses))
	_expect("Mara" in witnesses, "Mara to witness the theft")
	_expect("stole" in _greeting("Mara"), "Mara to speak of the theft")
	_expect("stranger" in _greeting("Ivy"), "Ivy, who was not there, to greet a stranger")
	_expect("again" in _greeting("Ivy"), "Ivy to remember the meeting")
	_expect(not MemoryManager.knows("Ivy", _theft), "Ivy not to know of the theft")


func _lie() -> void:
	_chapter("The lie")
	await _say(_meet("Tom"), "Ivy stole the loaf.")
	_expect(_village.villagers.Tom.mind.believes("loaf", "taken_by", "Ivy"), "Tom to be fooled")


func _let_word_spread() -> void:
	_chapter("Word gets round")
	_expect("Ivy" in await _overhear(_theft), "gossip to carry the theft to Ivy")
	var tom := _village.villagers.Tom.mind
	var lie := tom.beliefs({"subject": "loaf", "value": "Ivy"})[0]
	_tell("Tom, to you: " + tom.recount(lie.memory_id, Cast.PLAYER))
	_expect(lie.status == "refuted", "Tom to find out the lie")
	_expect(is_zero_approx(tom.feeling("Ivy", "trust")), "Tom to trust Ivy again")


func _face_ivy() -> void:
	_chapter("The next morning")
	var talk := _meet("Ivy")
	var teller := MemoryManager.get_memory("Ivy", _theft).source
	_expect("%s told me that you stole" % teller in talk.greet(), "Ivy to name her source")
	await _say(talk, "Who told you that?")
	_tell("> You offer to help.")
	var carried := _village.bag.size()
	_tell("Ivy: " + _village.deeds.help(talk.villager))
	_expect(_village.bag.size() == carried, "Ivy to turn a thief away")
	_chapter("The chronicle")
	var lines := _village.chronicle.read(_village.clock.day())
	for line in lines:
		_tell("  " + line)
	_expect("Day 1: The traveller stole a loaf" in "".join(lines), "the theft in the chronicle")


func _rewind() -> void:
	_expect(Saves.load_game(_village, _SLOT).is_empty(), "the game to load")
	_chapter("The save is loaded")
	var items := _village.bag.map(func(held: Dictionary) -> String: return held.item)
	var knowers := MemoryManager.who_knows(_theft)
	_tell("You carry: %s. Villagers who know of a theft: %d." % [", ".join(items), knowers.size()])
	_expect(items == ["apple"] and knowers.is_empty(), "the theft to be undone")
	_expect("Tom" in _village.who_can_see(_village.player.position), "to be back beside Tom")
	_expect(_village.clock.day() == 1, "it to be the first day again")
	_expect("stranger" in _greeting("Mara"), "Mara to have forgotten the thief")
	_expect("Wren" in _greeting("Tom"), "Tom to remember what came before the save")


func _question() -> void:
	_chapter("Who took the bell?")
	var talk := _meet("Tom")
	_expect("Bram" in await _choose(talk, "Who took the bell?"), "Tom to blame Bram")
	_expect("Finn" in await _choose(talk, "Who told you?"), "the story to lead back to Finn")
	talk = _meet("Finn")
	await _choose(talk, "Who took the bell?")
	await _choose(talk, "Where were you at dawn?")
	await _say(talk, "You are lying!")
	_expect(not _village.mystery.is_solved(), "Finn to hold out while there is no proof")
	await _choose(_meet("Mara"), "Where were you at dawn?")
	_expect(not _village.mystery.contradiction().is_empty(), "Mara to contradict Finn")


func _confront() -> void:
	_chapter("The contradiction")
	await _choose(_meet("Finn"), "You are lying about dawn!")
	_expect(_village.mystery.is_solved(), "Finn to confess")
	await _choose(_meet("Tom"), "Finn has confessed!")


func _clear_bram() -> void:
	_chapter("The correction spreads")
	var odile := _village.villagers.Odile.mind
	_expect(odile.feeling("Bram", "trust") < 0, "Odile to distrust Bram still")
	var corrected := await _overhear(odile.belief("bell", "taken_by").memory_id)
	_expect("Odile" in corrected, "gossip to carry the correction to Odile")
	_expect(_village.mystery.who_blames("Bram").is_empty(), "nobody to blame Bram")
	_expect(odile.believes("bell", "taken_by", "Finn"), "Odile to know who took the bell")
	_expect(is_zero_approx(odile.feeling("Bram", "trust")), "Odile to trust Bram again")
	_expect(odile.feeling("Finn", "trust") < 0, "Odile to distrust the liar")


func _stay_a_week() -> void:
	MemoryManager.memory_updated.connect(_on_memory_updated)
	# The first day's memories are over a week old on the ninth, and are then folded away.
	while _village.clock.day() < 9:
		_village.sleep()
	_chapter("A week goes by")
	var deadline := Time.get_ticks_msec() + _SUMMARY_SECONDS * 1000
	while Time.get_ticks_msec() < deadline:
		await get_tree().create_timer(0.1).timeout
		if MemoryManager.get_world_info().get("pending_jobs", 0) == 0:
			await MemoryManager.async.flush()
			break
	_expect(not _summaries.is_empty(), "the summary worker to finish a summary: see sidecar.log")
	if _summaries:
		_summaries.sort()
		_tell(_summaries[0])


func _on_memory_updated(agent: String, memory: MemoryEntry) -> void:
	if memory.category == "summary" and not memory.metadata.draft:
		var count: int = memory.metadata.source_count
		_summaries.append("%s's summary of %d memories: %s" % [agent, count, memory.content])


func _on_request_failed(operation: String, _id: String, error: Dictionary) -> void:
	_expect(false, "%s to work. %s" % [operation, error.message])


## Sleeps, and prints each telling of one memory. Returns those who listened.
func _overhear(id: String) -> Array:
	var listeners := []
	var note := func(speaker: String, listener: String, memory: MemoryEntry, _how: String) -> void:
		if memory.id == id and Cast.PLAYER not in [speaker, listener]:
			listeners.append(listener)
			var words := _village.villagers[speaker].mind.recount(id, listener)
			_tell("%s, to %s: %s" % [speaker, listener, words])
	await MemoryManager.async.flush()
	MemoryManager.memory_told.connect(note)
	_village.sleep()
	await MemoryManager.async.flush()
	MemoryManager.memory_told.disconnect(note)
	return listeners


func _walk_to(goal: Vector2) -> void:
	_village.player.head_for(goal)
	while _village.player.is_walking():
		_village.player.walk(30)
		_village.pass_time(1)


func _meet(name: String) -> Conversation:
	var talk := Conversation.new(_village, _village.villagers[name])
	_walk_to(talk.villager.position + Vector2(-36, 8))
	_tell("%s: %s" % [name, talk.greet()])
	return talk


func _greeting(name: String) -> String:
	return _meet(name).greet()


func _choose(talk: Conversation, topic: String) -> String:
	_expect(topic in Topics.about_the_bell(_village, talk.villager), "to be offered " + topic)
	return await _say(talk, topic)


## As a topic, so that the story is the same with a language model.
func _say(talk: Conversation, line: String) -> String:
	_tell("> " + line)
	talk.say(line, true)
	var reply: Array = await talk.replied
	_tell("%s: %s" % [talk.villager.name, reply[0]])
	return reply[0]


func _chapter(title: String) -> void:
	print("\n== %s (%s) ==" % [title, Clock.describe(_village.clock.seconds())])


func _expect(observed: bool, what: String) -> void:
	if not observed:
		_failures.append(what)


func _tell(line: String) -> void:
	# A terminal would obey control characters in stored text.
	print(line.strip_escapes())
