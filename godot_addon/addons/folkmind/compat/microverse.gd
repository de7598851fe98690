extends Node
## The memory API of the Godot game Microverse. Folkmind stores the memories.
##
## Replace all the text of that game's [code]MemoryManager.gd[/code] with [code]extends
## "res://addons/folkmind/compat/microverse.gd"[/code]. The name of a character is the name of its
## node. All instances share one manager, so they cost little and also work outside the scene tree.

enum MemoryType { PERSONAL, INTERACTION, TASK, EMOTION, EVENT }
enum MemoryImportance { LOW = 1, NORMAL = 3, HIGH = 5, CRITICAL = 10 }

const _CharacterWatcher := preload("character_watcher.gd")
const _MemoryFormat := preload("memory_format.gd")
const _PromptText := preload("prompt_text.gd")

const _OLDER_MATCHES_PER_KEYWORD := 200

## How many memories a prompt lists when the caller gives no count.
var prompt_memory_limit := 50
## The most characters of text in a prompt's list of memories. This limit applies with any count.
var prompt_character_limit := 3000


# Unlike _enter_tree, this still runs when the game's script has its own.
func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_CharacterWatcher.get_shared()


## Gives the character a memory. Blank content is ignored.
func add_memory(
	character: Node,
	content: String,
	type: int = MemoryType.PERSONAL,
	importance: int = MemoryImportance.NORMAL,
) -> void:
	if character and content.strip_edges():
		_CharacterWatcher.get_shared().add(character, _MemoryFormat.make(content, type, importance))


## Returns the character's active memories, oldest first. This is the list in the node's metadata,
## so your changes to it are stored.
func get_character_memories(character: Node) -> Array:
	return _CharacterWatcher.get_shared().read(character) if character else []


## Returns the active memories of the last [param hours] hours, oldest first.
func get_recent_memories(character: Node, hours: float = 24) -> Array:
	var since := Time.get_unix_time_from_system() - hours * 3600
	return _list_readable(character).filter(
		func(memory: Dictionary) -> bool: return _MemoryFormat.get_time(memory) >= since
	)


## Returns the memories that contain any of the keywords. Upper and lower case count as the same.
## Consolidated memories come first.
func search_memories(character: Node, keywords: Array) -> Array:
	var active := _list_readable(character)
	var older := {}
	for keyword: Variant in keywords if active else []:
		var folkmind: FolkmindMemoryManager = _CharacterWatcher.get_shared().folkmind
		var query := str(keyword)
		for stored: Variant in folkmind.search_memories(
			character.name, query, _OLDER_MATCHES_PER_KEYWORD
		):
			if not stored.active:
				older[stored.id] = _MemoryFormat.from_stored(stored)
	var candidates := older.values()
	candidates.sort_custom(_MemoryFormat.is_older)
	return (candidates + active).filter(_has_any_keyword.bind(keywords))


## Returns memories as text for a prompt, the most important first. The text is no longer than
## [member prompt_character_limit]. If [param max_count] is negative, [member prompt_memory_limit]
## is used.
func get_formatted_memories_for_prompt(character: Node, max_count: int = -1) -> String:
	var count := prompt_memory_limit if max_count < 0 else max_count
	return _PromptText.compose(_list_readable(character), count, prompt_character_limit)


## Returns Folkmind's manager, which has saves, ranked search, rumours and all other calls. Call
## this each time that you need the manager, and do not keep the result. It first stores what the
## game wrote to metadata. It also makes the next read look for your changes.
func get_folkmind() -> FolkmindMemoryManager:
	return _CharacterWatcher.get_shared().sync_and_get_manager()


# Private by its name, but the game calls it from other scripts.
func _format_memory_for_display(memory: Dictionary) -> String:
	return _MemoryFormat.describe(memory)


func _list_readable(character: Node) -> Array:
	return get_character_memories(character).filter(_MemoryFormat.has_content)


func _has_any_keyword(memory: Dictionary, keywords: Array) -> bool:
	var text := _MemoryFormat.describe(memory)
	return keywords.any(func(keyword: Variant) -> bool: return text.containsn(str(keyword)))
