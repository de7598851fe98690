extends RefCounted
## The sidecar that this game started for a data folder.
##
## A folder takes only one sidecar, so all worlds and all managers of a game share it.

const _SidecarProcess := preload("sidecar_process.gd")
const _Finder := preload("sidecar_finder.gd")
const _Settings := preload("../settings.gd")

const _KEPT_OUTPUT_BYTES := 4096
const _READS_PER_POLL := 64
const _STOP_MS := 2000

static var _by_folder := {}

## Where it listens. Empty until it is ready.
var url := ""
var token := ""
## Why it is not running.
var fault := ""

var _folder := ""
var _users := 0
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
	if OS.has_feature("web"):
		fault = "A web export cannot start a sidecar. Set folkmind/sidecar/url."
		return
	_executable = _Finder.find()
	if _executable.is_empty():
		fault = _Finder.describe_why_missing()
		return
	var arguments := ["serve", "--data", _as_argument(_folder), "--port", "0"]
	arguments.append_array(["--exit-with", str(OS.get_process_id())])
	var model: String = _Settings.get_value("sidecar/embedding_model")
	if model:
		arguments.append_array(["--embedding-model", _as_argument(model)])
	var tokenizer := _Settings.get_text("FOLKMIND_TOKENIZER", "sidecar/tokenizer")
	if tokenizer:
		arguments.append_array(["--tokenizer", _as_argument(tokenizer)])
	_export_model_settings()
	_stdout.clear()
	_stderr.clear()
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
		_read_ready_line(printed)
	if not is_alive:
		var code := OS.get_process_exit_code(_child.pid)
		fault = "%s ended with code %d. %s" % [_executable, code, get_error_output()]
		url = ""
		_child = {}


func get_error_output() -> String:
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


func _read_ready_line(printed: PackedByteArray) -> void:
	_stdout.append_array(printed)
	var end := _stdout.find(0x0A)
	while end >= 0:
		var json := JSON.new()
		if json.parse(_stdout.slice(0, end).get_string_from_ascii()) == OK:
			if json.data is Dictionary and json.data.has_all(["url", "token"]):
				url = str(json.data.url)
				token = str(json.data.token)
		_stdout = _stdout.slice(end + 1)
		end = _stdout.find(0x0A)
	_stdout = _stdout.slice(-_KEPT_OUTPUT_BYTES)


func _drain(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	for _read in _READS_PER_POLL:
		var chunk := pipe.get_buffer(_KEPT_OUTPUT_BYTES) if pipe.is_open() else PackedByteArray()
		if chunk.is_empty():
			break
		bytes.append_array(chunk)
	return bytes
