extends RefCounted
## One visit to Mara, printed for a terminal.

const Villager := preload("villager.gd")


## Plays the next of the deeds, and returns whether Mara remembers it.
static func tell(villager: Villager) -> bool:
	var visits := villager.count_deeds()
	if _report_failure():
		return false
	var deed := Villager.DEEDS[visits % Villager.DEEDS.size()]
	_print("Visit %d. You walk into Mara's garden." % (visits + 1))
	_print('Mara: "%s"' % villager.greet())
	_print("> %s" % deed.label)
	_print('Mara: "%s"' % villager.witness(deed))
	MemoryManager.flush()
	if _report_failure():
		return false
	_print("Relationship: %s" % villager.describe_relationship())
	_print("What Mara remembers, newest first:")
	for memory: MemoryEntry in villager.recall("", 6):
		_print("  [%s] %s" % [MemoryManager.format_timestamp(memory.timestamp), memory.content])
	if villager.count_deeds() != visits + 1:
		printerr("Mara's memory is not working: the deed was not stored.")
		return false
	_print("Run the demo again: she will remember.")
	return true


static func _report_failure() -> bool:
	if MemoryManager.last_error.is_empty():
		return false
	printerr("Mara's memory is not working. %s" % MemoryManager.last_error.message)
	return true


static func _print(line: String) -> void:
	# A terminal would obey control characters in stored text.
	print(line.strip_escapes())
