@tool
extends RefCounted
## Makes the tab's controls, each added to a parent, at the editor's scale.

const _LONGEST_CELL := 200
## The colour and the editor's icon for each word that should be recognised without reading it.
const _MARKS := {
	"held": ["success", "StatusSuccess"],
	"doubted": ["warning", "StatusWarning"],
	"outdated": ["font", "History"],
	"refuted": ["error", "StatusError"],
	"lie": ["warning", "NodeWarning"],
}


static func scaled(pixels: float) -> float:
	return pixels * EditorInterface.get_editor_scale()


## A name among the editor's colours, such as "accent" or "error".
static func color(purpose: String) -> Color:
	return EditorInterface.get_editor_theme().get_color(purpose + "_color", "Editor")


static func faint_color() -> Color:
	return Color(color("font"), 0.6)


static func mark_color(mark: String) -> Color:
	return color(_MARKS[mark][0])


static func mark_icon(mark: String) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(_MARKS[mark][1], "EditorIcons")


static func add_row(parent: Control) -> HBoxContainer:
	var row := HBoxContainer.new()
	parent.add_child(row)
	return row


static func add_split(parent: Control) -> HSplitContainer:
	var split := HSplitContainer.new()
	split.size_flags_vertical = Control.SIZE_EXPAND_FILL
	parent.add_child(split)
	return split


## Without a text, it takes the room that is left, and shortens what it is given later.
static func add_label(parent: Control, text := "") -> Label:
	var label := Label.new()
	label.text = text
	if text.is_empty():
		label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	parent.add_child(label)
	return label


static func add_button(parent: Control, text: String, on_pressed: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.pressed.connect(on_pressed)
	parent.add_child(button)
	return button


static func add_check(parent: Control, text: String, is_on: bool, on_change: Callable) -> CheckBox:
	var check := CheckBox.new()
	check.text = text
	check.button_pressed = is_on
	check.toggled.connect(on_change.unbind(1))
	parent.add_child(check)
	return check


static func add_field(parent: Control, hint: String, on_change: Callable) -> LineEdit:
	var field := LineEdit.new()
	field.placeholder_text = hint
	field.clear_button_enabled = true
	field.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	field.text_changed.connect(on_change.unbind(1))
	parent.add_child(field)
	return field


static func add_choice(parent: Control, on_change: Callable) -> OptionButton:
	var choice := OptionButton.new()
	choice.fit_to_longest_item = false
	choice.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	choice.custom_minimum_size.x = scaled(170)
	choice.item_selected.connect(on_change.unbind(1))
	parent.add_child(choice)
	return choice


## Changes nothing if the items are the same, and keeps the chosen one if it is still there.
static func set_choices(choice: OptionButton, items: Array) -> void:
	var old := range(choice.item_count).map(choice.get_item_text)
	if old == items:
		return
	var chosen: String = old[choice.selected] if choice.selected >= 0 else ""
	choice.clear()
	for item: String in items:
		choice.add_item(item)
	if items:
		choice.select(maxi(0, items.find(chosen)))


static func one_line(text: String) -> String:
	var line := text.left(_LONGEST_CELL).replace("\n", " ").strip_escapes()
	return line + "…" if text.length() > _LONGEST_CELL else line
