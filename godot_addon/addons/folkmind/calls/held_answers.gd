extends RefCounted
## The sidecar's answers to hot reads, as it last sent them.
##
## Answers are kept in trees of dictionaries: by operation, and then by each argument. The key null
## stands for any other argument. An array in the place of an answer means that it changes with
## time. The manual's page on the protocol describes these forms.

const _Protocol := preload("../generated/protocol.gd")

## The owner of the watched answers that are about no character.
const _EVERYBODY := ""
const _MOST_SHORTCUTS := 100_000

## Until this time in microseconds, a manager may return a shortcut and do nothing else.
var trusted_until := 0
## False while the sidecar is still working out the effects of a change.
var is_current := false
## Whether the last [method find] found the answer among those of a watched character.
var was_watched := false

## By watched character. The answers that the game asked for have the owner null.
var _trees := {}
## By operation: what [method find] gave for exactly the game's arguments.
var _shortcuts := {}
var _shortcut_count := 0
var _is_wall_clock := true
var _game_time := 0.0
## The sidecar's wall clock less the engine's ticks, if the sidecar is on another machine.
var _remote_clock := -INF


## The dictionary is the same for as long as this object lives.
func get_shortcuts(operation: String) -> Dictionary:
	return _shortcuts.get_or_add(operation, {})


## Returns an answer for [method evaluate], or null.
func find(operation: String, arguments: Array) -> Variant:
	var path := [operation]
	for argument: Variant in arguments:
		path.append(_as_key(argument))
	was_watched = true
	for owner: Variant in path.slice(1, 3) + [_EVERYBODY]:
		if owner is String and _trees.has(owner):
			var found: Variant = _descend(_trees[owner], path, 0)
			if found != null:
				return found
	was_watched = false
	return _descend(_trees[null], path, 0) if _trees.has(null) else null


func add_shortcut(operation: String, arguments: Array, answer: Variant) -> void:
	if _shortcut_count >= _MOST_SHORTCUTS:
		_clear_shortcuts()
	_shortcut_count += 1
	var branch := get_shortcuts(operation)
	for index in arguments.size() - 1:
		branch = branch.get_or_add(arguments[index], {})
	branch[arguments.back() if arguments else null] = answer


## Returns what a held answer is now, as a copy that the game may change.
func evaluate(answer: Variant) -> Variant:
	if answer is not Array:
		return answer.duplicate(true) if answer is Dictionary else answer
	var parts: Array = answer
	if parts.is_empty() or parts[0] is float:
		return follow(parts)
	var filled: Dictionary = parts[0].duplicate(true)
	for index in range(1, parts.size()):
		var keys: Array = parts[index][0]
		var place: Variant = filled
		for depth in keys.size() - 1:
			place = place[keys[depth]]
		place[keys[-1]] = follow(parts[index][1])
	return filled


## Returns the present value of a curve. An empty one is the time itself.
func follow(curve: Array) -> float:
	var now := _read_wall_clock() if _is_wall_clock else _game_time
	if curve.is_empty():
		return now
	var value: float = curve[0]
	for index in range(4, curve.size(), 2):
		var halvings: float = (now - curve[index + 1]) / curve[3]
		value += curve[index] * pow(0.5, halvings) if halvings > 0.0 else curve[index]
	return clampf(value, curve[1], curve[2])


## Drops everything but the answers of these characters.
func keep_only(names: Dictionary) -> void:
	for owner: Variant in _trees.keys():
		if not (names.has(owner) or (names and is_same(owner, _EVERYBODY))):
			_trees.erase(owner)
	_clear_shortcuts()
	_remote_clock = -INF


## [param game_time] is null on the wall clock. [param remote_time] is null on this machine.
func set_clock(game_time: Variant, remote_time: Variant) -> void:
	_is_wall_clock = game_time == null
	if game_time != null:
		_game_time = game_time
	if remote_time != null:
		# A message that was read late gives too low a figure, and none gives too high a one.
		_remote_clock = maxf(_remote_clock, remote_time - Time.get_ticks_usec() / 1e6)


## Without [param answers] it removes the [param ends], and without those the whole tree.
func change(owner: Variant, path: Array, ends: Variant, answers: Variant) -> void:
	if ends == null:
		if _trees.erase(owner):
			_clear_shortcuts()
		return
	var branches: Array[Dictionary] = [_trees.get_or_add(owner, {})]
	for key: Variant in path:
		branches.append(branches[-1].get_or_add(_as_key(key), {}))
	var branch := branches[-1]
	for index: int in ends.size():
		var end: Variant = ends[index]
		if end is float:
			end = _as_key(end)
		if answers == null:
			branch.erase(end)
		else:
			branch[end] = {} if answers[index] == null else answers[index]
	while branches.size() > 1 and branches.pop_back().is_empty():
		branches[-1].erase(_as_key(path[branches.size() - 1]))
	var shortcuts := get_shortcuts(path[0] if path else ends[0])
	if path.size() > 1 and path[1] is String:
		shortcuts.erase(path[1])
	else:
		shortcuts.clear()


func _descend(branch: Dictionary, path: Array, depth: int) -> Variant:
	var key: Variant = path[depth]
	if key == null:
		return null
	var is_last := depth == path.size() - 1
	var found: Variant = branch.get(key)
	if found != null and not is_last:
		found = _descend(found, path, depth + 1)
	if found != null or not (branch.has(null) and is_valid_argument(key)):
		return found
	return branch[null] if is_last else _descend(branch[null], path, depth + 1)


## Only the sidecar can say what is wrong with any other, so "any other argument" leaves it out.
static func is_valid_argument(argument: Variant) -> bool:
	if argument is String or argument is StringName:
		var text := String(argument)
		return text.length() <= _Protocol.MAX_NAME_LENGTH and not text.strip_edges().is_empty()
	return argument is bool or argument is int or (argument is float and is_finite(argument))


## To a dictionary, 3 and 3.0 would be two keys.
func _as_key(argument: Variant) -> Variant:
	if argument is float and absf(argument) < 1e15 and argument == floorf(argument):
		return int(argument)
	return String(argument) if argument is StringName else argument


func _clear_shortcuts() -> void:
	_shortcut_count = 0
	for shortcuts: Dictionary in _shortcuts.values():
		shortcuts.clear()


func _read_wall_clock() -> float:
	if _remote_clock == -INF:
		return Time.get_unix_time_from_system()
	return _remote_clock + Time.get_ticks_usec() / 1e6
