extends RefCounted
## Makes a manager's calls in the five ways: queued, blocking, hot, awaited and signalled.

const _Protocol := preload("../generated/protocol.gd")
const _Link := preload("../connection/link.gd")
const _Address := preload("../connection/address.gd")
const _Request := preload("../connection/request.gd")
const _Session := preload("../connection/session.gd")
const _Envelopes := preload("../wire/envelopes.gd")
const _Settings := preload("../settings.gd")
const _SignalQueue := preload("signal_queue.gd")
const _HotReads := preload("hot_reads.gd")
const _KnownAxes := preload("known_axes.gd")
const _Rows := preload("rows.gd")
const _StartUp := preload("start_up.gd")
const _Turns := preload("turns.gd")

## Writes are sent at the end of the frame, or earlier when this many are waiting.
const _CALLS_PER_POLL := 64
const _STALE := {
	"code": "stale",
	"message": "This is the last answer that the sidecar gave. It may have changed since.",
}

var hot := _HotReads.new()
var last_error := {}:
	set(error):
		last_error = error
		hot.held.trusted_until = 0
## For the performance monitors, which may reset the longest.
var calls_made := 0
var blocked_usec := 0
var longest_block_usec := 0

var _manager: Node
var _signals: _SignalQueue
var _turns: _Turns
var _envelopes := _Envelopes.new()
var _axes := _KnownAxes.new()
var _start_up := _StartUp.new()
var _address := _Address.from_settings()
var _session: _Session
## The sessions, by address and world. When the game leaves a world, its session stays until its
## requests are answered.
var _sessions := {}
## The requests that coroutines wait on, as a set.
var _suspended := {}
## An awaited call that may replace the world. Signals wait for it, because it may make them
## outdated.
var _replacement: _Request
var _calls_since_poll := 0
var _has_undrained_writes := false
## The last URL that a blocking call went to.
var _blocked_on_url := ""
var _has_warned_of_remote_blocking := false
var _is_web := OS.has_feature("web")
var _main_thread := OS.get_main_thread_id()


func _init(manager: Node) -> void:
	_manager = manager
	_signals = _SignalQueue.new(manager)
	_turns = _Turns.new(_signals)


## Returns whether the call was accepted.
func queue(operation: String, arguments: Dictionary, subject := "") -> bool:
	if _is_on_another_thread(operation):
		return false
	var request := _submit(operation, arguments, subject, _Request.Waiter.NOBODY)
	if last_error or request.error:
		last_error = request.error.duplicate()
	if not _manager.is_inside_tree():
		_poll()
	return request.error.is_empty()


## Gives a held answer if it can. The manager has already tried the shortcut to it.
func read_hot(
	operation: String, arguments: Dictionary, fallback: Variant, subject := ""
) -> Variant:
	if _is_on_another_thread(operation):
		return fallback
	start()
	if hot.is_look_due():
		_poll()
	var values := arguments.values()
	var answer: Variant = hot.held.find(operation, values)
	var verdict := _HotReads.Verdict.ASK if answer == null else hot.judge()
	if verdict == _HotReads.Verdict.ASK:
		# Its answer also brings all the held ones up to date.
		var result: Variant = block(operation, arguments, fallback, subject, answer == null)
		if answer == null or last_error.get("code") not in ["timeout", "unavailable"]:
			return result
		last_error = _STALE.duplicate()
	else:
		last_error = _STALE.duplicate() if verdict == _HotReads.Verdict.STALE else {}
		hot.trust(operation, values, answer)
	return hot.held.evaluate(answer)


func block(
	operation: String, arguments: Dictionary, fallback: Variant, subject := "", holds := false
) -> Variant:
	if _is_on_another_thread(operation):
		return fallback
	var started := Time.get_ticks_usec()
	var waiter := _Request.Waiter.BLOCKED_CALLER
	var request := _submit(operation, arguments, subject, waiter, false, holds and hot.can_hold)
	_session.block_on(request)
	var usec := Time.get_ticks_usec() - started
	blocked_usec += usec
	longest_block_usec = maxi(longest_block_usec, usec)
	if _session.link.url != _blocked_on_url:
		_blocked_on_url = _session.link.url
		_warn_of_remote_blocking()
	return _take_outcome(request, fallback)


