class_name Village
extends Node
## The state of a game, and what happens in it as time passes. It draws nothing.

const SIGHT_BY_DAY := 210.0
const SIGHT_BY_NIGHT := 110.0
const _MINUTES_BETWEEN_CHATS := 30

var clock := Clock.new()
var chronicle := Chronicle.new()
var deeds := Deeds.new(self)
var mystery := Mystery.new(self)
var villagers: Dictionary[String, Villager] = {}
## What the player carries: each has an `item`, and the id of its `theft` if it was stolen.
var bag: Array = []
## The villagers whose stand is bare until tomorrow.
var robbed: Array = []

@onready var player: Walker = $Traveller
@onready var _source: FolkmindEventSource2D = $Source
@onready var _gossip: FolkmindGossip = $Gossip


func _ready() -> void:
	Chronicle.configure()
	for villager: Villager in $Villagers.get_children():
		villagers[villager.name] = villager
	# The houses are not physics bodies, so the village has rules of its own for walls.
	_source.rule = func(mind: FolkmindCharacter, is_near: bool) -> bool:
		return is_near and Layout.can_see(mind.get_parent().position, _source.position, INF)
	_gossip.rule = func(one: FolkmindCharacter, other: FolkmindCharacter) -> bool:
		return one.get_parent().place == other.get_parent().place


func pass_time(minutes: float) -> void:
	_live_until(clock.minutes + minutes)


## The village lives through the hours that the player sleeps, gossip included.
func sleep() -> void:
	player.place_at(Layout.CAMP + Vector2(-46, 20))
	_live_until(clock.next_morning())


func sight() -> float:
	return lerpf(SIGHT_BY_DAY, SIGHT_BY_NIGHT, clock.darkness())


func who_can_see(point: Vector2) -> Array[String]:
	_source.position = point
	_source.sight_range = sight()
	return _source.find_witnesses()


## Gives an event of the library to all who can see [param point]. Returns the id of its memory.
func raise_event(event: String, point: Vector2, other: Villager, actor := "", more := {}) -> String:
	share_time()
	var witnesses := who_can_see(point)
	var id := _source.raise_event(event, actor, more.merged(describe(other)))
	if witnesses:
		chronicle.note(villagers[witnesses[0]].mind.memory(id))
	return id


## The arguments for an event that befalls a villager today.
func describe(other: Villager) -> Dictionary:
	var arguments := {"other": other.name, "day": clock.day(), "thing": other.role.ware}
	arguments.item = Cast.ITEMS[other.role.ware]
	return arguments.merged({"stand": other.role.stand, "chore": other.role.chore})


## The library's Memory Id for such an event, so that `knows` can answer "has it happened today?".
func id_today(event: String, other: String) -> String:
	return "%s-%s-%d" % [event, other, clock.day()]


## Tells Folkmind the time. Call this before a write, so that its memory is dated rightly.
func share_time() -> void:
	MemoryManager.set_time(clock.seconds())


## Puts everything as it is on the first morning. Folkmind's half is [method Saves.new_game].
func reset() -> void:
	restore({"minutes": Clock.MORNING, "player": Layout.START})


func snapshot() -> Dictionary:
	var state := {"minutes": clock.minutes, "player": player.position, "today": chronicle.today}
	state.merge({"bag": bag, "robbed": robbed})
	for person in villagers:
		state[person] = villagers[person].position
	return state.duplicate(true)


func restore(state: Dictionary) -> void:
	clock.minutes = state.minutes
	player.place_at(state.player)
	chronicle.today = state.get("today", [])
	bag = state.get("bag", [])
	robbed = state.get("robbed", [])
	for villager: Villager in villagers.values():
		villager.place = villager.place_due(clock.hour())
		var spot := villager.spot_at(villager.place)
		villager.place_at(state.get(villager.name, spot))
		if villager.position != spot:
			villager.head_for(spot)
		villager.live(clock.hour(), 0)


func _live_until(end: float) -> void:
	while clock.minutes < end:
		var next := minf(end, floorf(clock.minutes) + 1)
		for villager: Villager in villagers.values():
			villager.live(clock.hour(), next - clock.minutes)
		clock.minutes = next
		if next == floorf(next):
			_on_minute(int(next))


func _on_minute(minute: int) -> void:
	# Not on the hour, when people set off in the middle of a sentence.
	if minute % _MINUTES_BETWEEN_CHATS == 5:
		share_time()
		_gossip.meet()
		_notice_thefts()
	elif minute % Clock.DAY == 12 * 60:
		var event: String = Cast.HAPPENINGS.keys()[(clock.day() - 1) % Cast.HAPPENINGS.size()]
		var villager := villagers[Cast.HAPPENINGS[event]]
		raise_event(event, villager.position, villager)
	elif minute % Clock.DAY == 0:
		share_time()
		_begin_day()


## An owner who did not see a theft still finds the goods gone, and cannot say who took them.
func _notice_thefts() -> void:
	for person: String in robbed:
		var mind := villagers[person].mind
		var knows := func(event: String) -> bool: return mind.knows(id_today(event, person))
		if person in who_can_see(Layout.STANDS[person]) and not ["theft", "loss"].any(knows):
			mind.witness("loss", "", describe(villagers[person]))


func _begin_day() -> void:
	chronicle.close_day(clock.day() - 1, villagers.values())
	robbed.clear()
	for person in villagers:
		MemoryManager.consolidate_old_memories(person)
