extends Node2D
## Draws Mara, with her feet at the origin.

const SKIN := Color("f2c6a0")
const HAIR := Color("6b4232")
const DRESS := Color("5a6fa8")
const APRON := Color("fbf3e0")
const INK := Color("3d2f2a")
const HEAD := Vector2(0, -168)

## From -1, a scowl, to 1, a broad smile.
var mood := 0.0:
	set(value):
		mood = clampf(value, -1.0, 1.0)
		queue_redraw()


func _draw() -> void:
	draw_set_transform(Vector2.ZERO, 0.0, Vector2(1.0, 0.18))
	_dot(Vector2.ZERO, 58, Color(0, 0, 0, 0.15))
	draw_set_transform(Vector2.ZERO)
	_draw_body()
	_draw_head()


func _draw_body() -> void:
	for side: int in [-1, 1]:
		_limb(Vector2(side * 12, -6), Vector2(side * 22, -6), 7, HAIR)
	_shape([Vector2(-22, -130), Vector2(22, -130), Vector2(46, -16), Vector2(-46, -16)], DRESS)
	_shape([Vector2(-12, -112), Vector2(12, -112), Vector2(27, -30), Vector2(-27, -30)], APRON)
	for side: int in [-1, 1]:
		# Open arms for a friend, folded ones for a thief.
		var elbow := Vector2(side * 40, -96)
		var hand := elbow + Vector2.from_angle(deg_to_rad(90 - mood * 95)) * Vector2(side * 26, 26)
		_limb(elbow, hand, 7, SKIN)
		_limb(Vector2(side * 22, -124), elbow, 9, DRESS.darkened(0.12))


func _draw_head() -> void:
	_dot(HEAD + Vector2(0, -44), 17, HAIR)
	_dot(HEAD + Vector2(0, -5), 41, HAIR)
	_dot(HEAD + Vector2(0, 4), 34, SKIN)
	for side: int in [-1, 1]:
		_limb(HEAD + Vector2(side * 7, -30), HEAD + Vector2(side * 29, -18), 9, HAIR)
		_dot(HEAD + Vector2(side * 13, 5), 3.5, INK)
		_dot(HEAD + Vector2(side * 22, 16), 6, Color("ee8f80", 0.35 + 0.3 * mood))
		var inner_brow := HEAD + Vector2(side * 7, -5 - minf(mood, 0.2) * 4)
		_limb(inner_brow, HEAD + Vector2(side * 18, -5), 1, HAIR)
	var mouth := PackedVector2Array()
	for step in range(-5, 6):
		mouth.append(HEAD + Vector2(step * 2, 22 + (0.15 + mood) * (3.0 - step * step * 0.22)))
	draw_polyline(mouth, INK, 2.0, true)


func _dot(center: Vector2, radius: float, color: Color) -> void:
	draw_circle(center, radius, color, true, -1.0, true)


func _limb(from: Vector2, to: Vector2, radius: float, color: Color) -> void:
	draw_line(from, to, color, radius * 2, true)
	_dot(from, radius, color)
	_dot(to, radius, color)


func _shape(corners: Array[Vector2], color: Color) -> void:
	draw_colored_polygon(corners, color)
	for index in corners.size():
		_limb(corners[index - 1], corners[index], 4, color)
