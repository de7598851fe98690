extends RefCounted
## Finds the project's scripts whose [code]class_name[/code] takes one of the addon's names.
##
## It reads the files, since Godot's list of global classes keeps only one script for a name.

const _CONSEQUENCES := {
	"MemoryEntry": "Entries from Folkmind will not be of that class.",
	"MemoryManager": "That hides Folkmind's autoload.",
}


## Returns a sentence for each such script under [param folder], outside [param addon_folder].
static func describe(folder: String, addon_folder: String) -> PackedStringArray:
	var clashes := PackedStringArray()
	if folder == addon_folder or FileAccess.file_exists(folder.path_join(".gdignore")):
		return clashes
	var names := "|".join(_CONSEQUENCES.keys())
	var declaration := RegEx.create_from_string('(?m)^[^#\\n"]*\\bclass_name\\s+(%s)\\b' % names)
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() != "gd":
			continue
		var path := folder.path_join(file)
		var found := declaration.search(FileAccess.get_file_as_string(path))
		if found:
			var taken := found.get_string(1)
			var text := "%s declares class_name %s. %s Delete the file or rename its class."
			clashes.append(text % [path, taken, _CONSEQUENCES[taken]])
	for child in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			clashes.append_array(describe(folder.path_join(child), addon_folder))
	return clashes
