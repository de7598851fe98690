extends RefCounted
## Passes each of the manager's signals on to the nodes of the characters that it is about.

## The nodes in the tree, by their character's name.
var _present: Dictionary


func _init(manager: FolkmindMemoryManager, present: Dictionary) -> void:
	_present = present
	manager.agent_forgotten.connect(_emit.bind([&"agent_forgotten"]))
	for event: StringName in [
		&"block_deleted",
		&"group_joined",
		&"group_left",
		&"memory_added",
		&"memory_forgotten",
		&"memory_updated",
		&"memories_consolidated",
	]:
		manager.connect(event, _on_simple_event.bind(event))
	manager.belief_changed.connect(_on_belief_changed)
	manager.belief_due.connect(_on_belief_due)
	manager.block_changed.connect(_on_block_changed)
	manager.event_recorded.connect(_on_event_recorded)
	manager.feeling_changed.connect(_on_feeling_changed)
	manager.memory_refuted.connect(_on_memory_refuted)
	manager.memory_told.connect(_on_memory_told)
	manager.relationship_updated.connect(_on_relationship_updated)
	manager.reply_failed.connect(_on_reply_failed.bind(manager))
	manager.reply_finished.connect(_on_reply_finished)
	manager.reply_streamed.connect(_on_reply_streamed)


func _emit(agent: String, emission: Array) -> void:
	# A handler may add or free nodes.
	for character: Variant in _present.get(agent, []).duplicate():
		if is_instance_valid(character):
			character.callv(&"emit_signal", emission)


func _on_simple_event(agent: String, value: Variant, event: StringName) -> void:
	_emit(agent, [event, value])


func _on_belief_changed(agent: String, belief: Dictionary, previous: Dictionary) -> void:
	var beliefs := [belief, previous].map(FolkmindBelief.from_dict)
	_emit(agent, [&"belief_changed"] + beliefs)


func _on_belief_due(agent: String, belief: Dictionary) -> void:
	_emit(agent, [&"belief_due", FolkmindBelief.from_dict(belief)])


func _on_block_changed(agent: String, label: String, value: String, editor: String) -> void:
	_emit(agent, [&"block_changed", label, value, editor])


func _on_event_recorded(memory: RefCounted, witnesses: Array) -> void:
	for agent: String in witnesses:
		_emit(agent, [&"event_recorded", memory, witnesses])


func _on_feeling_changed(
	agent: String, other: String, axis: String, value: float, change: float, reason: String
) -> void:
	_emit(agent, [&"feeling_changed", other, axis, value, change, reason])


func _on_memory_refuted(agent: String, id: String, blamed: String) -> void:
	_emit(agent, [&"memory_refuted", id, blamed])


func _on_memory_told(
	speaker: String, listener: String, memory: RefCounted, outcome: String
) -> void:
	for agent: String in [speaker, listener]:
		_emit(agent, [&"memory_told", speaker, listener, memory, outcome])


func _on_relationship_updated(agent1: String, agent2: String, score: int) -> void:
	_emit(agent1, [&"relationship_updated", agent2, score])
	_emit(agent2, [&"relationship_updated", agent1, score])


## The manager warns of a failed turn only if nothing is connected, and this always is.
func _on_reply_failed(id: String, agent: String, error: Dictionary, manager: Node) -> void:
	var is_heard: bool = manager.reply_failed.get_connections().size() > 1
	for character: Node in _present.get(agent, []):
		is_heard = is_heard or character.has_connections(&"reply_failed")
	if not is_heard and error.code != "turn_cancelled":
		push_warning("Folkmind: %s [%s]" % [error.message, error.code])
	_emit(agent, [&"reply_failed", id, error])


func _on_reply_finished(id: String, agent: String, reply: Dictionary) -> void:
	_emit(agent, [&"reply_finished", id, reply])


func _on_reply_streamed(id: String, agent: String, piece: String, text: String) -> void:
	_emit(agent, [&"reply_streamed", id, piece, text])
