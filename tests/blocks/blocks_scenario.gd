extends "res://scenario.gd"


func call_tools() -> void:
	var changes := []
	MemoryManager.block_changed.connect(
		func(agent: String, label: String, value: String, editor: String) -> void:
			changes.append([agent, label, value, editor])
	)
	MemoryManager.define_block("Mara", "human", "A stranger.", {limit = 40})
	var fact := {label = "human", text_to_append = "名字: Wren."}
	var replies := [
		MemoryManager.call_tool("Mara", "core_memory_append", fact),
		MemoryManager.call_tool("Mara", "archival_memory_insert", '{"content": "A wolf"}'),
		MemoryManager.call_tool("Mara", "core_memory_append", '{"label": "hum'),
		MemoryManager.call_tool("Mara", "core_memory_append", null),
	]
	report("replies", replies)
	report("error", error_code())
	report("signals during the calls", changes.size())
	await settle()
	report("changes", changes)


func read_after_a_restart() -> void:
	MemoryManager.define_block("Mara", "human", "A stranger.", {limit = 40})
	report("prompt", MemoryManager.get_system_prompt_addition("Mara"))
	report("undone", MemoryManager.undo_block_edit("Mara", "human"))
	report("human", MemoryManager.get_blocks("Mara")[1].value)


func answer_an_openai_message() -> void:
	var example: Node = load("res://openai_example.gd").new()
	report("request", example.build_request())
	report("again", example.run_tools(given.message))
	report("messages", example.messages)
	example.free()


func serve_a_worker_thread() -> void:
	var chat: Node = load("res://nobodywho_example.gd").new()
	add_child(chat)
	var worker := Thread.new()
	worker.start(chat.run_calls.bind(given.calls))
	await wait_until(func() -> bool: return not worker.is_alive())
	report("replies", worker.wait_to_finish())
	report("prompt", chat.system_prompt)
	report("blocks", MemoryManager.get_blocks("Mara"))
