extends RefCounted
## Mara. She keeps no state of her own: all that she knows and feels is in Folkmind.

const NAME := "Mara"
const PLAYER := "Traveller"
const DEED_TAG := "deed"

const BACKSTORY: Array[Dictionary] = [
	{"id": "tree", "content": "My grandmother planted the apple tree.", "category": "backstory"},
	{"id": "well", "content": "The well is a long walk for my bad knee.", "category": "backstory"},
]

const DEEDS: Array[Dictionary] = [
	{
		"label": "Carry her water",
		"memory": "You carried my water up from the well.",
		"importance": 0.5,
		"change": 10,
		"reply": "Thank you! My knee thanks you too.",
	},
	{
		"label": "Give her honey",
		"memory": "You gave me a jar of honey.",
		"importance": 0.6,
		"change": 15,
		"reply": "For me? I shall bake with it tonight.",
	},
	{
		"label": "Trample tulips",
		"memory": "You trampled my tulips.",
		"importance": 0.4,
		"change": -10,
		"reply": "Mind your boots! Those took all spring.",
	},
	{
		"label": "Steal apples",
		"memory": "You stole apples from my grandmother's tree.",
		"importance": 0.9,
		"change": -25,
		"reply": "Thief! Put those back!",
	},
]


func _init() -> void:
	# Safe at every start: an authored memory is added once, and again after new_game().
	MemoryManager.define_memories(NAME, BACKSTORY)


## Says what she recalls of the player: the last deed, and the one most on her mind.
func greet() -> String:
	var last := last_deed()
	if last == null:
		return "Hello, stranger. I am Mara. I don't think we have met."
	var opening := "Hello again."
	if score() >= 60:
		opening = "How good to see you!"
	elif score() < 45:
		opening = "Oh. It's you."
	var greeting := "%s I remember last time. %s" % [opening, last.content]
	for memory: MemoryEntry in MemoryManager.get_memories(NAME, 1, {"tags": [DEED_TAG]}):
		if memory.content != last.content:
			greeting += " And I have not forgotten this: %s" % memory.content
	return greeting


## Has her remember one of [constant DEEDS], and returns her reply. Neither write waits.
func witness(deed: Dictionary) -> String:
	var memory := {
		"content": deed.memory,
		"category": "event",
		"participants": [PLAYER],
		"importance": deed.importance,
		"location": "garden",
		"tags": [DEED_TAG],
	}
	MemoryManager.add_memory(NAME, MemoryEntry.new(memory))
	MemoryManager.update_relationship(NAME, PLAYER, deed.change)
	return deed.reply


## Returns her newest memories, or with a query the ones that match it best.
func recall(query: String = "", count: int = 20) -> Array:
	if query.strip_edges().is_empty():
		return MemoryManager.get_recent_memories(NAME, count)
	return MemoryManager.search_memories(NAME, query, count)


func last_deed() -> MemoryEntry:
	for memory: MemoryEntry in recall():
		if DEED_TAG in memory.tags:
			return memory
	return null


func count_deeds() -> int:
	return MemoryManager.count_memories(NAME, {"tags": [DEED_TAG], "include_consolidated": true})


func score() -> int:
	return MemoryManager.get_relationship_score(NAME, PLAYER)


func describe_relationship() -> String:
	var points := score()
	return "%s (%d)" % [MemoryManager.get_relationship_status(points), points]
