@tool
extends VBoxContainer
## The debugger's Folkmind tab. While it is in sight, it keeps its views up to date.

## The game should be asked where its sidecar is.
signal addresses_wanted(is_connected_now: bool)

const _Controls := preload("controls.gd")
const _Reader := preload("reader.gd")
const _View := preload("view.gd")
const _Characters := preload("characters_view.gd")
const _Memories := preload("memories_view.gd")
const _Beliefs := preload("beliefs_view.gd")
const _Rumour := preload("rumour_view.gd")
const _Search := preload("search_view.gd")
const _Relationships := preload("relationships_view.gd")
const _Blocks := preload("blocks_view.gd")
const _Prompt := preload("prompt_view.gd")

const _POLL_MS := 500
## The tab pauses between reads. The game must keep most of the sidecar's time, and most of a hosted
## sidecar's rate limit.
const _PAUSE_FACTOR := 10
const _PAUSE_PER_CALL_MS := 25
const _LONGEST_PAUSE_MS := 5000
## An answer may raise new questions. In a game that writes in every frame, that would never end.
const _MOST_FOLLOW_UPS := 2
const _ABOUT_WORLD := {"info": ["get_world_info", {}], "time": ["get_time", {}]}

var _reader := _Reader.new()
var _addresses := []
## Why there is nothing to connect to.
var _idle_text := "Run the game to see what its characters remember."
var _error := ""
var _world_text := ""
var _is_outdated := false
## Their list takes many calls, so it is not read again for each key that is typed in a view.
var _are_characters_outdated := false
var _shown_commits := -1
## By view, what the batch that is on its way asks. Empty if it only looks for changes.
var _asked := {}
var _asked_at := 0
var _follow_ups := 0
var _next_poll_at := 0
var _next_address_request_at := 0

var _bar := _Controls.add_row(self)
var _status := _Controls.add_label(_bar)
var _world := _Controls.add_choice(_bar, _connect_to_chosen)
var _live := _Controls.add_check(_bar, "Follow the game", true, _outdate_all)
var _characters := _Characters.new()
var _views := TabContainer.new()
var _memories := _Memories.new()
var _rumour := _Rumour.new()


func _init() -> void:
	name = "Folkmind"
	# The editor would otherwise translate a character named "Player". Tooltips inherit this.
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = _Controls.scaled(340)
	_status.mouse_filter = Control.MOUSE_FILTER_PASS
	_world.hide()
	var split := _Controls.add_split(self)
	split.add_child(_characters)
	split.add_child(_views)
	_views.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	for view: _View in [
		_memories,
		_Beliefs.new(),
		_rumour,
		_Search.new(),
		_Relationships.new(),
		_Blocks.new(),
		_Prompt.new(),
	]:
		_views.add_child(view)
		view.start_over()
		view.questions_changed.connect(_outdate)
		view.agent_clicked.connect(_characters.choose)
		view.rumour_clicked.connect(_follow_rumour)
	_views.tab_changed.connect(_on_view_opened)
	_characters.questions_changed.connect(_outdate_all)
	_characters.agent_chosen.connect(_start_over)
	_reader.replaced.connect(_on_replaced)
	_reader.answered.connect(_on_answered)


func _process(_delta: float) -> void:
	# An open connection is read even out of sight, or a stopping sidecar would wait for it.
	if not (is_visible_in_tree() or _reader.is_open()):
		return
	var now := Time.get_ticks_msec()
	if _addresses and is_visible_in_tree() and now >= _next_address_request_at:
		_next_address_request_at = now + _POLL_MS
		addresses_wanted.emit(_reader.is_open())
	_reader.poll()
	if _reader.is_open() and not _reader.is_busy() and is_visible_in_tree():
		if _is_outdated and (_error.is_empty() or now >= _next_poll_at):
			_ask(_list_outdated_views())
		elif _live.button_pressed and now >= _next_poll_at:
			_ask([])
	_show_status()


func note_start() -> void:
	set_addresses([])
	_characters.start_over()
	_start_over()


## What was last read stays in view.
func note_stop() -> void:
	set_addresses([])
	_idle_text = "The game has stopped. Run it again, or use `folkmind inspect` in a terminal."


## Each has the url, token and world of one of the game's managers, and its trouble, if any.
func set_addresses(addresses: Array) -> void:
	var by_world := {}
	for address: Dictionary in addresses:
		by_world[address.world] = address
	_addresses = by_world.values()
	_idle_text = "The game has no MemoryManager in its scene tree."
	_Controls.set_choices(_world, by_world.keys())
	_world.visible = by_world.size() > 1
	_connect_to_chosen()


