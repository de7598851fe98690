extends RefCounted
## Collects events and the results of calls. The frame loop emits them as a manager's signals.
##
## So the game's code never runs inside a blocking call, or while packets are being read.

const _Protocol := preload("../generated/protocol.gd")
const _Request := preload("../connection/request.gd")
const _Rows := preload("rows.gd")

## These signals are kept when the playthrough is replaced. They say nothing about its state, or the
## game is sure to wait for them.
const _KEPT_AFTER_LOAD := [
	"connection_changed",
	"reply_failed",
	"reply_finished",
	"request_failed",
	"settings_changed",
	"slot_deleted",
	"slot_saved",
]
const _WARNINGS_PER_PERIOD := 10
const _WARNING_PERIOD_MS := 30000

var _manager: Node
## Each is a signal's name with its arguments, or a request to resume.
var _pending := []
## The items that this frame must still emit, in reverse order.
var _due := []
var _was_connected := false
var _event_names: Array[StringName] = []
var _rowless_mask := 0
var _always_heard_mask := 0
var _heard_mask := 0
var _heard_events := []
var _warnings := {}
var _warnings_reset_at := 0


func _init(manager: Node) -> void:
	_manager = manager
	for event: String in _Protocol.EVENT_SHAPES:
		if _Protocol.EVENT_SHAPES[event].count(null) == _Protocol.EVENT_SHAPES[event].size():
			_rowless_mask |= 1 << _event_names.size()
		_event_names.append(StringName(event))


## Returns the events whose signals have connections.
##
## A blocking bulk call also gets the events without memories, which cost little. So the game can
## await one of them after the call.
func list_heard_events(for_bulk_call: bool) -> Array:
	var mask := _always_heard_mask | (_rowless_mask if for_bulk_call else 0)
	var bit := 1
	for event in _event_names:
		if _manager.has_connections(event):
			mask |= bit
		bit <<= 1
	if mask != _heard_mask:
		_heard_mask = mask
		_heard_events = []
		for index in _event_names.size():
			if mask & (1 << index):
				_heard_events.append(String(_event_names[index]))
	return _heard_events


func always_hear(events: Array) -> void:
	for event: String in events:
		_always_heard_mask |= 1 << _event_names.find(StringName(event))


func add_event(event: String, fields: Array) -> void:
	if not _Protocol.EVENT_SHAPES.has(event):
		return
	var shapes: Array = _Protocol.EVENT_SHAPES[event]
	var emission := [event]
	for index in shapes.size():
		emission.append(_Rows.revive(shapes[index], fields[index]))
	_pending.append(emission)


## Without this, a handler would get an event of the old playthrough, and change the new one.
func drop_events_of_playthrough() -> void:
	_pending = _pending.filter(_is_kept_after_load)
	_due = _due.filter(_is_kept_after_load)


func add_outcome(request: _Request) -> void:
	if request.error and not request.is_of_turn:
		_add_failure(request, request.error)
	if request.waiter == _Request.Waiter.COROUTINE:
		_pending.append(request)


func warn_of_failed_turn(error: Dictionary) -> void:
	if error.code != "turn_cancelled" and not _manager.has_connections(&"reply_failed"):
		warn(error)


func add_refused_write(write: _Request, error: Dictionary) -> void:
	var message := "%s Writes stay queued and are tried again." % error.message
	_add_failure(write, {"code": error.code, "message": message, "queued": true})


func warn(error: Dictionary) -> void:
	if Time.get_ticks_msec() >= _warnings_reset_at:
		_warnings_reset_at = Time.get_ticks_msec() + _WARNING_PERIOD_MS
		_warnings.clear()
	var text := "Folkmind: %s [%s]" % [error.message, error.code]
	if _warnings.size() >= _WARNINGS_PER_PERIOD or _warnings.has(text):
		return
	_warnings[text] = true
	if _warnings.size() == _WARNINGS_PER_PERIOD:
		text += " More warnings are hidden for a while. request_failed reports every failure."
	push_warning(text)


func emit_pending(is_connected_now: bool) -> void:
	if is_connected_now != _was_connected:
		_was_connected = is_connected_now
		_pending.push_front(["connection_changed", is_connected_now])
	if _pending.is_empty():
		return
	# What a handler causes waits for the next frame.
	_due = _pending
	_due.reverse()
	_pending = []
	while _due:
		var item: Variant = _due.pop_back()
		if item is _Request:
			item.resumed.emit()
		elif is_instance_valid(_manager):
			_manager.callv(&"emit_signal", item)


func _is_kept_after_load(item: Variant) -> bool:
	return item is _Request or item[0] in _KEPT_AFTER_LOAD


func _add_failure(request: _Request, error: Dictionary) -> void:
	var is_heard := _manager.has_connections(&"request_failed")
	if not is_heard:
		warn(error)
	# In the tree it is kept even so: the game may connect before the frame ends.
	if is_heard or _manager.is_inside_tree():
		_pending.append(["request_failed", request.operation, request.subject, error.duplicate()])
