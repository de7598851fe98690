class_name Intent
extends RefCounted
## What the player means by an English line, when there is no language model to read it.

## These change the world, so a pattern must be the whole line. One more word can turn the meaning
## round, as in "I am not sorry" or "Tom says that you are a fool".
const _DEEDS: Dictionary[String, StringName] = {
	"(i am )?{very}sorry( (for|about) {wrong})?|i apologi[sz]e|(please )?forgive me": &"apologise",
	"i {very}(love|like) you|you (are|look) {very}(nice|kind|lovely|great)": &"compliment",
	"i hate you|shut up|you (are )?(an? )?{very}(ugly|stupid|idiot|fool|stink)": &"insult",
	"you (are lying|are a liar|lied)( about dawn)?|liar|you {took} the bell": &"confront",
	"(it was )?{person} (who )?{took} {a} {thing}": &"accuse",
	"i (did not|never) {took} {a} {thing}": &"deny",
	"finn (has )?(confessed|owned up)": &"correct",
	"(hello|hi|hey|good (morning|day|evening))( there)?": &"greet",
	"thanks|thank you|bye|goodbye|farewell": &"take_leave",
	"ok|okay|yes|no|i see|hm+": &"nod",
}
## Looked for in a question, in this order.
const _QUESTIONS: Dictionary[String, StringName] = {
	"my name(?! is)|who am i|remember me": &"tell_players_name",
	"who (told|said|says)|says who|how do you know": &"tell_source",
	"(who|did).* {took} .*{thing}|bell": &"tell_who_took",
	"dawn|where were you|did you see anything": &"tell_of_dawn",
	"(think|feel|know) (of|about) me|(trust|like|hate|forgive) me": &"tell_opinion",
	"(are|why do) you (\\w+ )*({cross})|what is (wrong|the matter)": &"tell_opinion",
	"what (did|have) i (do|done)": &"tell_deeds",
	"who are you|your name|about yourself|what do you (do|sell)": &"introduce",
	"secrets?": &"tell_secret",
	"news|gossip|rumou?rs?|what is (new|up)": &"tell_news",
	"you (need|want|wish)|can i (bring|get|help)": &"tell_wish",
	"how are you": &"greet",
}
const _PARTS := {
	"very": "((so|very|really|truly) )*",
	"wrong": "(that|it|everything|what i did|the \\w+|lying|being rude|(stealing|taking)( \\w+){0,2})",
	"took": "(stole|took|steal|take|stolen|taken)",
	"a": "(the|an?|your|any)",
	"cross": "angry|mad|upset|cross|annoyed|unhappy|wary|rude|scowl\\w*|frown\\w*|glar\\w*",
}
const _ASKS := "\\?|^\\S+$|^(who|what|when|where|why|how|do|did|have|is|are|can|any|tell)\\b"
const _SHORT_FORMS := {"’": "'", "i'm": "i am", "n't": " not", "'re": " are", "what's": "what is"}

## A method of [Replies] or of [Inquiry]. It is empty if the line fits no pattern.
var action := &""
var is_question := false
## The villager and the thing that the line is about, if any.
var person := ""
var thing := ""


func _init(line: String, listener: String) -> void:
	var text := line.to_lower().strip_edges()
	for short: String in _SHORT_FORMS:
		text = text.replace(short, _SHORT_FORMS[short])
	text = text.rstrip(".! ").trim_prefix(listener.to_lower() + ", ")
	text = text.trim_suffix(", " + listener.to_lower())
	for pattern in _DEEDS:
		if _take("^(%s)$" % pattern, text, _DEEDS[pattern]):
			return
	is_question = RegEx.create_from_string(_ASKS).search(text) != null
	for pattern in _QUESTIONS:
		if is_question and _take("\\b(%s)\\b" % pattern, text, _QUESTIONS[pattern]):
			return


func _take(pattern: String, text: String, meaning: StringName) -> bool:
	var names := {
		"person": "(?<person>%s)" % "|".join(Cast.VILLAGERS.keys()).to_lower(),
		"thing": "(?<thing>%s)" % "|".join(Cast.ITEMS.keys() + [Mystery.THING]),
	}
	var found := RegEx.create_from_string(pattern.format(_PARTS.merged(names))).search(text)
	if found:
		action = meaning
		person = found.get_string("person").capitalize()
		thing = found.get_string("thing")
	return found != null
