extends Node
## The part of a manager that works in the scene tree. It handles the start, each frame and the end
## of the game.

## A call failed. [param id] is the id of the memory that the call was about, if there is one.
## [param error] has [code]code[/code] and [code]message[/code]. It also has [code]queued[/code] if
## the write is still in the queue, and so is not lost.
signal request_failed(operation: String, id: String, error: Dictionary)
## The answer of [method is_sidecar_connected] changed.
signal connection_changed(connected: bool)

const _AsyncCalls := preload("../generated/async_calls.gd")
const _EditorBridge := preload("../debug/editor_bridge.gd")
const _Caller := preload("caller.gd")

## The manager runs after the game's own nodes, so that a frame's writes are sent in that frame.
const _PROCESS_PRIORITY := 1 << 20

## Has a version of each call that never blocks the game. Use it with [code]await[/code]:
## [code]await MemoryManager.async.get_time()[/code].
var async: _AsyncCalls
## If the last call failed, this has the error's [code]code[/code] and [code]message[/code]. If the
## call succeeded, this is empty.
var last_error: Dictionary:
	get:
		return _caller.last_error
	set(error):
		_caller.last_error = error

var _caller := _Caller.new(self)
var _held := _caller.hot.held
var _main_thread := OS.get_main_thread_id()


func _init() -> void:
	async = _AsyncCalls.new(_caller)
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = _PROCESS_PRIORITY


# Unlike _ready and _process, this still runs when a game's subclass has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_INTERNAL_PROCESS:
			_caller.process_frame()
		NOTIFICATION_ENTER_TREE:
			_caller.start()
			set_process_internal(true)
			if EngineDebugger.is_active():
				_EditorBridge.watch(_caller)
		NOTIFICATION_EXIT_TREE:
			if EngineDebugger.is_active():
				_EditorBridge.unwatch(_caller)
			_caller.drain()
		NOTIFICATION_PREDELETE:
			_caller.close()


## Sends all later calls to another world. The world is created if it does not exist. Earlier writes
## still go to the world that they were made for.
func use_world(world: String) -> void:
	_caller.use_world(world)


## Returns whether a sidecar is connected and answers. It returns false until start-up has finished.
func is_sidecar_connected() -> bool:
	return _caller.is_answering()


## Returns the number of writes that the sidecar has not yet reported as saved on disk.
func count_queued_writes() -> int:
	return _caller.count_writes()
