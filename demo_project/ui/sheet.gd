class_name Sheet
extends ColorRect
## A page over the whole game, for the welcome and the chronicle. The game waits while it shows.

const WELCOME: Array[String] = [
	"Six people live here, and they remember everything. Can you make friends of them all?",
	Chronicle.HEADING + "Find the bell",
	"It vanished from the well at dawn, and people blame Bram. Ask around, and see your notebook.",
	Chronicle.HEADING + "Be kind",
	"Tell them your name. Help with a chore, and give what you earn to whoever needs it.",
	Chronicle.HEADING + "Or don't",
	"Steal from a stand. Only those inside the pale ring see you. You can lie about it, too.",
	Chronicle.HEADING + "Then sleep on it",
	"Villagers gossip when they meet. Tomorrow, talk to somebody who was not there.",
	Chronicle.HEADING + "Controls",
	"Walk with WASD, the arrows or a click. Click a face at the top to look into a mind.",
]
## Lines up to this long, such as a villager's status, share a row.
const _SHORT_LINE := 20

var _title := Widgets.label("", 26, Widgets.INK, true)
var _lines := Widgets.column([], 4)
var _scroller := Widgets.scroller(_lines)


func _init() -> void:
	color = Color(0.1, 0.1, 0.16, 0.45)
	size = Layout.SIZE
	var done := Widgets.button("To the village (Esc)", hide)
	done.size_flags_horizontal = SIZE_SHRINK_END
	var page := Widgets.column([_title, _scroller, done], 10)
	var middle := CenterContainer.new()
	middle.size = size
	middle.add_child(Widgets.card(page, Widgets.PAPER, Vector2(30, 22)))
	add_child(middle)
	_lines.minimum_size_changed.connect(_fit)
	_fit()
	hide()


func open(title: String, lines: Array) -> void:
	_title.text = title
	_scroller.scroll_vertical = 0
	Widgets.refill(_lines, [])
	var shelf: BoxContainer
	for text: String in lines:
		if text.begins_with(Chronicle.HEADING) or text.length() > _SHORT_LINE:
			shelf = null
			_lines.add_child(_line(text))
			continue
		if shelf == null:
			shelf = Widgets.row()
			_lines.add_child(shelf)
		shelf.add_child(Widgets.card(Widgets.label(text, 13), Widgets.SAND, Vector2(9, 4)))
	show()


func open_chronicle(village: Village) -> void:
	var lines := Array(village.chronicle.read(village.clock.day()))
	var today := [Chronicle.HEADING + "Today, to be written up at midnight"]
	for event: Dictionary in village.chronicle.today:
		today.append(event.text)
	if today.size() == 1:
		today.append("Nothing yet. A deed that nobody sees is never written down.")
	open("The chronicle of Heronford", today + lines)


func _fit() -> void:
	_scroller.custom_minimum_size = Vector2(780, minf(_lines.get_minimum_size().y + 6, 540))


func _line(text: String) -> Label:
	if not text.begins_with(Chronicle.HEADING):
		return Widgets.paragraph(text, 15)
	var heading := Widgets.label(text.trim_prefix(Chronicle.HEADING), 16, Widgets.ACCENT, true)
	heading.custom_minimum_size.y = 32
	heading.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	return heading
