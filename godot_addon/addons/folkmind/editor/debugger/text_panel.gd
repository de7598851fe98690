@tool
extends RichTextLabel
## Text to read and copy. All of it goes in through [method add_text], which parses no BBCode.

const _Controls := preload("controls.gd")

var _subject: Variant


func _init() -> void:
	selection_enabled = true
	context_menu_enabled = true
	focus_mode = Control.FOCUS_CLICK
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	size_flags_stretch_ratio = 0.6
	add_theme_constant_override("line_separation", int(_Controls.scaled(3)))


## Clears the panel and returns true. If it already shows this subject, it stays as it is, because
## the user may have scrolled down.
func begin(subject: Array) -> bool:
	if _subject != null and subject == _subject:
		return false
	_subject = subject
	clear()
	return true


func add_line(line: String) -> void:
	add_text(line + "\n")


func add_heading(heading: String) -> void:
	_add_colored(heading + "\n", _Controls.color("accent"))


func add_note(note: String) -> void:
	_add_colored(note + "\n", _Controls.faint_color())


## An empty value is left out.
func add_fact(title: String, value: String) -> void:
	if value:
		_add_colored(title + "  ", _Controls.faint_color())
		add_line(value)


func add_marked(mark: String, line: String) -> void:
	add_image(_Controls.mark_icon(mark))
	_add_colored(" " + line + "\n", _Controls.mark_color(mark))


## A click on it emits [signal RichTextLabel.meta_clicked] with the id.
func add_rumour_link(words: String, memory_id: String) -> void:
	push_meta(memory_id, RichTextLabel.META_UNDERLINE_ALWAYS, "See who told whom")
	add_text(words)
	pop()
	add_text("\n")


func _add_colored(words: String, color: Color) -> void:
	push_color(color)
	add_text(words)
	pop()
