# gdlint: disable=max-public-methods
@tool
@icon("../icons/character.svg")
class_name FolkmindCharacter
extends Node
## The mind of one character: what it remembers, believes and feels.
##
## Add it as a child of the character's body. While it is in the tree, it can witness the events of
## a [FolkmindEventSource2D] or a [FolkmindEventSource3D], and talk through [FolkmindGossip].
## [codeblock]
## @onready var mind: FolkmindCharacter = $Mind
##
## func greet() -> String:
##     if mind.knows("theft"):
##         return mind.recount("theft", "Wren")
##     return "Welcome!" if mind.feeling("Wren", "trust") >= 0 else "Go away."
## [/codeblock]
## [method knows], [method believes], [method belief], [method feeling] and [method feelings] are
## cheap enough for every frame. The memories stay when the node is freed, unless it is
## [member temporary]. All other calls are on [FolkmindMemoryManager]: give them
## [member agent_name].

## The character has a new memory.
signal memory_added(memory: MemoryEntry)
## A memory was edited or translated.
signal memory_updated(memory: MemoryEntry)
## A memory was removed.
signal memory_forgotten(id: String)
## The character found out that a memory is false. [param blamed] is the story's origin, or empty.
signal memory_refuted(id: String, blamed: String)
## The character told something, or was told it. [param memory] is the listener's copy.
signal memory_told(speaker: String, listener: String, memory: MemoryEntry, outcome: String)
## Old memories left the active set, and these summaries took their place.
signal memories_consolidated(summaries: Array)
## The character is one of the witnesses of an event.
signal event_recorded(memory: MemoryEntry, witnesses: Array)
## The character changed its mind. [param previous] is null for a first belief, and [param belief]
## is null for one that was forgotten.
signal belief_changed(belief: FolkmindBelief, previous: FolkmindBelief)
## The clock has reached the time of a promise that the character still believes.
signal belief_due(belief: FolkmindBelief)
## A feeling toward [param other] changed by [param change], and is now [param value].
signal feeling_changed(other: String, axis: String, value: float, change: float, reason: String)
## The score that the character shares with [param other] changed.
signal relationship_updated(other: String, score: int)
## The character became a member of a group.
signal group_joined(group: String)
## The character is no longer a member of a group.
signal group_left(group: String)
## One of the character's blocks has a new text.
signal block_changed(label: String, value: String, editor: String)
## One of the character's blocks was removed.
signal block_deleted(label: String)
## A language model wrote another piece of the character's reply.
signal reply_streamed(id: String, piece: String, text: String)
## The character's reply is complete.
signal reply_finished(id: String, reply: Dictionary)
## The character could not reply.
signal reply_failed(id: String, error: Dictionary)
## All that was stored of the character was removed.
signal agent_forgotten

const _Problems := preload("../resources/problems.gd")
const _Roster := preload("roster.gd")
const _Rows := preload("../calls/rows.gd")
const _Voice := preload("voice.gd")
const _Wording := preload("../resources/wording.gd")

## The character's name. If it is empty, the name of the parent node is used. Nodes with the same
## name are the same character, in any scene. Changing it makes this node another character.
@export_placeholder("The parent's name") var agent_name := "":
	get = _get_agent_name,
	set = _set_agent_name
## What the character remembers from the start. It replaces what [code]define_memories[/code] has
## defined for the character.
@export var backstory: FolkmindBackstory:
	set(value):
		backstory = value
		_redefine()
## The groups that the character is in from the start.
@export var groups: Array[FolkmindGroup] = []:
	set(value):
		groups = value
		_redefine()
## Who the character is, for a language model. It is the block [code]persona[/code].
@export_multiline var persona := "":
	set(value):
		persona = value
		_redefine()
## For a spawned character. It gets a name of its own, such as [code]Bandit#3f9c01d27ab4[/code],
## and is forgotten when this node is freed. Set this and the backstory before you use the node.
@export var temporary := false

@export_group("Senses")
## Turn it off while the character sleeps, for example.
@export var can_witness := true
## Turn it off for the player, who would otherwise tell everything to everybody.
@export var can_gossip := true
## How wide the character sees. It faces along the +X axis of [member eyes] in 2D, and along -Z in
## 3D.
@export_range(0, 360, 1, "degrees") var field_of_view := 360.0
## The [Node2D] or [Node3D] that gives the character's place and facing. If it is empty, the nearest
## one above this node is used.
@export var eyes: Node:
	set(value):
		eyes = value
		update_configuration_warnings()

