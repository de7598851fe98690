extends RefCounted
## Keeps the settings and definitions that a damaged world refused. It sends them again once a load,
## an import or a new game has replaced that world.

const _Request := preload("../connection/request.gd")
const _Session := preload("../connection/session.gd")
const _Envelopes := preload("../wire/envelopes.gd")

const _PREFIXES: Array[String] = ["configure_", "define_", "set_token_limit"]

## By their messages, oldest first, so that one which the game repeats is kept once.
var _refused := {}


## The session's signal holds the bound argument, and so keeps this object for as long as it lives.
func follow(session: _Session) -> void:
	session.settled.connect(_note)
	session.replaced.connect(_send_again.bind(weakref(session), self))


func _note(request: _Request) -> void:
	if request.error.get("code") == "damaged" and _PREFIXES.any(request.operation.begins_with):
		_refused.erase(request.body)
		_refused[request.body] = request


func _send_again(session_reference: WeakRef, _owner: RefCounted) -> void:
	var session: _Session = session_reference.get_ref()
	var requests := _refused.values()
	_refused.clear()
	for refused: _Request in requests:
		# A copy, since a signal or a coroutine may still have to report the refusal.
		var request := _Request.new(refused.operation, {}, _Envelopes.new())
		request.body = refused.body
		request.size = refused.size
		request.on_success = refused.on_success
		request.is_kept = true
		session.submit(request)
