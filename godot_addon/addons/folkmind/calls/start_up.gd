extends RefCounted
## Makes the requests that a world gets before the game's own calls. They send its settings and,
## only once, the old memory files.
##
## Both need the scope [code]admin[/code], and the files never leave this machine.

const _Protocol := preload("../generated/protocol.gd")
const _Request := preload("../connection/request.gd")
const _Session := preload("../connection/session.gd")
const _SidecarProcess := preload("../connection/sidecar_process.gd")
const _Envelopes := preload("../wire/envelopes.gd")
const _RefusedDefinitions := preload("refused_definitions.gd")
const _Settings := preload("../settings.gd")

const OLD_FOLDER := "user://memories/"
const _NOTES_FILE := "addon.cfg"
const _SECTION := "addon"

var _has_offered_import := false
var _has_warned_of_settings := false


## The requests must be submitted at once, to be ahead of the game's own.
func list_requests(session: _Session) -> Array[_Request]:
	var requests: Array[_Request] = []
	var settings := _collect_settings(session.link.world)
	if settings:
		requests.append(_make_request("configure_world", {"settings": settings}))
	if not _has_offered_import and session.link.address.is_on_this_machine():
		_has_offered_import = true
		var files := _read_old_files()
		if files:
			requests.append(_make_request("import_files", {"files": files}))
	session.provisional = requests
	_RefusedDefinitions.new().follow(session)
	# Weakly, since the session owns the signal that holds these arguments.
	session.link.opened.connect(_on_opened.bind(weakref(session), settings), CONNECT_ONE_SHOT)
	return requests


func _on_opened(_epoch: int, session_reference: WeakRef, settings: Dictionary) -> void:
	var session: _Session = session_reference.get_ref()
	var link := session.link
	var is_local := link.heartbeat.interval_ms == 0 and not link.is_remote()
	for request in session.provisional:
		var is_import := request.operation == "import_files"
		if not link.is_admin or (is_import and not is_local):
			session.withdraw(request)
		elif is_import:
			request.on_success = _on_imported
		else:
			# Noted first: the game may end between the commit and its answer.
			_note_settings(link.world, settings.keys())
			request.on_success = _on_configured.bind(link.world, _list_changed_settings())
	session.provisional = []
	if not link.is_admin and _list_changed_settings():
		var question := _make_request("get_world_info", {})
		question.is_kept = false
		question.on_success = _compare_settings
		session.submit(question)


func _compare_settings(info: Dictionary) -> void:
	var differences := PackedStringArray()
	for key: String in _list_changed_settings():
		var ours: Variant = _Settings.get_value(_Settings.WORLD_PREFIX + key)
		var theirs: Variant = info.settings.get(key)
		if not _are_alike(ours, theirs):
			differences.append("%s is %s, not %s" % [key, theirs, ours])
	if differences and not _has_warned_of_settings:
		_has_warned_of_settings = true
		var advice := "This token may not change them: call configure_world from your backend."
		var text := "Folkmind: the server's world settings differ from the project's (%s). %s"
		push_warning(text % ["; ".join(differences), advice])


func _are_alike(ours: Variant, theirs: Variant) -> bool:
	if (ours is int or ours is float) and (theirs is int or theirs is float):
		return is_equal_approx(ours, theirs)
	return is_same(ours, theirs)


## A setting at its default is not sent, so that the game's own configure_world decides it. The
## exception is a setting that has just been set back to its default.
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
	if _SidecarProcess.is_apart(_Settings.get_data_folder()):
		return  # The notes are the first instance's, which may be writing them too.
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
