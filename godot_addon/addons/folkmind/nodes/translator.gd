extends RefCounted
## Keeps stored memories in the language that is being played, so that search and prompts use it.

const _Authored := preload("authored.gd")
const _Entry := preload("../entry.gd")
const _Settings := preload("../settings.gd")
const _Voice := preload("voice.gd")
const _Wording := preload("../resources/wording.gd")
const _Protocol := preload("../generated/protocol.gd")

const _PAGE_SIZE := 100
const _EVERYTHING := {"include_consolidated": true}

var _manager: FolkmindMemoryManager
var _authored: _Authored
var _has_translations := false
## The characters whose memories are in the present language, and those that wait, as sets.
var _done := {}
var _waiting := {}
var _is_working := false


func _init(manager: FolkmindMemoryManager, authored: _Authored) -> void:
	_manager = manager
	_authored = authored


## For a new language, or a new playthrough.
func start_again() -> void:
	_done = {}
	_waiting.clear()
	_has_translations = not TranslationServer.get_loaded_locales().is_empty()
	# A hosted world's settings are its backend's, and its players may not share a language.
	if _has_translations and _manager._caller.get_link().address.is_on_this_machine():
		_manager.configure_world({"language": _find_search_language()})


func note_new_character(agent: String) -> void:
	_done[agent] = true


func note_absence(agent: String) -> void:
	_done.erase(agent)
	_waiting.erase(agent)


## Works in the background, on one page of memories in each frame.
func translate_later(agent: String) -> void:
	if not _has_translations or _done.has(agent):
		return
	_waiting[agent] = true
	if _is_working:
		return
	_is_working = true
	while _waiting and is_instance_valid(_manager):
		var next: String = _waiting.keys()[0]
		_waiting.erase(next)
		await _translate_all(next, false)
	_is_working = false


func translate_now(agent: String) -> void:
	if _has_translations:
		_translate_all(agent, true)


func translate(agent: String, memory: _Entry) -> void:
	var content := _Voice.translate(memory, _authored) if _has_translations else memory.content
	if content != memory.content:
		var metadata := memory.metadata.merged({_Wording.HASH: content.hash()}, true)
		_manager.update_memory(agent, memory.id, {"content": content, "metadata": metadata})


func _translate_all(agent: String, blocks: bool) -> void:
	var done := _done
	var cursor := ""
	while not done.has(agent):
		var page: Dictionary
		if blocks:
			page = _manager.get_memory_page(agent, cursor, _PAGE_SIZE, _EVERYTHING)
		else:
			page = await _manager.async.get_memory_page(agent, cursor, _PAGE_SIZE, _EVERYTHING)
		if page.is_empty() or not is_same(done, _done):
			return
		for memory: _Entry in page.memories:
			translate(agent, memory)
		cursor = page.cursor
		if cursor.is_empty():
			done[agent] = true


func _find_search_language() -> String:
	var fallback: String = ProjectSettings.get_setting("internationalization/locale/fallback")
	for locale: String in [TranslationServer.get_locale(), fallback]:
		for loaded in TranslationServer.get_loaded_locales():
			if TranslationServer.compare_locales(locale, loaded) > 0:
				return _name_language(locale)
	return _Settings.get_value("world/language")


## Godot's names are like "Norwegian Bokmål".
func _name_language(locale: String) -> String:
	var words := TranslationServer.get_language_name(locale.get_slice("_", 0)).to_lower().split(" ")
	for language: String in _Protocol.WORLD_SETTINGS.language[2].split(","):
		if language in words:
			return language
	return "none"
