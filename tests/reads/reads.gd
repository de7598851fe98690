extends "scenario.gd"


func count_calls(read: Callable) -> int:
	var before: int = MemoryManager._caller.calls_made
	read.call()
	return MemoryManager._caller.calls_made - before


func read_everybody() -> void:
	for number in 50:
		MemoryManager.knows(str(number), "theft")
		MemoryManager.get_feeling(str(number), "Wren", "trust")
		MemoryManager.get_relationship_score(str(number), "Wren")


func repeat_reads() -> void:
	MemoryManager.set_time(0)
	MemoryManager.define_feeling_axes({"trust": {"half_life_hours": 1}})
	MemoryManager.record_event({"content": "x"}, range(50).map(str), "Wren", {"trust": -40})
	await settle()
	var calls := [count_calls(read_everybody), count_calls(read_everybody)]
	MemoryManager.advance_time(3600)
	MemoryManager.add_memory("7", {"id": "theft", "content": "Wren took it"})
	calls.append(count_calls(read_everybody))
	report("calls", calls)
	MemoryManager.get_feelings("7", "Wren")
	MemoryManager.get_feelings("7", "Wren").axes.trust = 99
	var trust: float = MemoryManager.get_feelings("7", "Wren").axes.trust
	report("answers", [MemoryManager.knows("7", "theft"), trust])
	MemoryManager.search_memories(" ", "x")
	var code := error_code()
	MemoryManager.knows("7", "theft")
	report("codes", [code, error_code()])


func fade_on_the_wall_clock() -> void:
	var second := 1.0 / 3600
	MemoryManager.define_feeling_axes({"anger": {"half_life_hours": second}})
	MemoryManager.define_attributes({"place": {"half_life_hours": 4 * second}})
	var facts := [{"subject": "key", "attribute": "place", "value": "chest"}]
	await MemoryManager.async.watch_agents(["Mara"])
	MemoryManager.record_event({"content": "x", "facts": facts}, ["Mara"], "Wren", {"anger": 80})
	var believes := MemoryManager.believes.bind("Mara", "key", "place", "chest")
	report("at first", believes.call())
	var calls_before: int = MemoryManager._caller.calls_made
	await wait_until(func() -> bool: return not believes.call())
	var held := [MemoryManager.get_feeling("Mara", "Wren", "anger"), -MemoryManager.get_time()]
	report("calls", MemoryManager._caller.calls_made - calls_before)
	var anger: float = await MemoryManager.async.get_feeling("Mara", "Wren", "anger")
	var fresh := [anger, -await MemoryManager.async.get_time()]
	var later := [MemoryManager.get_feeling("Mara", "Wren", "anger"), -MemoryManager.get_time()]
	report("falling", [held, fresh, later])
	report("fresh", await MemoryManager.async.believes("Mara", "key", "place", "chest"))


func read_across_a_restart() -> void:
	MemoryManager.define_feeling_axes({"anger": {"baseline": 5}})
	MemoryManager.add_memory("Mara", {"id": "theft", "content": "Wren took it"})
	await settle()
	MemoryManager.knows("Mara", "theft")
	pause("ready")
	await wait_until(func() -> bool: return not MemoryManager.is_sidecar_connected())
	report("held", [MemoryManager.knows("Mara", "theft"), error_code()])
	report("never asked", [MemoryManager.get_feelings("Mara", "Wren").axes, error_code()])
	pause("gone")
	await wait_until(MemoryManager.is_sidecar_connected)
	report("back", [MemoryManager.knows("Mara", "theft"), error_code()])


func read_behind_a_long_write() -> void:
	await settle()
	var lore := range(100).map(func(n: int) -> Dictionary: return {"id": str(n), "content": "x"})
	MemoryManager.define_group("guild", lore, range(given.members).map(str))
	report("read", [MemoryManager.knows("7", "99"), error_code()])


func watch_across_worlds() -> void:
	MemoryManager.add_memory("Mara", {"id": "theft", "content": "Wren took it"})
	await MemoryManager.async.watch_agents([&"Mara"])
	var seen := []
	for world: String in ["other", "default"]:
		MemoryManager.use_world(world)
		seen.append(MemoryManager.knows("Mara", "theft"))
		await MemoryManager.async.watch_agents([])
		seen.append(count_calls(MemoryManager.knows.bind("Mara", "never asked")))
	report("seen", seen)


func wait_for_another_client_without_frames() -> void:
	await settle()
	MemoryManager.knows("Mara", "theft")
	report("asked", true)
	while not MemoryManager.knows("Mara", "theft"):
		OS.delay_msec(5)
