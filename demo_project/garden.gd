extends Control
## Shows a visit to Mara. Stored text goes only into plain Labels, which read no BBCode.

const Figure := preload("figure.gd")
const Villager := preload("villager.gd")

const FADED := Color(0.45, 0.39, 0.34)

var _villager := Villager.new()

@onready var _figure: Figure = %Figure
@onready var _speech: Label = %Speech
@onready var _query: LineEdit = %Query
@onready var _memories: VBoxContainer = %Memories


func _ready() -> void:
	for deed in Villager.DEEDS:
		var button := Button.new()
		button.text = deed.label
		button.size_flags_horizontal = SIZE_EXPAND_FILL
		button.pressed.connect(_on_deed_chosen.bind(deed))
		%Deeds.add_child(button)
	%VisitAgain.pressed.connect(_visit)
	%StartOver.pressed.connect(_start_over)
	_query.text_changed.connect(_show_memories.unbind(1))
	MemoryManager.request_failed.connect(_on_request_failed)
	_visit()


func _visit() -> void:
	_say(_villager.greet())


func _on_deed_chosen(deed: Dictionary) -> void:
	_say(_villager.witness(deed))


func _start_over() -> void:
	MemoryManager.new_game()
	_visit()


func _on_request_failed(_operation: String, _id: String, error: Dictionary) -> void:
	_speech.text = "(Mara's memory is not working. %s)" % error.message


func _say(line: String) -> void:
	_speech.text = line
	_query.text = ""
	_show_memories()
	# A read sees every earlier write, so the score already counts the deed.
	var score := _villager.score()
	%Relationship.text = "Relationship: %s" % _villager.describe_relationship()
	var tween := create_tween().set_parallel()
	tween.tween_property(%Score, "value", score, 0.3)
	tween.tween_property(_figure, "mood", (score - 50) / 30.0, 0.3)


func _show_memories() -> void:
	for row in _memories.get_children():
		row.queue_free()
	for memory: MemoryEntry in _villager.recall(_query.text):
		var row := VBoxContainer.new()
		row.add_theme_constant_override("separation", 0)
		# Folkmind adds these by itself when a score moves.
		if memory.category == "relationship":
			row.add_child(_small_label(memory.content))
		else:
			var age := MemoryManager.format_timestamp(memory.timestamp)
			row.add_child(_small_label("%s · %s" % [age, memory.category]))
			row.add_child(_label(memory.content))
		_memories.add_child(row)


func _label(text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	return label


func _small_label(text: String) -> Label:
	var label := _label(text)
	label.add_theme_font_size_override("font_size", 12)
	label.add_theme_color_override("font_color", FADED)
	return label
