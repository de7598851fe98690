extends "scenario.gd"

## Enough that no score reaches its limit.
const _FRIENDS := 8

var _written := 0
var _token_requests := []


func write_through_an_outage() -> void:
	await _log_in()
	pause("connected")
	_write(150)
	pause("mid-burst")
	_write(50)
	await _report_world()


func talk_through_an_outage() -> void:
	await _log_in()
	var streamed := []
	var endings := []
	MemoryManager.reply_streamed.connect(func(_id, _agent, part, _all): streamed.append(part))
	MemoryManager.reply_finished.connect(func(_id, _agent, _reply): endings.append("finished"))
	MemoryManager.reply_failed.connect(func(_id, _agent, error): endings.append(error.code))
	MemoryManager.converse("Mara", "Wren", "Good day")
	await wait_until(func() -> bool: return streamed or endings)
	pause("streaming")
	await wait_until(func() -> bool: return not endings.is_empty())
	await settle()
	report("endings", endings)


func await_a_reply() -> void:
	await _log_in()
	var turn := MemoryManager.converse("Mara", "Wren", "Good day", {"manage_memory": false})
	report("reply", await MemoryManager.async.wait_for_reply(turn))


func write_before_logging_in() -> void:
	_write(3)
	for _frame in 5:
		await get_tree().process_frame
	report("queued", MemoryManager.count_queued_writes())
	pause("not logged in")
	await _log_in()
	await _report_world()
	report("info", await MemoryManager.async.get_world_info())


func never_log_in() -> void:
	await get_tree().create_timer(0.2).timeout
	record_failures()
	report("read", [MemoryManager.list_agents(), MemoryManager.last_error])


func go_online_after_playing_alone() -> void:
	MemoryManager.add_memory("Mara", {"content": "alone"})
	await _log_in()
	_write(1)
	await _report_world()


func name_user_folder() -> void:
	report("folder", OS.get_user_data_dir())


func look_at_the_world() -> void:
	record_failures()
	await settle()
	var info := await MemoryManager.async.get_world_info()
	report("world", [info.settings.memory_limit, await MemoryManager.async.list_agents(), failures])


func outlive_a_token() -> void:
	MemoryManager.token_needed.connect(_token_requests.append)
	pause("started")
	MemoryManager.use_server(given.urls, _read_token(), given.world)
	record_failures()
	while _token_requests.is_empty():
		_write(1)
		await get_tree().create_timer(0.02).timeout
	_write(10)
	report("queued", MemoryManager.count_queued_writes())
	MemoryManager.save_slot("one")
	report("blocked", error_code())
	pause("expired")
	MemoryManager.set_token("not a token")
	await MemoryManager.token_needed
	MemoryManager.set_token(_read_token())
	await _report_world()
	report("asked", _token_requests)


func go_away() -> void:
	await _log_in()
	pause("away")
	_write(10)
	await _report_world()


func send_too_much() -> void:
	await _log_in()
	await MemoryManager.async.import_world("x".repeat(given.size))
	report("code", error_code())
	_write(1)
	await _report_world()


func ask_the_time() -> void:
	report("time", await MemoryManager.async.get_time())
	report("error", MemoryManager.last_error)


func upload() -> void:
	MemoryManager.import_world("x".repeat(given.size))
	report("error", MemoryManager.last_error)


func _log_in() -> void:
	record_failures()
	MemoryManager.use_server(given.urls, given.token, given.world)
	await settle()


func _read_token() -> String:
	return FileAccess.get_file_as_string("res://token.txt")


## A memory has an id, so only the scores would show a write that applied twice.
func _write(count: int) -> void:
	for _index in count:
		MemoryManager.add_memory("Mara", {"content": str(_written)})
		MemoryManager.update_relationship("Mara", str(_written % _FRIENDS), 1)
		_written += 1


func _report_world() -> void:
	await settle()
	var page := await MemoryManager.async.get_memory_page("Mara", "", 1000)
	var gains := 0
	for pair: Dictionary in await MemoryManager.async.list_relationships():
		gains += pair.score - 50
	report("written", _written)
	report("stored", [contents(page.get("memories", [])), gains])
	report("failures", failures)
