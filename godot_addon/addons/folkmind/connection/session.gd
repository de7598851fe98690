extends RefCounted
## One world's requests: it matches answers to them, and decides when to stop waiting.

signal event_arrived(event: String, fields: Array)
## The sidecar sent changes to the held answers.
signal answers_changed(message: Array)
## A load, an import or a new game has taken the place of the playthrough.
signal replaced
## A request failed, or a coroutine's request succeeded.
signal settled(request: _Request)
## The sidecar began to refuse writes, which stay queued.
signal writes_held(write: _Request, error: Dictionary)

const _Protocol := preload("../generated/protocol.gd")
const _Settings := preload("../settings.gd")
const _Writer := preload("../wire/msgpack_writer.gd")
const _Address := preload("address.gd")
const _Link := preload("link.gd")
const _Outbox := preload("outbox.gd")
const _Deadlines := preload("deadlines.gd")
const _Request := preload("request.gd")

const _SLEEP_USEC := 20
const _DEADLINE_CHECK_MS := 20

## The latest epoch of each world that any of the game's managers knows. One manager may load a
## slot, and a second may write before it has read the notice of that load.
static var _latest_epochs := {}

var link: _Link
## What the addon queued by itself, until the first hello shows whether it may be sent.
var provisional: Array[_Request] = []

## The world's key in [member _latest_epochs].
var _world: String
var _outbox := _Outbox.new()
var _deadlines: _Deadlines
var _epoch := -1
var _queue_limit: int = _Settings.get_value("queue/limit_mb") * 1024 * 1024
## The requests that somebody waits for, as a set.
var _awaited := {}
## Unsent requests of a size that only an admin may send.
var _large: Array[_Request] = []
var _answered := 0
var _deadlines_checked_at := 0
## Sleeping leaves the CPU to the sidecar, but on Windows the shortest sleep takes a millisecond.
var _spin_usec := 2000 if OS.has_feature("windows") else 0


func _init(world: String, address: _Address) -> void:
	link = _Link.new(world, address)
	_deadlines = _Deadlines.new(link)
	link.opened.connect(_on_opened)
	link.lost.connect(_outbox.requeue_in_flight)
	link.lost.connect(_deadlines.clear_ping)


func is_answering() -> bool:
	return link.state == _Link.State.OPEN and not _deadlines.is_frozen()


func is_idle() -> bool:
	return _outbox.is_idle() or (count_writes() == 0 and _awaited.is_empty() and not link.has_opened)


func count_writes() -> int:
	return _outbox.count_writes() - (0 if link.address.is_own else provisional.size())


## Whether the changes that this session's writes make to the held answers have all arrived.
func has_seen_own_writes() -> bool:
	return _outbox.seen_seq >= _outbox.last_seq


## Sends a message ahead of the requests that wait. Its answer only shows that the sidecar is alive.
func send_control(operation: String, arguments: Dictionary) -> void:
	var message := {"id": _Link.CONTROL_ID, "op": operation, "args": arguments}
	link.socket.send(_Writer.new().pack(message))


## Takes back a request that was never sent and that nobody waits for.
func withdraw(request: _Request) -> void:
	_outbox.remove(request)
	_large.erase(request)
	if request == _deadlines.start_up_request:
		_deadlines.start_up_request = null


## Takes a request for sending. If it cannot, it sets the request's error.
func submit(request: _Request) -> void:
	if link.state != _Link.State.OPEN and link.get_final_error():
		_settle(request, link.get_final_error().duplicate())
		return
	if request.is_kept and _is_full(request) and not _make_room(request):
		return
	request.epoch = _latest_epochs[_world] if _epoch >= 0 else _epoch
	_outbox.add(request)
	if request.size > _Protocol.MAX_PLAYER_BYTES:
		_large.append(request)
	if request.waiter == _Request.Waiter.NOBODY:
		if request.is_bulk:
			_deadlines.start_up_request = request
		return
	if not is_answering():
		poll()
	link.tick()
	_deadlines.begin(request)
	_awaited[request] = true
	if request.writes:
		_outbox.retry_now()
	if _deadlines.is_frozen():
		_give_up(request, _deadlines.describe_freeze())


## Blocks the thread until a submitted request is answered, or the wait is given up.
func block_on(request: _Request) -> void:
	var spin_until := Time.get_ticks_usec() + _spin_usec
	_send()
	while request.waiter != _Request.Waiter.NOBODY:
		poll()
		if request.waiter != _Request.Waiter.NOBODY:
			_check_deadline(request)
			if Time.get_ticks_usec() >= spin_until:
				OS.delay_usec(_SLEEP_USEC)


## Tries once more to send the queued writes, even after a failure. [param flush] is a new request.
func drain(flush: _Request) -> void:
	link.retry_now()
	_deadlines.clear_ping()
	flush.is_bulk = _outbox.has_bulk_write()
	submit(flush)
	block_on(flush)


func poll() -> void:
	var answered := _answered
	for message: Array in link.poll():
		_receive(message)
	if _answered != answered:
		link.mark_healthy()
		_deadlines.note_progress()
	if link.state != _Link.State.OPEN:
		_deadlines.ignore_start_up_time()
		for write: _Request in _outbox.list_writes() if link.get_final_error() else []:
			withdraw(write)
			_settle(write, link.get_final_error().duplicate())
	elif link.heartbeat.interval_ms:
		link.watch(not _outbox.is_idle())
	_send()
	if _awaited and link.now - _deadlines_checked_at >= _DEADLINE_CHECK_MS:
		_deadlines_checked_at = link.now
		for request: _Request in _awaited.keys():
			_check_deadline(request)


