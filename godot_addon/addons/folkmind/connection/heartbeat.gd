extends RefCounted
## Decides when to ping a hosted sidecar that is silent, and when to close its connection.
##
## All times are on the link's clock, which stops while the game is not running frames.

enum Action { WAIT, PING, DROP }

const _MessageSocket := preload("../wire/message_socket.gd")

## While an answer is awaited, the connection is closed after this many intervals without a message.
const BEATS_TO_DROP := 3
const _IDLE_BEATS := 10
const _MAX_TIMEOUT_FACTOR := 16

## This is 0 for a local sidecar, whose connection is never closed for silence.
var interval_ms := 0

var _heard_at := 0
var _idle_at := 0
var _pinged_at := -1
var _has_heard := false
var _drained := 0
var _was_backed_up := false
var _timeout_factor := 1


func begin(seconds: float, now: int) -> void:
	interval_ms = ceili(1000 * seconds)
	_heard_at = now
	_pinged_at = -1
	_has_heard = false
	_was_backed_up = false


func note_message(now: int) -> void:
	_heard_at = now
	_pinged_at = -1
	_has_heard = true
	_timeout_factor = 1


## Returns an [enum Action].
func choose_action(now: int, awaits_answer: bool, socket: _MessageSocket) -> int:
	var drained := socket.count_drained_bytes()
	# A backlog that moves is being read, and a ping would only be waiting behind it.
	if _was_backed_up and drained > _drained:
		_heard_at = now
		_pinged_at = -1
	_drained = drained
	_was_backed_up = socket.is_backed_up()
	if not awaits_answer:
		_idle_at = now
	if _pinged_at < 0:
		var is_due := now - maxi(_heard_at, _idle_at) >= interval_ms
		if is_due or now - _heard_at >= _IDLE_BEATS * interval_ms:
			_pinged_at = now
			return Action.PING
	elif now - _pinged_at >= (BEATS_TO_DROP - 1) * interval_ms * _timeout_factor:
		if not _has_heard:
			# On a slow enough line, a replay would otherwise be cut off every time.
			_timeout_factor = mini(2 * _timeout_factor, _MAX_TIMEOUT_FACTOR)
		return Action.DROP
	return Action.WAIT
