class_name Mystery
extends RefCounted
## Who took the bell? Finn did, and says that Bram did. The clues are in the backstories.
##
## It keeps no state. The player's notebook is the player's own mind, so a save holds all of it.

const THING := "bell"
const CULPRIT := "Finn"
const SCAPEGOAT := "Bram"

var _village: Village


func _init(village: Village) -> void:
	_village = village


## Returns the lie's id. Folkmind works out who can see through it.
static func accuse(liar: Walker, listener: String, accused: String, thing: String) -> String:
	var teller: String = "The traveller" if liar.name == Cast.PLAYER else liar.name
	var arguments := {"thing": thing, "liar": liar.name, "teller": teller}
	return liar.mind.tell_lie(listener, "accusation", accused, arguments)


## Starts the rumour, unless the playthrough has it already.
func begin() -> void:
	if _village.villagers.Odile.mind.beliefs({"subject": THING}).is_empty():
		spread_lie("Mara")
		_village.villagers.Odile.mind.tell("Tom", spread_lie("Odile"))


func spread_lie(listener: String) -> String:
	return accuse(_village.villagers[CULPRIT], listener, SCAPEGOAT, THING)


## Returns two things that the player has heard and that cannot both be true, or nothing.
func contradiction() -> Array[FolkmindBelief]:
	var claims := _village.player.mind.beliefs({"attribute": "at_dawn"})
	for one in claims:
		for other in claims:
			var differ: bool = one.value != other.value
			if one.subject == other.subject and not one.negated and differ != other.negated:
				return [one, other]
	return []


## All who hear the confession refute the lie by themselves. From then on, they correct others.
func confess() -> void:
	spread_lie(Cast.PLAYER)
	var culprit := _village.villagers[CULPRIT]
	_village.raise_event("confession", culprit.position, culprit, Cast.PLAYER)
	_village.player.mind.witness("confession", Cast.PLAYER, _village.describe(culprit))
	_village.player.mind.refute("alibi")


func is_solved() -> bool:
	return _village.player.mind.knows("confession")


## The culprit knows better, and does not count.
func who_blames(suspect: String) -> Array[String]:
	var names: Array[String] = []
	for person in _village.villagers:
		if person != CULPRIT and _village.villagers[person].mind.believes(THING, "taken_by", suspect):
			names.append(person)
	return names
