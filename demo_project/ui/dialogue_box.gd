class_name DialogueBox
extends PanelContainer
## Where the player talks to a villager, helps it and gives it things.

signal closed
signal troubled(message: String)

var _village: Village
var _talk: Conversation
var _face := Widgets.icon(null, 84)
var _name := Widgets.label("", 16, Widgets.INK, true)
var _said := Widgets.label("", 13, Widgets.FADED)
var _reply := Widgets.paragraph("", 18)
var _line := LineEdit.new()
var _bell_topics := Widgets.row()
var _other_topics := Widgets.row()
var _actions := Widgets.row()


func _init(village: Village) -> void:
	_village = village
	add_theme_stylebox_override("panel", Widgets.floating_box())
	position = Vector2(12, 480)
	custom_minimum_size = Vector2(884, 228)
	_said.size_flags_horizontal = SIZE_EXPAND_FILL
	_said.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_line.placeholder_text = "Choose a topic, or type anything and press Enter"
	_line.max_length = 200
	_line.keep_editing_on_text_submit = true
	_line.size_flags_horizontal = SIZE_EXPAND_FILL
	_line.text_submitted.connect(_say)
	var speech := Widgets.column([Widgets.row([_name, _said], 12), Widgets.scroller(_reply)], 2)
	speech.size_flags_horizontal = SIZE_EXPAND_FILL
	var top := Widgets.row([_face, speech], 14)
	top.size_flags_vertical = SIZE_EXPAND_FILL
	add_child(Widgets.column([top, _bell_topics, _other_topics, Widgets.row([_line, _actions])]))
	hide()


func open(villager: Villager) -> void:
	_talk = Conversation.new(_village, villager)
	_talk.reply_grew.connect(_reply.set_text)
	_talk.replied.connect(_on_replied)
	_name.text = villager.name
	_line.clear()
	_show("", _talk.greet())
	show()
	_line.grab_focus()


func close() -> void:
	if _talk:
		_talk.interrupt()
		_talk = null
		hide()
		closed.emit()


func _say(line: String, is_topic := false) -> void:
	if line.strip_edges():
		_line.clear()
		_show("You: " + line, "…")
		_talk.say(line, is_topic)


func _help() -> void:
	_talk.interrupt()
	_show("You offer to help %s." % _talk.villager.role.chore, _village.deeds.help(_talk.villager))


func _give(index: int) -> void:
	_talk.interrupt()
	var offer := "You hold out %s." % Cast.ITEMS[_village.bag[index].item]
	_show(offer, _village.deeds.give(_talk.villager, index))


func _on_replied(text: String, trouble: String) -> void:
	_show(_said.text, text)
	if trouble:
		troubled.emit("The model did not answer, so this reply is composed. " + trouble)


func _show(said: String, reply: String) -> void:
	_said.text = said
	_reply.text = reply
	_face.texture = Widgets.portrait(_talk.villager)
	_offer_topics()
	var actions := [Widgets.button("Help", _help)]
	var offered := {}
	for index in _village.bag.size():
		var item: String = _village.bag[index].item
		if not offered.has(item):
			offered[item] = true
			actions.append(_gift_button(item, index))
	actions.append(Widgets.button("Leave (Esc)", close, true))
	Widgets.refill(_actions, actions)


func _offer_topics() -> void:
	var bell := Widgets.icon(ItemArt.texture("bell"), 24)
	Widgets.refill(_bell_topics, [bell] + _chips(Topics.about_the_bell(_village, _talk.villager)))
	var lie := Widgets.button("Tell a lie…", _offer_lies, true)
	lie.add_theme_color_override("font_color", Widgets.BAD)
	Widgets.refill(_other_topics, _chips(Topics.small_talk(_talk.villager)) + [lie])


func _offer_lies() -> void:
	var lies := _chips(Topics.lies(_village, _talk.villager))
	Widgets.refill(_bell_topics, lies.slice(0, 3))
	Widgets.refill(_other_topics, lies.slice(3) + [Widgets.button("Back", _offer_topics)])


## What moves the mystery on stands out.
func _chips(lines: Array[String]) -> Array:
	var chips := []
	for line in lines:
		chips.append(Widgets.button(line, _say.bind(line, true), not line.ends_with("!")))
	return chips


func _gift_button(item: String, index: int) -> Button:
	var button := Widgets.button("Give", _give.bind(index))
	button.icon = ItemArt.texture(item)
	button.tooltip_text = Cast.ITEMS[item]
	button.add_theme_constant_override("icon_max_width", 20)
	return button
