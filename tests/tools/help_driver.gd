@tool
extends EditorPlugin
## Opens the help page of each of the addon's global classes, and of the scripts that they extend.


func _ready() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var pages := {}
	for entry in ProjectSettings.get_global_class_list():
		var script: Script = load(entry.path) if "addons/folkmind/" in entry.path else null
		while script:
			var page := String(script.get_global_name())
			page = page if page else '"%s"' % script.resource_path.trim_prefix("res://")
			# The editor reads the scripts' comments in the background.
			while not pages.get(page):
				pages[page] = await _open(page)
			script = script.get_base_script()
	print("REPORT ", JSON.stringify(["pages", pages]))
	get_tree().quit()


func _open(page: String) -> String:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + page)
	await get_tree().process_frame
	for help: Control in editor.find_children("", "EditorHelp", true, false):
		if help.visible:
			var label: RichTextLabel = help.find_children("", "RichTextLabel", false, false)[0]
			if label.get_parsed_text():
				return label.get_parsed_text().get_slice("\n", 0)
			help.free()
	await get_tree().create_timer(0.5).timeout
	return ""
