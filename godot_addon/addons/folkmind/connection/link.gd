extends RefCounted
## Keeps one world connected. It starts the sidecar and sends the hello. After a failure, it waits
## and tries again.

## The hello was answered.
signal opened(epoch: int)
## An open connection ended.
signal lost
## An attempt to connect failed for a new reason.
signal failed(error: Dictionary)
## A sidecar refused the token. The same token is tried again from time to time, until there is a
## new one.
signal token_refused(world: String)

enum State { DOWN, LAUNCHING, DIALING, OPEN }

const _Protocol := preload("../generated/protocol.gd")
const _MessageSocket := preload("../wire/message_socket.gd")
const _Writer := preload("../wire/msgpack_writer.gd")
const _Settings := preload("../settings.gd")
const _Address := preload("address.gd")
const _BackOff := preload("back_off.gd")
const _Dialer := preload("dialer.gd")
const _Heartbeat := preload("heartbeat.gd")
const _Route := preload("route.gd")
const _SidecarProcess := preload("sidecar_process.gd")

## The request id of pings and subscriptions, whose answers only show that the sidecar is alive.
const CONTROL_ID := 1
const _LONGEST_TICK_MS := 100
const _PROCESS_POLL_MS := 50
## A longer gap between ticks may have ended the connection. For the same time after such a gap, the
## gap is taken as the cause of a lost connection.
const _GAME_PAUSE_MS := 1000
## This many failures after a good connection are normal: a sidecar that is stopping refuses
## connections. They also leave time to replace the game's own sidecar if it takes none.
const _UNREPORTED_FAILURES := 5
const _NO_ADDRESS := {
	"code": "unavailable",
	"message": "There is no sidecar yet. Call use_server, or set folkmind/sidecar/url.",
}

var state: int = State.DOWN
## Why the last attempt failed. Empty while open, on the first attempt and just after a loss.
var error := {}
## Like [member error], but it also holds a failure that is not reported because it should end soon.
var last_failure := {}
var has_opened := false
## Whether the token of the last accepted hello has the scope [code]admin[/code].
var is_admin := true
var heartbeat := _Heartbeat.new()
var address: _Address
var world: String
## A clock in milliseconds that runs only while the game polls. It almost stops at a breakpoint or
## in a long load, so that this time does not count against the sidecar.
var now := 0
## The names of the events that the game listens to.
var events: Array = []
## Null unless it is open.
var socket: _MessageSocket
var url: String:
	get:
		return _dialer.url

var _hello := {"op": "hello", "protocol": _Protocol.VERSION}
var _subscribed: Array = []
var _start_ms: int = _Settings.get_value("deadlines/start_ms")
var _process: _SidecarProcess
var _process_polled_at := 0
var _real_now := Time.get_ticks_msec()
var _state_since := 0
var _real_state_since := 0
var _down_since := 0
var _resumed_at := -_GAME_PAUSE_MS
var _back_off := _BackOff.new()
var _dialer := _Dialer.new()


func _init(world_name: String, first_address: _Address) -> void:
	world = world_name
	address = first_address
	_hello.client = Crypto.new().generate_random_bytes(16).hex_encode()
	if address.is_own:
		_process = _SidecarProcess.acquire(_Settings.get_data_folder())


## Does the next step of connecting. If the connection is open, it returns the messages that
## arrived.
func poll() -> Array:
	tick()
	if _process and (state == State.LAUNCHING or _real_now >= _process_polled_at):
		_process_polled_at = _real_now + _PROCESS_POLL_MS
		_process.poll()
	if state == State.OPEN:
		var messages := socket.poll()
		if not messages.is_empty():
			if heartbeat.interval_ms:
				heartbeat.note_message(now)
			return messages
		if not socket.is_closed():
			return messages
		_lose("closed the connection. " + socket.get_close_reason())
	if state == State.DOWN and _back_off.is_due(_real_now):
		_attempt()
	if state == State.LAUNCHING:
		_await_launch()
	if state == State.DIALING:
		return _dial()
	return []


func tick() -> void:
	var real_now := Time.get_ticks_msec()
	now += mini(real_now - _real_now, _LONGEST_TICK_MS)
	if real_now - _real_now > _GAME_PAUSE_MS:
		_resumed_at = now
	_real_now = real_now


## Pings a hosted sidecar that is silent, and closes the connection if it still does not answer.
func watch(awaits_answer: bool) -> void:
	match heartbeat.choose_action(now, awaits_answer, socket):
		_Heartbeat.Action.PING:
			ping()
		_Heartbeat.Action.DROP:
			last_failure = _dialer.describe("stopped answering.")
			_lose("stopped answering.")


## Connects again as the same client, unless the new address is the same as the present one.
func use_address(new_address: _Address) -> void:
	var is_same_place := new_address.urls == address.urls and new_address.token == address.token
	address = new_address
	if state == State.DOWN or not is_same_place:
		_drop_socket()
		_dialer.route = null
		retry_now()


## An open connection stays: the sidecar closes it when the token that it began with expires.
func set_token(token: String) -> void:
	address = address.with_token(token)
	_back_off.note_new_token()
	if last_failure.get("code") == "unauthorized":
		error = {}
		last_failure = {}


## What another connection to the same world needs.
func get_address() -> Dictionary:
	return {"url": url, "token": _get_token(), "world": world, "certificate": _dialer.certificate}


