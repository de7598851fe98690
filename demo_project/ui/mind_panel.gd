class_name MindPanel
extends PanelContainer
## A look inside one villager: its feelings, its memories and its blocks, as Folkmind has them.

const _SHOWN := 30

var _villager: Villager
var _page := "Memories"
var _stale := false
var _face := Widgets.icon(null, 52)
var _title := Widgets.label("", 20, Widgets.INK, true)
var _subtitle := Widgets.paragraph("", 13, Widgets.FADED)
var _bars := Widgets.column([], 2)
var _tabs := Widgets.row()
var _query := LineEdit.new()
var _entries := Widgets.column([], 9)


func _init() -> void:
	add_theme_stylebox_override("panel", Widgets.floating_box())
	position = Vector2(908, 12)
	_query.placeholder_text = "Search these memories"
	_query.max_length = 200
	_query.text_changed.connect(_refresh.unbind(1))
	_query.text_submitted.connect(_query.release_focus.unbind(1))
	var names := Widgets.column([_title, _subtitle], 0)
	names.size_flags_horizontal = SIZE_EXPAND_FILL
	var close := Widgets.button("×", hide, true)
	close.size_flags_vertical = SIZE_SHRINK_BEGIN
	var header := Widgets.row([_face, names, close], 10)
	add_child(Widgets.column([header, _bars, _tabs, _query, Widgets.scroller(_entries)], 10))
	hide()
	# Wrapped text is tall until it has its width, and a panel does not shrink by itself.
	minimum_size_changed.connect(reset_size, CONNECT_DEFERRED)
	# Signals come in bursts, so they only mark the panel, and it is rebuilt once in a frame.
	var mark := func() -> void: _stale = true
	MemoryManager.memory_added.connect(mark.unbind(2))
	MemoryManager.memory_updated.connect(mark.unbind(2))
	MemoryManager.belief_changed.connect(mark.unbind(3))
	MemoryManager.block_changed.connect(mark.unbind(4))
	MemoryManager.feeling_changed.connect(mark.unbind(6))
	MemoryManager.world_loaded.connect(mark.unbind(2))


func _process(_delta: float) -> void:
	if _stale and visible:
		_refresh()


func open(villager: Villager, height: float) -> void:
	custom_minimum_size = Vector2(360, height)
	_villager = villager
	_query.text = ""
	_refresh()
	show()


func _turn_to(page: String) -> void:
	_page = page
	_refresh()


func _refresh() -> void:
	_stale = false
	var attitude := Villager.ATTITUDE_WORDS[_villager.attitude()]
	_face.texture = Widgets.portrait(_villager)
	_title.text = "%s's mind" % _villager.name
	_subtitle.text = "The %s. Toward you: %s." % [_villager.role.trade, attitude]
	var feelings := MemoryManager.get_feelings(_villager.name, Cast.PLAYER)
	var axes: Dictionary = feelings.get("axes", {})
	var bar_of := func(axis: String) -> Control: return _bar(axis, axes.get(axis, 0.0))
	Widgets.refill(_bars, ["trust", "affection", "respect"].map(bar_of))
	var tab_of := func(page: String) -> Button:
		var tab := Widgets.button(page, _turn_to.bind(page), page != _page)
		tab.size_flags_horizontal = SIZE_EXPAND_FILL
		return tab
	Widgets.refill(_tabs, ["Memories", "Beliefs", "Feelings", "Blocks"].map(tab_of))
	_query.visible = _page == "Memories"
	var entries := []
	match _page:
		"Memories":
			entries = _memories().map(_memory_entry)
		"Beliefs":
			entries = _villager.mind.beliefs().filter(_is_open).map(_belief_entry)
		"Feelings":
			entries = feelings.get("reasons", []).map(_reason_entry)
		"Blocks":
			entries = MemoryManager.get_blocks(_villager.name).map(_block_entry)
	Widgets.refill(_entries, entries if entries else [Widgets.label("Nothing.", 14, Widgets.FADED)])


func _memories() -> Array:
	if _query.text.strip_edges():
		return _villager.mind.recall(_query.text, _SHOWN)
	var summaries := MemoryManager.get_memories(_villager.name, 2, {"category": "summary"})
	var on_mind := MemoryManager.get_memories(_villager.name, _SHOWN)
	return (
		summaries + on_mind.filter(func(one: MemoryEntry) -> bool: return one.category != "summary")
	)


func _memory_entry(memory: MemoryEntry) -> Control:
	var when := Clock.describe(memory.timestamp)
	if memory.secret and _villager.attitude() != Villager.Attitude.FRIEND:
		return _entry("Secret", "Only a friend may know this.", Widgets.FADED)
	if memory.category == "summary":
		var count: int = memory.metadata.source_count
		return _entry(
			"Summary · %d folded away" % count, memory.content.replace(" | ", "\n"), Color("8a62ad")
		)
	if memory.refuted:
		return _entry("Heard from %s · found to be false" % memory.source, memory.content, Widgets.BAD)
	if memory.source:
		var heard := "Heard from %s · %d%% sure" % [memory.source, roundi(memory.confidence * 100)]
		return _entry(heard, memory.content, Color("b8701c"))
	if memory.category in ["backstory", "lore"]:
		return _entry(memory.category.capitalize(), memory.content, Widgets.FADED)
	return _entry("First-hand · " + when, memory.content, Widgets.ACCENT)


func _is_open(belief: FolkmindBelief) -> bool:
	var memory := _villager.mind.memory(belief.memory_id)
	return memory and not memory.secret


func _belief_entry(belief: FolkmindBelief) -> Control:
	var how := "from " + belief.source if belief.source else "first-hand"
	var heading := "%s · %s" % [belief.status.capitalize(), how]
	var value := ("not %s" if belief.negated else "%s") % belief.value
	var text := "%s, %s: %s" % [belief.subject.capitalize(), belief.attribute.replace("_", " "), value]
	return _entry(heading, text, Widgets.GOOD if belief.status == "held" else Widgets.BAD)


func _reason_entry(reason: Dictionary) -> Control:
	var when := Clock.describe(reason.timestamp)
	var heading := "%+d %s · %s" % [roundi(reason.change), reason.axis, when]
	return _entry(heading, reason.reason, Widgets.GOOD if reason.change > 0 else Widgets.BAD)


func _block_entry(block: Dictionary) -> Control:
	var heading: String = block.label + (" · read-only" if block.read_only else "")
	return _entry(heading, block.value if block.value else "(empty)", Widgets.ACCENT)


func _entry(heading: String, text: String, color: Color) -> Control:
	return Widgets.column([Widgets.paragraph(heading, 12, color), Widgets.paragraph(text)], 0)


## A bar that grows either way from the middle.
func _bar(axis: String, value: float) -> Control:
	var caption := Widgets.label(axis.capitalize(), 13)
	caption.custom_minimum_size.x = 70
	var number := Widgets.label("%+d" % roundi(value) if value else "0", 13)
	number.custom_minimum_size.x = 34
	number.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	var track := Control.new()
	track.size_flags_horizontal = SIZE_EXPAND_FILL
	var paint := func() -> void:
		var half := track.size.x / 2
		track.draw_style_box(Widgets.box(Widgets.SAND, Vector2.ZERO), Rect2(0, 5, half * 2, 9))
		var filled := Rect2(half, 5, half * value / 100, 9).abs()
		track.draw_rect(filled, Widgets.GOOD if value > 0 else Widgets.BAD)
		track.draw_line(Vector2(half, 3), Vector2(half, 16), Widgets.FADED)
	track.draw.connect(paint)
	return Widgets.row([caption, track, number])
