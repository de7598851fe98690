extends "scenario.gd"
## Makes the given calls, and reports their results and the signals that they raised.

var _events := []


func play() -> void:
	for declared in MemoryManager.get_signal_list():
		if declared.name in given.events:
			MemoryManager.connect(declared.name, _listener_for(declared))
	record_failures()
	var target: Object = MemoryManager.async if given.style == "async" else MemoryManager
	var results := []
	var latest := {}
	for step: Array in given.calls:
		var op: String = step[0]
		var arguments: Array = step[1].map(
			func(each: Variant) -> Variant: return latest.get(each, each)
		)
		if op == "import_files":
			for file: String in arguments[0]:
				arguments[0][file] = arguments[0][file].to_utf8_buffer()
		var result: Variant = await target.callv(op, arguments)
		await settle()
		latest["$" + op] = result
		if failures:
			result = {"error": failures[0].code, "message": failures[0].message}
			failures.clear()
		results.append(_plain(result))
	report("results", results)
	report("events", _events)


func _listener_for(declared: Dictionary) -> Callable:
	return func(a = null, b = null, c = null, d = null, e = null, f = null) -> void:
		var fields := {}
		for i: int in declared.args.size():
			fields[declared.args[i].name] = _plain([a, b, c, d, e, f][i])
		_events.append([declared.name, fields])


func _plain(value: Variant) -> Variant:
	if value is Object:
		return value.to_dict()
	if value is Array:
		return value.map(_plain)
	if value is Dictionary:
		var copy := {}
		for key: Variant in value:
			copy[key] = _plain(value[key])
		return copy
	return value
