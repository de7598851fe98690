@tool
extends "view.gd"
## A graph of scores or of one feeling around a character, and what that one feels and why.

const _Graph := preload("graph.gd")
const _Protocol := preload("../../generated/protocol.gd")

const _MOST_DRAWN := 14
const _FEWEST_DRAWN := 4
const _MOST_REASONS := 3
const _FULL_FEELING := 100.0

## The chosen character and those with the strongest ties to it, sorted.
var _drawn := []
var _is_anybody_left_out := false
var _answers := {}
var _bar := _Controls.add_row(self)
var _measure := _Controls.add_choice(_bar, _redraw)
var _legend := _Controls.add_label(_bar)
var _graph := _Graph.new()
var _details := _TextPanel.new()


func _init() -> void:
	name = "Relationships"
	var split := _Controls.add_split(self)
	split.add_child(_graph)
	split.add_child(_details)
	_Controls.set_choices(_measure, ["Relationship score"])
	_details.size_flags_stretch_ratio = 0.5
	_graph.resized.connect(_fit)
	_graph.name_clicked.connect(agent_clicked.emit)


func list_questions() -> Dictionary:
	var questions := {"pairs": ["list_relationships", {}]}
	questions["felt by " + agent] = ["list_feelings", {"agent": agent}]
	for other: String in _drawn:
		if other != agent:
			questions["felt by " + other] = ["list_feelings", {"agent": other}]
			questions["toward " + other] = ["get_feelings", {"agent": agent, "other": other}]
	return questions


func show_answers(answers: Dictionary) -> void:
	_answers = answers
	var scores := _list_own_scores()
	_drawn = _choose_drawn(scores) if answers else []
	for other: String in _drawn:
		if answers.has("toward " + other):
			var axes: Array = answers["toward " + other].axes.keys()
			_Controls.set_choices(_measure, ["Relationship score"] + axes)
			break
	_redraw()
	_describe(scores)


func _fit() -> void:
	var drawn := _drawn
	show_answers(_answers)
	if drawn != _drawn:
		_ask_again()


func _list_own_scores() -> Dictionary:
	var scores := {}
	for pair: Dictionary in _answers.get("pairs", []):
		if pair.agent1 == agent or pair.agent2 == agent:
			scores[pair.agent2 if pair.agent1 == agent else pair.agent1] = pair.score
	return scores


func _choose_drawn(scores: Dictionary) -> Array:
	var ties := {}
	for other: String in scores:
		ties[other] = absf(_weigh_score(scores[other]))
	var felt: Dictionary = _answers["felt by " + agent]
	for other: String in felt:
		for value: float in felt[other].values():
			ties[other] = maxf(ties.get(other, 0.0), absf(value) / _FULL_FEELING)
	var names := ties.keys()
	names.sort_custom(func(a: String, b: String) -> bool: return ties[a] > ties[b])
	# Room that is left goes to the other characters, then to whomever they have ties with.
	names = [agent] + names + everybody.slice(0, _MOST_DRAWN)
	for other: String in everybody.slice(0, _MOST_DRAWN):
		names += _answers.get("felt by " + other, {}).keys()
	for pair: Dictionary in _answers.pairs.slice(0, _MOST_DRAWN ** 2):
		names += [pair.agent1, pair.agent2]
	var distinct := {}
	for each: String in names:
		distinct[each] = true
	var drawn := []
	for count in range(_MOST_DRAWN, _FEWEST_DRAWN - 1, -1):
		drawn = distinct.keys().slice(0, count)
		drawn.sort()
		if _graph.has_room_for(drawn):
			break
	_is_anybody_left_out = drawn.size() < distinct.size()
	return drawn


func _weigh_score(score: int) -> float:
	var span := _Protocol.RELATIONSHIP_MAX - _Protocol.RELATIONSHIP_DEFAULT
	return float(score - _Protocol.RELATIONSHIP_DEFAULT) / span


func _redraw() -> void:
	var edges := []
	if _measure.selected == 0:
		_legend.text = "Green is above 50, red below. Click a name to choose it."
		for pair: Dictionary in _answers.get("pairs", []):
			if pair.agent1 in _drawn and pair.agent2 in _drawn:
				edges.append([pair.agent1, pair.agent2, _weigh_score(pair.score), str(pair.score)])
	else:
		_legend.text = "An arrow starts at the one who feels. Green is above 0, red below."
		var axis := _measure.get_item_text(_measure.selected)
		for one: String in _drawn:
			var felt: Dictionary = _answers.get("felt by " + one, {})
			for other: String in _drawn:
				var value: float = felt.get(other, {}).get(axis, 0.0)
				if roundi(value) != 0:
					edges.append([one, other, value / _FULL_FEELING, "%+.0f" % value])
	if _drawn and _is_anybody_left_out:
		_legend.text = "The strongest ties only. " + _legend.text
	_graph.show_graph(_drawn, edges, agent, _measure.selected > 0)


func _describe(scores: Dictionary) -> void:
	var felt: Dictionary = _answers.get("felt by " + agent, {})
	var others := _drawn.filter(func(each: String) -> bool: return each in scores or each in felt)
	var feelings := others.map(func(each: String) -> Variant: return _answers.get("toward " + each))
	if not _details.begin([agent, _drawn, scores, feelings]) or _answers.is_empty():
		return
	if others.is_empty():
		_details.add_note("%s has no scores or feelings yet." % agent)
	for index in others.size():
		var score: int = scores.get(others[index], _Protocol.RELATIONSHIP_DEFAULT)
		_details.add_heading("Toward %s: score %d" % [others[index], score])
		if feelings[index] and others[index] in felt:
			_describe_feelings(feelings[index])


func _describe_feelings(feelings: Dictionary) -> void:
	var describe := func(axis: String) -> String: return "%s %.0f" % [axis, feelings.axes[axis]]
	_details.add_line(", ".join(feelings.axes.keys().map(describe)))
	for change: Dictionary in feelings.reasons.slice(0, _MOST_REASONS):
		_details.add_note("%+.0f %s  %s" % [change.remaining, change.axis, change.reason])
