@tool
extends RefCounted
## One platform's bundled sidecar in [code]addons/folkmind/bin[/code], as
## [code]folkmind bundle[/code] lays it out.

const _ExportSettings := preload("export_settings.gd")

const _ADDON := "res://addons/folkmind"
const _LIBRARIES := "_internal"
const _MANIFEST := _LIBRARIES + "/bundle.json"
const _PYTHON := "bin/folkmind-python"
const _ARCHITECTURES: Array[String] = ["x86_64", "x86_32", "arm64", "arm32", "universal"]
## For each setting, the extras of which it needs one.
const _EXTRAS := {
	"model/name": ["llm"],
	"sidecar/embedding_model": ["semantic"],
	"sidecar/tokenizer": ["tokenizer", "semantic"],
}

var folder := ""
var executable := "folkmind"

var _platform := ""


func _init(platform: String) -> void:
	_platform = platform
	folder = ProjectSettings.globalize_path(_ADDON.path_join("bin").path_join(platform))
	if platform == "windows":
		executable += ".exe"


## An older bundle's libraries would otherwise stay among the new ones, and be loaded.
static func remove_earlier_copy(copy: String) -> void:
	if FileAccess.file_exists(copy.path_join(_MANIFEST)):
		_remove_folder(copy.path_join(_LIBRARIES))


## Returns the paths that a copy of a bundle must be able to run, if it has them.
static func list_programs(executable_copy: String) -> PackedStringArray:
	var paths := PackedStringArray([executable_copy])
	var libraries := executable_copy.get_base_dir().path_join(_LIBRARIES)
	for architecture in _ARCHITECTURES:
		paths.append(libraries.path_join(architecture).path_join(_PYTHON))
	return paths


func exists() -> bool:
	return FileAccess.file_exists(folder.path_join(executable))


## Returns the folders that only the other processor needs, in a bundle for two.
func list_unneeded(features: PackedStringArray) -> PackedStringArray:
	var folders := PackedStringArray()
	if _read_manifest().get("architecture") == "universal" and "universal" not in features:
		for architecture in _ARCHITECTURES:
			if architecture not in features:
				folders.append(folder.path_join(_LIBRARIES).path_join(architecture))
	return folders


## Returns the name of the embedding model that the bundle holds, or "".
func get_embedding_model() -> String:
	return str(_read_manifest().get("embedding_model", ""))


## Returns why an export with these features would not work for its players.
func list_problems(features: PackedStringArray, settings: _ExportSettings) -> PackedStringArray:
	if not exists():
		var text := (
			"There is no sidecar for {0} in addons/folkmind/bin/{0}, so the game's characters will "
			+ "remember nothing. Unzip Folkmind's release into the project, or run "
			+ "`folkmind bundle --platform {0}`. Then export again."
		)
		return [text.format([_platform])]
	var plugin := ConfigFile.new()
	plugin.load(_ADDON.path_join("plugin.cfg"))
	var version: String = plugin.get_value("plugin", "version", "")
	var built := _read_manifest()
	if not built.has_all(["version", "architecture", "extras"]):
		return ["The bundle in addons/folkmind/bin/%s is incomplete. Replace it." % _platform]
	var problems := PackedStringArray()
	if built.version != version:
		var text := "The bundle is version %s and the addon is %s. Replace the bundle."
		problems.append(text % [built.version, version])
	for architecture in _ARCHITECTURES:
		if architecture in features and built.architecture not in [architecture, "universal"]:
			var text := "The export is for %s, but the bundle for %s. Make them the same."
			problems.append(text % [architecture, built.architecture])
	for key: String in _EXTRAS:
		var extras: Array = _EXTRAS[key]
		var is_included := extras.any(func(extra: String) -> bool: return extra in built.extras)
		if settings.get_text(key) and not is_included:
			var text := "folkmind/%s is set, but the bundle was built without `--extra %s`."
			problems.append(text % [key, extras[0]])
	return problems


func _read_manifest() -> Dictionary:
	if not FileAccess.file_exists(folder.path_join(_MANIFEST)):
		return {}
	var json := JSON.new()
	json.parse(FileAccess.get_file_as_string(folder.path_join(_MANIFEST)))
	return json.data if json.data is Dictionary else {}


static func _remove_folder(path: String) -> void:
	var listing := DirAccess.open(path.get_base_dir())
	if not listing.is_link(path) and listing.change_dir(path) == OK:
		listing.include_hidden = true
		for file in listing.get_files():
			listing.remove(file)
		for inner in listing.get_directories():
			_remove_folder(path.path_join(inner))
	DirAccess.remove_absolute(path)
