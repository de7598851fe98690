extends Node
## Knows every [FolkmindCharacter] of the running game, and keeps the world in step with them.

const _Authored := preload("authored.gd")
const _CharacterWatcher := preload("../compat/character_watcher.gd")
const _SignalRelay := preload("signal_relay.gd")
const _Translator := preload("translator.gd")

static var _shared: Node

var manager: FolkmindMemoryManager
var authored: _Authored
var translator: _Translator
## The nodes in the tree, as a list for each character's name.
var present: Dictionary[String, Array] = {}
## The names of the lasting characters that have had a node in this run, as a set.
var cast := {}

var _relay: _SignalRelay
## By name. They last until their node is freed, in the tree or not.
var _temporaries: Dictionary[String, FolkmindCharacter] = {}
var _session: RefCounted
var _locale := ""
var _is_outdated := true


static func get_shared() -> Node:
	if not is_instance_valid(_shared):
		_shared = new()
	return _shared


func _init() -> void:
	name = "FolkmindRoster"
	for autoload in (Engine.get_main_loop() as SceneTree).root.get_children():
		if autoload is FolkmindMemoryManager:
			manager = autoload
	if manager == null:
		# It holds the one manager of a game without the autoload. A second would be refused.
		manager = _CharacterWatcher.get_shared().folkmind
	manager._caller.start()
	authored = _Authored.new(manager)
	translator = _Translator.new(manager, authored)
	manager.memory_added.connect(_on_memory_added)
	_relay = _SignalRelay.new(manager, present)
	manager.add_child(self, false, INTERNAL_MODE_BACK)


func _process(_delta: float) -> void:
	catch_up()


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSLATION_CHANGED and _locale != TranslationServer.get_locale():
		_is_outdated = true


## Defines everything again if the playthrough, the world or the language is another. Every call of
## a node begins with this, since a signal would come only at the end of the frame.
func catch_up() -> void:
	var session: RefCounted = manager._caller._session
	if session == _session and not _is_outdated:
		return
	if not session.replaced.is_connected(_note_replacement):
		session.replaced.connect(_note_replacement)
	_session = session
	_locale = TranslationServer.get_locale()
	_is_outdated = false
	manager.forget_temporary_agents(_temporaries.keys())
	translator.start_again()
	authored.define_library()
	for character: FolkmindCharacter in _temporaries.values():
		authored.define_character(character)
	for agent in present:
		for character: FolkmindCharacter in present[agent]:
			if not character.temporary:
				authored.define_character(character)
		translator.translate_later(agent)


func use_library(library: FolkmindLibrary) -> void:
	authored.use_library(library)
	_is_outdated = true
	catch_up()


func define(character: FolkmindCharacter) -> void:
	catch_up()
	if character.temporary:
		_temporaries[character.agent_name] = character
		translator.note_new_character(character.agent_name)
	authored.define_character(character)


func add(character: FolkmindCharacter) -> void:
	var agent := character.agent_name
	if not character.temporary:
		cast[agent] = true
	if not present.has(agent):
		present[agent] = []
		manager.watch_agents([agent])
		translator.translate_later(agent)
	for other: FolkmindCharacter in present[agent]:
		if other.backstory and character.backstory and other.backstory != character.backstory:
			authored.warn('Two nodes of "%s" have different backstories. The last counts.' % agent)
	present[agent].append(character)


func remove(character: FolkmindCharacter) -> void:
	var agent := character.agent_name
	present[agent].erase(character)
	if present[agent].is_empty():
		present.erase(agent)
		translator.note_absence(agent)
		manager.unwatch_agents([agent])


func forget_if_temporary(character: FolkmindCharacter) -> void:
	var agent := character.agent_name
	if _temporaries.get(agent) == character:
		_temporaries.erase(agent)
		translator.note_absence(agent)
		manager.forget_agent(agent)


func list_characters() -> Array[FolkmindCharacter]:
	var characters: Array[FolkmindCharacter] = []
	for agent in present:
		characters.append_array(present[agent])
	return characters


## Returns the memory's id, or nothing if the event cannot be made.
func record_event(id: String, witnesses: Array, actor: String, arguments: Dictionary) -> String:
	catch_up()
	var event := authored.make_event(id, actor, arguments)
	return manager.record_event(event.memory, witnesses, event.actor, event.effects) if event else ""


func _note_replacement() -> void:
	_is_outdated = true


## The teller may have had it in another language.
func _on_memory_added(agent: String, memory: RefCounted) -> void:
	if memory.source:
		translator.translate(agent, memory)
