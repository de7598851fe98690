@tool
extends EditorPlugin
## Registers the autoload, the settings and the editor tools. It warns if the project already uses
## one of the addon's names.

const _DebuggerPlugin := preload("editor/debugger_plugin.gd")
const _ExportPlugin := preload("editor/export_plugin.gd")
const _NameClashes := preload("editor/name_clashes.gd")
const _Settings := preload("settings.gd")
const _TranslationParser := preload("editor/translation_parser.gd")

const _AUTOLOAD := "MemoryManager"
const _MANAGER_PATH := "res://addons/folkmind/memory_manager.gd"

var _debugger := _DebuggerPlugin.new()
var _exporter := _ExportPlugin.new()
var _translation_parser: _TranslationParser


func _enter_tree() -> void:
	_Settings.register()
	add_debugger_plugin(_debugger)
	add_export_plugin(_exporter)
	# Godot uses the first parser for an extension, and a game's own must keep working.
	_add_translation_parser.call_deferred()
	for clash in _NameClashes.describe("res://", _MANAGER_PATH.get_base_dir()):
		push_warning("Folkmind: " + clash)
	var autoload := _get_autoload_path()
	if autoload and autoload != _MANAGER_PATH and not _wraps_the_manager(autoload):
		var text := (
			"Folkmind: the autoload %s is the project's own %s. It was not changed. To use Folkmind's, "
			+ "remove it and enable the plugin again."
		)
		push_warning(text % [_AUTOLOAD, autoload])


func _exit_tree() -> void:
	if _translation_parser:
		remove_translation_parser_plugin(_translation_parser)
		_translation_parser = null
	remove_export_plugin(_exporter)
	remove_debugger_plugin(_debugger)


func _enable_plugin() -> void:
	if _get_autoload_path().is_empty():
		add_autoload_singleton(_AUTOLOAD, _MANAGER_PATH)
		# Godot 4.6 notes it by UID, and then gives scripts no type for it until the editor restarts.
		ProjectSettings.set_setting("autoload/" + _AUTOLOAD, "*" + _MANAGER_PATH)


func _disable_plugin() -> void:
	if _get_autoload_path() == _MANAGER_PATH:
		remove_autoload_singleton(_AUTOLOAD)


func _add_translation_parser() -> void:
	if is_inside_tree():
		_translation_parser = _TranslationParser.new()
		add_translation_parser_plugin(_translation_parser)


func _wraps_the_manager(script: String) -> bool:
	return FileAccess.get_file_as_string(script).contains("folkmind/compat/microverse.gd")


func _get_autoload_path() -> String:
	var path := str(ProjectSettings.get_setting("autoload/" + _AUTOLOAD, "")).trim_prefix("*")
	if path.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(path)):
		return ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	return path
