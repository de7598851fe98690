class_name Introductions
## Spots the player's name in a line, and has a villager remember it.

const _PARTS := {"word": "[\\p{L}\\p{M}'-]{1,24}", "Word": "\\p{Lu}[\\p{L}\\p{M}'-]{1,23}"}
## "I am" and "call me" introduce a name only if it has a capital: not so in "I am lost".
const _PATTERNS: Array[String] = [
	"(?i:\\b(?:my name is|my name's|i am called) (?!not\\b))({word}(?: {Word})?)",
	"(?i:\\b(?:i am|i'm|call me) )({Word}(?: {Word})?)(?:[.,!]|$)",
]
const _BARE_ANSWER := "(?i)^(?:i am |i'm |it's |call me )?(?!(?:yes|no|why|what)\\b)({word})[.!]?$"


## Returns "" if the line gives no name. If one [param was_asked] for, a single word will do.
static func name_in(line: String, was_asked: bool) -> String:
	for pattern: String in _PATTERNS + ([_BARE_ANSWER] if was_asked else []):
		var found := RegEx.create_from_string(pattern.format(_PARTS)).search(line)
		if found:
			var name := found.get_string(1)
			return name.left(1).to_upper() + name.substr(1)
	return ""


## The name is an event like any other, so gossip carries it to those who never met the player.
static func remember(villager: Villager, name: String) -> void:
	var known := memory_of(villager)
	if known and name_from(known) != name:
		villager.mind.forget(known.id)
	villager.mind.witness("introduction", Cast.PLAYER, {"name": name})


## Returns the memory of the player's name: as given, or else as overheard. Null if there is none.
static func memory_of(villager: Villager) -> MemoryEntry:
	for heard: bool in [false, true]:
		var filter := {"tags": ["name"], "heard": heard, "include_consolidated": true}
		var found := MemoryManager.get_memories(villager.name, 1, filter)
		if found:
			return found[0]
	return null


static func name_from(memory: MemoryEntry) -> String:
	return memory.id.split("-", true, 1)[1]
