extends Node
## Treats tools as NobodyWhoChat does: named after their method, with every property of the schema
## passed by position, and called on another thread.

var system_prompt := ""

var _tools := {}


func add_tool_with_schema(callable: Callable, _description: String, json_schema: String) -> void:
	_tools[String(callable.get_method())] = [callable, JSON.parse_string(json_schema)]


func start_worker() -> void:
	pass


func run_calls(calls: Array) -> Array:
	var replies := []
	for each: Array in calls:
		var schema: Dictionary = _tools[each[0]][1]
		var arguments := []
		for property: String in schema.properties:
			assert(property in schema.required)
			arguments.append(each[1][property])
		replies.append(_tools[each[0]][0].callv(arguments))
	return replies
