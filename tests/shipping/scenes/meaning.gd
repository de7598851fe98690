extends Node
## Asks a question that shares no word with its answer. Vectors arrive a moment after a memory.


func _ready() -> void:
	for content in ["The bridge collapsed", "A wolf attacked the sheep", "Tom baked bread"]:
		MemoryManager.add_memory("Mara", {"content": content})
	var found := []
	for _try in 300:
		await get_tree().create_timer(0.2).timeout
		found = MemoryManager.search_memories("Mara", "predator killing livestock")
		if found:
			break
	print("REPORT ", JSON.stringify(["found", found[0].content if found else ""]))
	get_tree().quit()
