extends RefCounted
## Keeps one node's lists of memories and the stored character the same. Changes go both ways.

const _MemoryFormat := preload("memory_format.gd")

const _DATA := &"character_data"
const _LIST := "memories"
## A second list, of plain texts, directly in the node's metadata. It is read and never written.
const _NOTES := &"memories"
const _PAGE_SIZE := 500

var agent: String
## Whether the store is known to differ from the list.
var is_stale := true
## Whether the game has asked for the manager since the last fetch. The signals for its changes
## would come one frame late.
var may_be_stale := false
## Whether the stored memories have been put into this node's list at least once.
var is_restored := false

var _node: Node
var _folkmind: FolkmindMemoryManager
var _data := {}
## A deep copy of the list from when it last matched the store, and that copy's memories by id.
var _last_list := []
var _last_by_id := {}
var _last_notes := []
var _note_ids := {}
## How often the game has written each fingerprint to this node.
var _repeats := {}


func _init(node: Node, folkmind: FolkmindMemoryManager) -> void:
	agent = node.name
	_node = node
	_folkmind = folkmind


func has(id: String) -> bool:
	return _last_by_id.has(id)


## Stores what the game has added, edited or removed, and returns the list.
func store_edits() -> Array:
	var list := _open_list()
	if list != _last_list:
		_store_changes(list)
	var notes: Variant = _node.get_meta(_NOTES, [])
	if (notes is Array or notes is PackedStringArray) and Array(notes) != _last_notes:
		_store_notes(Array(notes), list)
	return list


func add(memory: Dictionary) -> void:
	_append(memory, store_edits())


## Like [method store_edits], then brings a stale list up to date if the sidecar answers.
func read() -> Array:
	var list := store_edits()
	if not is_stale:
		return list
	var stored := _fetch({})
	if _folkmind.last_error:
		return list
	# The game may hold on to the list or its dictionaries, so they stay the same objects.
	var held := {}
	for memory: Dictionary in list.filter(_MemoryFormat.has_content):
		held[memory[_MemoryFormat.ID]] = memory
	list.assign(
		list.filter(func(item: Variant) -> bool: return not _MemoryFormat.has_content(item))
	)
	for entry: Variant in stored:
		var memory: Dictionary = held.get(entry.id, {})
		memory.merge(_MemoryFormat.from_stored(entry), true)
		list.append(memory)
	_note_as_stored(list)
	is_stale = false
	may_be_stale = false
	is_restored = true
	return list


func _open_list() -> Array:
	var data: Variant = _node.get_meta(_DATA, {})
	if data is not Dictionary:
		data = {}
	var list: Variant = data.get(_LIST)
	if list is not Array or list.is_read_only() or list.is_typed():
		data = data.duplicate() if data.is_read_only() else data
		var items := []
		if list is Array or list is PackedStringArray:
			items.assign(Array(list))
		list = items
		data[_LIST] = list
	if not is_same(data, _data):
		_data = data
		_node.set_meta(_DATA, data)
		# Setting a character up afresh must not wipe what it learned in earlier runs.
		if not list.any(func(item: Variant) -> bool: return has(_get_id(item))):
			_note_as_stored([])
			_repeats.clear()
			is_stale = true
			is_restored = false
	return list


func _store_changes(list: Array) -> void:
	var present := _mark_with_ids(list)
	var gone := _last_by_id.keys()
	if list.is_empty() and is_restored:
		var everything := _fetch({"include_consolidated": true})
		if everything:
			gone = everything.map(func(entry: Variant) -> String: return entry.id)
	for id: String in gone:
		if not present.has(id):
			_folkmind.forget_memory(agent, id)
	for id: String in present:
		if not has(id):
			_store_new(present[id])
		elif present[id] != _last_by_id[id]:
			_folkmind.update_memory(agent, id, _MemoryFormat.to_stored(present[id]))
	_note_as_stored(list)