func resolve(operation: String, arguments: Dictionary, fallback: Variant, subject := "") -> Variant:
	if _is_on_another_thread(operation):
		return fallback
	var request := _submit(operation, arguments, subject, _Request.Waiter.COROUTINE)
	if _Protocol.OPERATIONS[operation] & _Protocol.REPLACING:
		_replacement = request
	_suspended[request] = true
	await request.resumed
	_suspended.erase(request)
	return _take_outcome(request, fallback)


## Starts a conversation turn and returns its id. Only the turn's signals report a failure of this
## call.
func begin_turn(operation: String, arguments: Dictionary) -> String:
	if _is_on_another_thread(operation):
		return ""
	var request := _submit(operation, arguments, arguments.id, _Request.Waiter.COROUTINE)
	last_error = request.error.duplicate()
	return request.subject


func start() -> void:
	if _session == null:
		use_world(_Settings.get_value("world/name"))


func use_world(world: String) -> void:
	var key := _address.identify(world)
	if _session:
		if _sessions.get(key) != _session:
			_signals.drop_events_of_playthrough()
			_turns.abandon_all()
			_send_turn_requests()
		_session.event_arrived.disconnect(_turns.note_event)
		_session.replaced.disconnect(_signals.drop_events_of_playthrough)
	var is_new := not _sessions.has(key)
	if is_new:
		_sessions[key] = _Session.new(world, _address)
	_session = _sessions[key]
	hot.use_session(_session)
	_session.event_arrived.connect(_turns.note_event)
	_session.replaced.connect(_signals.drop_events_of_playthrough)
	if is_new:
		_session.settled.connect(_signals.add_outcome)
		_session.settled.connect(_turns.note_outcome)
		_session.link.lost.connect(_turns.note_lost_link)
		_session.writes_held.connect(_signals.add_refused_write)
		_session.link.failed.connect(_signals.warn)
		_session.link.token_refused.connect(_manager.token_needed.emit, CONNECT_DEFERRED)
		for request in _start_up.list_requests(_session):
			_has_undrained_writes = true
			_pass_to_session(request)
		_session.poll()


func use_server(urls: Variant, token: String, world: String) -> void:
	if world.is_empty():
		world = _session.link.world if _session else _Settings.get_value("world/name")
	if not _address.is_pending():
		_address = _Address.new()
	elif _session and not _sessions.has(_address.identify(world)):
		# What the game wrote before it knew the player's world belongs in that world.
		_sessions.erase(_sessions.find_key(_session))
		_sessions[_address.identify(world)] = _session
		_session.link.world = world
	_address.point_at(urls, token)
	use_world(world)
	_session.link.use_address(_address)


func set_token(token: String, world: String) -> void:
	start()
	for session: _Session in _sessions.values():
		if session.link.world == world or (world.is_empty() and session == _session):
			session.link.set_token(token)
			if session == _session:
				_address = session.link.address


func is_answering() -> bool:
	return _session != null and _session.is_answering()


func get_link() -> _Link:
	return _session.link if _session else null


func count_writes() -> int:
	var count := 0
	for session: _Session in _sessions.values():
		count += session.count_writes()
	return count


func process_frame() -> void:
	if _turns.to_ask_about or _turns.to_cancel:
		_send_turn_requests()
	_poll()
	if _sessions.size() > 1:
		_close_finished_sessions()
	if _replacement and _replacement.waiter != _Request.Waiter.NOBODY:
		return
	_replacement = null
	_signals.emit_pending(_session.is_answering())


## Waits for the queued writes, and warns if some cannot be stored.
func drain() -> void:
	if not _has_undrained_writes:
		return
	_has_undrained_writes = false
	for session: _Session in _sessions.values():
		session.link.events = []
		if session.count_writes() == 0:
			continue
		var flush := _Request.new("flush", {}, _envelopes)
		if not _is_web:
			flush.waiter = _Request.Waiter.BLOCKED_CALLER
			session.drain(flush)
		if session.count_writes() > 0:
			var cause: String = flush.error.get("message", "")
			push_warning("Folkmind: %d writes are not stored. %s" % [session.count_writes(), cause])


