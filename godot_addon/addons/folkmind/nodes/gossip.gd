@tool
@icon("../icons/gossip.svg")
class_name FolkmindGossip
extends Node
## Lets characters gossip when they meet. One node serves the whole game, in 2D and in 3D.
##
## Two characters meet when they are near each other, with no wall between them. Each then tells the
## other its best news. [signal FolkmindCharacter.memory_told] reports what was told. To leave a
## character out, turn off [member FolkmindCharacter.can_gossip].

## Two characters met. They may have had no news for each other.
signal met(first: FolkmindCharacter, second: FolkmindCharacter)

const _Perception := preload("perception.gd")
const _Problems := preload("../resources/problems.gd")
const _Roster := preload("roster.gd")

const _SECONDS_BETWEEN_LOOKS := 0.25
## A character remembers this many of those that it has met.
const _MOST_PARTNERS := 16

## Turn it off if your game decides when characters talk, with [method meet].
@export var automatic := true
## How long a character waits after a meeting, before it talks again.
@export_range(0, 60, 0.1, "or_greater", "suffix:s") var pause := 2.0
## How many memories each tells the other in one meeting.
@export_range(1, 10, 1, "or_greater") var count := 1

@export_group("2D", "")
## How near two characters must be.
@export_range(1, 1000, 1, "or_greater", "suffix:px") var range_2d := 100.0
## The physics layers that keep characters apart.
@export_flags_2d_physics var wall_mask_2d := 1

@export_group("3D", "")
## How near two characters must be.
@export_range(0.1, 50, 0.1, "or_greater", "suffix:m") var range_3d := 3.0
## The physics layers that keep characters apart.
@export_flags_3d_physics var wall_mask_3d := 1

## Your game's own rule. It gets two [FolkmindCharacter] nodes that could meet, and returns whether
## they talk.
var rule: Callable

var _clock := 0.0
var _next_look := 0.0
var _meetings := 0
## For each character's name: when it last talked, and the number of its last meeting with others.
var _last_talked: Dictionary[String, float] = {}
var _partners: Dictionary[String, Dictionary] = {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		set_physics_process_internal(not Engine.is_editor_hint())
	elif what == NOTIFICATION_INTERNAL_PHYSICS_PROCESS:
		_clock += get_physics_process_delta_time()
		if automatic and _clock >= _next_look:
			_next_look = _clock + _SECONDS_BETWEEN_LOOKS
			_meet(_clock - pause)


func _get_configuration_warnings() -> PackedStringArray:
	return _Problems.of_project()


## Lets each character meet one of its neighbours now, also if its [member pause] has not passed.
## Returns the number of meetings. Use it for a game with turns, or with a clock of its own.
func meet() -> int:
	return _meet(INF)


func _meet(rested_since: float) -> int:
	var roster: _Roster = _Roster.get_shared()
	for agent: String in _last_talked.keys():
		if not roster.present.has(agent):
			_last_talked.erase(agent)
			_partners.erase(agent)
	var everyone := roster.list_characters()
	var willing := everyone.filter(
		func(character: FolkmindCharacter) -> bool:
			var has_rested: bool = _last_talked.get(character.agent_name, -INF) <= rested_since
			return character.can_gossip and has_rested and character._find_eyes() != null
	)
	var pairs := _pair_up(willing, _Perception.new(everyone))
	for pair: Array in pairs:
		_talk(pair[0], pair[1])
		_talk(pair[1], pair[0])
	for pair: Array in pairs:
		if is_instance_valid(pair[0]) and is_instance_valid(pair[1]):
			met.emit(pair[0], pair[1])
	return pairs.size()


## A grid keeps the work in step with the number of characters, and not with its square.
func _pair_up(willing: Array, perception: _Perception) -> Array[Array]:
	var grid := {}
	for character: FolkmindCharacter in willing:
		grid.get_or_add(_find_cell(character), []).append(character)
	var pairs: Array[Array] = []
	var busy := {}
	for character: FolkmindCharacter in willing:
		if busy.has(character.agent_name):
			continue
		grid[_find_cell(character)].erase(character)
		var partner := _choose_partner(character, _list_neighbours(character, grid), busy, perception)
		if partner:
			grid[_find_cell(partner)].erase(partner)
			busy[character.agent_name] = true
			busy[partner.agent_name] = true
			pairs.append([character, partner])
	return pairs


func _find_cell(character: FolkmindCharacter) -> Vector2i:
	var place: Variant = character._find_eyes().global_position
	var flat: Vector2 = place / range_2d if place is Vector2 else Vector2(place.x, place.z) / range_3d
	return Vector2i(flat.floor())


func _list_neighbours(character: FolkmindCharacter, grid: Dictionary) -> Array:
	var cell := _find_cell(character)
	var neighbours := []
	for x: int in [0, -1, 1]:
		for y: int in [0, -1, 1]:
			neighbours.append_array(grid.get(cell + Vector2i(x, y), []))
	return neighbours


## It prefers the one that it has not met for the longest time, so that news reaches everybody.
func _choose_partner(
	character: FolkmindCharacter, neighbours: Array, busy: Dictionary, perception: _Perception
) -> FolkmindCharacter:
	var earlier: Dictionary = _partners.get(character.agent_name, {})
	var best: FolkmindCharacter
	var best_meeting := _meetings + 1
	for other: FolkmindCharacter in neighbours:
		var meeting: int = earlier.get(other.agent_name, 0)
		if meeting < best_meeting and not busy.has(other.agent_name):
			if _can_talk(character, other, perception):
				best = other
				best_meeting = meeting
				if meeting == 0:
					break
	return best


func _can_talk(
	first: FolkmindCharacter, second: FolkmindCharacter, perception: _Perception
) -> bool:
	var here := first._find_eyes()
	var there := second._find_eyes()
	if first.agent_name == second.agent_name:
		return false
	if _Perception.get_world(here) != _Perception.get_world(there):
		return false
	var is_2d := here is Node2D
	if here.global_position.distance_to(there.global_position) > (range_2d if is_2d else range_3d):
		return false
	if perception.has_wall_between(here, there, wall_mask_2d if is_2d else wall_mask_3d):
		return false
	return not rule.is_valid() or rule.call(first, second)


func _talk(speaker: FolkmindCharacter, listener: FolkmindCharacter) -> void:
	_meetings += 1
	_last_talked[speaker.agent_name] = _clock
	var partners: Dictionary = _partners.get_or_add(speaker.agent_name, {})
	partners.erase(listener.agent_name)
	partners[listener.agent_name] = _meetings
	if partners.size() > _MOST_PARTNERS:
		partners.erase(partners.keys()[0])
	speaker.gossip(listener.agent_name, count)
