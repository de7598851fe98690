@tool
extends "view.gd"
## What a character believes, or thinks that another believes, and the evidence for one belief.

const _Evidence := preload("evidence.gd")

const _MOST_LISTED := 200
const _MOST_EVIDENCE := 20
const _KINDS := ["All", "Held", "Doubted", "Outdated", "Refuted", "Open promises"]
const _MEANINGS := {
	"held": "Held: %s believes it.",
	"doubted": "Doubted: %s is not sure enough.",
	"outdated": "Outdated: %s knows something newer.",
	"refuted": "Refuted: %s knows that it is false.",
}

var _evidence := _Evidence.new()
var _answers := {}
## Those that are listed, by the key of their row.
var _beliefs := {}
var _bar := _Controls.add_row(self)
var _kind := _Controls.add_choice(_bar, _refilter)
var _filter := _Controls.add_field(_bar, "Filter beliefs", _refilter)
var _lead_in := _Controls.add_label(_bar, "In the mind of")
var _other := _Controls.add_field(_bar, "Another character", _change_mind)
var _note := _Controls.add_label(self)
var _table := _Table.new(
	{"Subject": 0, "Attribute": 0, "Value": 0, "Status": 108, "Confidence": 94, "Due": 84}
)
var _details := _TextPanel.new()


func _init() -> void:
	name = "Beliefs"
	var split := _Controls.add_split(self)
	split.add_child(_table)
	split.add_child(_details)
	_details.size_flags_stretch_ratio = 0.65
	_Controls.set_choices(_kind, _KINDS)
	_other.tooltip_text = "Type a name to see what the chosen character thinks that this one believes."
	_details.meta_clicked.connect(rumour_clicked.emit)
	_table.item_selected.connect(_show_chosen)
	_table.item_selected.connect(_ask_again)


func list_questions() -> Dictionary:
	var questions := {}
	if _beliefs and not _get_other():
		questions["page"] = _evidence.ask_for_page(agent)
		if not _evidence.is_complete:
			return questions
	questions["beliefs"] = [
		"list_beliefs", {"agent": agent, "filter": {"in_mind_of": _get_other()}}
	]
	for id: String in _list_evidence().slice(0, _MOST_EVIDENCE):
		questions["memory " + id] = _ask_about_memory("get_memory", agent, id, null)
		questions["trace " + id] = _ask_about_memory("trace_memory", agent, id, [])
	return questions


func show_answers(answers: Dictionary) -> void:
	if answers.has("page"):
		_evidence.note_page(answers.page)
	if answers.has("page") and not (answers.has("beliefs") and _evidence.is_complete):
		_ask_again()
	if answers.has("beliefs") or answers.is_empty():
		_answers = answers
		_evidence.note_beliefs(answers.get("beliefs", []))
		_list_beliefs()


func start_over() -> void:
	_evidence = _Evidence.new()
	super()


## Empty for the character's own mind.
func _get_other() -> String:
	var other := _other.text.strip_edges()
	return "" if other == agent else other


func _change_mind() -> void:
	show_answers({})
	_ask_again()


func _refilter() -> void:
	_list_beliefs()
	_ask_again()


func _list_beliefs() -> void:
	var all: Array = _answers.get("beliefs", [])
	var wanted := all.filter(_is_wanted)
	var cells := {}
	var outdated := []
	_beliefs = {}
	for belief: Dictionary in wanted.slice(0, _MOST_LISTED):
		var key := JSON.stringify([belief.subject, belief.attribute, belief.value, belief.negated])
		_beliefs[key] = belief
		cells[key] = [
			belief.subject,
			belief.attribute,
			_Words.describe_value(belief),
			[belief.status, belief.status],
			"%.2f" % belief.confidence,
			_describe_age(belief.due) if _is_open_promise(belief) else "",
		]
		if belief.status == "outdated":
			outdated.append(key)
	if not _beliefs.has(_table.chosen_key):
		_table.chosen_key = ""
	_table.show_rows(cells, outdated)
	_note.text = _Controls.one_line(_describe_list(all.size(), wanted.size())) if _answers else ""
	_note.visible = not _note.text.is_empty()
	_show_chosen()