func _connect_to_chosen() -> void:
	var address := {}
	if _addresses:
		address = _addresses[_world.selected].duplicate()
		var trouble: String = address.trouble
		address.erase("trouble")
		_idle_text = (
			"The game has no sidecar. " + trouble if trouble else "The sidecar is starting."
		)
		if trouble or not address.url:
			address = {}
	_reader.use_address(address)


func _on_view_opened(index: int) -> void:
	if index == _rumour.get_index() and not _rumour.is_following():
		_rumour.follow(_memories.get_chosen_id())
	_outdate()


func _follow_rumour(memory_id: String) -> void:
	_rumour.follow(memory_id)
	_views.current_tab = _rumour.get_index()


func _outdate() -> void:
	_is_outdated = true
	_follow_ups = 0


func _outdate_all() -> void:
	_outdate()
	_are_characters_outdated = true


func _list_outdated_views() -> Array:
	var views := [_characters] if _are_characters_outdated or not _characters.agent else []
	_are_characters_outdated = false
	return views + ([_views.get_current_tab_control()] if _characters.agent else [])


func _on_replaced() -> void:
	_characters.list_again(_reader.sees_secrets)
	_start_over()


func _start_over() -> void:
	for view: _View in _views.get_children():
		view.agent = _characters.agent
		view.start_over()
	_outdate_all()


func _ask(views: Array) -> void:
	_is_outdated = false
	_asked = {}
	_asked_at = Time.get_ticks_msec()
	var batch := _ABOUT_WORLD.duplicate()
	for view: _View in views:
		_asked[view] = view.list_questions()
		for key: String in _asked[view]:
			batch[[view.get_instance_id(), key]] = _asked[view][key]
	_reader.ask(batch)


func _on_answered(answers: Dictionary, error: String) -> void:
	var now := Time.get_ticks_msec()
	var rest := maxi(_PAUSE_FACTOR * (now - _asked_at), _PAUSE_PER_CALL_MS * answers.size())
	if _asked.is_empty() or _characters in _asked or _follow_ups or error:
		_next_poll_at = now + clampi(rest, _POLL_MS, _LONGEST_PAUSE_MS)
	if _asked or error:
		_error = error
	if not answers.has_all(_ABOUT_WORLD.keys()):
		_shown_commits = -1
		return
	if _asked.is_empty() and answers.info.commits != _shown_commits:
		_outdate_all()
	elif error:
		_shown_commits = -1
	elif _characters in _asked:
		_shown_commits = answers.info.commits
	for view: _View in _asked:
		if view.list_questions() == _asked[view]:
			view.now = answers.time
			view.everybody = _characters.everybody
			view.show_answers(_pick_answers(view, answers))
			_follow_up(view)
	_world_text = _describe_world(answers.info, answers.time)


func _follow_up(view: _View) -> void:
	if view.list_questions() == _asked[view]:
		return
	if _follow_ups < _MOST_FOLLOW_UPS:
		_follow_ups += 1
		_is_outdated = true
	else:
		_shown_commits = -1


## All of a view's answers, or none.
func _pick_answers(view: _View, answers: Dictionary) -> Dictionary:
	var picked := {}
	for key: String in _asked[view]:
		if not answers.has([view.get_instance_id(), key]):
			return {}
		picked[key] = answers[[view.get_instance_id(), key]]
	return picked


func _describe_world(info: Dictionary, time: float) -> String:
	var clock := "wall clock"
	if info.clock == "game":
		var time_of_day := Time.get_time_string_from_unix_time(int(fposmod(time, 86_400)))
		clock = "game time %d (day %d, %s)" % [time, floori(time / 86_400) + 1, time_of_day]
	var text := 'World "%s", %s.' % [info.name, clock]
	if _characters.agent.is_empty():
		text += " Nobody has a memory yet."
	if info.pending_jobs:
		text += " Background jobs: %d." % info.pending_jobs
	return text


func _show_status() -> void:
	var text := _error if _error else _world_text
	if not _reader.is_open():
		text = _reader.trouble if _reader.trouble else _idle_text
	if text != _status.tooltip_text:
		_status.text = _Controls.one_line(text)
		_status.tooltip_text = text
		if text == _world_text or _addresses.is_empty():
			_status.remove_theme_color_override("font_color")
		else:
			_status.add_theme_color_override("font_color", _Controls.color("warning"))
