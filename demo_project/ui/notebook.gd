class_name Notebook
## The page about the missing bell. It is read from the player's own mind.


static func read(village: Village) -> Array[String]:
	var mind := village.player.mind
	var lines: Array[String] = [hint(village)]
	lines.append(Chronicle.HEADING + "What you have heard")
	var filter := {"tags": ["clue"], "include_consolidated": true}
	var clues := MemoryManager.get_memories(Cast.PLAYER, 20, filter)
	clues.reverse()
	for clue: MemoryEntry in clues:
		var source := "From " + clue.source if clue.source else "You were there"
		lines.append("%s: %s%s" % [source, clue.content, " (A lie.)" if clue.refuted else ""])
	if clues.is_empty():
		lines.append("Nothing yet. What the villagers tell you is noted here.")
	var contradiction := village.mystery.contradiction()
	if contradiction and not village.mystery.is_solved():
		lines.append(Chronicle.HEADING + "These cannot both be true")
		for claim in contradiction:
			lines.append("From %s: %s" % [claim.source, mind.memory(claim.memory_id).content])
	lines.append(Chronicle.HEADING + "What the village believes")
	for suspect in village.villagers:
		var believers := village.mystery.who_blames(suspect)
		if believers:
			lines.append("That %s took the bell: %s." % [suspect, Voice.list(believers)])
	return lines


## What to do next.
static func hint(village: Village) -> String:
	var mystery := village.mystery
	if mystery.is_solved():
		if mystery.who_blames(Mystery.SCAPEGOAT):
			return "Finn has confessed, but some still blame Bram. Tell one, and the word will spread."
		return "The bell is back, and nobody blames Bram any more. Case closed!"
	if mystery.contradiction():
		return "Two stories about dawn do not fit together. Confront the one who is lying."
	return "Ask who took the bell, who says so, and where everybody was at dawn."