func _describe_list(total: int, wanted: int) -> String:
	var other := _get_other()
	if total == 0 and other:
		return "%s does not know what %s believes. They have shared no facts." % [agent, other]
	if total == 0:
		return '%s has no beliefs. A belief comes from a memory that has "facts".' % agent
	var text := "What %s thinks that %s believes. " % [agent, other] if other else ""
	if wanted > _MOST_LISTED:
		text += "The first %d of %d. Use the filter to see others." % [_MOST_LISTED, wanted]
	return text + "No belief matches." if wanted == 0 else text


func _is_wanted(belief: Dictionary) -> bool:
	var kind: String = _KINDS[_kind.selected]
	if kind not in ["All", belief.status.capitalize()]:
		if not (kind == "Open promises" and _is_open_promise(belief)):
			return false
	var words := Array(_filter.text.split(" ", false))
	return words.is_empty() or words.all(_Words.describe_fact(belief).containsn)


func _is_open_promise(belief: Dictionary) -> bool:
	return belief.due != null and belief.status == "held"


func _is_affirmed(belief: Dictionary) -> bool:
	return belief.status == "held" and not belief.negated


## The memories that decide each value come first. The sidecar names no others for another's mind.
func _list_evidence() -> Array:
	var chosen: Dictionary = _beliefs.get(_table.chosen_key, {})
	if chosen.is_empty():
		return []
	var ids := {chosen.memory_id: true}
	for belief: Dictionary in _list_rivals(chosen):
		ids[belief.memory_id] = true
	for id: String in [] if _get_other() else _evidence.list_ids(chosen):
		ids[id] = true
	return ids.keys()


func _list_rivals(chosen: Dictionary) -> Array:
	return _answers.beliefs.filter(_evidence.shares_topic.bind(chosen))


func _show_chosen() -> void:
	var belief: Dictionary = _beliefs.get(_table.chosen_key, {})
	var ids := _list_evidence()
	var sides := {"For": [], "Against": [], "Other values": [], "": []}
	for id: String in ids.slice(0, _MOST_EVIDENCE):
		if _answers.has("memory " + id):
			var row: Variant = _answers["memory " + id]
			var side := _evidence.find_side(_list_claims(id, row, belief), belief)
			sides[side].append([id, row, _answers["trace " + id]])
	sides.erase("")
	if belief and _list_rivals(belief).filter(_is_affirmed).size() > 1:
		sides.erase("Other values")  # Values that are held together do not contest each other.
	if not _details.begin([belief, sides, ids.size(), _get_other()]) or belief.is_empty():
		return
	var holder := "%s thinks that %s" % [agent, _get_other()] if _get_other() else agent
	_details.add_line(_Words.describe_fact(belief))
	_details.add_marked(belief.status, _MEANINGS[belief.status] % holder)
	if _is_open_promise(belief):
		var due := "due %s (time %d)" % [_describe_age(belief.due), belief.due]
		_details.add_fact("Open promise", due)
	for side: String in sides:
		if sides[side]:
			_details.add_heading("%s (%d)" % [side, sides[side].size()])
		for piece: Array in sides[side]:
			_add_evidence.callv(piece)
	if ids.size() > _MOST_EVIDENCE:
		_details.add_note("%d more memories are about this." % (ids.size() - _MOST_EVIDENCE))


## A liar has no memory of its lie, so only the beliefs say what that claimed.
func _list_claims(id: String, row: Variant, belief: Dictionary) -> Array:
	if row:
		return _read_memory(row).facts
	return _list_rivals(belief).filter(func(each: Dictionary) -> bool: return each.memory_id == id)


func _add_evidence(id: String, row: Variant, trace: Array) -> void:
	if not row:
		if _Words.is_lie(trace):
			_details.add_marked("lie", "%s told %s this lie." % [agent, _get_other()])
		return
	var memory := _read_memory(row)
	var source := "from " + memory.source if memory.source else "first-hand"
	var age := _describe_age(memory.timestamp)
	_details.add_rumour_link(_Controls.one_line(memory.content), id)
	_details.push_indent(1)
	_details.add_note("%s, confidence %.2f, %s" % [source, memory.confidence, age])
	_add_origin(_details, memory, trace)
	_details.pop()
