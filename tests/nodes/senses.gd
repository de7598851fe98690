extends "village.gd"


## In 3D, +X of the plan becomes -Z, which is where a character faces.
func at(x: float, y: float) -> Variant:
	if given.dimensions == 2:
		return Vector2(x, y)
	return Vector3(y, 0, -x)


func witnessing() -> void:
	add_theft()
	var source: Node = (
		FolkmindEventSource2D.new() if given.dimensions == 2 else FolkmindEventSource3D.new()
	)
	add_wall(at(0, 0)).add_child(with(source, {"sight_range": 10.0, "hearing_range": 2.0}))
	spawn("Near", at(0, 5))
	spawn("BehindNear", at(0, 8))
	spawn("Far", at(0, 11))
	spawn("Facing", at(-5, 1), {"field_of_view": 90})
	spawn("Away", at(5, 1), {"field_of_view": 90})
	spawn("AwayButHears", at(1.5, 0), {"field_of_view": 90})
	spawn("Asleep", at(3, 3), {"can_witness": false})
	spawn("Walled", at(0, -5))
	add_wall(at(0, -3))
	spawn("AtWindow", at(-4, -4))
	add_wall(at(-2, -2), 2)
	spawn("Other", Vector3.ZERO if given.dimensions == 2 else Vector2.ZERO)
	await get_tree().physics_frame
	await get_tree().physics_frame
	source.raise_event("theft", "Wren", {"item": "a loaf"})
	report("witnesses", MemoryManager.who_knows("theft"))
	source.rule = func(character: FolkmindCharacter, perceives: bool) -> bool:
		return character.agent_name == "Far" or (perceives and character.field_of_view < 360)
	report("by rule", source.find_witnesses())


func gossiping() -> void:
	add_theft()
	var gossip: FolkmindGossip = with(FolkmindGossip.new(), {"range_2d": 3.0, "pause": 0.1})
	gossip.rule = func(first: FolkmindCharacter, second: FolkmindCharacter) -> bool:
		return "Enemy" not in [first.agent_name, second.agent_name]
	spawn("Mara", at(-1, 0))
	spawn("Tom", at(1, 0)).witness("theft", "Wren", {"item": "a loaf"})
	spawn("Ivy", at(0, 1))
	spawn("Player", at(0, 2), {"can_gossip": false})
	spawn("Enemy", at(1, 1))
	spawn("Walled", at(3.5, 0))
	add_wall(at(2.5, 0))
	var far := spawn("Far", at(-9, 0))
	await get_tree().physics_frame
	await get_tree().physics_frame
	add_child(gossip)
	for turn in 6:
		gossip.meet()
	report("at first", MemoryManager.who_knows("theft"))
	far.get_parent().position = at(-3, 0)
	await wait_until(far.knows.bind("theft"))
	report("told by", far.memory("theft").source)
