extends RefCounted
## The baseline: one character's memories kept the way the Microverse-style API usually is built.
##
## An add writes the whole file again, a listing sorts everything, and a search scans everything.

const _FILE := "user://in_engine_store.json"
const _WEEK := 604800.0

var entries: Array[MemoryEntry] = []


func add(entry: MemoryEntry) -> void:
	entries.append(entry)
	var plain := []
	for each in entries:
		var fields := {
			"id": each.id,
			"timestamp": each.timestamp,
			"category": each.category,
			"participants": each.participants,
			"content": each.content,
			"summary": each.summary,
			"importance": each.importance,
			"location": each.location,
			"tags": each.tags,
		}
		plain.append(fields)
	FileAccess.open(_FILE, FileAccess.WRITE).store_string(JSON.stringify(plain, "  "))


func search(query: String) -> Array:
	var lowered := query.to_lower()
	var ranked := []
	for entry in entries:
		var text := entry.content.to_lower()
		var age := Time.get_unix_time_from_system() - entry.timestamp
		var points := 0.3 * (entry.importance + maxf(0.0, 1.0 - age / _WEEK))
		for word in lowered.split(" "):
			if word.length() >= 3 and text.contains(word):
				points += 0.2
		ranked.append({"entry": entry, "points": points})
	ranked.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.points > b.points)
	return ranked.slice(0, 5)


func prompt(other: String) -> String:
	var shared := entries.filter(
		func(entry: MemoryEntry) -> bool: return other in entry.participants
	)
	var weighty := entries.filter(func(entry: MemoryEntry) -> bool: return entry.importance >= 0.8)
	var text := ""
	for section: Array in [entries.duplicate(), shared, weighty]:
		section.sort_custom(_outranks)
		for entry: MemoryEntry in section.slice(0, 3):
			text += "- %s\n" % entry.content
	return text


func _outranks(a: MemoryEntry, b: MemoryEntry) -> bool:
	return 0.3 * a.timestamp + 7e8 * a.importance > 0.3 * b.timestamp + 7e8 * b.importance
