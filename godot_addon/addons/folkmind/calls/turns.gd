extends RefCounted
## Follows the open conversation turns. Each ends in exactly one signal, even if the sidecar fails.

const _Request := preload("../connection/request.gd")
const _Entry := preload("../entry.gd")
const _SignalQueue := preload("signal_queue.gd")

const _ENDINGS := ["reply_finished", "reply_failed"]

## The turns to ask the sidecar about, and those to cancel there, as sets of ids.
var to_ask_about := {}
var to_cancel := {}

var _signals: _SignalQueue
## By id: the turn's agent, and the requests whose outcome may end it.
var _agents := {}
var _requests := {}


func _init(signals: _SignalQueue) -> void:
	_signals = signals


## Gives the arguments an id if they have none. Returns false if a turn with that id is already
## open.
func open(arguments: Dictionary) -> bool:
	if arguments.id.is_empty():
		arguments.id = _Entry.mint_id()
	if _agents.has(arguments.id):
		return false
	_agents[arguments.id] = arguments.agent
	_requests[arguments.id] = []
	_signals.always_hear(_ENDINGS)
	return true


func follow(request: _Request) -> void:
	if _agents.has(request.subject):
		_requests[request.subject].append(request)
		if request.error:
			note_outcome(request)


## Passes an event on, unless the game was already told that the event's turn has ended.
func note_event(event: String, fields: Array) -> void:
	if event == "reply_streamed" or event in _ENDINGS:
		if not _agents.has(fields[0]):
			return
		if event in _ENDINGS:
			_close(fields[0])
		if event == "reply_failed":
			_signals.warn_of_failed_turn(fields[2])
	_signals.add_event(event, fields)


func note_outcome(request: _Request) -> void:
	var id := request.subject
	if not (_agents.has(id) and request in _requests[id]):
		return
	var code: String = request.error.get("code", "")
	if code == "timeout" and not request.writes:
		to_ask_about[id] = true
	elif code:
		if code == "outcome_unknown" or (code == "unavailable" and not request.writes):
			to_cancel[id] = true
		note_event("reply_failed", [id, _agents[id], request.error.duplicate()])
	elif not request.writes:
		note_event("reply_finished", [id, _agents[id], request.result])


## Events may have been missed, and a new sidecar knows nothing of these turns.
func note_lost_link() -> void:
	to_ask_about.merge(_agents)


func abandon_all() -> void:
	var error := {"code": "turn_cancelled", "message": "The game left the turn's world."}
	for id: String in _agents.keys():
		to_cancel[id] = true
		note_event("reply_failed", [id, _agents[id], error.duplicate()])


func _close(id: String) -> void:
	_agents.erase(id)
	_requests.erase(id)
	to_ask_about.erase(id)
