extends Node
## Runs the one function that the command line names, and talks to the test that started it.

var given: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://given.json"))
var failures := []


func _ready() -> void:
	await call(OS.get_cmdline_user_args()[0])
	report("finished", true)
	get_tree().quit()


func report(key: String, value: Variant) -> void:
	print("REPORT ", JSON.stringify([key, value], "", false, true))


## Blocks the main thread until the test resumes it.
func pause(key: String) -> void:
	report(key, true)
	OS.read_string_from_stdin(16)


func wait_until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame


## Waits until every signal of the calls so far has been raised.
func settle() -> void:
	await MemoryManager.async.flush()


func record_failures() -> void:
	MemoryManager.request_failed.connect(
		func(operation: String, id: String, error: Dictionary) -> void:
			failures.append(error.merged({"operation": operation, "id": id}))
	)


func contents(memories: Array) -> Array:
	return memories.map(func(memory: Variant) -> String: return memory.content)


func error_code() -> String:
	return MemoryManager.last_error.get("code", "")
