class_name Topics
## The lines that the player can choose instead of typing. Each is offered when it makes sense.


static func about_the_bell(village: Village, villager: Villager) -> Array[String]:
	if village.mystery.is_solved():
		if villager.mind.believes(Mystery.THING, "taken_by", Mystery.CULPRIT):
			return ["Who took the bell?", "Who told you?"]
		return ["Who took the bell?", "Who told you?", "Finn has confessed!"]
	var lines: Array[String] = ["Who took the bell?", "Who told you?", "Where were you at dawn?"]
	for claim in village.mystery.contradiction():
		if claim.source == villager.name:
			lines.append("You are lying about dawn!")
	return lines


static func small_talk(villager: Villager) -> Array[String]:
	var lines: Array[String] = [
		"Any news?", "What do you think of me?", "What do you need?", "Any secrets?"
	]
	if villager.weightiest_memory(true):
		lines.append("I am sorry.")
	return lines


## They are about what the player stole last, or else about the bell.
static func lies(village: Village, villager: Villager) -> Array[String]:
	var thing := Mystery.THING
	var lines: Array[String] = []
	for held: Dictionary in village.bag:
		if held.theft:
			thing = held.item
			lines = ["I did not steal the %s." % thing]
	for other in village.villagers:
		if other != villager.name and not village.player.mind.believes(thing, "taken_by", other):
			lines.append("%s stole the %s." % [other, thing])
	return lines