var _roster: _Roster
var _is_defined := false
var _is_present := false


# Unlike _enter_tree, this still runs when a game's subclass has its own.
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		if what == NOTIFICATION_EDITOR_POST_SAVE:
			update_configuration_warnings()
	elif what == NOTIFICATION_ENTER_TREE:
		_enter()
	elif what == NOTIFICATION_EXIT_TREE:
		_leave()
	elif what == NOTIFICATION_PREDELETE:
		_release()


func _get_configuration_warnings() -> PackedStringArray:
	var library := FolkmindLibrary._load_file()
	var warnings := _Problems.of_project() + _Problems.of_groups(groups, library)
	if backstory:
		warnings += _Problems.of_memories(backstory.memories, ["self"], library)
	if agent_name != agent_name.strip_edges():
		warnings.append("Agent Name begins or ends with a space.")
	if eyes and not (eyes is Node2D or eyes.is_class("Node3D")):
		warnings.append("Eyes must be a Node2D or a Node3D.")
	elif owner and _find_eyes() == null and (can_witness or can_gossip):
		warnings.append(
			(
				"It has no place, so it cannot witness or gossip. Put it under a Node2D or a Node3D,"
				+ " or turn off Can Witness and Can Gossip."
			)
		)
	return warnings


## Gives the character a memory, and returns its id. [param details] may have any other field of a
## [MemoryEntry], such as [code]{"id": "lantern", "importance": 0.8}[/code].
func remember(content: String, details: Dictionary = {}) -> String:
	return _use().add_memory(agent_name, details.merged({"content": content}, true))


## Makes the character witness a [FolkmindEvent], wherever it is. Returns the memory's id.
func witness(event: String, actor := "", arguments: Dictionary = {}) -> String:
	_use()
	return _roster.record_event(event, [agent_name], actor, arguments)


## Removes a memory.
func forget(id: String) -> void:
	_use().forget_memory(agent_name, id)


## Returns whether the character has a memory with this id, seen or heard. In a debug build, a
## misspelt id gets a warning.
func knows(id: String) -> bool:
	if _use().knows(agent_name, id):
		return true
	_check_id(id)
	return false


## Returns the memory with this id, or null.
func memory(id: String) -> MemoryEntry:
	var entry: Variant = _find(id)
	return entry if _can_give_entries() else null


## Returns the memories that best match [param query], in the language that is being played.
## [param filter] is that of [code]search_memories[/code].
func recall(query: String, count := 5, filter: Dictionary = {}) -> Array[MemoryEntry]:
	var found := _search(query, count, filter)
	var typed: Array[MemoryEntry] = []
	if _can_give_entries():
		typed.assign(found)
	return typed


## Returns a memory as the character would say it to [param listener], in the present language. It
## uses the [FolkmindLine] that fits best, or else the memory's text. The result is empty if the
## character has no such memory.
func recount(id: String, listener := "") -> String:
	var entry: Variant = _find(id)
	return _Voice.recount(entry, agent_name, listener, _roster.authored) if entry else ""


## Returns how a memory reached the character: itself first, then each teller, back to the origin.
func trace(id: String) -> Array[FolkmindTraceStep]:
	var steps: Array[FolkmindTraceStep] = []
	if knows(id):
		steps.assign(_use().trace_memory(agent_name, id).map(FolkmindTraceStep.from_dict))
	return steps


## Returns whether the character believes that a subject's attribute has this value.
func believes(subject: String, attribute: String, value: Variant) -> bool:
	return _use().believes(agent_name, subject, attribute, value)


## Returns what the character believes about a subject's attribute, or its best guess, or null. With
## [param in_mind_of], it is what the character thinks that this other one believes.
func belief(subject: String, attribute: String, in_mind_of := "") -> FolkmindBelief:
	return FolkmindBelief.from_dict(_use().get_belief(agent_name, subject, attribute, in_mind_of))


## Returns a belief for each value that the character has seen or heard of. [param filter] is that
## of [code]list_beliefs[/code].
func beliefs(filter: Dictionary = {}) -> Array[FolkmindBelief]:
	var found: Array[FolkmindBelief] = []
	found.assign(_use().list_beliefs(agent_name, filter).map(FolkmindBelief.from_dict))
	return found


## Returns what the character feels toward [param other] on one axis, such as [code]trust[/code].
func feeling(other: String, axis: String) -> float:
	var value := _use().get_feeling(agent_name, other, axis)
	if value == 0.0:
		_check_name(other)
	return value


