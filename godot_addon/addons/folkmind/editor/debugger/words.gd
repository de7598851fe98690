@tool
extends RefCounted
## Facts and chains of tellers, in short and plain words.

## By the [code]how[/code] of a step in a trace.
const HOW := {
	"witnessed": "saw it",
	"authored": "given by the game",
	"lore": "group lore",
	"lied": "lied",
	"heard": "heard it",
}


static func describe_value(fact: Dictionary) -> String:
	return ("not %s" if fact.negated else "%s") % str(fact.value)


## A belief has the same fields as a fact.
static func describe_fact(fact: Dictionary) -> String:
	return "%s / %s: %s" % [fact.subject, fact.attribute, describe_value(fact)]


## From the origin to the character.
static func describe_chain(trace: Array) -> String:
	var steps := []
	for step: Dictionary in trace:
		var how: String = HOW.get(step.how, step.how)
		steps.push_front(step.agent if step.how == "heard" else "%s (%s)" % [step.agent, how])
	return " → ".join(steps)


static func is_lie(trace: Array) -> bool:
	return not trace.is_empty() and trace[-1].how == "lied"


static func list_some(names: Array, most: int) -> String:
	var text := ", ".join(names.slice(0, most))
	return text + " and %d more" % (names.size() - most) if names.size() > most else text
