extends RefCounted
## Decides how long to wait for a request, and whether the sidecar is frozen.
##
## Only the time without any answer counts toward a deadline. Each answer to an earlier request
## starts the count again. So does the answer to a ping from a local sidecar, which is then working.
## But for that it is waited for only up to the bulk deadline.

const _Settings := preload("../settings.gd")
const _Heartbeat := preload("heartbeat.gd")
const _Link := preload("link.gd")
const _Request := preload("request.gd")

## A request gets one more millisecond for this many bytes of the writes that were sent before it.
const _BYTES_PER_MS := 256
## A local sidecar is asked whether it is alive after this share of the read deadline.
const _SHARE_BEFORE_ASKING := 0.2

## The import at the first start, until it is answered. Reads must wait for it.
var start_up_request: _Request

var _link: _Link
var _read_ms: int = _Settings.get_value("deadlines/read_ms")
var _write_ms: int = _Settings.get_value("deadlines/write_ms")
var _bulk_ms: int = _Settings.get_value("deadlines/bulk_ms")
var _heard_at := 0
var _alive_at := 0
var _asked_at := 0
## When the unanswered ping was sent, or -1. The ping checks that the sidecar is still alive.
var _pinged_at := -1


func _init(link: _Link) -> void:
	_link = link


func begin(request: _Request) -> void:
	request.made_at = _link.now
	if request.is_bulk or start_up_request:
		request.deadline_ms = _bulk_ms
	elif _is_blocking_read(request) and _link.has_opened:
		request.deadline_ms = _read_ms
	else:
		request.deadline_ms = maxi(_read_ms, _write_ms)
	if request.waiter == _Request.Waiter.COROUTINE:
		# An awaited call blocks no frames, so it can wait until a dead connection is noticed.
		request.deadline_ms += _Heartbeat.BEATS_TO_DROP * _link.heartbeat.interval_ms


## Start-up has its own deadline, so its time does not count toward a request's deadline.
func ignore_start_up_time() -> void:
	if _link.state == _Link.State.LAUNCHING or not _link.has_opened:
		_heard_at = _link.now


func note_progress() -> void:
	_heard_at = _link.now
	_pinged_at = -1


func note_sign_of_life() -> void:
	_pinged_at = -1
	if _link.heartbeat.interval_ms == 0:
		_alive_at = _link.now


func clear_ping() -> void:
	_pinged_at = -1


func is_frozen() -> bool:
	return _pinged_at >= 0 and _link.now - _pinged_at >= _read_ms


func describe_freeze() -> Dictionary:
	return {"code": "unavailable", "message": "The sidecar does not answer, even to a ping."}


## Returns an error if it is time to stop waiting, or else nothing. A missed deadline sends a ping.
func check(request: _Request, bytes_ahead: int) -> Dictionary:
	var immediate_error := _find_immediate_error(request)
	if immediate_error:
		return immediate_error
	if request.operation == "wait_for_reply" and request.waiter == _Request.Waiter.COROUTINE:
		# A turn has the model's own timeout, so only a silent sidecar ends this wait.
		request.made_at = maxi(request.made_at, _find_last_sign_of_life())
	var waited := _link.now - maxi(request.made_at, _heard_at)
	var silence := mini(waited, _link.now - _alive_at) if waited < _bulk_ms else waited
	var idle_ms := mini(silence, _link.now - _asked_at)
	if idle_ms >= _read_ms * _SHARE_BEFORE_ASKING and _link.heartbeat.interval_ms == 0:
		_asked_at = _link.now
		_link.ping()
	if silence < request.deadline_ms:
		return {}
	@warning_ignore("integer_division")
	var extra_ms := mini(bytes_ahead / _BYTES_PER_MS, _write_ms)
	if silence < request.deadline_ms + extra_ms:
		return {}
	if _is_unreachable():
		return _link.last_failure
	if _pinged_at < 0:
		_pinged_at = _link.now
		_link.ping()
	var message := "%s: the sidecar gave no answer for %d ms." % [request.operation, silence]
	return {"code": "timeout", "message": message}


## Returns the reason not to wait at all, or nothing.
func _find_immediate_error(request: _Request) -> Dictionary:
	if _link.error or _link.state == _Link.State.OPEN:
		return _link.error
	if _is_unreachable():
		# The game cannot fetch a token while it is blocked.
		var is_blocked := request.waiter != _Request.Waiter.COROUTINE
		if _is_blocking_read(request) or (is_blocked and _link.last_failure.code == "unauthorized"):
			return _link.last_failure
	if _link.has_opened and _link.state <= _Link.State.LAUNCHING and _is_blocking_read(request):
		return {"code": "unavailable", "message": "The sidecar is gone. The addon is reconnecting."}
	return _Request.NO_ERROR


## A hosted world's link stays open only while its heartbeat is answered.
func _find_last_sign_of_life() -> int:
	var is_hosted := _link.heartbeat.interval_ms > 0
	return _link.now if is_hosted and _link.state == _Link.State.OPEN else _alive_at


## Whether a hosted world cannot be reached now. It may be back soon.
func _is_unreachable() -> bool:
	return _link.heartbeat.interval_ms > 0 and not _link.last_failure.is_empty()


## An ordinary blocking read, which a game may make in every frame.
func _is_blocking_read(request: _Request) -> bool:
	return (
		request.waiter == _Request.Waiter.BLOCKED_CALLER and not (request.writes or request.is_bulk)
	)
