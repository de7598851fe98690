extends "scenario.gd"
## Builds the resources and nodes that the scenarios share.

var library := FolkmindLibrary.new()


func with(object: Object, properties: Dictionary) -> Variant:
	for key: String in properties:
		if object.get(key) is Array or object.get(key) is Dictionary:
			object.get(key).assign(properties[key])
		else:
			object.set(key, properties[key])
	return object


func memory(text: String, properties := {}) -> FolkmindMemory:
	return with(FolkmindMemory.new(), properties.merged({"text": text}))


func backstory(memories: Array) -> FolkmindBackstory:
	return with(FolkmindBackstory.new(), {"memories": memories})


func line(text: String, properties := {}) -> FolkmindLine:
	return with(FolkmindLine.new(), properties.merged({"text": text}))


func add_event(id: String, text: String, properties := {}) -> void:
	var event: FolkmindEvent = with(FolkmindEvent.new(), properties.merged({"id": id, "text": text}))
	library.events.append(event)
	library.activate()


func add_theft(properties := {}) -> void:
	var fact := {"subject": "{item}", "attribute": "taken_by", "value": "{actor}"}
	library.attributes.append(with(FolkmindAttribute.new(), {"id": "taken_by", "kind": "fixed"}))
	var theft := {"effects": {"trust": -50}, "facts": [with(FolkmindFact.new(), fact)]}
	add_event("theft", "{actor} stole {item}", properties.merged(theft))


## A character in a solid body, which is in 3D if its place is.
func spawn(agent: String, place: Variant = Vector2.ZERO, properties := {}) -> FolkmindCharacter:
	var body: Node = CharacterBody2D.new() if place is Vector2 else CharacterBody3D.new()
	body.name = agent
	body.position = place
	body.add_child(_make_shape(place, 0.1))
	var mind: FolkmindCharacter = with(FolkmindCharacter.new(), properties)
	body.add_child(mind)
	add_child(body)
	return mind


func add_wall(place: Variant, layer := 1) -> Node:
	var wall: Node = StaticBody2D.new() if place is Vector2 else StaticBody3D.new()
	wall.position = place
	wall.collision_layer = layer
	wall.add_child(_make_shape(place, 0.3))
	add_child(wall)
	return wall


func _make_shape(place: Variant, radius: float) -> Node:
	var shape: Node = CollisionShape2D.new() if place is Vector2 else CollisionShape3D.new()
	shape.shape = CircleShape2D.new() if place is Vector2 else SphereShape3D.new()
	shape.shape.radius = radius
	return shape
