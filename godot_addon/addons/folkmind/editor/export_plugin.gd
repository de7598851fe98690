@tool
extends EditorExportPlugin
## Ships the bundled sidecar with an exported game, and keeps the developer's own things out of it.

const _Bundle := preload("export_bundle.gd")
const _ExportSettings := preload("export_settings.gd")
const _Finder := preload("../connection/sidecar_finder.gd")

const _DESKTOPS: Array[String] = ["windows", "linux", "macos"]
const _ADDON := "res://addons/folkmind/"
const _NOT_PACKED: Array[String] = ["bin/", "editor/", "plugin.gd", "plugin.cfg"]
## The settings that may name a file or a folder on the developer's machine.
const _MODEL_KEYS: Array[String] = ["sidecar/embedding_model", "sidecar/tokenizer"]

var _settings: _ExportSettings
var _platform := ""
var _exported_sidecar := ""


func _get_name() -> String:
	return "Folkmind"


func _export_begin(features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	_export_end()
	_settings = _ExportSettings.new(features)
	_platform = ""
	for desktop in _DESKTOPS:
		if desktop in features:
			_platform = desktop
	var has_server := not _settings.get_text("sidecar/url").is_empty()
	_withhold_private_settings(has_server)
	if has_server or _platform.is_empty() or _settings.get_text("sidecar/autostart") == "false":
		for key in _MODEL_KEYS:
			_settings.replace(key, "")
		return
	var bundle := _Bundle.new(_platform)
	# A zip is a whole game only for macOS. For the others, Godot gives the path inside it.
	var is_only_pack := path.ends_with(".pck") or (path.ends_with(".zip") and _platform != "macos")
	if not is_only_pack:
		_ship_bundle(bundle, features, path)
	# The bundle uses its own copy, which no player has to download.
	if _settings.get_text("sidecar/embedding_model") == bundle.get_embedding_model():
		_settings.replace("sidecar/embedding_model", "")
	for key in _MODEL_KEYS:
		_ship_model(key)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	for start in _NOT_PACKED:
		if path.begins_with(_ADDON + start):
			skip()


func _export_end() -> void:
	if _settings:
		_settings.restore()
		_settings = null
	# Godot copies a shared object without its permissions.
	if _exported_sidecar:
		for program in _Bundle.list_programs(_exported_sidecar):
			if FileAccess.file_exists(program):
				_Finder.make_runnable(program)
	_exported_sidecar = ""


func _withhold_private_settings(has_server: bool) -> void:
	var executable := _settings.get_text("sidecar/executable")
	_settings.replace("sidecar/executable", "" if executable.is_absolute_path() else executable)
	var token := _settings.get_text("sidecar/token") if has_server else ""
	_settings.replace("sidecar/token", token)
	if token:
		var note := "The game holds folkmind/sidecar/token, and any player can read it."
		_tell(note, EditorExportPlatform.EXPORT_MESSAGE_INFO)


func _ship_bundle(bundle: _Bundle, features: PackedStringArray, path: String) -> void:
	for problem in bundle.list_problems(features, _settings):
		_tell(problem)
	if not bundle.exists():
		return
	var game_folder := ProjectSettings.globalize_path(path).get_base_dir()
	if game_folder.is_relative_path():
		game_folder = ProjectSettings.globalize_path("res://").path_join(game_folder)
	var target := game_folder.path_join(_Finder.SHIPPED_FOLDER)
	if _platform == "macos":
		target = game_folder.path_join(path.get_file()).path_join(_get_shipped_folder())
	else:
		_Bundle.remove_earlier_copy(target)
	_exported_sidecar = target.path_join(bundle.executable)
	_add_contents(bundle.folder, _get_shipped_folder(), bundle.list_unneeded(features))


## Copies a local model beside the sidecar, which cannot read the pack, and points the game there.
func _ship_model(key: String) -> void:
	var value := _settings.get_text(key)
	var source := _Finder.locate(value).simplify_path()
	if not source.is_absolute_path():
		_settings.replace(key, value)
		return
	var place := key.get_file()
	var target := _get_shipped_folder().path_join(place)
	if DirAccess.dir_exists_absolute(source):
		_add_contents(source, target)
	elif FileAccess.file_exists(source):
		add_shared_object(source, [], target)
		place = place.path_join(source.get_file())
	else:
		_tell("folkmind/%s names %s, which does not exist. It is not exported." % [key, value])
		_settings.replace(key, "")
		return
	_settings.replace(key, "res://".path_join(_Finder.SHIPPED_FOLDER).path_join(place))


## Unlike a copy of our own, a shared object also gets into a zip or a disk image, before signing.
func _add_contents(folder: String, target: String, left_out := PackedStringArray()) -> void:
	if folder in left_out:
		return
	var listing := DirAccess.open(folder)
	listing.include_hidden = true
	for file in listing.get_files():
		add_shared_object(folder.path_join(file), [], target)
	for inner in listing.get_directories():
		# For macOS, Godot takes a folder for a framework. For Windows, it signs each single file.
		if _platform == "macos":
			_add_contents(folder.path_join(inner), target.path_join(inner), left_out)
		else:
			add_shared_object(folder.path_join(inner), [], target)


func _get_shipped_folder() -> String:
	return ("Contents/Resources/" if _platform == "macos" else "") + _Finder.SHIPPED_FOLDER


func _tell(text: String, type := EditorExportPlatform.EXPORT_MESSAGE_WARNING) -> void:
	get_export_platform().add_message(type, _get_name(), text)
