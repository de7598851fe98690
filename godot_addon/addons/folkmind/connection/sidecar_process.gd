extends RefCounted
## The sidecar that this game started for a data folder.
##
## A folder takes only one sidecar, so all worlds and all managers of a game share it. Another
## instance of the game gets a separate folder, or is refused.

const _SidecarProcess := preload("sidecar_process.gd")
const _Finder := preload("sidecar_finder.gd")
const _Settings := preload("../settings.gd")

const _KEPT_OUTPUT_BYTES := 4096
const _READS_PER_POLL := 64
const _STOP_MS := 2000
const _REFUSALS_TO_RESTART := 2
## As many as the editor can run.
const _MOST_INSTANCES := 20
## The launcher on Windows says nothing through a pipe when its Python is missing.
const _NO_REASON := "It gave no reason. Some of its files may be missing, so install it again."
const _ALERT := (
	"This game is already running. In this second window, it cannot load or save. "
	+ "Please close this window."
)

static var _by_folder := {}
## The folder that this instance got for each that it asked for. It must never get another.
static var _given_folders := {}

## Where it listens. Empty until it is ready.
var url := ""
var token := ""
## Why it is not running.
var fault := ""
## Set if somebody else has the folder. That is final: what this game has done since it began does
## not belong in the playthrough that the other leaves behind.
var final_error := {}

var _folder := ""
var _users := 0
var _refused_connections := 0
## Why the sidecar said that it cannot start.
var _own_error := ""
var _executable := ""
## Dropping these pipes closes the sidecar's standard input, which stops it.
var _child := {}
var _stdout := PackedByteArray()
var _stderr := PackedByteArray()


## Each call must be matched by one of [method release].
static func acquire(folder: String) -> _SidecarProcess:
	if not _by_folder.has(folder):
		_by_folder[folder] = new()
	var process: _SidecarProcess = _by_folder[folder]
	process._folder = folder
	process._users += 1
	return process


## Whether this instance keeps its data apart, because another has the usual folder.
static func is_apart(folder: String) -> bool:
	return _given_folders.get(folder, folder) != folder


## The last user stops the sidecar, and waits a moment for the folder to be free again.
func release() -> void:
	_users -= 1
	if _users > 0:
		return
	_by_folder.erase(_folder)
	if is_running():
		_child.stdio.close()
	var give_up_at := Time.get_ticks_msec() + _STOP_MS
	while is_running() and url and Time.get_ticks_msec() < give_up_at:
		OS.delay_msec(2)
		poll()
	_child = {}


## As of the last [method poll].
func is_running() -> bool:
	return not _child.is_empty()


func start() -> void:
	if final_error:
		return
	if OS.has_feature("web"):
		fault = "A web export cannot start a sidecar. Set folkmind/sidecar/url."
		return
	_executable = _Finder.find()
	if _executable.is_empty():
		fault = _Finder.describe_why_missing()
		return
	var may_move := _get_policy() == "separate" and not _given_folders.has(_folder)
	var arguments := ["serve", "--data", _as_argument(_given_folders.get(_folder, _folder))]
	arguments.append_array(["--port", "0", "--exit-with", str(OS.get_process_id())])
	arguments.append_array(["--game-instances", str(_MOST_INSTANCES if may_move else 1)])
	var model: String = _Settings.get_value("sidecar/embedding_model")
	if model:
		arguments.append_array(["--embedding-model", _as_argument(model)])
	var tokenizer := _Settings.get_text("FOLKMIND_TOKENIZER", "sidecar/tokenizer")
	if tokenizer:
		arguments.append_array(["--tokenizer", _as_argument(tokenizer)])
	_export_model_settings()
	_stdout.clear()
	_stderr.clear()
	_own_error = ""
	_refused_connections = 0
	_child = OS.execute_with_pipe(_executable, arguments, false)
	fault = "" if is_running() else "%s could not be started." % _executable


