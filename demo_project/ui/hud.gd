class_name Hud
extends Control
## The clock, the villagers' faces, the menu, the bag, and what the player can do here.

signal face_chosen(villager: Villager)
## One of the input actions was chosen with the mouse.
signal commanded(action: StringName)

const _MENU := {
	&"notebook": "Notebook (N)",
	&"chronicle": "Chronicle (C)",
	&"wait": "Wait (T)",
	&"sleep": "Sleep (Z)",
	&"save": "Save (K)",
	&"load": "Load (L)",
	&"new_game": "New game",
}

var _village: Village
var _stale := true
var _sky := Widgets.icon(null, 26)
var _time := Widgets.label("", 16, Widgets.INK, true)
var _faces := Widgets.row([], 0)
var _friends := Widgets.label("", 13, Widgets.FADED)
var _case := Widgets.label("", 13, Widgets.FADED)
var _hint := ""
var _bag := Widgets.row([], 4)
var _bag_shown := [null]
var _seen := Widgets.label()
var _talk := Widgets.button("", commanded.emit.bind(&"talk"))
var _steal := Widgets.button("", commanded.emit.bind(&"steal"))
var _controls := Control.new()
var _toast_text := Widgets.label("", 15, Color.WHITE)
var _toast := Widgets.card(_toast_text, Color(Widgets.INK, 0.92), Vector2(16, 8))
var _toast_fade: Tween


func _init(village: Village) -> void:
	_village = village
	for layer: Control in [self, _controls]:
		layer.size = Layout.SIZE
		layer.mouse_filter = MOUSE_FILTER_IGNORE
	_time.custom_minimum_size.x = 106
	var bell := Widgets.icon(ItemArt.texture("bell"), 24)
	var status := Widgets.row([_sky, _time, _faces, _friends, bell, _case], 8)
	_place(Widgets.card(status, Widgets.PAPER, Vector2(12, 2)), PRESET_TOP_LEFT, self)
	var menu := Widgets.row([], 4)
	for action: StringName in _MENU:
		menu.add_child(Widgets.button(_MENU[action], commanded.emit.bind(action), true))
	_place(Widgets.card(menu, Widgets.PAPER, Vector2(8, 8)), PRESET_BOTTOM_RIGHT, _controls)
	_steal.add_theme_stylebox_override("normal", Widgets.box(Widgets.BAD, Vector2(11, 5)))
	_seen.custom_minimum_size.y = 30
	_seen.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	_place(Widgets.card(Widgets.row([_seen, _talk, _steal], 8)), PRESET_BOTTOM_LEFT, _controls)
	_place(Widgets.card(_bag), PRESET_TOP_RIGHT, _controls)
	add_child(_controls)
	add_child(_toast)
	_toast.modulate.a = 0
	_toast.z_index = 1
	var mark := func() -> void: _stale = true
	MemoryManager.feeling_changed.connect(mark.unbind(6))
	MemoryManager.belief_changed.connect(mark.unbind(3))
	MemoryManager.memory_added.connect(mark.unbind(2))
	MemoryManager.world_loaded.connect(_on_world_loaded.unbind(2))


func _process(_delta: float) -> void:
	_time.text = Clock.describe(floori(_village.clock.minutes / 10) * 600)
	_sky.texture = ItemArt.texture("moon" if _village.clock.darkness() > 0.5 else "sun")
	var watchers := _village.who_can_see(_village.player.position)
	_seen.text = "Seen by " + Voice.list(watchers) if watchers else "Nobody can see you"
	if watchers.size() > 3:
		_seen.text = "Seen by %d villagers" % watchers.size()
	_toast.reset_size()
	_toast.position = Vector2(((1280 if _controls.visible else 908) - _toast.size.x) / 2, 68)
	if _bag_shown != _village.bag:
		_show_bag()
	if _stale:
		_show_faces()
		_show_case()


## Offers to talk to [param partner] and to rob [param seller]. Either may be null.
func offer(partner: Villager, seller: Villager, is_talking: bool) -> void:
	_controls.visible = not is_talking
	_talk.visible = partner != null
	_steal.visible = seller != null
	if partner:
		_talk.text = "Talk to %s (E)" % partner.name
	if seller:
		_steal.text = "Steal %s (F)" % Cast.ITEMS[seller.role.ware]


func toast(text: String) -> void:
	var is_long := text.length() > 100
	_toast_text.autowrap_mode = (
		TextServer.AUTOWRAP_WORD_SMART if is_long else TextServer.AUTOWRAP_OFF
	)
	_toast_text.custom_minimum_size.x = 760 if is_long else 0
	_toast_text.text = text
	_toast.modulate.a = 1
	if _toast_fade:
		_toast_fade.kill()
	_toast_fade = create_tween()
	_toast_fade.tween_property(_toast, "modulate:a", 0.0, 0.5).set_delay(2 + text.length() * 0.05)


func _show_faces() -> void:
	_stale = false
	var faces := []
	var friends := 0
	for villager: Villager in _village.villagers.values():
		var attitude := villager.attitude()
		var face := Widgets.button("", face_chosen.emit.bind(villager), true)
		face.flat = true
		face.custom_minimum_size = Vector2(40, 42)
		face.tooltip_text = "%s: %s" % [villager.name, Villager.ATTITUDE_WORDS[attitude]]
		face.add_child(Widgets.icon(Widgets.portrait(villager), 40))
		if attitude in [Villager.Attitude.WARY, Villager.Attitude.FRIEND]:
			var is_friend := attitude == Villager.Attitude.FRIEND
			friends += int(is_friend)
			var badge := Widgets.icon(ItemArt.texture("heart" if is_friend else "frown"), 18)
			badge.position = Vector2(24, 24)
			face.add_child(badge)
		faces.append(face)
	Widgets.refill(_faces, faces)
	var count := "%d of %d friends" % [friends, faces.size()]
	if friends == faces.size() and count != _friends.text:
		toast("All of Heronford is your friend. Ask them for their secrets!")
	_friends.text = count


func _show_case() -> void:
	var misled := _village.mystery.who_blames(Mystery.SCAPEGOAT).size()
	_case.text = "Bram is blamed by %d" % misled if misled else "Nobody blames Bram"
	var hint := Notebook.hint(_village)
	if _hint and hint != _hint:
		toast(hint)
	_hint = hint


func _on_world_loaded() -> void:
	_stale = true
	_hint = ""


func _show_bag() -> void:
	_bag_shown = _village.bag.duplicate()
	var parts := [Widgets.label("Bag" if _bag_shown else "Your bag is empty", 13, Widgets.FADED)]
	for held: Dictionary in _bag_shown.slice(-16):
		parts.append(Widgets.icon(ItemArt.texture(held.item), 30))
	Widgets.refill(_bag, parts)


func _place(card: Control, corner: LayoutPreset, parent: Control) -> void:
	var frame := MarginContainer.new()
	frame.position = Vector2(12, 12)
	frame.size = Layout.SIZE - frame.position * 2
	frame.mouse_filter = MOUSE_FILTER_IGNORE
	var is_left := corner in [PRESET_TOP_LEFT, PRESET_BOTTOM_LEFT]
	var is_top := corner in [PRESET_TOP_LEFT, PRESET_TOP_RIGHT]
	card.size_flags_horizontal = SIZE_SHRINK_BEGIN if is_left else SIZE_SHRINK_END
	card.size_flags_vertical = SIZE_SHRINK_BEGIN if is_top else SIZE_SHRINK_END
	frame.add_child(card)
	parent.add_child(frame)
