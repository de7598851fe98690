extends RefCounted
## Keeps one world's connection up: starts the sidecar, says hello, and tries again with back-off.

## The hello was answered.
signal opened(epoch: int)
## An open connection ended.
signal lost
## An attempt to connect failed for a new reason.
signal failed(error: Dictionary)

enum State { DOWN, LAUNCHING, CONNECTING, GREETING, OPEN }

const _Protocol := preload("../generated/protocol.gd")
const _MessageSocket := preload("../wire/message_socket.gd")
const _Writer := preload("../wire/msgpack_writer.gd")
const _Settings := preload("../settings.gd")
const _SidecarProcess := preload("sidecar_process.gd")

## The request id of pings and subscriptions, whose answers only show that the sidecar is alive.
const ASIDE_ID := 1
const _LONGEST_TICK_MS := 100
const _PROCESS_POLL_MS := 50
const _FIRST_DELAY_MS := 50
const _LONGEST_DELAY_MS := 10000
## So many failures after a good connection are expected: a dying sidecar refuses connections.
const _FORGIVEN_FAILURES := 5
const _MAX_REDIRECTS := 5

var state: int = State.DOWN
## Why the last attempt failed. Empty while open, on the first attempt and just after a loss.
var error := {}
var has_opened := false
## Milliseconds of attention. A game at a breakpoint or in a long load barely moves this clock, so
## it does not blame the sidecar for its own absence.
var now := 0
## The names of the events that the game listens to.
var events: Array = []
var socket: _MessageSocket
var url := ""

var _hello := {"op": "hello", "protocol": _Protocol.VERSION}
var _configured_url := _Settings.get_text("FOLKMIND_URL", "sidecar/url")
var _start_ms: int = _Settings.get_value("deadlines/start_ms")
var _process: _SidecarProcess
var _process_polled_at := 0
var _real_now := Time.get_ticks_msec()
var _state_since := 0
var _real_state_since := 0
var _retry_at := 0
var _failures := 0
var _redirects := 0


func _init(world: String) -> void:
	_hello.world = world
	_hello.client = Crypto.new().generate_random_bytes(16).hex_encode()
	_hello.token = _Settings.get_text("FOLKMIND_TOKEN", "sidecar/token")
	if _configured_url.is_empty():
		_process = _SidecarProcess.acquire(_Settings.get_data_folder())


## Moves the connection on, and returns the messages that arrived on an open one.
func poll() -> Array:
	tick()
	if _process and (state == State.LAUNCHING or _real_now >= _process_polled_at):
		_process_polled_at = _real_now + _PROCESS_POLL_MS
		_process.poll()
	if state == State.OPEN:
		var messages := socket.poll()
		if not messages.is_empty() or not socket.is_closed():
			return messages
		_fail_to_reach("closed the connection")
	if state == State.DOWN and _real_now >= _retry_at:
		_attempt()
	if state == State.LAUNCHING:
		_await_launch()
	if state == State.CONNECTING or state == State.GREETING:
		return _shake_hands()
	return []


func tick() -> void:
	var real_now := Time.get_ticks_msec()
	now += mini(real_now - _real_now, _LONGEST_TICK_MS)
	_real_now = real_now


## The sidecar answered a request, so it is not one that dies at every start.
func mark_healthy() -> void:
	_failures = 0
	_redirects = 0


## Ends the back-off, for a last attempt before quitting.
func retry_now() -> void:
	if state == State.DOWN:
		_retry_at = 0
		error = {}


func follow_redirect(redirect: Dictionary) -> void:
	_redirects += 1
	if _redirects > _MAX_REDIRECTS:
		_fail("unavailable", "Sidecars redirect this world in a circle, last from %s." % url)
	else:
		_drop_socket()
		_connect_to(redirect.get("url", ""))


## Tells an open connection of a change to [member events].
func update_subscription() -> void:
	if events != _hello.events:
		_hello.events = events
		_send_aside({"op": "subscribe", "args": {"events": events}})


## Its answer has the id [constant ASIDE_ID].
func ping() -> void:
	if state == State.OPEN:
		_send_aside({"op": "ping"})


