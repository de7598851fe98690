class_name VillageView
extends Node2D
## Draws a [Village], and acts out what Folkmind's signals report.

const _CLOSE_UP := 1.7
## Where on the screen a conversation is shown: clear of the dialogue box and the panel.
const _STAGE := Vector2(450, 310)

## The villager that the camera closes in on, if any.
var focus: Villager
var overheads: Overheads

var _village: Village
var _scenery := Scenery.new()
var _camera := Camera2D.new()
var _figures: Dictionary[String, Figure] = {}


func _init(village: Village) -> void:
	_village = village
	overheads = Overheads.new(village)
	y_sort_enabled = true
	texture_filter = TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
	_camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
	for person in village.villagers:
		_figures[person] = Figure.new(person, village.villagers[person])
	var player := Figure.new(Cast.PLAYER, village.player)
	player.mood = 1
	for part: Node in [_scenery, SightCue.new(village), player, _camera, overheads]:
		add_child(part)
	for figure: Figure in _figures.values():
		add_child(figure)
	MemoryManager.memory_told.connect(_on_memory_told)
	MemoryManager.feeling_changed.connect(_on_feeling_changed)
	MemoryManager.world_loaded.connect(_on_world_loaded)


func _process(delta: float) -> void:
	_scenery.show_state(_village.clock.darkness(), _village.robbed, _village.mystery.is_solved())
	for person in _figures:
		_figures[person].visible = not _village.villagers[person].is_indoors()
	var zoom := _CLOSE_UP if focus else 1.0
	var corner := Vector2.ZERO
	if focus:
		corner = (focus.position + _village.player.position) / 2 - _STAGE / zoom
		corner = corner.clamp(Vector2.ZERO, GroundArt.BOUNDS.size - Layout.SIZE / zoom)
	var pace := 1 - exp(-7 * delta)
	_camera.position = _camera.position.lerp(corner, pace)
	_camera.zoom = Vector2.ONE / lerpf(1 / _camera.zoom.x, 1 / zoom, pace)


func _on_memory_told(speaker: String, listener: String, memory: MemoryEntry, _how: String) -> void:
	if Cast.PLAYER in [speaker, listener]:
		return
	var teller := _village.villagers[speaker]
	var hearer := _village.villagers[listener]
	# After a night's sleep a whole day's gossip is reported, and those who met have parted.
	if teller.place == hearer.place and not (teller.is_walking() or teller.is_indoors()):
		overheads.show_gossip(teller, hearer, memory)


func _on_feeling_changed(
	agent: String, other: String, axis: String, _to: float, change: float, _why: String
) -> void:
	if other == Cast.PLAYER and axis in ["trust", "affection"]:
		var villager := _village.villagers[agent]
		_show_mood(villager)
		if not villager.is_indoors():
			overheads.show_feeling(villager, change > 0)


func _on_world_loaded(_cause: String, _slot: String) -> void:
	overheads.clear()
	for villager: Villager in _village.villagers.values():
		_show_mood(villager)


func _show_mood(villager: Villager) -> void:
	_figures[villager.name].mood = villager.attitude() - 1
