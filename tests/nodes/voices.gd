extends "village.gd"


func add_translation(locale: String, messages: Dictionary) -> void:
	var translation := Translation.new()
	translation.locale = locale
	for key: String in messages:
		translation.add_message(key, messages[key])
	TranslationServer.add_translation(translation)


func persons() -> void:
	library.lines = [
		line("{source} told me: {text}", {"knowledge": FolkmindLine.Knowledge.HEARD}),
		line("It is a lie that {text}", {"knowledge": FolkmindLine.Knowledge.REFUTED}),
	]
	var lines := [
		line("I saw you take {item}", {"listener": "actor", "knowledge": FolkmindLine.Knowledge.SEEN}),
		line("you took {item}", {"listener": "actor"}),
		line("you took it from me", {"listener": "actor", "speaker": "owner"}),
	]
	add_theft({"lines": lines})
	var tom := spawn("Tom")
	var mara := spawn("Mara")
	var ivy := spawn("Ivy")
	tom.witness("theft", "Wren", {"item": "a {source} loaf", "owner": mara})
	tom.tell("Mara", "theft")
	tom.tell("Ivy", "theft")
	var said := [tom.recount("theft", "Wren"), tom.recount("theft")]
	said += [ivy.recount("theft", "Wren"), mara.recount("theft", "Wren")]
	ivy.refute("theft")
	MemoryManager.update_memory("Tom", "theft", {"content": "I forget who"})
	report("said", said + [ivy.recount("theft"), tom.recount("theft", "Wren")])


func languages() -> void:
	record_failures()
	add_translation("en", {"EV": "{actor} stole {item}", "ITEM": "horses", "PAST": "Built ovens"})
	add_translation("fr", {"EV": "{actor} a volé {item}", "ITEM": "des chevaux", "PAST": "Four"})
	add_translation("fr", {"YOU": "Tu as volé {item}"})
	TranslationServer.set_locale("en")
	add_event("theft", "EV", {"lines": [line("YOU", {"listener": "actor"})]})
	var tom := spawn("Tom", Vector2.ZERO, {"backstory": backstory([memory("PAST")])})
	tom.witness("theft", "Wren", {"item": "ITEM"})
	tom.tell("Offstage", "theft")
	report("english", contents(tom.recall("horse")))
	MemoryManager.save_slot("english")
	TranslationServer.set_locale("fr_CA")
	report("french", contents(tom.recall("cheval") + tom.recall("four") + tom.recall("ovens")))
	report("said", tom.recount("theft", "Wren"))
	var mara := spawn("Mara")
	await settle()
	MemoryManager.tell("Offstage", "Mara", "theft")
	await wait_until(func() -> bool: return "volé" in mara.memory("theft").content)
	spawn("Ivy").witness("theft", "Wren", {"item": "ITEM"})
	MemoryManager.tell("Ivy", "Offstage", "theft")
	MemoryManager.load_slot("english")
	await wait_until(func() -> bool: return MemoryManager.search_memories("Tom", "cheval") != [])
	report("failures", failures)
