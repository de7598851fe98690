class_name Scenery
extends Node2D
## All that stands still, and the light of the hour.

const _LAMPS: Array[Vector2] = [
	Vector2(514, 440), Vector2(822, 300), Vector2(510, 236), Vector2(300, 392), Vector2(1010, 412)
]
const _ORCHARD: Array[Vector2] = [Vector2(78, 226), Vector2(150, 196), Vector2(216, 240)]
const _TREES: Array[Vector2] = [
	Vector2(474, 176), Vector2(812, 140), Vector2(1074, 150), Vector2(1092, 640), Vector2(24, 470)
]
const _BUSHES: Array[Vector2] = [
	Vector2(254, 248),
	Vector2(438, 246),
	Vector2(850, 250),
	Vector2(214, 380),
	Vector2(562, 592),
	Vector2(852, 560),
	Vector2(1100, 370),
	Vector2(856, 430),
]
const _DUSK := Color(1.0, 0.84, 0.76)
const _NIGHT := Color(0.34, 0.39, 0.66)

var _tint := CanvasModulate.new()
var _lights: Array[Sprite2D] = []
var _wares: Dictionary[String, Sprite2D] = {}
var _bell: Sprite2D
var _glow := _make_glow()


func _init() -> void:
	y_sort_enabled = true
	add_child(_tint)
	var ground := GroundArt.draw()
	ground.z_index = -2
	add_child(ground)
	for villager: String in Cast.VILLAGERS:
		_build_house(villager)
		_build_stand(villager)
	_scatter(PropArt.well(), [Layout.WELL])
	var bell := Sketch.new(Rect2(-12, -56, 24, 24))
	ItemArt.add(bell, "bell", Vector2(0, -42))
	_bell = bell.sprite(Layout.WELL + Vector2.DOWN)
	add_child(_bell)
	_scatter(PropArt.camp(), [Layout.CAMP])
	_scatter(PropArt.lamp(), _LAMPS)
	_scatter(PropArt.bush(), _BUSHES)
	_scatter(PropArt.tree("7dbb5e", true), _ORCHARD)
	_scatter(PropArt.tree("f2b3c4"), _TREES.slice(0, 1))
	_scatter(PropArt.tree("68ad5c"), _TREES.slice(1))
	_scatter(PropArt.hive(), [Vector2(358, 484), Vector2(392, 474), Vector2(392, 516)])
	_scatter(PropArt.fence(196), [GroundArt.FIELD.position + Vector2(0, 116)])
	_plant_forest()
	add_child(Animal.new(AnimalArt.goat(), Rect2(820, 616, 190, 30)))
	for feathers: Color in [Color("fffaf0"), Color("d99a5b"), Color("fffaf0")]:
		add_child(Animal.new(AnimalArt.bird(feathers, false), Rect2(214, 290, 76, 64)))
		add_child(Animal.new(AnimalArt.bird(feathers, true), Rect2(1172, 130, 46, 170)))
	for lamp in _LAMPS:
		_add_light(lamp, Vector2(220, 140), -1)
		_add_light(lamp + Vector2(0, -51), Vector2(64, 64), 1)
	_add_light(Layout.CAMP + Vector2(51, 6), Vector2(170, 130), 1)


func show_state(darkness: float, robbed: Array, has_bell: bool) -> void:
	_bell.visible = has_bell
	var toward_dusk := Color.WHITE.lerp(_DUSK, minf(darkness * 3, 1))
	_tint.color = toward_dusk.lerp(_NIGHT, smoothstep(0.25, 1.0, darkness))
	var lit := smoothstep(0.3, 0.9, darkness)
	for light in _lights:
		light.visible = lit > 0
		light.modulate.a = lit
	for villager in _wares:
		_wares[villager].visible = villager not in robbed


