@tool
extends Control
## Draws names on an ellipse, and weighted lines or arrows between them.

signal name_clicked(character: String)

const _Controls := preload("controls.gd")

const _LONGEST_NAME := 16

var _names := []
var _edges := []
var _focus := ""
var _has_arrows := false
## Where each name was last drawn.
var _boxes := {}


func _init() -> void:
	clip_contents = true
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	custom_minimum_size.y = _Controls.scaled(120)


## An edge is [code][from, to, weight from -1 to 1, label][/code]. Those of [param focus] stand out.
func show_graph(names: Array, edges: Array, focus: String, has_arrows: bool) -> void:
	_names = names
	_edges = edges
	_focus = focus
	_has_arrows = has_arrows
	queue_redraw()


## Whether these names, in this order, can be drawn without touching each other.
func has_room_for(names: Array) -> bool:
	var boxes := _place(names).values()
	for index in boxes.size():
		for other: Rect2 in boxes.slice(index + 1):
			if other.intersects(boxes[index].grow(_Controls.scaled(4))):
				return false
	return true


func _draw() -> void:
	draw_style_box(get_theme_stylebox("normal", "RichTextLabel"), Rect2(Vector2.ZERO, size))
	_boxes = _place(_names)
	var own := _edges.filter(func(edge: Array) -> bool: return _focus in edge.slice(0, 2))
	for edge: Array in _edges:
		if edge not in own:
			_draw_edge(edge, 0.4)
	for edge: Array in own:
		_draw_edge(edge, 1.0)
	for edge: Array in own:
		var ends := _find_ends(edge)
		# Away from the focus, where its lines have spread apart, and beside an arrow's twin.
		var along := 0.7 if edge[0] == _focus else (0.6 if _has_arrows else 0.3)
		var aside := ends[0].direction_to(ends[1]).orthogonal() * _Controls.scaled(12)
		var center := ends[0].lerp(ends[1], along) + (aside if _has_arrows else Vector2.ZERO)
		_draw_tag(edge[3], _measure(edge[3], center, 3, 1), _color_of(edge[2]), Color.TRANSPARENT)
	for each: String in _names:
		var rim := _Controls.color("accent") if each == _focus else _Controls.faint_color()
		_draw_tag(_shorten(each), _boxes[each], _Controls.color("font"), rim)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		name_clicked.emit(_get_tooltip(event.position))


func _get_tooltip(at: Vector2) -> String:
	for each: String in _boxes:
		if _boxes[each].has_point(at):
			return each
	return ""


func _place(names: Array) -> Dictionary:
	var boxes := {}
	var radii := size / 2 - Vector2(_Controls.scaled(75), _Controls.scaled(20))
	radii.x = minf(radii.x, 4 * radii.y)
	for index in names.size():
		var direction := Vector2.from_angle(PI + TAU * index / names.size())
		var center := size / 2 + (direction * radii if names.size() > 1 else Vector2.ZERO)
		boxes[names[index]] = _measure(_shorten(names[index]), center, 9, 4)
	return boxes


func _draw_edge(edge: Array, opacity: float) -> void:
	var ends := _find_ends(edge)
	var color := Color(_color_of(edge[2]), opacity)
	var width := _Controls.scaled(1 + 3 * absf(edge[2]))
	if _has_arrows:
		var back := ends[1].direction_to(ends[0]) * (_Controls.scaled(7) + width)
		var side := back.orthogonal() / 2
		draw_primitive([ends[1], ends[1] + back + side, ends[1] + back - side], [color], [])
		ends[1] += back
	draw_line(ends[0], ends[1], color, width, true)


## From the rim of one name to that of the other. The two arrows of a pair run side by side.
func _find_ends(edge: Array) -> PackedVector2Array:
	var from: Rect2 = _boxes[edge[0]]
	var to: Rect2 = _boxes[edge[1]]
	var direction := from.get_center().direction_to(to.get_center())
	var shift := direction.orthogonal() * _Controls.scaled(5 if _has_arrows else 0)
	return [_find_rim(from, direction) + shift, _find_rim(to, -direction) + shift]


func _find_rim(box: Rect2, direction: Vector2) -> Vector2:
	var reach := (box.size / 2 + Vector2.ONE * _Controls.scaled(3)) / direction.abs().maxf(0.001)
	return box.get_center() + direction * minf(reach.x, reach.y)


func _draw_tag(text: String, box: Rect2, color: Color, rim: Color) -> void:
	var font := get_theme_font("font", "Label")
	var font_size := get_theme_font_size("font_size", "Label")
	var style := StyleBoxFlat.new()
	style.bg_color = _Controls.color("base")
	style.border_color = rim
	style.set_border_width_all(int(rim.a > 0) * ceili(_Controls.scaled(1)))
	style.set_corner_radius_all(int(_Controls.scaled(6)))
	draw_style_box(style, box)
	# The ascent leaves room for fallback fonts, and would push Latin letters off centre.
	var baseline := Vector2(box.position.x, box.get_center().y + 0.36 * font_size).round()
	draw_string(font, baseline, text, HORIZONTAL_ALIGNMENT_CENTER, box.size.x, font_size, color)


func _measure(text: String, center: Vector2, margin_x: float, margin_y: float) -> Rect2:
	var font_size := get_theme_font_size("font_size", "Label")
	var font := get_theme_font("font", "Label")
	var extent := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
	extent += 2 * Vector2(_Controls.scaled(margin_x), _Controls.scaled(margin_y))
	return Rect2(center - extent / 2, extent)


func _color_of(weight: float) -> Color:
	if is_zero_approx(weight):
		return _Controls.color("font")
	return _Controls.color("success" if weight > 0 else "error")


func _shorten(text: String) -> String:
	var line := _Controls.one_line(text)
	return line.left(_LONGEST_NAME - 1) + "…" if line.length() > _LONGEST_NAME else line
