extends RefCounted
## The game's side of the editor's tools. It is used only while a debugger is attached.
##
## It only tells the editor where the game's sidecar is. The editor reads through its own
## connection, so the game sees none of the editor's calls, signals or errors.

const _Caller := preload("../calls/caller.gd")
const _Monitors := preload("monitors.gd")

const _CAPTURE := &"folkmind"

static var _callers: Array[_Caller] = []
static var _monitors: _Monitors


static func watch(caller: _Caller) -> void:
	_callers.append(caller)
	if _callers.size() == 1:
		_monitors = _Monitors.new(_callers)
		EngineDebugger.register_message_capture(_CAPTURE, _on_message)
	_report()


static func unwatch(caller: _Caller) -> void:
	_callers.erase(caller)
	_report()
	if _callers.is_empty() and _monitors:
		EngineDebugger.unregister_message_capture(_CAPTURE)
		_monitors.remove()
		_monitors = null


static func _on_message(message: String, _data: Array) -> bool:
	if message == "report":
		_report()
	return message == "report"


static func _report() -> void:
	var addresses := []
	for caller in _callers:
		var link := caller.get_link()
		if link:
			var trouble: String = link.error.get("message", "")
			addresses.append(link.get_address().merged({"trouble": trouble}))
	EngineDebugger.send_message("%s:addresses" % _CAPTURE, addresses)