func _build_house(resident: String) -> void:
	var foot := Layout.door(resident) - Vector2(0, 18)
	add_child(HouseArt.draw(resident).sprite(foot))
	var windows := HouseArt.draw_lit_windows(resident).sprite(foot)
	windows.material = _unshaded(CanvasItemMaterial.BLEND_MODE_MIX)
	_lights.append(windows)
	add_child(windows)
	_add_light(foot + Vector2(0, 12), Vector2(210, 90), -1)
	_add_smoke(foot + HouseArt.chimney_top(resident))


func _build_stand(seller: String) -> void:
	var role: Dictionary = Cast.VILLAGERS[seller]
	var at: Vector2 = Layout.STANDS[seller]
	add_child(PropArt.stand(role.stand, PersonArt.color_of(seller)).sprite(at))
	_wares[seller] = PropArt.wares(role.ware, 2 if role.stand == "barrel" else 3).sprite(at)
	add_child(_wares[seller])


func _plant_forest() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 3
	var spots: Array[Vector2] = []
	for x in range(-10, 1520, 46):
		for y: int in [26, 76, 752, 806]:
			var on_river := x > 1100 and x < 1300
			if not on_river and not (absi(x - 630) < 56 and y > 700):
				spots.append(Vector2(x + dice.randf_range(-12, 12), y + dice.randf_range(-12, 12)))
	for index in 46:
		spots.append(Vector2(dice.randf_range(1286, 1500), 110 + index * 14))
	var kinds := [PropArt.pine("3f8a5c"), PropArt.tree("5aa257"), PropArt.tree("86b851")]
	kinds.append(PropArt.pine("4f9a62"))
	var originals := kinds.map(func(kind: Sketch) -> Sprite2D: return kind.sprite())
	for spot in spots:
		_copy(originals[dice.randi() % originals.size()], spot)
	for original: Sprite2D in originals:
		original.free()


func _scatter(sketch: Sketch, spots: Array) -> void:
	var original := sketch.sprite()
	for spot: Vector2 in spots:
		_copy(original, spot)
	original.free()


func _copy(original: Sprite2D, spot: Vector2) -> void:
	var copy: Sprite2D = original.duplicate()
	copy.position = spot
	add_child(copy)


## A glow that is added to the picture. Light2D would crawl on a machine without a graphics card.
func _add_light(at: Vector2, size: Vector2, layer: int) -> void:
	var light := Sprite2D.new()
	light.texture = _glow
	light.material = _unshaded(CanvasItemMaterial.BLEND_MODE_ADD)
	light.self_modulate = Color(0.62, 0.4, 0.1)
	light.scale = size / _glow.get_size()
	light.position = at
	light.z_index = layer
	_lights.append(light)
	add_child(light)


func _unshaded(blend: CanvasItemMaterial.BlendMode) -> CanvasItemMaterial:
	var made := CanvasItemMaterial.new()
	made.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
	made.blend_mode = blend
	return made


func _add_smoke(at: Vector2) -> void:
	var smoke := CPUParticles2D.new()
	smoke.texture = _glow
	smoke.position = at
	smoke.z_index = 1
	smoke.amount = 7
	smoke.lifetime = 3.5
	smoke.preprocess = 3.5
	smoke.gravity = Vector2(4, -7)
	smoke.scale_amount_min = 0.14
	smoke.scale_amount_max = 0.24
	smoke.color_ramp = Gradient.new()
	smoke.color_ramp.colors = [Color(1, 1, 1, 0.7), Color(1, 1, 1, 0)]
	add_child(smoke)


func _make_glow() -> GradientTexture2D:
	var glow := GradientTexture2D.new()
	glow.width = 128
	glow.height = 128
	glow.gradient = Gradient.new()
	glow.gradient.colors = [Color.WHITE, Color(1, 1, 1, 0)]
	glow.gradient.interpolation_mode = Gradient.GRADIENT_INTERPOLATE_CUBIC
	glow.fill = GradientTexture2D.FILL_RADIAL
	glow.fill_from = Vector2(0.5, 0.5)
	glow.fill_to = Vector2(1.0, 0.5)
	return glow
