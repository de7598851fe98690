@tool
extends "view.gd"
## What [code]build_prompt[/code] gives for a character, with its token count.

var _bar := _Controls.add_row(self)
var _other := _Controls.add_field(_bar, "Talking to", _ask_again)
var _said := _Controls.add_field(_bar, "What was just said", _ask_again)
var _with_history := _Controls.add_check(_bar, "Campaign history", false, _ask_again)
var _budget := SpinBox.new()
var _text := _TextPanel.new()
var _token_report := _TextPanel.new()


func _init() -> void:
	name = "Prompt"
	_said.size_flags_stretch_ratio = 3
	_Controls.add_label(_bar, "Token budget")
	_budget.max_value = 1_000_000
	_budget.custom_arrow_step = 50
	_budget.value = 1000
	_budget.value_changed.connect(_ask_again.unbind(1))
	_bar.add_child(_budget)
	var split := _Controls.add_split(self)
	split.add_child(_text)
	split.add_child(_token_report)
	_text.size_flags_stretch_ratio = 1.5


func list_questions() -> Dictionary:
	var context := {"query": _said.text, "include_history": _with_history.button_pressed}
	context.other_agent = _other.text.strip_edges()
	var arguments := {"agent": agent, "context": context, "token_budget": int(_budget.value)}
	return {"prompt": ["build_prompt", arguments]}


func show_answers(answers: Dictionary) -> void:
	var prompt: Dictionary = answers.get("prompt", {})
	if _text.begin([prompt.get("text")]) and prompt:
		_text.add_text(prompt.text)
	if _token_report.begin([prompt, _budget.value]) and prompt:
		var manner := "counted" if prompt.exact else "estimated"
		_token_report.add_heading("%d of %d tokens, %s" % [prompt.tokens, _budget.value, manner])
		_token_report.add_fact("Included", _count_by_section(prompt.included))
		_token_report.add_fact("Cut or shortened", _count_by_section(prompt.cut))


func _count_by_section(items: Array) -> String:
	var counts := {}
	for item: Dictionary in items:
		counts[item.section] = counts.get(item.section, 0) + 1
	var describe := func(section: String) -> String: return "%s %d" % [section, counts[section]]
	return ", ".join(counts.keys().map(describe))
