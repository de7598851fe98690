extends RefCounted
## Tries each URL and follows redirects, until a sidecar answers the hello or all have failed.
##
## Times are on the link's clock, which stops while the game is not running frames.

const _Protocol := preload("../generated/protocol.gd")
const _MessageSocket := preload("../wire/message_socket.gd")
const _Writer := preload("../wire/msgpack_writer.gd")
const _Settings := preload("../settings.gd")
const _Address := preload("address.gd")
const _Heartbeat := preload("heartbeat.gd")
const _Route := preload("route.gd")

const _HANDSHAKE_MS := _Protocol.HANDSHAKE_SECONDS * 1000
const _SHORTEST_CONNECT_MS := 1000

var route: _Route
var socket: _MessageSocket
var url := ""
## Empty until it is sent on the present socket.
var hello_sent := {}
## Why the round failed, or empty if it has not. [member may_be_temporary] says whether the failure
## may end by itself.
var failure := {}
var may_be_temporary := true
## The heartbeat interval of the last sidecar that was reached.
var heartbeat_ms := 0
var certificate: String = _Settings.get_value("sidecar/trusted_certificate")

var _start_ms: int = _Settings.get_value("deadlines/start_ms")
var _hello_ms := _HANDSHAKE_MS
var _now := 0
var _since := 0
var _real_since := 0


func begin_round(now: int) -> void:
	_now = now
	route.begin_round()
	_go_on_to(route.take_next())


func follow_redirect(redirect: Dictionary, now: int) -> void:
	_now = now
	_go_on_to(route.take_redirect(url, str(redirect.get("url", ""))))


## Returns the hello's answer and the messages after it, or nothing as long as there is none.
func poll(hello: Dictionary, now: int) -> Array:
	_now = now
	var messages := socket.poll()
	for index in messages.size():
		var message: Array = messages[index]
		if message[0] == _Protocol.Tag.REPLY:
			_hello_ms = _HANDSHAKE_MS
			return messages.slice(index)
		if message[0] == _Protocol.Tag.ERROR:
			_handle_refusal(message[2], hello.token)
			return []
	if socket.is_open() and hello_sent.is_empty():
		hello_sent = hello
		socket.set_no_delay()
		socket.send(_Writer.new().pack(hello))
	elif socket.is_closed():
		_handle_close()
	elif now - _since > _get_allowed_ms():
		if hello_sent:
			# It took the connection, so it may be alive and opening a large world.
			_hello_ms = mini(2 * _hello_ms, _start_ms)
		_skip(describe("does not answer."), heartbeat_ms > 0 or route.is_moving)
	return []


func close_socket() -> void:
	if socket:
		socket.close()
	socket = null


func describe(what_it_did: String) -> Dictionary:
	return unavailable("The sidecar at %s %s" % [url, what_it_did])


static func unavailable(message: String) -> Dictionary:
	return {"code": "unavailable", "message": message.strip_edges()}


## Connects to the round's next URL. If there is none, the round has failed.
func _go_on_to(next_url: String, is_temporary := true) -> void:
	close_socket()
	may_be_temporary = is_temporary
	failure = {} if next_url else route.get_round_error()
	if failure:
		return
	url = next_url
	var is_secure := url.begins_with("wss://")
	var needs_file := is_secure and certificate and not OS.has_feature("web")
	var trust := _Address.load_trust(certificate) if needs_file else null
	if not (is_secure or url.begins_with("ws://")):
		_skip(unavailable("The sidecar's URL must start with ws:// or wss://: " + url), false)
	elif needs_file and trust == null:
		var text := "folkmind/sidecar/trusted_certificate names %s, which is no PEM certificate."
		_skip(unavailable(text % certificate), false)
	else:
		socket = _MessageSocket.new(url, trust)
		hello_sent = {}
		_since = _now
		_real_since = Time.get_ticks_msec()


func _skip(cause: Dictionary, is_temporary := true) -> void:
	route.note_failure(url, cause)
	_go_on_to(route.take_next(), is_temporary)


func _handle_close() -> void:
	if _was_game_paused():
		_go_on_to(url)
	elif url.begins_with("wss://") and hello_sent.is_empty():
		# Godot does not say which it was.
		var advice := "To trust your own certificate, set folkmind/sidecar/trusted_certificate."
		_skip(describe("is not reachable, or its certificate is not trusted. " + advice))
	else:
		_skip(describe("refused the connection. " + socket.get_close_reason()))


func _handle_refusal(refusal: Dictionary, token: String) -> void:
	var cause := {"code": refusal.code, "message": refusal.message}
	if refusal.code == "redirect":
		follow_redirect(refusal, _now)
	elif _was_game_paused() or hello_sent.get("token", token) != token:
		_go_on_to(url)
	elif refusal.retryable:
		_skip(cause)
	else:
		close_socket()
		failure = cause
		may_be_temporary = refusal.code == "unauthorized" and heartbeat_ms > 0


func _get_allowed_ms() -> int:
	var allowed := _HANDSHAKE_MS
	if hello_sent:
		allowed = _hello_ms if heartbeat_ms or route.has_choice() else _start_ms
	elif heartbeat_ms:
		allowed = clampi(_Heartbeat.BEATS_TO_DROP * heartbeat_ms, _SHORTEST_CONNECT_MS, allowed)
	return mini(allowed, _start_ms)


## Whether the game paused during the handshake for so long that the sidecar may have given up.
func _was_game_paused() -> bool:
	var paused_ms := (Time.get_ticks_msec() - _real_since) - (_now - _since)
	return 2 * paused_ms > _HANDSHAKE_MS
