extends "res://scenario.gd"
## The scenes of a mystery, from a game.

const DAY := 86400
const KILLING := {"trust": -80}

var heard := []


func play() -> void:
	record_failures()
	MemoryManager.belief_changed.connect(_on_belief_changed)
	MemoryManager.memory_refuted.connect(
		func(agent: String, id: String, blamed: String) -> void: heard.append([agent, id, blamed])
	)
	MemoryManager.set_time(0)
	MemoryManager.define_feeling_axes({"trust": {}, "anger": {"half_life_hours": 24}})
	var attributes := {"culprit": {"kind": "fixed", "text": "{value} did it"}}
	attributes.merge({"home": {"text": "Jo lives at {value}"}, "debt": {"text": "{value} is owed"}})
	MemoryManager.define_attributes(attributes)
	var scenes := [_framing, _exposure, _move, _loan, _unmasking, _sighting, _old_news, _apology]
	for scene: Callable in scenes:
		heard.clear()
		report(scene.get_method().trim_prefix("_"), await scene.call())
		MemoryManager.new_game()
	report("failures", failures)


func _framing() -> Array:
	var lie := _about("killing", "culprit", "Bo").merged({"id": "lie"})
	MemoryManager.tell_lie("Gus", "Eve", lie, "Bo", KILLING)
	var before := _trust("Eve", "Bo")
	var truth := MemoryManager.record_event(_about("killing", "culprit", "Gus"), ["Ann", "Cy"])
	for witness: String in ["Ann", "Cy"]:
		MemoryManager.tell(witness, "Eve", truth)
	MemoryManager.tell("Eve", "Bo", "lie")
	await settle()
	var by_bo := MemoryManager.get_belief("Bo", "killing", "culprit")
	return [before, _trust("Eve", "Bo"), by_bo, heard.duplicate()]


func _exposure() -> Array:
	for hearer: String in ["Ann", "Eve"]:
		MemoryManager.tell_lie("Gus", hearer, {"id": "lie", "content": "Bo did it"}, "Bo", KILLING)
	MemoryManager.refute("Ann", "lie")
	MemoryManager.gossip_many([["Eve", "Ann"], ["Ann", "Cy"]])
	var memory := MemoryManager.get_memory("Ann", "lie")
	return [memory.refuted, memory.actor, MemoryManager.knows("Cy", "lie"), _trust("Ann", "Bo")]


func _move() -> Array:
	for home: String in ["the mill", "the inn"]:
		MemoryManager.advance_time(DAY)
		MemoryManager.record_event(MemoryEntry.new(_about("Jo", "home", home)), ["Ann"])
	MemoryManager.gossip("Ann", "Eve", 5)
	var found := MemoryManager.search_memories("Ann", "Where does Jo live?")
	return [found[0].facts[0].value, contents(MemoryManager.get_memories("Eve"))]


func _loan() -> String:
	MemoryManager.add_memory("Mara", _about("Wren", "debt", 40).merged({"content": "A loan"}))
	MemoryManager.add_memory("Mara", _about("Wren", "debt", 0).merged({"content": "She paid"}))
	return MemoryManager.build_prompt("Mara", {"query": "loan"}).text


func _unmasking() -> Array:
	MemoryManager.record_event({"content": "A robbery"}, ["Jon"], "Masked Man", {"trust": -50})
	MemoryManager.record_event(_about("Masked Man", "is", "Wren"), ["Jon"])
	MemoryManager.gossip("Jon", "Eve", 2)
	MemoryManager.rename_agent("Jon", "John")
	var told_by: String = MemoryManager.get_belief("Eve", "Masked Man", "is").source
	return [_trust("Eve", "Wren"), _trust("John", "Wren"), told_by]


func _sighting() -> Array:
	var killing := {"id": "killing", "content": "Gus killed Hal"}
	MemoryManager.adjust_feeling("Bo", "Tom", "trust", -100)
	MemoryManager.record_event(killing, ["Tom"], "Gus", KILLING)
	MemoryManager.tell("Tom", "Bo", "killing")
	var before := _trust("Bo", "Gus")
	MemoryManager.record_event(killing, ["Bo"], "Gus", KILLING)
	return [before, _trust("Bo", "Gus")]


func _old_news() -> int:
	var insult := MemoryManager.record_event({"content": "An insult"}, ["Tom"], "Wren", {anger = 80})
	MemoryManager.advance_time(365 * DAY)
	MemoryManager.tell("Tom", "Ann", insult)
	return roundi(MemoryManager.get_feeling("Ann", "Wren", "anger"))


func _apology() -> Array:
	MemoryManager.define_group("bakers", [], ["Tom", "Cy"])
	var theft := MemoryManager.record_event({"content": "A theft"}, ["Tom", "Cy"], "Wren", KILLING)
	MemoryManager.forgive("Tom", theft)
	return [_trust("Tom", "Wren"), MemoryManager.get_reputation("bakers", "Wren")]


func _about(subject: String, attribute: String, value: Variant) -> Dictionary:
	return {"facts": [{"subject": subject, "attribute": attribute, "value": value}]}


func _trust(agent: String, other: String) -> int:
	return roundi(MemoryManager.get_feeling(agent, other, "trust"))


func _on_belief_changed(agent: String, belief: Dictionary, previous: Dictionary) -> void:
	if agent == "Eve":
		heard.append([previous.get("value"), belief.value])