func close() -> void:
	drain()
	for session: _Session in _sessions.values():
		session.link.close()
	# Godot leaks a coroutine that is never resumed.
	for request: _Request in _suspended.keys():
		if request.waiter != _Request.Waiter.NOBODY:
			var code := "outcome_unknown" if request.writes else "unavailable"
			request.error = {"code": code, "message": "The manager was freed before the answer."}
		request.resumed.emit()


func _poll() -> void:
	_calls_since_poll = 0
	_session.link.events = _signals.list_heard_events(false)
	_session.poll()


func _warn_of_remote_blocking() -> void:
	if not _has_warned_of_remote_blocking and _session.link.is_remote():
		_has_warned_of_remote_blocking = true
		push_warning("Folkmind: blocking calls to a remote sidecar pause the game. Use `async`.")


func _send_turn_requests() -> void:
	for id: String in _turns.to_ask_about.keys():
		_turns.to_ask_about.erase(id)
		_turns.follow(_submit("wait_for_reply", {"id": id}, id, _Request.Waiter.COROUTINE, true))
	for id: String in _turns.to_cancel.keys():
		_turns.to_cancel.erase(id)
		_submit("cancel_turn", {"id": id}, id, _Request.Waiter.NOBODY)


func _close_finished_sessions() -> void:
	for world: String in _sessions.keys():
		var session: _Session = _sessions[world]
		if session == _session:
			continue
		session.poll()
		if session.is_idle():
			session.link.close()
			_sessions.erase(world)


## This changes nothing, not even the last error, which belongs to the main thread.
func _is_on_another_thread(operation: String) -> bool:
	if OS.get_thread_caller_id() == _main_thread:
		return false
	push_error("Folkmind: %s works only on the main thread. Use call_deferred." % operation)
	return true


func _submit(
	operation: String,
	arguments: Dictionary,
	subject: String,
	waiter: _Request.Waiter,
	follows_turn := false,
	holds := false,
) -> _Request:
	if _session == null:
		start()
	calls_made += 1
	hot.note_call(operation, arguments)
	if operation == "define_feeling_axes":
		_axes.note_definition(arguments.axes)
	var opens_turn: bool = (
		_Protocol.OPERATIONS[operation] & _Protocol.SIGNALLED and _turns.open(arguments)
	)
	if opens_turn:
		subject = arguments.id
		_session.link.events = _signals.list_heard_events(false)
	if operation in _Protocol.DEFAULTS:
		_drop_defaults(arguments, _Protocol.DEFAULTS[operation])
	var request := _Request.new(operation, arguments, _envelopes, holds)
	request.subject = subject
	request.waiter = waiter
	request.is_of_turn = opens_turn or follows_turn
	if waiter == _Request.Waiter.BLOCKED_CALLER and _is_web:
		var message := "%s: a web export cannot block. Await the call's `async` version." % operation
		request.error = {"code": "blocking_unavailable", "message": message}
	if request.writes:
		_has_undrained_writes = true
	_pass_to_session(request)
	if opens_turn:
		_turns.follow(request)
	return request


func _pass_to_session(request: _Request) -> void:
	if request.error:
		_signals.add_outcome(request)
		request.waiter = _Request.Waiter.NOBODY
		return
	if request.waiter == _Request.Waiter.BLOCKED_CALLER:
		_calls_since_poll = 0
		_session.link.events = _signals.list_heard_events(request.is_bulk)
	elif _calls_since_poll >= _CALLS_PER_POLL:
		_poll()
	_calls_since_poll += 1
	_session.submit(request)


func _drop_defaults(arguments: Dictionary, defaults: Dictionary) -> void:
	for key: String in defaults:
		if typeof(arguments[key]) == typeof(defaults[key]) and arguments[key] == defaults[key]:
			arguments.erase(key)


func _take_outcome(request: _Request, fallback: Variant) -> Variant:
	last_error = request.error.duplicate()
	if request.operation == "get_feelings":
		if last_error:
			return _axes.adapt(fallback)
		_axes.note_feelings(request.result)
	if last_error:
		return fallback
	if request.result == null and fallback is bool:
		return true
	return _Rows.revive(_Protocol.RESULT_SHAPES.get(request.operation), request.result)
