extends "village.gd"


func warnings() -> void:
	var source := FolkmindEventSource2D.new()
	add_child(source)
	report("without a library", source._get_configuration_warnings())
	add_theft({"lines": [line("You!")]})
	library.lines = [line("{source} says: {text}")]
	library.attributes[0].text = "{value} took {subject}"
	library.groups = [with(FolkmindGroup.new(), {"id": "guild", "lore": [memory("Lore")]})]
	ResourceSaver.save(library, "res://folkmind_library.tres")
	var parser: GDScript = load("res://addons/folkmind/editor/translation_parser.gd")
	report("texts", parser.list_texts(load("res://folkmind_library.tres")))
	var mara := spawn("Mara", Vector2.ZERO, {"backstory": backstory([memory("{self} bakes")])})
	report("clean", source._get_configuration_warnings() + mara._get_configuration_warnings())
	var fact := {"subject": "key", "attribute": "taken_bye", "value": "Tom"}
	var count := {"subject": "key", "attribute": "taken_by", "value": "two", "value_type": 1}
	var facts := [with(FolkmindFact.new(), fact), with(FolkmindFact.new(), count)]
	var past := [memory("{slef}", {"id": "a"}), memory("", {"id": "a", "facts": facts}), null]
	var faulty: FolkmindCharacter = with(FolkmindCharacter.new(), {"backstory": backstory(past)})
	with(faulty, {"agent_name": "Tom ", "groups": [FolkmindGroup.new()], "eyes": self})
	report("faulty", faulty._get_configuration_warnings())
	faulty.free()
