extends RefCounted
## What a world is sent before the game's own calls: its settings, and once the old memory files.

const _Protocol := preload("../generated/protocol.gd")
const _Request := preload("../connection/request.gd")
const _Envelopes := preload("../wire/envelopes.gd")
const _Settings := preload("../settings.gd")

const OLD_FOLDER := "user://memories/"
const _NOTES_FILE := "addon.cfg"
const _SECTION := "addon"

var _has_offered_import := false


func list_requests(world: String) -> Array[_Request]:
	var requests: Array[_Request] = []
	var settings := _collect_settings(world)
	if settings:
		# Noted first: the game may end between the commit and its answer.
		_note_settings(world, settings.keys())
		var request := _make_request("configure_world", {"settings": settings})
		request.on_success = _on_configured.bind(world, _list_changed_settings())
		requests.append(request)
	var files := {} if _has_offered_import else _read_old_files()
	_has_offered_import = true
	if files:
		var request := _make_request("import_files", {"files": files})
		request.on_success = _on_imported
		requests.append(request)
	return requests


## Settings at their default are left to the game's own configure_world, unless they just went back.
func _collect_settings(world: String) -> Dictionary:
	var settings := {}
	var sent_before: Array = _read_note("settings", {}).get(world, [])
	for key: String in _list_changed_settings() + sent_before:
		if _Protocol.WORLD_SETTINGS.has(key):
			settings[key] = _Settings.get_value(_Settings.WORLD_PREFIX + key)
	return settings


func _list_changed_settings() -> Array:
	var changed := []
	for key: String in _Protocol.WORLD_SETTINGS:
		var value: Variant = _Settings.get_value(_Settings.WORLD_PREFIX + key)
		if not is_same(value, _Protocol.WORLD_SETTINGS[key][0]):
			changed.append(key)
	return changed


func _read_old_files() -> Dictionary:
	var files := {}
	if not DirAccess.dir_exists_absolute(OLD_FOLDER) or _read_note("imported", false):
		return files
	for file in DirAccess.get_files_at(OLD_FOLDER):
		if file.ends_with("_memories.json") or file == "relationships.json":
			files[file] = FileAccess.get_file_as_bytes(OLD_FOLDER + file)
	return files


func _make_request(operation: String, arguments: Dictionary) -> _Request:
	var request := _Request.new(operation, arguments, _Envelopes.new())
	request.is_kept = true
	return request


func _on_configured(_result: Variant, world: String, changed: Array) -> void:
	_note_settings(world, changed)


func _on_imported(report: Dictionary) -> void:
	for warning: String in report.warnings:
		push_warning("Folkmind, importing %s: %s" % [OLD_FOLDER, warning])
	_write_note("imported", true)


func _note_settings(world: String, keys: Array) -> void:
	var by_world: Dictionary = _read_note("settings", {})
	if by_world.get(world) != keys:
		by_world[world] = keys
		_write_note("settings", by_world)


func _read_note(key: String, default: Variant) -> Variant:
	var value: Variant = _load_notes().get_value(_SECTION, key, default)
	return value if typeof(value) == typeof(default) else default


func _write_note(key: String, value: Variant) -> void:
	var notes := _load_notes()
	notes.set_value(_SECTION, key, value)
	var path := _Settings.get_data_folder().path_join(_NOTES_FILE)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	# A half-written note would bring the old files back into a later playthrough.
	var outcome := notes.save(path + ".new")
	if outcome == OK:
		outcome = DirAccess.rename_absolute(path + ".new", path)
	if outcome != OK:
		push_warning("Folkmind: cannot write %s: %s." % [path, error_string(outcome)])


func _load_notes() -> ConfigFile:
	var notes := ConfigFile.new()
	notes.load(_Settings.get_data_folder().path_join(_NOTES_FILE))
	return notes