func _send() -> void:
	if link.state == _Link.State.OPEN:
		link.update_subscription()
		if _large:
			_refuse_large_requests()
		_outbox.send(link.socket)


## The sidecar would close the connection because of such a request, each time that it is sent.
func _refuse_large_requests() -> void:
	for request in _large:
		if not link.is_admin and (request.is_kept or not request.error):
			var text := "%s: the request takes %d bytes; without the scope admin the limit is %d."
			var figures := [request.operation, request.size, _Protocol.MAX_PLAYER_BYTES]
			_conclude(request, {"code": "too_large", "message": text % figures})
	_large.clear()


func _receive(message: Array) -> void:
	var tag: int = message[0]
	if tag == _Protocol.Tag.REPLY or tag == _Protocol.Tag.ERROR:
		var request := _outbox.find(message[1])
		if request and (tag == _Protocol.Tag.REPLY or not message[2].retryable):
			# The sidecar sends the effects of all that came before a request ahead of its answer.
			_outbox.seen_seq = maxi(_outbox.seen_seq, request.seq)
		if request and tag == _Protocol.Tag.REPLY:
			request.result = message[2]
			_conclude(request, _Request.NO_ERROR)
			return
		_deadlines.note_sign_of_life()
		if request:
			_handle_error(request, message[2])
		elif message[1] == null:
			push_error("Folkmind: the sidecar could not read a request: " + message[2].message)
	elif tag == _Protocol.Tag.HELD:
		answers_changed.emit(message)
	elif tag == _Protocol.Tag.EVENT:
		event_arrived.emit(message[1], message[2])
	elif tag == _Protocol.Tag.EPOCH:
		_epoch = message[1]
		_latest_epochs[_world] = maxi(_latest_epochs[_world], _epoch)
		replaced.emit()
	elif tag == _Protocol.Tag.PART:
		_deadlines.note_progress()


func _handle_error(request: _Request, answer: Dictionary) -> void:
	var error := {"code": answer.code, "message": answer.message}
	if answer.code == "redirect":
		link.follow_redirect(answer)
		return
	if not (answer.retryable and request.writes):
		_conclude(request, error)
		return
	if request.is_kept and not _outbox.refusal:
		writes_held.emit(request, error)
	_outbox.hold(request, error)
	# They would be refused in the same way, and somebody is waiting to hear of it.
	for write: _Request in _awaited.keys():
		if write.writes and not write.is_kept and write.id == 0:
			_outbox.remove(write)
			if write.operation == "delete_slot":
				# It makes the room that the others wait for, so it passes them, as a read does.
				write.drop_number()
				_outbox.add(write)
			else:
				_settle(write, error)


func _conclude(request: _Request, error: Dictionary) -> void:
	_answered += 1
	_outbox.remove(request)
	if request.on_success and not error:
		request.on_success.call(request.result)
	if request == _deadlines.start_up_request:
		_deadlines.start_up_request = null
	if error or request.waiter != _Request.Waiter.NOBODY:
		_settle(request, error)


func _settle(request: _Request, error: Dictionary) -> void:
	request.error = error
	if error or request.waiter == _Request.Waiter.COROUTINE:
		settled.emit(request)
	request.waiter = _Request.Waiter.NOBODY
	_awaited.erase(request)


func _check_deadline(request: _Request) -> void:
	var error := _deadlines.check(request, _outbox.bytes_in_flight)
	if error:
		_give_up(request, error)


func _give_up(request: _Request, cause: Dictionary) -> void:
	var error := cause.duplicate()
	if request.is_kept:
		error.code = "outcome_unknown"
		error.message = "%s The call stays queued." % _outbox.refusal.get("message", cause.message)
		error.queued = true
	else:
		_outbox.remove(request)
		if request.writes and (request.was_sent or cause.code == "timeout"):
			error.code = "outcome_unknown"
			error.message += " The write may still be stored."
	_settle(request, error)


## While the sidecar works through a full queue, waiting is better than losing the write.
func _make_room(request: _Request) -> bool:
	poll()
	if request.waiter == _Request.Waiter.NOBODY and not OS.has_feature("web"):
		_deadlines.begin(request)
		while _is_full(request) and not _outbox.refusal and not _deadlines.is_frozen():
			if _deadlines.check(request, _outbox.bytes_in_flight):
				break
			OS.delay_usec(_SLEEP_USEC)
			poll()
	if _is_full(request):
		var text := "%s: %d writes are waiting for the sidecar, which fills folkmind/queue/limit_mb."
		var message := text % [request.operation, count_writes()]
		_settle(request, {"code": "queue_full", "message": message})
	return request.error.is_empty()


func _is_full(request: _Request) -> bool:
	var queued := _outbox.queued_bytes
	return queued + request.size > _queue_limit and queued > 0 and not request.is_bulk


func _on_opened(epoch: int) -> void:
	_world = link.address.identify(link.world)
	if _epoch < 0:
		_outbox.set_first_epoch(epoch)
	elif epoch != _epoch:
		replaced.emit()
	_epoch = epoch
	_latest_epochs[_world] = epoch
	_deadlines.note_progress()
