extends RefCounted
## Holds the requests that have not yet succeeded or failed, and decides when each is sent.

const _Protocol := preload("../generated/protocol.gd")
const _MessageSocket := preload("../wire/message_socket.gd")
const _Envelopes := preload("../wire/envelopes.gd")
const _Link := preload("link.gd")
const _Request := preload("request.gd")

const _MAX_BYTES_IN_FLIGHT := 4 * 1024 * 1024
## Keeps a long queue from taking a whole frame.
const _SENDS_PER_POLL := 128
const _FIRST_RETRY_MS := 100
const _LONGEST_RETRY_MS := 5000

## The size of the kept requests.
var queued_bytes := 0
## The size of the messages of the writes that are on their way.
var bytes_in_flight := 0
## The retryable error with which the sidecar refuses writes, or empty if it does not.
var refusal := {}
## The number of the latest write, and of the latest whose effects have arrived.
var last_seq := 0
var seen_seq := 0

var _envelopes := _Envelopes.new()
var _last_id := _Link.CONTROL_ID
var _in_flight := {}
var _writes_in_flight := 0
var _unsent_reads: Array[_Request] = []
## The writes by their number, which gives their order without a search.
var _writes := {}
var _oldest_seq := 1
var _next_seq_to_send := 1
var _retry_at := 0
var _retry_delay := _FIRST_RETRY_MS


func add(request: _Request) -> void:
	if request.writes:
		last_seq += 1
		_writes[last_seq] = request
	else:
		_unsent_reads.append(request)
	request.seq = last_seq
	if request.is_kept:
		queued_bytes += request.size


## Forgets a request, whether it was answered, is on its way or was never sent.
func remove(request: _Request) -> void:
	if request.is_kept:
		queued_bytes -= request.size
	if not request.writes:
		if request.id == 0:
			_unsent_reads.erase(request)
		_remove_from_flight(request)
		return
	var was_in_flight := request.id != 0
	_remove_from_flight(request)
	_writes.erase(request.seq)
	while _oldest_seq <= last_seq and not _writes.has(_oldest_seq):
		_oldest_seq += 1
	if refusal and _writes_in_flight == 0 and (was_in_flight or _writes.is_empty()):
		refusal = {}
		_retry_delay = _FIRST_RETRY_MS
		_next_seq_to_send = _oldest_seq


func find(id: Variant) -> _Request:
	return _in_flight.get(id)


func count_writes() -> int:
	return _writes.size()


func list_writes() -> Array:
	return _writes.values()


func has_bulk_write() -> bool:
	return _writes.values().any(func(write: _Request) -> bool: return write.is_bulk)


func is_idle() -> bool:
	return _writes.is_empty() and _in_flight.is_empty() and _unsent_reads.is_empty()


## Gives the writes that were made before the first hello its epoch.
func set_first_epoch(epoch: int) -> void:
	for write: _Request in _writes.values():
		write.epoch = epoch


## Sends what may be sent, in the order of the calls. Only refused writes let reads pass them.
func send(socket: _MessageSocket) -> void:
	if refusal and _writes_in_flight == 0:
		_next_seq_to_send = _oldest_seq
	for _send in _SENDS_PER_POLL:
		var has_unsent := _next_seq_to_send <= last_seq or not _unsent_reads.is_empty()
		var request := _take_next() if has_unsent and socket.has_room() else null
		if request == null:
			return
		_last_id += 1
		request.id = _last_id
		request.was_sent = true
		_in_flight[_last_id] = request
		if request.writes:
			_writes_in_flight += 1
			bytes_in_flight += request.body.size()
			var numbers: Array[int] = [_last_id, request.seq, _oldest_seq, request.epoch]
			socket.send(_envelopes.finish_write(request.body, numbers))
		else:
			socket.send(_envelopes.finish_read(request.body, _last_id))


## Puts a refused write back. Once all are back, the oldest is tried alone, after a pause.
func hold(write: _Request, error: Dictionary) -> void:
	_remove_from_flight(write)
	refusal = error
	if _writes_in_flight == 0:
		_retry_at = Time.get_ticks_msec() + _retry_delay
		_retry_delay = mini(2 * _retry_delay, _LONGEST_RETRY_MS)


func retry_now() -> void:
	_retry_at = 0


## After a lost connection, all that was on its way is to be sent again.
func requeue_in_flight() -> void:
	var reads: Array[_Request] = []
	for request: _Request in _in_flight.values():
		_remove_from_flight(request)
		if not request.writes:
			reads.append(request)
	_unsent_reads = reads + _unsent_reads
	seen_seq = mini(seen_seq, _oldest_seq - 1)
	_next_seq_to_send = _oldest_seq
	retry_now()


func _take_next() -> _Request:
	while _next_seq_to_send <= last_seq and not _writes.has(_next_seq_to_send):
		_next_seq_to_send += 1
	var has_read := not _unsent_reads.is_empty()
	if not (has_read and _unsent_reads[0].seq < _next_seq_to_send):
		if _next_seq_to_send <= last_seq and _may_send_write():
			_next_seq_to_send += 1
			return _writes[_next_seq_to_send - 1]
		if not refusal:
			return null
	return _unsent_reads.pop_front()


func _may_send_write() -> bool:
	if refusal:
		return _writes_in_flight == 0 and Time.get_ticks_msec() >= _retry_at
	return (
		_writes_in_flight < _Protocol.MAX_UNANSWERED_WRITES
		and bytes_in_flight < _MAX_BYTES_IN_FLIGHT
	)


func _remove_from_flight(request: _Request) -> void:
	if _in_flight.erase(request.id) and request.writes:
		_writes_in_flight -= 1
		bytes_in_flight -= request.body.size()
	request.id = 0
