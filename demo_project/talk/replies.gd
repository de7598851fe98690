class_name Replies
extends RefCounted
## What a villager says without a language model. Every fact in a reply is read from Folkmind.

const NAME_QUESTION := "What is your name?"
const _MEETING := "meeting"
## By [enum Villager.Attitude].
const _OPENINGS: Array[String] = [
	"Oh. It's you%s.", "Hello%s.", "Good to see you%s.", "There you are%s!"
]
const _VERDICTS: Array[String] = [
	"I don't trust you.",
	"I have not made up my mind about you.",
	"I am starting to like you.",
	"I count you as a friend.",
]

var _villager: Villager
var _mind: FolkmindCharacter
var _voice: Voice
var _inquiry: Inquiry


func _init(village: Village, villager: Villager) -> void:
	_villager = villager
	_mind = villager.mind
	_voice = Voice.new(_mind)
	_inquiry = Inquiry.new(village, villager, _voice)


func greet() -> String:
	var attitude := _villager.attitude()
	var named := Introductions.memory_of(_villager)
	var deed := _villager.weightiest_memory(attitude == Villager.Attitude.WARY)
	if deed.is_empty():
		deed = _villager.weightiest_memory(attitude != Villager.Attitude.WARY)
	if deed.is_empty() and named == null:
		return _greet_stranger()
	var opening := _OPENINGS[attitude] % (", " + Introductions.name_from(named) if named else "")
	if deed.is_empty() and named.source:
		return "%s %s told me your name." % [opening, named.source]
	return ("%s %s" % [opening, _voice.say(deed)]).strip_edges()


func has_answer(line: String) -> bool:
	return Intent.new(line, _villager.name).action or _recall(line) != null


func answer(line: String) -> String:
	var intent := Intent.new(line, _villager.name)
	if _inquiry.has_method(intent.action):
		return _inquiry.call(intent.action, intent)
	if intent.action:
		return greet() if intent.action == &"greet" else call("_" + intent.action)
	var found := _recall(line)
	if intent.is_question:
		if found == null:
			# Not "I know nothing of that": it may know, and only have missed the meaning.
			return "I don't follow you. Ask me in another way."
		return _introduce() if found.id == "trade-" + _villager.name else _voice.say(found.id)
	_mind.witness("remark", Cast.PLAYER, {"words": line, "key": line.md5_text()})
	# A search takes "today" for a period, and then finds anything that happened in it.
	var has_period := RegEx.create_from_string("(?i)today|tonight|this morning").search(line)
	if found and _voice.is_new(found) and not has_period:
		return "That reminds me. " + _voice.say(found.id)
	return "Is that so? I will remember that."


## What the player has only claimed is the answer when the villager knows nothing else.
func _recall(line: String) -> MemoryEntry:
	var known: Array[MemoryEntry] = []
	var claimed: Array[MemoryEntry] = []
	for memory in _mind.recall(line.replacen("thief", "stole"), 20, {"secret": false}):
		if "remark" in memory.tags or memory.id.begins_with("denial-"):
			claimed.append(memory)
		elif "name" not in memory.tags and memory.id != _MEETING:
			known.append(memory)
	# Asked again, a villager goes on to the next best match.
	var ranked := known.filter(_voice.is_new) + known + claimed
	return ranked.front() if ranked else null


func _tell_players_name() -> String:
	var named := Introductions.memory_of(_villager)
	if named == null:
		return "Nobody has told me your name."
	_voice.topic = named.id
	var how := "%s told me." % named.source if named.source else "You told me so yourself."
	return "You are %s. %s" % [Introductions.name_from(named), how]


func _tell_source() -> String:
	if _voice.topic.is_empty():
		return "Told me what?"
	var chain := _mind.trace(_voice.topic)
	if chain.size() < 2:
		return "Nobody had to tell me. I know it first-hand."
	var tellers := PackedStringArray()
	for step: FolkmindTraceStep in chain.slice(1):
		tellers.append("you" if step.agent == Cast.PLAYER else step.agent)
	var was_there := chain[-1].how == "witnessed" and chain[-1].agent != Cast.PLAYER
	var ending := ", who was there." if was_there else "."
	return "I had it from %s%s" % [", who had it from ".join(tellers), ending]


func _tell_opinion() -> String:
	var attitude := _villager.attitude()
	var wary := attitude == Villager.Attitude.WARY
	var other_side := _villager.weightiest_memory(not wary)
	var caveat := " Then again... " + _voice.say(other_side) if other_side else ""
	var reason := _voice.say(_villager.weightiest_memory(wary))
	return ("%s %s" % [_VERDICTS[attitude], reason]).strip_edges() + caveat


func _greet_stranger() -> String:
	if _mind.knows(_MEETING):
		return "Hello again, stranger. %s" % NAME_QUESTION
	var meeting := {"id": _MEETING, "content": "The traveller stopped to talk.", "importance": 0.1}
	MemoryManager.add_memory(_villager.name, meeting)
	return "Hello, stranger. %s %s" % [_introduce(), NAME_QUESTION]


func _introduce() -> String:
	return _villager.persona


## Each wrong can be apologised for once.
func _apologise() -> String:
	var wrong := _villager.weightiest_memory(true)
	if wrong.is_empty():
		return "Whatever for? I know nothing against you."
	if not _hear_once("apology", wrong):
		return "So you said. Words are cheap, and presents are not."
	return _voice.say(wrong) + " But it takes something to own up."


func _compliment() -> String:
	return "Oh! You are making me blush." if _hear_once("compliment") else "Flatterer."


func _insult() -> String:
	return "How dare you! People will hear of this." if _hear_once("insult") else "Again?"


## Words are deeds too: they move feelings, and get talked about. Returns whether these counted.
func _hear_once(event: String, wrong := "") -> bool:
	if _mind.knows(("%s-%s-%s" % [_villager.name, event, wrong]).trim_suffix("-")):
		return false
	_mind.witness(event, Cast.PLAYER, {"other": _mind, "wrong": wrong})
	return true


func _tell_deeds() -> String:
	var said := PackedStringArray()
	for deed: MemoryEntry in MemoryManager.get_memories(_villager.name, 2, {"tags": ["deed"]}):
		said.append(_voice.say(deed.id))
	return " ".join(said) if said else "Nothing that I have seen or heard of."


func _tell_secret() -> String:
	if _villager.attitude() != Villager.Attitude.FRIEND:
		return "I keep my secrets for my friends."
	return "Not a word to anybody. " + _voice.say(_villager.name + "-secret")


func _tell_wish() -> String:
	var gifts := {"tags": ["gift"], "participant": _villager.name, "include_consolidated": true}
	var wish: String = Cast.ITEMS[_villager.role.wish]
	for gift: MemoryEntry in MemoryManager.get_memories(_villager.name, 20, gifts):
		if wish in gift.content:
			return _voice.say(gift.id) + " I would not say no to another."
	return "%s I would love %s." % [_voice.say(_villager.name + "-wish"), wish]


func _tell_news() -> String:
	for memory: MemoryEntry in MemoryManager.get_memories(_villager.name, 20):
		var is_own_news := memory.category == "event" and memory.actor != Cast.PLAYER
		if (memory.source or is_own_news) and memory.category != "summary":
			if "name" not in memory.tags and _voice.is_new(memory):
				return _voice.say(memory.id)
	return "I have heard nothing new. Ask me when I have been out and about."


func _nod() -> String:
	return "Mm. Was there anything else?"


func _take_leave() -> String:
	return "Hm." if _villager.attitude() == Villager.Attitude.WARY else "Mind how you go."