## Checks whether the sidecar is ready or has ended. It also empties the pipes, because a full pipe
## would freeze the sidecar.
func poll() -> void:
	if not is_running():
		return
	# Asked first, so that the last output of a sidecar that has ended is read below.
	var is_alive := OS.is_process_running(_child.pid)
	_stderr = (_stderr + _drain(_child.stderr)).slice(-_KEPT_OUTPUT_BYTES)
	var printed := _drain(_child.stdio)
	if url.is_empty():
		_read_lines(printed)
	if not is_alive:
		var code := OS.get_process_exit_code(_child.pid)
		var output := get_error_output()
		fault = "%s ended with code %d. %s" % [_executable, code, output if output else _NO_REASON]
		url = ""
		_child = {}


## A sidecar that runs and takes no connections is ended, so that the next attempt starts another.
func note_connection(was_taken: bool) -> void:
	_refused_connections = 0 if was_taken else _refused_connections + 1
	if _refused_connections == _REFUSALS_TO_RESTART:
		OS.kill(_child.pid)
		fault = "%s took no connections." % _executable
		url = ""
		_child = {}


func get_error_output() -> String:
	if _own_error or _stderr.is_empty():
		return _own_error
	if OS.has_feature("windows"):
		# A launcher writes in the system's code page, which Godot 4.4 can read only as Latin-1.
		var bytes: Variant = _stderr
		var is_old: bool = Engine.get_version_info().hex < 0x040500
		var text: String = (
			bytes.get_string_from_ascii() if is_old else bytes.get_string_from_multibyte_char()
		)
		return text.strip_edges()
	var start_at := 0
	# The kept tail may begin inside a character.
	while start_at < _stderr.size() and _stderr[start_at] & 0xC0 == 0x80:
		start_at += 1
	return _stderr.slice(start_at).get_string_from_utf8().strip_edges()


func _as_argument(path: String) -> String:
	var located := _Finder.locate(path)
	# Godot quotes an argument without escaping it, so a last backslash would swallow the quote.
	return located.replace("\\", "/") if OS.has_feature("windows") else located


## These go through the environment, because Windows would damage the quotes of JSON in an argument.
func _export_model_settings() -> void:
	if _Settings.get_text("FOLKMIND_MODEL", "model/name").is_empty():
		return
	for key: String in ["name", "url", "provider", "mode", "timeout", "options"]:
		var variable := "FOLKMIND_MODEL" + ("" if key == "name" else "_" + key.to_upper())
		var text := _Settings.get_text(variable, "model/" + key)
		if text:
			OS.set_environment(variable, text)


func _read_lines(printed: PackedByteArray) -> void:
	_stdout.append_array(printed)
	var end := _stdout.find(0x0A)
	while end >= 0:
		var json := JSON.new()
		if json.parse(_stdout.slice(0, end).get_string_from_ascii()) == OK:
			var line: Dictionary = json.data if json.data is Dictionary else {}
			if line.has_all(["url", "token"]):
				_note_ready(line)
			elif line.has_all(["error", "code", "is_running"]):
				_note_error(line)
		_stdout = _stdout.slice(end + 1)
		end = _stdout.find(0x0A)
	_stdout = _stdout.slice(-_KEPT_OUTPUT_BYTES)


func _note_ready(line: Dictionary) -> void:
	url = str(line.url)
	token = str(line.token)
	if line.has("own_folder"):
		print("Folkmind: the game runs more than once. This instance uses ", line.own_folder)
	_given_folders[_folder] = line.get("own_folder", _given_folders.get(_folder, _folder))


func _note_error(line: Dictionary) -> void:
	_own_error = "%s [%s]" % [line.error, line.code]
	if line.code != "folder_in_use":
		return
	final_error = {
		"code": line.code if line.is_running else "unavailable",
		"message": "%s This instance stores nothing until it is started again." % line.error,
	}
	if _get_policy() == "alert" and DisplayServer.get_name() != "headless":
		OS.alert(tr(_ALERT), ProjectSettings.get_setting("application/config/name"))


func _get_policy() -> String:
	var policy: String = _Settings.get_value("sidecar/second_instance")
	if policy == "auto":
		# A player must not be shown an empty set of saves, or play on in a second one.
		return "separate" if OS.has_feature("editor") else "alert"
	return policy


func _drain(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	for _read in _READS_PER_POLL:
		var chunk := pipe.get_buffer(_KEPT_OUTPUT_BYTES) if pipe.is_open() else PackedByteArray()
		if chunk.is_empty():
			break
		bytes.append_array(chunk)
	return bytes
