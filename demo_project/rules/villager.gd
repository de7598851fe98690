class_name Villager
extends Walker
## A villager's body and routine. All that it knows and feels is in Folkmind.

enum Attitude { WARY, NEUTRAL, WARM, FRIEND }

const ATTITUDE_WORDS: Array[String] = ["wary", "undecided", "warm", "a friend"]
const _PIXELS_A_MINUTE := 11.0

## Not the mind's own Persona, since a player could talk a model into rewriting that one.
@export_multiline var persona := ""

## Where it is, or is going.
var place := ""

## Its entry in [constant Cast.VILLAGERS].
@onready var role: Dictionary = Cast.VILLAGERS[name]


func _ready() -> void:
	MemoryManager.define_block(name, "persona", persona, {"read_only": true})
	MemoryManager.define_block(name, "system_rules", Cast.LAWS, {"read_only": true})


func live(hour: float, minutes: float) -> void:
	var due := place_due(hour)
	if due != place:
		place = due
		head_for(spot_at(place))
	walk(minutes * _PIXELS_A_MINUTE)
	mind.can_witness = not is_indoors()
	mind.can_gossip = place != "home" and not is_walking()


func place_due(hour: float) -> String:
	var due := "home"
	for start: int in role.routine:
		if hour >= start:
			due = role.routine[start]
	return due


## Each villager has its own spot at a place, so that those who meet stand side by side.
func spot_at(where: String) -> Vector2:
	if where == "home":
		return Layout.door(name)
	var regulars := Cast.VILLAGERS.keys().filter(
		func(other: String) -> bool: return where in Cast.VILLAGERS[other].routine.values()
	)
	var side := regulars.find(name) - (regulars.size() - 1) / 2.0
	return Layout.PLACES[where] + Vector2(side * 70, -absf(side) * 6)


func is_indoors() -> bool:
	return place == "home" and not is_walking()


## Trust plus affection toward the player.
func opinion() -> float:
	return mind.feeling(Cast.PLAYER, "trust") + mind.feeling(Cast.PLAYER, "affection")


func attitude() -> Attitude:
	var points := opinion()
	if points <= -10:
		return Attitude.WARY
	if points >= 45:
		return Attitude.FRIEND
	return Attitude.WARM if points >= 12 else Attitude.NEUTRAL


## Returns the id of the memory that weighs most against the player, or for them. It may be "".
func weightiest_memory(against: bool) -> String:
	for reason in mind.feelings(Cast.PLAYER).reasons:
		if reason.memory_id and (reason.change < 0) == against:
			return reason.memory_id
	return ""