## The sidecar answered a request, so it does not crash at every start.
func mark_healthy() -> void:
	_back_off.failures = 0
	_dialer.route.note_arrival()


## Ends the back-off, for a last attempt before quitting.
func retry_now() -> void:
	if state == State.DOWN:
		_back_off.end()
		error = {}
		last_failure = {}


func follow_redirect(redirect: Dictionary) -> void:
	_drop_socket()
	_dialer.follow_redirect(redirect, now)
	_enter(State.DIALING)


## Tells an open connection of a change to [member events].
func update_subscription() -> void:
	if events != _subscribed:
		_subscribed = events
		_send_control({"op": "subscribe", "args": {"events": events}})


## Its answer has the id [constant CONTROL_ID].
func ping() -> void:
	if state == State.OPEN:
		_send_control({"op": "ping"})


## Why it will never connect, or nothing if it still may.
func get_final_error() -> Dictionary:
	return _process.final_error if _process else {}


func is_remote() -> bool:
	return not (url.is_empty() or _Address.is_loopback(url))


func close() -> void:
	_dialer.close_socket()
	# Nothing will poll it again, and a sidecar that is stopping would wait for the goodbye.
	if socket:
		socket.abort()
	if _process:
		_process.release()
	_process = null


func _send_control(message: Dictionary) -> void:
	message.id = CONTROL_ID
	socket.send(_Writer.new().pack(message))


func _attempt() -> void:
	if _process:
		_process.poll()
		if not _process.is_running():
			_process.start()
		_enter(State.LAUNCHING)
	elif address.is_pending():
		error = _NO_ADDRESS
	else:
		if _dialer.route == null:
			_dialer.route = _Route.new(address.urls)
			_down_since = now
			error = {}
		_begin_round()


func _await_launch() -> void:
	if _process.final_error:
		_fail(_process.final_error, false)
	elif not _process.is_running():
		_fail(_Dialer.unavailable("The sidecar did not start. " + _process.fault), false)
	elif _process.url:
		_dialer.route = _Route.new([_process.url])
		_begin_round()
	elif now - _state_since > _start_ms:
		var text := "The sidecar is not ready after %d ms. %s"
		_fail(_Dialer.unavailable(text % [_start_ms, _process.get_error_output()]), false)


func _begin_round() -> void:
	_dialer.begin_round(now)
	_enter(State.DIALING)


func _dial() -> Array:
	if _process and _process.url.is_empty():
		# On Windows, Godot keeps dialing a closed port until the time is up.
		_fail(_dialer.describe("has ended."))
		return []
	var hello := _hello.merged({"world": world, "token": _get_token(), "events": events})
	var messages := [] if _dialer.failure else _dialer.poll(hello, now)
	var is_own := _process != null and _process.url == url
	var is_own_and_deaf := is_own and _dialer.hello_sent.is_empty()
	if is_own and (messages or _dialer.failure):
		_process.note_connection(not is_own_and_deaf)
	if messages:
		_open(messages.pop_front()[2])
	elif _dialer.failure:
		if _dialer.failure.code == "unauthorized" and not address.is_own:
			_back_off.await_token(_real_now)
			token_refused.emit(world)
		_fail(_dialer.failure, _dialer.may_be_temporary or is_own_and_deaf)
	return messages


func _get_token() -> String:
	return _process.token if _process else address.token


func _open(welcome: Dictionary) -> void:
	error = {}
	last_failure = {}
	has_opened = true
	is_admin = "admin" in welcome.get("scopes", ["admin"])
	socket = _dialer.socket
	_subscribed = _dialer.hello_sent.events
	heartbeat.begin(welcome.get("heartbeat", 0), now)
	_dialer.heartbeat_ms = heartbeat.interval_ms
	_enter(State.OPEN)
	opened.emit(welcome.epoch)


func _lose(what_it_did: String) -> void:
	# A sidecar drops a game that has paused. It is still the right sidecar to try first.
	if now - _resumed_at >= _GAME_PAUSE_MS:
		_dialer.route.put_last(url)
	if _real_now - _real_state_since > _BackOff.LONGEST_MS:
		_back_off.failures = 0
	_fail(_dialer.describe(what_it_did))


func _fail(cause: Dictionary, may_be_temporary := true) -> void:
	var was_open := state == State.OPEN
	_drop_socket()
	if not was_open:
		last_failure = cause
	var is_hosted := heartbeat.interval_ms > 0 or (not address.is_own and _dialer.route.is_moving)
	var is_take_over := may_be_temporary and is_hosted and now - _down_since < _start_ms
	_back_off.note_failure(_real_now, has_opened, is_take_over)
	var may_recover := has_opened or (address.is_own and now < _start_ms)
	var is_early_failure := may_recover and _back_off.failures <= _UNREPORTED_FAILURES
	if is_take_over or (may_be_temporary and is_early_failure):
		return
	var is_new_cause: bool = error.get("code") != cause.code
	error = cause
	if is_new_cause:
		failed.emit(error)


func _drop_socket() -> void:
	var was_open := state == State.OPEN
	_dialer.close_socket()
	socket = null
	_enter(State.DOWN)
	if was_open:
		_down_since = now
		lost.emit()


func _enter(new_state: int) -> void:
	state = new_state
	_state_since = now
	_real_state_since = _real_now
