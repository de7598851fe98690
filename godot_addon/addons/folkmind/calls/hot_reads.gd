extends RefCounted
## Keeps the held answers tied to the world in use, and decides when one of them may be given.

## What a held answer is worth.
enum Verdict { ASK, CURRENT, STALE }

const _Protocol := preload("../generated/protocol.gd")
const _Session := preload("../connection/session.gd")
const _HeldAnswers := preload("held_answers.gd")

## After this time, a read first looks for the changes that other clients have made.
const _TRUST_USEC := 2000

## Only one manager at a time uses its shortcuts, so that each sees what another has just stored.
static var _last_used: WeakRef = weakref(null)

var held := _HeldAnswers.new()
## False until the sidecar has shown that it knows how to keep answers current.
var can_hold := false

var _session: _Session
## The watched characters, as a set.
var _watched := {}
## Tells the messages that answer the latest "hold" from those that were already on their way.
var _generation := 0
var _is_hosted := false
var _is_remote := false
var _look_again_at := 0


func use_session(session: _Session) -> void:
	if session == _session:
		return
	if _session:
		_session.link.opened.disconnect(_begin)
		_session.link.lost.disconnect(_end)
		_session.answers_changed.disconnect(_take_changes)
	_session = session
	session.link.opened.connect(_begin)
	session.link.lost.connect(_end)
	session.answers_changed.connect(_take_changes)
	held.keep_only({})
	_end()
	if session.link.socket:
		_begin()


## Is told of every call that is not answered from what is held.
func note_call(operation: String, arguments: Dictionary) -> void:
	held.trusted_until = 0
	_take_turn()
	if operation == "watch_agents" or operation == "unwatch_agents":
		_note_watching(arguments.names, operation == "watch_agents")


## Whether the connection should be read before the next answer.
func is_look_due() -> bool:
	_take_turn()
	var now := Time.get_ticks_usec()
	if now < _look_again_at:
		return false
	_look_again_at = now + _TRUST_USEC
	# A read that is about to block reads the connection anyway.
	return _is_hosted or _session.has_seen_own_writes() or not _session.is_answering()


## Returns a [enum Verdict] on the answer that was found last.
func judge() -> int:
	if not _session.is_answering():
		return Verdict.STALE
	if held.is_current and _session.has_seen_own_writes():
		return Verdict.CURRENT
	if not (_is_hosted and held.was_watched):
		return Verdict.ASK
	return Verdict.CURRENT if held.is_current and _session.count_writes() == 0 else Verdict.STALE


## Lets the manager repeat this answer, and others like it, without asking this object.
func trust(operation: String, arguments: Array, answer: Variant) -> void:
	# With a hosted sidecar, the same verdict holds only for all the watched answers.
	if held.was_watched or not _is_hosted:
		held.add_shortcut(operation, arguments, answer)
		held.trusted_until = _look_again_at


func _take_turn() -> void:
	var other: RefCounted = _last_used.get_ref()
	if other != self:
		if other:
			other.held.trusted_until = 0
		_last_used = weakref(self)
		_look_again_at = 0


func _note_watching(names: Array, is_watched: bool) -> void:
	for name: Variant in names:
		if not ((name is String or name is StringName) and _HeldAnswers.is_valid_argument(name)):
			return  # The sidecar refuses the whole call.
	for name: String in names:
		if not is_watched:
			_watched.erase(name)
		elif _watched.size() < _Protocol.MAX_COUNT:
			_watched[name] = true


func _begin(_epoch := 0) -> void:
	var link := _session.link
	_is_remote = link.is_remote()
	_is_hosted = _is_remote or link.heartbeat.interval_ms > 0 or OS.has_feature("web")
	_generation += 1
	_session.send_control("hold", {"generation": _generation, "watched": _watched.keys()})


func _end() -> void:
	can_hold = false
	held.is_current = false
	held.trusted_until = 0


func _take_changes(message: Array) -> void:
	if message[1] != _generation:
		return
	if not can_hold:
		can_hold = true
		held.keep_only(_watched)
	held.trusted_until = 0
	held.is_current = message[2]
	held.set_clock(message[3], message[4] if _is_remote else null)
	for change: Array in message[5]:
		held.change(change[0], change[1], change[2], change[3])