## Returns the list's memories by id, and removes those that repeat an earlier run's.
func _mark_with_ids(list: Array) -> Dictionary:
	var first_places := {}
	for index in range(list.size() - 1, -1, -1):
		first_places[_get_id(list[index])] = index
	var present := {}
	var kept := []
	for index in list.size():
		var item: Variant = {"content": list[index]} if list[index] is String else list[index]
		if not _MemoryFormat.has_content(item):
			kept.append(list[index])
			continue
		var id := _get_id(item)
		var is_copy: bool = id and first_places[id] != index
		if is_copy or item.is_read_only():
			item = item.duplicate()
		if is_copy or id.is_empty():
			id = _derive_id(item, "memory", _repeats)
			# A copy is new to this run, whatever it resembles.
			while is_copy and first_places.has(id):
				id = _derive_id(item, "memory", _repeats)
			if first_places.has(id):
				continue
			_mark(item, id)
		present[id] = item
		kept.append(item)
	list.assign(kept)
	return present


func _store_notes(notes: Array, list: Array) -> void:
	var ids := {}
	var repeats := {}
	for note: Variant in notes:
		var memory: Dictionary = note.duplicate() if note is Dictionary else {"content": note}
		if _MemoryFormat.has_content(memory):
			var id := _derive_id(memory, "note", repeats)
			ids[id] = true
			if not _note_ids.has(id) and not has(id):
				_mark(memory, id)
				_append(memory, list)
	for id: String in _note_ids:
		if not ids.has(id) and has(id):
			_folkmind.forget_memory(agent, id)
			list.assign(list.filter(func(item: Variant) -> bool: return _get_id(item) != id))
			_note_as_stored(list)
	_note_ids = ids
	_last_notes = notes.duplicate(true)


func _append(memory: Dictionary, list: Array) -> void:
	_store_new(memory)
	list.append(memory)
	_last_list.append(memory.duplicate(true))
	_last_by_id[memory[_MemoryFormat.ID]] = _last_list[-1]


func _store_new(memory: Dictionary) -> void:
	# What a node starts with may have been stored, and even edited, in an earlier run.
	if is_restored or not _folkmind.knows(agent, memory[_MemoryFormat.ID]):
		_folkmind.add_memory(agent, _MemoryFormat.to_stored(memory))


func _note_as_stored(list: Array) -> void:
	_last_list = list.duplicate(true)
	_last_by_id = {}
	for memory: Dictionary in _last_list.filter(_MemoryFormat.has_content):
		_last_by_id[memory[_MemoryFormat.ID]] = memory


## Leaves summaries out: the game could neither edit nor remove one as it does a memory.
func _fetch(filter: Dictionary) -> Array:
	var entries := []
	var page := {"cursor": ""}
	while true:
		page = _folkmind.get_memory_page(agent, page.cursor, _PAGE_SIZE, filter)
		if page.is_empty():
			return []
		entries.append_array(page.memories)
		if page.cursor.is_empty():
			break
	return entries.filter(func(entry: Variant) -> bool: return entry.category != "summary")


## Makes an id from the text, the time and how often this run has written both. So every run gives
## the memory the same id.
static func _derive_id(memory: Dictionary, prefix: String, repeats: Dictionary) -> String:
	var fingerprint := _MemoryFormat.get_fingerprint(memory)
	repeats[fingerprint] = repeats.get(fingerprint, 0) + 1
	return "%s_%s_%d" % [prefix, fingerprint, repeats[fingerprint]]


static func _mark(memory: Dictionary, id: String) -> void:
	var time := _MemoryFormat.get_time(memory)
	memory["created_at"] = time if time else Time.get_unix_time_from_system()
	memory[_MemoryFormat.ID] = id


static func _get_id(item: Variant) -> String:
	var id: Variant = item.get(_MemoryFormat.ID) if item is Dictionary else null
	return id if id is String else ""