## Returns what the character feels toward [param other] on every axis, and why.
func feelings(other: String) -> FolkmindFeelings:
	return FolkmindFeelings.from_dict(_use().get_feelings(agent_name, other))


## Changes a feeling toward [param other]. If a memory is the cause, give its id.
func adjust_feeling(
	other: String, axis: String, change: float, reason := "", memory_id := ""
) -> void:
	_use().adjust_feeling(agent_name, other, axis, change, reason, memory_id)


## Passes a memory to [param listener], even a secret one.
func tell(listener: String, id: String) -> void:
	_use().tell(agent_name, listener, id)


## Tells [param listener] that a [FolkmindEvent] happened, although it did not. Returns the id of
## the lie. That must differ from the id of the truth: see [member FolkmindEvent.memory_id].
func tell_lie(listener: String, event: String, actor := "", arguments: Dictionary = {}) -> String:
	var manager := _use()
	var lie := _roster.authored.make_event(event, actor, arguments)
	return manager.tell_lie(agent_name, listener, lie.memory, lie.actor, lie.effects) if lie else ""


## Tells [param listener] the best news that the character has. [signal memory_told] reports it.
func gossip(listener: String, count := 1) -> void:
	_use().gossip(agent_name, listener, count)


## Makes the character find out that a memory is false.
func refute(id: String) -> void:
	_use().refute(agent_name, id)


## Gives back what is left of a memory's effects on the character's feelings.
func forgive(id: String) -> void:
	_use().forgive(agent_name, id)


## Makes the character a member of a [FolkmindGroup] for this playthrough. It learns the lore.
func join_group(group: String) -> void:
	_use().join_group(agent_name, group)


## Takes the character out of a group. It forgets the lore, unless [param keep_lore] is true.
func leave_group(group: String, keep_lore := false) -> void:
	_use().leave_group(agent_name, group, keep_lore)


## Every call begins with this, so the node also works before it enters the tree.
func _use() -> FolkmindMemoryManager:
	if not _is_defined:
		var final_name := _Wording.make_unique_name(agent_name) if temporary else agent_name
		agent_name = final_name
		_is_defined = true
		_roster = _Roster.get_shared()
		_roster.define(self)
	_roster.catch_up()
	return _roster.manager


func _enter() -> void:
	if _is_defined and not temporary:
		_redefine()  # A slot may have been loaded while the node was away.
	_use()
	_is_present = true
	_roster.add(self)


func _leave() -> void:
	if _is_present and is_instance_valid(_roster):
		_roster.remove(self)
	_is_present = false


func _release() -> void:
	_leave()
	if _is_defined and is_instance_valid(_roster):
		_roster.forget_if_temporary(self)
	_is_defined = false


func _redefine() -> void:
	update_configuration_warnings()
	if _is_defined:
		_roster.define(self)


func _get_agent_name() -> String:
	if agent_name or Engine.is_editor_hint() or get_parent() == null:
		return agent_name
	return get_parent().name


func _set_agent_name(value: String) -> void:
	var was_present := _is_present
	if _is_defined and value == agent_name:
		return
	_release()
	agent_name = value
	update_configuration_warnings()
	if was_present:
		_enter()


func _find_eyes() -> Node:
	var node := eyes if is_instance_valid(eyes) and eyes.is_inside_tree() else get_parent()
	while node and not (node is Node2D or node.is_class("Node3D")):
		node = node.get_parent()
	return node


func _find(id: String) -> Variant:
	return _use().get_memory(agent_name, id) if knows(id) else null


func _search(query: String, count: int, filter: Dictionary) -> Array:
	var manager := _use()
	_roster.translator.translate_now(agent_name)
	return manager.search_memories(agent_name, query, count, filter)


func _check_id(id: String) -> void:
	if _roster.manager.last_error.is_empty():
		_roster.authored.check_id(id)


func _check_name(other: String) -> void:
	if _roster.manager.last_error.is_empty():
		_roster.authored.check_name(other, _roster.cast)


func _can_give_entries() -> bool:
	var can_give: bool = _Rows._entry_script != _Rows._Entry
	if not can_give:
		_roster.authored.warn(
			(
				"The project has its own class MemoryEntry, so recall and memory give nothing. Rename"
				+ " that class, or use MemoryManager.search_memories and get_memory."
			)
		)
	return can_give
