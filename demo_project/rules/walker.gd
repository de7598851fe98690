class_name Walker
extends Node2D
## Somebody who finds a way through the village, by road where that is not much longer.

const _CELL := 16.0

static var _grid: AStarGrid2D

var _route := PackedVector2Array()

@onready var mind: FolkmindCharacter = $Mind


func place_at(point: Vector2) -> void:
	position = point
	_route.clear()


func head_for(goal: Vector2) -> void:
	if _grid == null:
		_grid = _survey()
	_route = _grid.get_point_path(_open_cell_near(position), _open_cell_near(goal)).slice(1)
	if Layout.is_open(goal):
		_route = _route.slice(0, -1) + PackedVector2Array([goal])


func is_walking() -> bool:
	return not _route.is_empty()


func walk(distance: float) -> void:
	while distance > 0 and is_walking():
		var gap := position.distance_to(_route[0])
		position = position.move_toward(_route[0], distance)
		if gap <= distance:
			_route.remove_at(0)
		distance -= gap


## Leaves the route and takes one step, sliding along whatever is in the way.
func step(by: Vector2) -> void:
	_route.clear()
	for part: Vector2 in [Vector2(by.x, 0), Vector2(0, by.y)]:
		if Layout.is_open(position + part) or not Layout.is_open(position):
			position += part


static func _survey() -> AStarGrid2D:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(Vector2i.ZERO, Layout.SIZE / _CELL)
	grid.cell_size = Vector2.ONE * _CELL
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	for x in grid.region.size.x:
		for y in grid.region.size.y:
			var point := Vector2(x, y) * _CELL
			if not Layout.is_open(point):
				grid.set_point_solid(Vector2i(x, y))
			elif Layout.distance_to_road(point) > _CELL:
				grid.set_point_weight_scale(Vector2i(x, y), 1.6)
	return grid


static func _open_cell_near(point: Vector2) -> Vector2i:
	var cell := Vector2i((point / _CELL).round())
	while not _grid.is_in_boundsv(cell) or _grid.is_point_solid(cell):
		point = point.move_toward(Layout.START, _CELL / 2)
		cell = Vector2i((point / _CELL).round())
	return cell
