extends "scenario.gd"


func make_room() -> void:
	MemoryManager.add_memory("Tom", {"content": "queued"})
	var slots := _list_slot_names()
	report("before", [contents(MemoryManager.get_recent_memories("Tom")), slots])
	report("deleted", MemoryManager.delete_slot("old"))
	report("flushed", MemoryManager.flush())
	var limit: int = MemoryManager.get_world_info().settings.memory_limit
	report("after", [contents(MemoryManager.get_recent_memories("Tom")), _list_slot_names(), limit])


func start_and_save() -> void:
	_define()
	report("saved", MemoryManager.save_slot("good"))


func start_and_recover() -> void:
	_define()
	MemoryManager.get_recent_memories("Mara")
	report("error", MemoryManager.last_error)
	report("slots", _list_slot_names())
	if given.slot:
		report("recovered", MemoryManager.load_slot(given.slot))
	else:
		report("recovered", MemoryManager.new_game())
	report("backstory", contents(MemoryManager.get_recent_memories("Mara")))
	report("axes", MemoryManager.get_feelings("Mara", "Tom").axes.keys())
	report("info", MemoryManager.get_world_info())


func _define() -> void:
	MemoryManager.define_feeling_axes({given.axis: {}})
	MemoryManager.define_memories("Mara", [{"content": "I was born at the mill"}])


func _list_slot_names() -> Array:
	return MemoryManager.list_slots().map(func(slot: Dictionary) -> String: return slot.name)
