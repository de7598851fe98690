extends RefCounted
## Decides who can see or hear a place, in 2D and in 3D. A place is a [Node2D] or a [Node3D].
##
## The classes of physics and 3D are named by text, since an export template may be built without
## them, and the script would then not load.

## The ids of the nodes that are no walls, as a set. They are the characters' bodies.
var _bodies := {}
var _characters: Array[FolkmindCharacter]
## They keep the bodies that they have passed, so that a crowd costs each body only one more cast.
var _rays: Dictionary[String, RefCounted] = {}
## What an event's source is part of is no wall either.
var _source_parent: Node


func _init(characters: Array[FolkmindCharacter]) -> void:
	_characters = characters


## [param source] is a [FolkmindEventSource2D] or a [FolkmindEventSource3D].
func find_witnesses(source: Node) -> Array[String]:
	_source_parent = source.get_parent()
	var names := {}
	for character in _characters:
		if not character.can_witness:
			continue
		var perceives := _perceives(character, source)
		if source.rule.call(character, perceives) if source.rule.is_valid() else perceives:
			names[character.agent_name] = true
	var sorted: Array[String] = []
	sorted.assign(names.keys())
	sorted.sort()
	return sorted


static func get_world(place: Node) -> Resource:
	return place.get_world_2d() if place is Node2D else place.get_world_3d()


func has_wall_between(from: Node, to: Node, wall_mask: int) -> bool:
	if wall_mask == 0 or from.global_position.is_equal_approx(to.global_position):
		return false
	var ray_class := "PhysicsRayQueryParameters" + ("2D" if from is Node2D else "3D")
	if not ClassDB.class_exists(ray_class):
		return false
	if not _rays.has(ray_class):
		_rays[ray_class] = ClassDB.instantiate(ray_class)
	var ray := _rays[ray_class]
	ray.from = from.global_position
	ray.to = to.global_position
	ray.collision_mask = wall_mask
	var space: Object = get_world(from).direct_space_state
	var hit: Dictionary = space.intersect_ray(ray)
	while hit and (_is_body(hit.collider) or _holds_the_source(hit.collider)):
		ray.exclude += Array([hit.rid], TYPE_RID, &"", null)
		hit = space.intersect_ray(ray)
	return not hit.is_empty()


func _perceives(character: FolkmindCharacter, source: Node) -> bool:
	var eyes := character._find_eyes()
	if eyes == null or get_world(eyes) != get_world(source):
		return false
	var offset: Variant = source.global_position - eyes.global_position
	if source.hearing_range > 0 and offset.length() <= source.hearing_range:
		return true
	if source.sight_range <= 0 or offset.length() > source.sight_range:
		return false
	var facing: Variant = eyes.global_transform.x if eyes is Node2D else -eyes.global_basis.z
	var angle := 0.0 if offset.is_zero_approx() else rad_to_deg(absf(facing.angle_to(offset)))
	var is_in_view := character.field_of_view >= 360 or angle <= character.field_of_view / 2
	return is_in_view and not has_wall_between(eyes, source, source.wall_mask)


func _is_body(collider: Object) -> bool:
	if _bodies.is_empty():
		for character in _characters:
			_bodies[_find_collider(character)] = true
			_bodies[_find_collider(character._find_eyes())] = true
	return collider != null and _bodies.has(collider.get_instance_id())


## A tile map is a collider too, but its walls stay walls.
func _holds_the_source(collider: Object) -> bool:
	return collider == _source_parent and _is_kind(_source_parent, "CollisionObject")


## A static body counts only as the parent, since a whole house may be one, with people in it.
func _find_collider(part: Node) -> int:
	var node := part
	while node and not _is_kind(node, "PhysicsBody"):
		node = node.get_parent()
	var is_static := _is_kind(node, "StaticBody")
	if node == null or (is_static and not (part is FolkmindCharacter and node == part.get_parent())):
		return 0
	return node.get_instance_id()


static func _is_kind(node: Node, kind: String) -> bool:
	return node != null and (node.is_class(kind + "2D") or node.is_class(kind + "3D"))
