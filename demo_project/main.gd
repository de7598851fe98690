extends Node
## Opens the village, or plays the scripted playthrough when there is no display.


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		var playthrough := Playthrough.new($Village)
		add_child(playthrough)
		get_tree().quit(0 if await playthrough.play() else 1)
	else:
		add_child(Game.new($Village))
