extends Node
## Watches the characters, and holds the one manager of the Microverse game's API.
##
## Godot has no signal for a change inside metadata, so this checks one character after another.

const _MetadataSync := preload("metadata_sync.gd")

## The game's characters are in these. Any other node is watched from its first call on.
const _GROUPS: Array[StringName] = [&"controllable_characters", &"characters"]
const _ROUND_MS := 500

static var _shared: Node

var folkmind: FolkmindMemoryManager

## By the node's instance id.
var _syncs := {}
var _left_in_round := []
var _next_round_at := 0


static func get_shared() -> Node:
	if not is_instance_valid(_shared):
		_shared = new()
	return _shared


func _init() -> void:
	name = "FolkmindMicroverse"
	process_mode = Node.PROCESS_MODE_ALWAYS
	var tree := Engine.get_main_loop() as SceneTree
	# A second manager would start a second sidecar, which the data folder's lock refuses.
	for autoload: Node in tree.root.get_children():
		if autoload is FolkmindMemoryManager:
			folkmind = autoload
	if folkmind == null:
		folkmind = FolkmindMemoryManager.new()
		add_child(folkmind)
	folkmind.memory_added.connect(_on_memory_added)
	folkmind.memory_forgotten.connect(_on_memory_forgotten)
	folkmind.memory_updated.connect(_on_memory_updated)
	folkmind.memories_consolidated.connect(_mark_stale.unbind(1))
	folkmind.agent_forgotten.connect(_mark_stale)
	folkmind.world_loaded.connect(_mark_all_stale.unbind(2))
	folkmind.files_imported.connect(_mark_all_stale.unbind(1))
	tree.node_removed.connect(_on_node_removed)
	# Internal and in front: the game does not meet it among the root's children, and it ends last.
	tree.root.add_child.call_deferred(self, false, Node.INTERNAL_MODE_FRONT)


func _process(_delta: float) -> void:
	if not folkmind.is_sidecar_connected():
		return
	if _left_in_round:
		var id: int = _left_in_round.pop_back()
		if is_instance_id_valid(id):
			_get_sync(instance_from_id(id)).read()
	elif Time.get_ticks_msec() >= _next_round_at:
		_next_round_at = Time.get_ticks_msec() + _ROUND_MS
		_left_in_round = _list_characters()


func add(character: Node, memory: Dictionary) -> void:
	var sync := _get_sync(character)
	if sync:
		if not sync.is_restored:
			sync.read()
		sync.add(memory)


func read(character: Node) -> Array:
	var sync := _get_sync(character)
	if sync == null:
		return []
	sync.is_stale = sync.is_stale or sync.may_be_stale
	return sync.read()


func sync_and_get_manager() -> FolkmindMemoryManager:
	for id: int in _list_characters():
		var sync := _get_sync(instance_from_id(id))
		sync.store_edits()
		sync.may_be_stale = true
	return folkmind


func _list_characters() -> Array:
	for group in _GROUPS:
		for character in (Engine.get_main_loop() as SceneTree).get_nodes_in_group(group):
			_get_sync(character)
	for id: int in _syncs.keys():
		if not is_instance_id_valid(id):
			_syncs.erase(id)
	return _syncs.keys()


func _get_sync(character: Node) -> _MetadataSync:
	if character.name.is_empty():
		push_error("Folkmind: a character is known by its node's name. Give this node one.")
		return null
	var id := character.get_instance_id()
	if not _syncs.has(id) or _syncs[id].agent != character.name:
		_syncs[id] = _MetadataSync.new(character, folkmind)
	return _syncs[id]


func _on_node_removed(node: Node) -> void:
	if _syncs.has(node.get_instance_id()) or _GROUPS.any(node.is_in_group):
		_get_sync(node).store_edits()


func _on_memory_added(agent: String, memory: Variant) -> void:
	for sync: _MetadataSync in _syncs.values():
		if sync.agent == agent and not sync.has(memory.id):
			sync.is_stale = true


func _on_memory_updated(agent: String, memory: Variant) -> void:
	if memory.category != "summary":
		_mark_stale(agent)


func _on_memory_forgotten(agent: String, id: String) -> void:
	for sync: _MetadataSync in _syncs.values():
		if sync.agent == agent and sync.has(id):
			sync.is_stale = true


func _mark_stale(agent: String) -> void:
	for sync: _MetadataSync in _syncs.values():
		if sync.agent == agent:
			sync.is_stale = true


func _mark_all_stale() -> void:
	for sync: _MetadataSync in _syncs.values():
		sync.is_stale = true
