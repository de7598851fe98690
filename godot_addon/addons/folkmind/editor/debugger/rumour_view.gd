@tool
extends "view.gd"
## Who told whom one memory, from its origins down.

## Tracing a character loads it. So only this many are traced, until the user asks for more.
const _TRACED_AT_ONCE := 20
const _DEEPEST_INDENT := 8

var _most_traced := _TRACED_AT_ONCE
var _knowers := []
var _answers := {}
## By the names on the way from the origin, since a character may have learned it in two ways. Each
## has a [code]trace[/code] and the keys of its [code]hearers[/code]. The origins hear from "".
var _nodes := {}
var _bar := _Controls.add_row(self)
var _id := _Controls.add_field(_bar, "Id of a memory", _on_typed)
var _summary := _Controls.add_label(_bar)
var _more := _Controls.add_button(_bar, "Show more", _trace_more)
var _table := _Table.new({"Who": 0, "How": 140, "When": 84, "Confidence": 94, "Notes": 108})
var _details := _TextPanel.new()


func _init() -> void:
	name = "Rumour"
	var split := _Controls.add_split(self)
	split.add_child(_table)
	split.add_child(_details)
	_details.size_flags_stretch_ratio = 0.5
	_summary.size_flags_stretch_ratio = 3
	_table.item_selected.connect(_show_chosen)
	_table.item_activated.connect(
		func() -> void: agent_clicked.emit(_nodes[_table.chosen_key].trace[0].agent)
	)


func follow(memory_id: String) -> void:
	_id.text = memory_id
	_on_typed()


func is_following() -> bool:
	return not _id.text.strip_edges().is_empty()


func list_questions() -> Dictionary:
	if not is_following():
		return {}
	var questions := {"knowers": ["who_knows", {"id": _id.text}]}
	for each: String in _list_traced():
		questions["memory " + each] = _ask_about_memory("get_memory", each, _id.text, null)
		questions["trace " + each] = _ask_about_memory("trace_memory", each, _id.text, [])
	return questions


func show_answers(answers: Dictionary) -> void:
	_answers = answers
	_knowers = answers.get("knowers", [])
	_nodes = {"": {"hearers": []}}
	var own_key := ""
	for each: String in _list_traced():
		var key := _add_chain(answers.get("trace " + each, []), answers.get("memory " + each))
		own_key = key if each == agent else own_key
	if _table.chosen_key.is_empty() or not _nodes.has(_table.chosen_key):
		_table.chosen_key = own_key
	_table.show_rows(_list_rows())
	_more.visible = _knowers.size() > _most_traced
	_summary.text = _summarize()
	_show_chosen()


func _on_typed() -> void:
	_most_traced = _TRACED_AT_ONCE
	show_answers({})
	_ask_again()


func _trace_more() -> void:
	_most_traced += _TRACED_AT_ONCE
	_ask_again()


func _list_traced() -> Array:
	var others := _knowers.filter(func(each: String) -> bool: return each != agent)
	return (([agent] if agent in _knowers else []) + others).slice(0, _most_traced)


## Returns the key of the character at its end. A teller's own word replaces what others recall.
func _add_chain(trace: Array, row: Variant) -> String:
	var key := ""
	for index in range(trace.size() - 1, -1, -1):
		var teller := key
		key += JSON.stringify([trace[index].agent, trace[index].how])
		if not _nodes.has(key):
			_nodes[key] = {"trace": trace.slice(index), "row": null, "hearers": []}
			_nodes[teller].hearers.append(key)
	if key:
		_nodes[key].merge({"trace": trace, "row": row}, true)
	return key


func _list_rows() -> Dictionary:
	var rows := {}
	var waiting := [""]
	while waiting:
		var key: String = waiting.pop_front()
		var hearers: Array = _nodes[key].hearers
		hearers.sort_custom(func(a: String, b: String) -> bool: return _order(a) < _order(b))
		waiting = hearers + waiting
		if key:
			rows[key] = _list_cells(_nodes[key].trace, _nodes[key].row)
	return rows


func _order(key: String) -> Array:
	return [_nodes[key].trace[0].timestamp, key]


func _list_cells(trace: Array, row: Variant) -> Array:
	var step: Dictionary = trace[0]
	var has_lied: bool = step.how == "lied"
	var who: String = step.agent
	var how: String = _Words.HOW.get(step.how, step.how)
	if trace.size() > 1:
		who = "      ".repeat(mini(trace.size() - 2, _DEEPEST_INDENT)) + "  ↳ " + who
		how = "from " + trace[1].agent
	var note := ["forgot it" if step.forgotten else "", ""]
	if row and _read_memory(row).refuted:
		note = ["refuted", "refuted"]
	var confidence := "" if has_lied else "%.2f" % step.confidence
	return [who, [how, "lie" if has_lied else ""], _describe_age(step.timestamp), confidence, note]


func _summarize() -> String:
	if not is_following():
		return 'Type an id, or click "Follow the rumour" under Memories.'
	if _knowers.is_empty():
		return "Nobody has a memory with this id." if _answers else ""
	if _more.visible:
		return "Known by %d. Shown: %d, and who told them." % [_knowers.size(), _most_traced]
	return "Known by %d. Double-click a name to choose that character." % _knowers.size()


func _show_chosen() -> void:
	var node: Dictionary = _nodes.get(_table.chosen_key, {})
	var trace: Array = node.get("trace", [])
	var row: Variant = node.get("row")
	if not _details.begin([trace, row]) or trace.is_empty():
		return
	_details.add_heading(trace[0].agent)
	if row:
		var memory := _read_memory(row)
		_details.add_line(memory.content)
		_add_origin(_details, memory, trace)
		_details.add_fact("Actor", memory.actor)
	elif trace[0].how == "lied":
		_details.add_marked("lie", "Made it up, and has no memory of it.")
	else:
		_details.add_fact("Chain", _Words.describe_chain(trace))
