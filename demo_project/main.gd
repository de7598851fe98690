extends Node
## Opens the garden, or tells one visit as a story when there is no display.

const Story := preload("story.gd")
const Villager := preload("villager.gd")


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		get_tree().quit(0 if Story.tell(Villager.new()) else 1)
	else:
		add_child(preload("garden.tscn").instantiate())
