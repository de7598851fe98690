class_name Inquiry
extends RefCounted
## How a villager answers questions and claims about who took something. It goes by its beliefs.

var _villager: Villager
var _player: Walker
var _mystery: Mystery
var _voice: Voice


func _init(village: Village, villager: Villager, voice: Voice) -> void:
	_villager = villager
	_player = village.player
	_mystery = village.mystery
	_voice = voice


func tell_who_took(intent: Intent) -> String:
	var thing := intent.thing if intent.thing else Mystery.THING
	if thing == Mystery.THING and _villager.name == Mystery.CULPRIT:
		if _mystery.is_solved():
			return _voice.say("confession")
		_voice.topic = _mystery.spread_lie(Cast.PLAYER)
		return "Bram took the bell. I saw him run off with it, at dawn."
	var claims := _villager.mind.beliefs({"subject": thing, "attribute": "taken_by"})
	for status: String in ["held", "doubted", "refuted"]:
		for claim in claims:
			if claim.status == status and not claim.negated:
				return _voice.say(claim.memory_id)
	if thing == Mystery.THING:
		return _voice.say("missing-bell") + " I do not know who took it."
	return "I do not know who took any %s." % thing


func tell_of_dawn(_intent: Intent) -> String:
	if _villager.name != Mystery.CULPRIT or _mystery.is_solved():
		return _voice.say(_villager.name + "-dawn")
	_voice.topic = _villager.mind.tell_lie(Cast.PLAYER, "alibi")
	return "At dawn? Out in my boat, the whole time. I never went near the well."


func confront(_intent: Intent) -> String:
	if _villager.name != Mystery.CULPRIT:
		return "I have told you the truth. If two stories differ, try the other one."
	if _mystery.is_solved():
		return "I have owned up. What more do you want?"
	if _mystery.contradiction().is_empty():
		return "Prove it! Find one soul who says otherwise."
	_mystery.confess()
	_voice.topic = "confession"
	return (
		"Somebody saw? Oh, all right. I took the bell, as a lure for the old pike. Bram had no part"
		+ " in it. I will hang it back."
	)


## To tell a story that one has refuted is to correct it.
func correct(_intent: Intent) -> String:
	if not _mystery.is_solved():
		return "Has he? That is news to me, and to him too, I think."
	if _villager.name == Mystery.CULPRIT:
		return "I know. I was there."
	var lie := _mystery.spread_lie(Cast.PLAYER)
	_player.mind.tell(_villager.name, lie)
	_player.mind.tell(_villager.name, "confession")
	if not _villager.mind.believes(Mystery.THING, "taken_by", Mystery.CULPRIT):
		return "So you say. I would have to hear it from somebody that I trust."
	return ("So it was Finn! " + _voice.say(lie)).strip_edges()


## It is a lie, unless the player has heard it and believes it.
func accuse(intent: Intent) -> String:
	if not _player.mind.believes(intent.thing, "taken_by", intent.person):
		return _judge(Mystery.accuse(_player, _villager.name, intent.person, intent.thing))
	var heard := _player.mind.belief(intent.thing, "taken_by").memory_id
	if heard == "confession":
		return correct(intent)
	_player.mind.tell(_villager.name, heard)
	return _judge(heard)


func deny(intent: Intent) -> String:
	var arguments := {"thing": intent.thing, "liar": Cast.PLAYER}
	return _judge(_player.mind.tell_lie(_villager.name, "denial", "", arguments))


func _judge(id: String) -> String:
	var story := _villager.mind.memory(id)
	if story and story.refuted:
		return "I know better. " + _voice.say(id)
	for belief in _villager.mind.beliefs({"status": "held"}):
		if belief.memory_id == id:
			return "Is that so? The others should hear of this."
	return "Hm. I find that hard to believe."
