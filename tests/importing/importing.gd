extends "scenario.gd"


func import_a_folder_twice() -> void:
	var files := {}
	for file in DirAccess.get_files_at("res://cast"):
		files[file] = FileAccess.get_file_as_bytes("res://cast".path_join(file))
	report("first", MemoryManager.import_files(files, "Wren"))
	report("second", MemoryManager.import_files(files, "Wren"))
	report("prompt", MemoryManager.build_prompt("Mara", {"query": "the basement"}, 600).text)
