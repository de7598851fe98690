class_name Game
extends Node
## The playable game: it runs the clock, and joins the player's input to the rules and the screen.

const _SLOT := "village"
const _MINUTES_A_SECOND := 5.0
const _WAITING_SPEED := 8.0
const _PLAYER_SPEED := 175.0
const _REACH := 70.0

var village: Village

var _view: VillageView
var _hud: Hud
var _dialogue: DialogueBox
var _mind := MindPanel.new()
var _sheet := Sheet.new()
## The villager that was clicked, and is being walked to.
var _sought: Villager
var _minutes_to_wait := 0.0


func _init(played: Village) -> void:
	village = played
	_view = VillageView.new(village)
	_hud = Hud.new(village)
	_dialogue = DialogueBox.new(village)


func _ready() -> void:
	var screen := CanvasLayer.new()
	screen.layer = 2
	var theme := Widgets.theme()
	for part: Control in [_hud, _dialogue, _mind, _sheet]:
		part.theme = theme
		screen.add_child(part)
	village.reset()
	add_child(_view)
	add_child(screen)
	_hud.commanded.connect(_obey)
	_hud.face_chosen.connect(_show_mind)
	_dialogue.troubled.connect(_hud.toast)
	_dialogue.closed.connect(_on_dialogue_closed)
	village.deeds.stolen.connect(_on_stolen)
	MemoryManager.request_failed.connect(_on_request_failed)
	# Folkmind resumes wherever it left off, so a game with saves begins with one of these.
	if not Saves.exists(_SLOT) or not _report(Saves.load_game(village, _SLOT), "Welcome back."):
		_obey(&"new_game")


func _process(delta: float) -> void:
	_hud.offer(_partner(), _seller(), _dialogue.visible)
	village.player.walk(_PLAYER_SPEED * delta)
	if _dialogue.visible or _sheet.visible:
		return
	var minutes := delta * _MINUTES_A_SECOND * (_WAITING_SPEED if _minutes_to_wait > 0 else 1.0)
	_minutes_to_wait = maxf(0, _minutes_to_wait - minutes)
	village.pass_time(minutes)
	var direction := Input.get_vector(&"left", &"right", &"up", &"down")
	if direction and get_viewport().gui_get_focus_owner() == null:
		_sought = null
		village.player.step(direction * _PLAYER_SPEED * minf(delta, 0.1))
	if _sought:
		_approach(_sought)


func _input(event: InputEvent) -> void:
	# Before the text fields, which would keep this key to themselves.
	if event.is_action_pressed(&"ui_cancel"):
		_close_all()


func _unhandled_input(event: InputEvent) -> void:
	if _dialogue.visible:
		return
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		_on_click(_view.make_input_local(event).position)
	for action: StringName in [
		&"talk", &"steal", &"notebook", &"chronicle", &"wait", &"sleep", &"save", &"load"
	]:
		if event.is_action_pressed(action):
			get_viewport().set_input_as_handled()
			_obey(&"close" if _sheet.visible else action)


func _obey(action: StringName) -> void:
	match action:
		&"talk" when _partner():
			_talk_to(_partner())
		&"steal" when _seller():
			village.deeds.steal(_seller())
		&"notebook":
			_sheet.open("Who took the bell?", Notebook.read(village))
		&"chronicle":
			_sheet.open_chronicle(village)
		&"close":
			_close_all()
		&"wait":
			_minutes_to_wait += 60
		&"sleep":
			_stop_and_fade_in()
			village.sleep()
			_hud.toast("You sleep until morning. The village has been talking.")
		&"save":
			_report(Saves.save_game(village, _SLOT), "Saved.")
		&"load":
			if _report(
				Saves.load_game(village, _SLOT), "Loaded. Nobody remembers what came after."
			):
				_stop_and_fade_in()
		&"new_game":
			_stop_and_fade_in()
			var trouble := Saves.new_game(village)
			if trouble:
				_sheet.open("The villagers' memory is not working", [trouble])
			else:
				_sheet.open("Welcome to Heronford", Sheet.WELCOME)


func _on_click(point: Vector2) -> void:
	get_viewport().gui_release_focus()
	_sought = _nearest_villager(point + Vector2(0, 24), 36)
	village.player.head_for(_beside(_sought) if _sought else point)


func _approach(villager: Villager) -> void:
	if villager.is_indoors():
		_sought = null
	elif _is_within_reach(villager.position):
		_talk_to(villager)
	elif not village.player.is_walking():
		village.player.head_for(_beside(villager))


func _beside(villager: Villager) -> Vector2:
	var step := Vector2(40 if village.player.position.x > villager.position.x else -40, 4)
	for spot: Vector2 in [step, -step, step + Vector2(0, 32)]:
		spot += villager.position
		var is_free := Layout.is_open(spot) and _nearest_villager(spot, 36) == null
		if is_free and Layout.can_see(spot, villager.position, _REACH):
			return spot
	return villager.position.move_toward(village.player.position, 40)


func _talk_to(villager: Villager) -> void:
	_sought = null
	village.player.head_for(_beside(villager))
	_view.focus = villager
	_view.overheads.clear()
	_dialogue.open(villager)
	_show_mind(villager)


## Outside a conversation the panel leaves room for the menu.
func _show_mind(villager: Villager) -> void:
	_mind.open(villager, 696 if _dialogue.visible else 644)


func _partner() -> Villager:
	var nearest := _nearest_villager(village.player.position, _REACH)
	return nearest if nearest and _is_within_reach(nearest.position) else null


func _seller() -> Villager:
	for seller: String in Layout.STANDS:
		if seller not in village.robbed and _is_within_reach(Layout.STANDS[seller]):
			return village.villagers[seller]
	return null


func _is_within_reach(point: Vector2) -> bool:
	return Layout.can_see(village.player.position, point, _REACH)


func _nearest_villager(point: Vector2, within: float) -> Villager:
	var nearest: Villager = null
	for villager: Villager in village.villagers.values():
		if not villager.is_indoors() and villager.position.distance_to(point) <= within:
			nearest = villager
			within = villager.position.distance_to(point)
	return nearest


func _close_all() -> void:
	_dialogue.close()
	_mind.hide()
	_sheet.hide()


func _stop_and_fade_in() -> void:
	_sought = null
	_minutes_to_wait = 0
	_view.overheads.clear()
	create_tween().tween_property(_view, "modulate", Color.WHITE, 0.9).from(Color(0.1, 0.1, 0.2))


func _report(trouble: String, success: String) -> bool:
	_hud.toast(trouble if trouble else success)
	return trouble.is_empty()


func _on_dialogue_closed() -> void:
	_view.focus = null
	_mind.hide()


func _on_stolen(text: String, witnesses: Array[String]) -> void:
	_hud.toast("%s %s saw it." % [text, Voice.list(witnesses) if witnesses else "Nobody"])
	if witnesses:
		_view.overheads.show_speech(village.villagers[witnesses[0]], "Thief!", Color("ffc9b8"))


func _on_request_failed(_operation: String, _id: String, error: Dictionary) -> void:
	_hud.toast("Folkmind: " + error.message)