func is_remote() -> bool:
	return not (url.is_empty() or "://127." in url or "://[::1]" in url)


func close() -> void:
	if socket:
		socket.close()
	if _process:
		_process.release()
	_process = null


func _send_aside(message: Dictionary) -> void:
	message.id = ASIDE_ID
	socket.send(_Writer.new().pack(message))


func _attempt() -> void:
	_redirects = 0
	if _process == null:
		_connect_to(_configured_url)
		return
	_process.poll()
	if not _process.is_running():
		_process.start()
	_enter(State.LAUNCHING)


func _await_launch() -> void:
	if not _process.is_running():
		_fail("unavailable", "The sidecar did not start. " + _process.fault, false)
	elif _process.url:
		_hello.token = _process.token
		_connect_to(_process.url)
	elif now - _state_since > _start_ms:
		var output := _process.get_error_output()
		_fail(
			"unavailable", "The sidecar is not ready after %d ms. %s" % [_start_ms, output], false
		)


func _connect_to(address: String) -> void:
	# Resolving this name can take 20 s on Windows.
	url = address.replace("ws://localhost:", "ws://127.0.0.1:")
	if url.begins_with("ws://") or url.begins_with("wss://"):
		socket = _MessageSocket.new(url)
		_enter(State.CONNECTING)
	else:
		_fail("unavailable", "The sidecar's URL must start with ws:// or wss://: " + url, false)


func _shake_hands() -> Array:
	var messages := socket.poll()
	for index in messages.size():
		var message: Array = messages[index]
		if message[0] == _Protocol.Tag.REPLY:
			error = {}
			has_opened = true
			_enter(State.OPEN)
			opened.emit(message[2].epoch)
			return messages.slice(index + 1)
		if message[0] == _Protocol.Tag.ERROR:
			_handle_refusal(message[2])
			return []
	var allowed := _start_ms
	if state == State.CONNECTING:
		allowed = mini(_start_ms, _Protocol.HANDSHAKE_SECONDS * 1000)
	if state == State.CONNECTING and socket.is_open():
		socket.set_no_delay()
		_hello.events = events
		socket.send(_Writer.new().pack(_hello))
		_enter(State.GREETING, false)
	elif socket.is_closed() and _was_absent():
		_connect_to(url)
	elif socket.is_closed():
		_fail_to_reach("refused the connection")
	elif now - _state_since > allowed:
		_fail("unavailable", "The sidecar at %s does not answer." % url, false)
	return []


func _handle_refusal(refusal: Dictionary) -> void:
	if refusal.code == "redirect":
		follow_redirect(refusal)
	elif _was_absent():
		_connect_to(url)
	else:
		_fail(refusal.code, refusal.message, refusal.retryable)


## Whether the game left the handshake half done for so long that the sidecar may have given up.
func _was_absent() -> bool:
	var absence := (_real_now - _real_state_since) - (now - _state_since)
	return absence > _Protocol.HANDSHAKE_SECONDS * 500


func _fail_to_reach(what_it_did: String) -> void:
	var reason := socket.get_close_reason()
	_fail("unavailable", "The sidecar at %s %s. %s" % [url, what_it_did, reason])


func _fail(code: String, message: String, may_pass := true) -> void:
	if state == State.OPEN and _real_now - _real_state_since > _LONGEST_DELAY_MS:
		_failures = 0
	_drop_socket()
	_retry_at = _real_now
	if _failures > 0 or not has_opened:
		_retry_at += mini(_FIRST_DELAY_MS << mini(_failures, 16), _LONGEST_DELAY_MS)
	_failures += 1
	if may_pass and has_opened and _failures <= _FORGIVEN_FAILURES:
		return
	var is_news: bool = error.get("code") != code
	error = {"code": code, "message": message.strip_edges()}
	if is_news:
		failed.emit(error)


func _drop_socket() -> void:
	var was_open := state == State.OPEN
	if socket:
		socket.close()
	socket = null
	_enter(State.DOWN)
	if was_open:
		lost.emit()


func _enter(new_state: int, restart_timer := true) -> void:
	state = new_state
	if restart_timer:
		_state_since = now
		_real_state_since = _real_now
