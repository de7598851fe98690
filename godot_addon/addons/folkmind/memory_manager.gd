class_name FolkmindMemoryManager
extends "res://addons/folkmind/generated/calls.gd"
## Long-term memory for a game's characters. Folkmind's sidecar, a separate program, stores it.
##
## The plugin registers this as the autoload [code]MemoryManager[/code]. It also works as a plain
## node.
## [codeblock]
## MemoryManager.add_memory("Mara", {"content": "Wren returned my lantern"})
## print(MemoryManager.search_memories("Mara", "lantern")[0].content)
## MemoryManager.save_slot("day 1")
## [/codeblock]
## [b]The operations and their signals[/b] are listed in ["addons/folkmind/generated/calls.gd"].
## Errors, worlds and [code]async[/code] are in ["addons/folkmind/calls/manager_node.gd"]. This page
## has the calls for hosted sidecars, and the rest of the Microverse-style API. That is a design for
## memory scripts, modelled on the Godot game Microverse. Its calls take character names and
## [MemoryEntry] objects. Code written for it also works with Folkmind.

## The sidecar refused the token for this world. Most likely, the token has expired. Call
## [method set_token] with a new one. Until then, writes stay in the queue, and this signal is
## emitted again every 10 seconds.
signal token_needed(world: String)

const _Protocol := preload("generated/protocol.gd")
const _StartUp := preload("calls/start_up.gd")

## How many active memories a character has at most, by default. The project setting
## [code]folkmind/world/memory_limit[/code] changes the limit.
const MAX_MEMORIES_PER_AGENT := _Protocol.DEFAULT_MEMORY_LIMIT
## Old memory files in this folder are imported once. Folkmind never writes to them.
const MEMORY_SAVE_PATH := _StartUp.OLD_FOLDER
## The lowest relationship score of two characters.
const RELATIONSHIP_MIN := _Protocol.RELATIONSHIP_MIN
## The highest relationship score of two characters.
const RELATIONSHIP_MAX := _Protocol.RELATIONSHIP_MAX
## The relationship score that two characters start with.
const RELATIONSHIP_DEFAULT := _Protocol.RELATIONSHIP_DEFAULT

const _PAGE_SIZE := 500

## A read-only copy of each character's active memories, by name. Each use reads all of them from
## the sidecar again.
var agent_memories: Dictionary:
	get = _copy_memories,
	set = _refuse_assignment
## A read-only copy of the relationship scores. The keys come from [method get_relationship_key].
## Each use reads all scores from the sidecar again.
var relationship_scores: Dictionary:
	get = _copy_scores,
	set = _refuse_assignment


## Makes [code]MemoryManager.new()[/code] return the autoload. This is for code that uses
## [code]MemoryManager[/code] as a class. [code]FolkmindMemoryManager.new()[/code] still makes a new
## node.
static func new() -> FolkmindMemoryManager:
	var tree := Engine.get_main_loop() as SceneTree
	var autoload := tree.root.get_node_or_null(^"MemoryManager") if tree else null
	return autoload if autoload is FolkmindMemoryManager else FolkmindMemoryManager.new()


## Sends all later calls to sidecars that run on a server. [param urls] is one URL or an array of
## URLs. If you give no [param world], the name of the present world is used.
##
## If [code]folkmind/sidecar/autostart[/code] is off, the writes that were made before this call go
## to the server too.
func use_server(urls: Variant, token: String, world := "") -> void:
	_caller.use_server(urls, token, world)


## Sets the token for later connections to [param world]. By default, that is the world in use.
func set_token(token: String, world := "") -> void:
	_caller.set_token(token, world)


## Returns the key of two characters in [member relationship_scores].
func get_relationship_key(agent1: String, agent2: String) -> String:
	return agent1 + "_" + agent2 if agent1 < agent2 else agent2 + "_" + agent1


## Returns a summary of the memories, with one line for each of their weeks.
func generate_week_summary(memories: Array) -> String:
	var lines := PackedStringArray()
	for week: _Entry in summarize_memories_by_week(memories):
		lines.append(week.summary if week.summary else week.content)
	return "\n".join(lines)


## Waits until all writes are on disk, as [method flush] does.
func save_agent_memories(_agent: String) -> bool:
	return flush()


## Waits until all writes are on disk, as [method flush] does.
func save_relationships() -> bool:
	return flush()


## Asks the sidecar to load this character early. Nothing is lost or replaced.
func load_agent_memories(agent: String) -> void:
	preload_agents([agent])


## Only makes sure that the sidecar starts. The sidecar loads the memories by itself.
func load_all_memories() -> void:
	_caller.start()


## Only makes sure that the sidecar starts. The sidecar loads the relationships by itself.
func load_relationships() -> void:
	_caller.start()


func _copy_memories() -> Dictionary:
	var copy := {}
	for agent in list_agents():
		var memories := []
		var cursor := ""
		while last_error.is_empty():
			var page := get_memory_page(agent, cursor, _PAGE_SIZE)
			memories.append_array(page.get("memories", []))
			cursor = page.get("cursor", "")
			if cursor.is_empty():
				break
		memories.make_read_only()
		copy[agent] = memories
	if last_error:
		copy.clear()
	copy.make_read_only()
	return copy


func _copy_scores() -> Dictionary:
	var copy := {}
	for pair: Dictionary in list_relationships():
		copy[get_relationship_key(pair.agent1, pair.agent2)] = pair.score
	copy.make_read_only()
	return copy


func _refuse_assignment(_value: Dictionary) -> void:
	push_error(
		"Folkmind: this is a read-only copy. Use add_memory, update_relationship or new_game."
	)
