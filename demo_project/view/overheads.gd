class_name Overheads
extends CanvasLayer
## Name tags, speech bubbles and passing gossip. They follow the world, but stay sharp and lit.

const _BUBBLE_SECONDS := 4.2
const _BUBBLE_WIDTH := 210
const _EARSHOT := 260
const _CORRECTION := Color("c9f0c0")
const _HOT_NEWS := Color("ffe9a8")
const _ABOVE_HEAD := Vector2(0, -68)

var _village: Village
var _tags: Dictionary[String, Control] = {}
var _eyes: Dictionary[String, Control] = {}
## Each bubble, and who says it.
var _bubbles: Dictionary[Control, Villager] = {}


func _init(village: Village) -> void:
	_village = village
	for person in village.villagers:
		_eyes[person] = Widgets.icon(ItemArt.texture("eye"), 18)
		var row := Widgets.row([_eyes[person], Widgets.label(person, 12, Color.WHITE, true)], 3)
		var color := PersonArt.color_of(person).darkened(0.38)
		_tags[person] = Widgets.card(row, color, Vector2(7, 0))
		add_child(_tags[person])


func _process(_delta: float) -> void:
	var watchers := _village.who_can_see(_village.player.position)
	for person in _tags:
		var villager := _village.villagers[person]
		_eyes[person].visible = person in watchers
		_tags[person].visible = not villager.is_indoors()
		_pin(_tags[person], villager.position + Vector2(0, 5), 0)
	for bubble in _bubbles:
		_pin(bubble, _bubbles[bubble].position + _ABOVE_HEAD, 1)
		bubble.position.x = clampf(bubble.position.x, 6, Layout.SIZE.x - bubble.size.x - 6)


## A note flies from one to the other. The words show if they are near, or matter to the player.
func show_gossip(speaker: Villager, listener: Villager, memory: MemoryEntry) -> void:
	var paper := Widgets.PAPER
	if speaker.mind.knows(memory.id) and speaker.mind.memory(memory.id).refuted:
		paper = _CORRECTION
	elif Cast.PLAYER in memory.participants or memory.facts:
		paper = _HOT_NEWS
	if paper != Widgets.PAPER or speaker.position.distance_to(_village.player.position) < _EARSHOT:
		var rank := [Widgets.PAPER, _HOT_NEWS, _CORRECTION].find(paper)
		show_speech(speaker, speaker.mind.recount(memory.id, listener.name), paper, rank)
	var start := speaker.position + Vector2(0, -18)
	_fly("note", start, listener.position + Vector2(0, -14), 22)


func show_feeling(villager: Villager, warmer: bool) -> void:
	var start := villager.position + Vector2(18, -48)
	_fly("heart" if warmer else "frown", start, start + Vector2(8, -22), 0)


## Those who meet speak at once, so a bubble gives way to one of at least its [param rank].
func show_speech(speaker: Villager, text: String, paper: Color, rank := 2) -> void:
	var near := _bubbles.keys().filter(
		func(other: Control) -> bool:
			return _bubbles[other].position.distance_to(speaker.position) < _BUBBLE_WIDTH * 1.1
	)
	if near.any(func(other: Control) -> bool: return other.get_meta(&"rank") > rank):
		return
	for other: Control in near:
		_pop(other)
	var words := Widgets.label(text, 13)
	if text.length() > 30:
		words.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		words.custom_minimum_size.x = _BUBBLE_WIDTH
		words.max_lines_visible = 4
	words.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	var bubble := Widgets.card(words, paper, Vector2(10, 5))
	bubble.draw.connect(_draw_tail.bind(bubble, paper))
	bubble.set_meta(&"rank", rank)
	_bubbles[bubble] = speaker
	add_child(bubble)
	_pin(bubble, speaker.position + _ABOVE_HEAD, 1)
	bubble.create_tween().tween_callback(_pop.bind(bubble)).set_delay(_BUBBLE_SECONDS)


func clear() -> void:
	for bubble: Control in _bubbles.keys():
		_pop(bubble)


func _pop(bubble: Control) -> void:
	_bubbles.erase(bubble)
	bubble.hide()
	bubble.queue_free()


func _draw_tail(bubble: Control, paper: Color) -> void:
	var root := Vector2(bubble.size.x / 2, bubble.size.y - 1)
	var corners := [root + Vector2(-7, 0), root + Vector2(7, 0), root + Vector2(0, 9)]
	bubble.draw_colored_polygon(corners, paper)


func _fly(item: String, from: Vector2, to: Vector2, arc: float) -> void:
	var flier := Widgets.icon(ItemArt.texture(item), 26)
	add_child(flier)
	var move := func(part: float) -> void:
		_pin(flier, from.lerp(to, part) - Vector2(0, sin(part * PI) * arc), 0.5)
	move.call(0.0)
	var flight := flier.create_tween()
	flight.tween_method(move, 0.0, 1.0, 1.4).set_trans(Tween.TRANS_SINE)
	flight.tween_property(flier, "modulate:a", 0.0, 0.5)
	flight.tween_callback(flier.queue_free)


## [param height] says which part of the control is at the point: 0 is its top, 1 its bottom.
func _pin(control: Control, point: Vector2, height: float) -> void:
	control.reset_size()
	var on_screen := get_viewport().canvas_transform * point
	control.position = (on_screen - control.size * Vector2(0.5, height)).round()
