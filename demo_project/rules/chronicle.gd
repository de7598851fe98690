class_name Chronicle
extends RefCounted
## The village's history, kept in the campaign archive. One day is one turn.

const HEADING := "# "
const _EVENTS_SHOWN := 20

## The events that will be archived at midnight.
var today: Array = []


static func configure() -> void:
	MemoryManager.configure_archive({"event_paths": ["delta.events"]})


func note(memory: MemoryEntry) -> void:
	if memory:
		today.append({"id": memory.id, "text": memory.content, "importance": memory.importance})


func close_day(day: int, villagers: Array) -> void:
	var state := {"attitudes": []}
	for villager: Villager in villagers:
		state.attitudes.append([villager.name, Villager.ATTITUDE_WORDS[villager.attitude()]])
	for event: Dictionary in today:
		event.text += " By nightfall %s knew." % _who_knows(event.id)
	MemoryManager.record_turn(day, state, {"events": today})
	today = []


## Returns the lines about the days before [param day]. Their number stays bounded.
func read(day: int) -> PackedStringArray:
	if day == 1:
		return []
	var lines: PackedStringArray = [HEADING + "What happened"]
	for event: Dictionary in MemoryManager.get_archived_events(_EVENTS_SHOWN):
		var when := "Day %d" % event.first_turn
		if event.count > 1:
			when += ", and again by day %d" % event.last_turn
		lines.append("%s: %s" % [when, event.text])
	lines.append(HEADING + "How they felt about the traveller last night")
	var last_night: Dictionary = MemoryManager.get_archived_turn(day - 1).get("full_state", {})
	for name_and_attitude: Array in last_night.get("attitudes", []):
		lines.append("%s: %s" % name_and_attitude)
	return lines


func _who_knows(id: String) -> String:
	var names := MemoryManager.who_knows(id)
	names.erase(Cast.PLAYER)
	if names.size() == Cast.VILLAGERS.size():
		return "the whole village"
	return ("only " if names.size() < 3 else "") + Voice.list(names)
