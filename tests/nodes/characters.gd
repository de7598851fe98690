extends "village.gd"


func typed_results() -> void:
	record_failures()
	add_theft()
	var past := backstory([memory("{self} built the oven", {"id": "oven"})])
	var bakers: FolkmindGroup = with(FolkmindGroup.new(), {"id": "bakers", "lore": [memory("Salt")]})
	var mara := spawn("Mara", Vector2.ZERO, {"backstory": past, "groups": [bakers], "persona": "Hi"})
	report("connected at first", MemoryManager.is_sidecar_connected())
	var found: Array[MemoryEntry] = mara.recall("oven")
	report("recalled", str(found[0]))
	report("groups", MemoryManager.list_groups("Mara"))
	report("persona", MemoryManager.get_blocks("Mara")[0].value)
	var tom := spawn("Tom")
	var heard := []
	for mind in [mara, tom]:
		mind.feeling_changed.connect(
			func(other: String, _axis: String, value: float, _change: float, _why: String) -> void:
				heard.append([mind.agent_name, other, value])
		)
	mara.belief_changed.connect(
		func(now: FolkmindBelief, before: FolkmindBelief) -> void: heard.append([now.value, before])
	)
	mara.memory_added.connect(func(entry: MemoryEntry) -> void: report("added", entry.id))
	tom.witness("theft", "Wren", {"item": "a loaf"})
	tom.tell("Mara", "theft")
	await settle()
	report("signals", heard)
	report("believes", mara.believes("a loaf", "taken_by", "Wren"))
	report("belief", [mara.belief("a loaf", "taken_by").source, mara.belief("cake", "taken_by")])
	report("beliefs", mara.beliefs().size())
	report("feeling", [mara.feeling("Wren", "trust"), mara.feelings("Wren").axes.trust])
	report("reason", mara.feelings("Wren").reasons[0].memory_id)
	report("trace", mara.trace("theft").map(func(step: FolkmindTraceStep) -> String: return step.how))
	report("missing", [mara.memory("nothing"), mara.recount("nothing"), mara.trace("nothing")])
	report("failures", failures)


func replaced_worlds() -> void:
	record_failures()
	MemoryManager.save_slot("before Mara")
	var mara := spawn("Mara", Vector2.ZERO, {"backstory": backstory([memory("Old", {"id": "old"})])})
	var changes := {
		"slot": MemoryManager.load_slot.bind("before Mara"),
		"new game": MemoryManager.new_game,
		"world": MemoryManager.use_world.bind("another"),
	}
	for change: String in changes:
		mara.remember("New", {"id": "new"})
		changes[change].call()
		report(change, [mara.knows("old"), mara.knows("new")])
	mara.forget("old")
	var body := mara.get_parent()
	remove_child(body)
	add_child(body)
	report("forgotten stays so", mara.knows("old"))
	mara.backstory = backstory([memory("First")])
	mara.backstory = backstory([memory("Second")])
	report("reworded", contents(MemoryManager.get_memories("Mara")))
	await settle()
	report("failures", failures)


func two_scenes() -> void:
	var past := backstory([memory("Old")])
	var minds := [spawn("A", Vector2.ZERO, {"agent_name": "Mara", "backstory": past})]
	minds.append(spawn("B", Vector2.ZERO, {"agent_name": "Mara"}))
	await settle()
	var heard := []
	for mind: FolkmindCharacter in minds:
		mind.memory_added.connect(func(entry: MemoryEntry) -> void: heard.append(entry.content))
	minds[0].remember("Both")
	await settle()
	minds[0].free()
	minds[1].remember("One", {"id": "one"})
	await settle()
	var calls: int = MemoryManager._caller.calls_made
	report("still watched", [minds[1].knows("one"), MemoryManager._caller.calls_made - calls])
	report("heard", heard)
	report("memories", MemoryManager.count_memories("Mara"))


func spawn_bandits() -> Array:
	var gang: FolkmindGroup = with(FolkmindGroup.new(), {"id": "gang", "lore": [memory("A cave")]})
	var past := backstory([memory("{self} ran away", {"id": "past"})])
	var bandit := {"agent_name": "Bandit", "temporary": true, "persona": "I rob."}
	bandit.merge({"backstory": past, "groups": [gang]})
	return range(given.count).map(
		func(index: int) -> FolkmindCharacter: return spawn("B", Vector2(index, 0), bandit)
	)


func bandits() -> void:
	record_failures()
	MemoryManager.save_slot("before")
	var minds := spawn_bandits()
	var survivor: FolkmindCharacter = minds.pop_back()
	survivor.reparent(self)
	report("alive", MemoryManager.list_agents().size())
	report("past", survivor.recount("past"))
	MemoryManager.save_slot("during")
	for mind: Node in minds:
		mind.free()
	report("freed", MemoryManager.list_agents() == [survivor.agent_name])
	for slot: String in ["during", "before"]:
		MemoryManager.load_slot(slot)
		report(slot, [survivor.knows("past"), MemoryManager.list_agents().size()])
	survivor.free()
	report("export", MemoryManager.export_world())
	MemoryManager.new_game()
	report("new game", MemoryManager.list_agents())
	await settle()
	report("failures", failures)


func crash_with_bandits() -> void:
	spawn_bandits()
	MemoryManager.flush()
	pause("spawned")


func quit_with_bandits() -> void:
	spawn_bandits()


func list_agents() -> void:
	report("without nodes", MemoryManager.list_agents().size())
	spawn("Mara")
	report("with a node", MemoryManager.list_agents().size())


func mistakes() -> void:
	add_theft()
	add_event("gift", "A gift", {"memory_id": "gift-{day}"})
	add_event("clue-1", "A clue")
	var mara := spawn("Mara")
	spawn("Wren")
	MemoryManager.add_memory("Tom", {"id": "thefts", "content": "Not a mistake"})
	for id: String in ["thfet", "thfet", "theft", "thefts", "gift", "clue-2", "weather"]:
		mara.knows(id)
	mara.feeling("wren", "trust")
	report("ids", [mara.witness("steal"), mara.witness("theft", "Wren", {"itme": "a loaf"})])
	await settle()
	await settle()
	report("memories", MemoryManager.count_memories("Mara"))


func own_entry_class() -> void:
	add_theft()
	var mara := spawn("Mara")
	mara.witness("theft", "Wren", {"item": "a loaf"})
	await settle()
	report("works", [mara.knows("theft"), mara.recount("theft"), mara.feeling("Wren", "trust")])
	report("entries", [mara.recall("loaf"), mara.memory("theft")])
