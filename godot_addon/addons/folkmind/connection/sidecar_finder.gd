extends RefCounted
## Finds the [code]folkmind[/code] executable.

const _Settings := preload("../settings.gd")

const _VARIABLE := "FOLKMIND_SIDECAR"


## Returns the executable's path, or "" if there is none. Then [method explain_absence] says why.
static func find() -> String:
	var chosen := OS.get_environment(_VARIABLE)
	var candidates := _expand(chosen) if chosen else _list_candidates()
	for path in candidates:
		# A game may itself be named folkmind.
		if FileAccess.file_exists(path) and path != OS.get_executable_path():
			return path
	return ""


static func explain_absence() -> String:
	var chosen := OS.get_environment(_VARIABLE)
	if chosen:
		return "%s names %s, which does not exist." % [_VARIABLE, chosen]
	return (
		"The folkmind executable is not at the project setting folkmind/sidecar/executable, "
		+ "beside the game or on PATH. Install Folkmind and run `folkmind install-addon PROJECT`."
	)


static func _list_candidates() -> PackedStringArray:
	var candidates := _expand(_Settings.get_value("sidecar/executable"))
	var game_folder := OS.get_executable_path().get_base_dir()
	var bundles := [game_folder, game_folder.path_join("folkmind")]
	# An exported game's res:// is a pack, from which nothing can run.
	if OS.has_feature("editor"):
		var bin := ProjectSettings.globalize_path("res://addons/folkmind/bin")
		bundles.append(bin.path_join(OS.get_name().to_lower()))
	for folder: String in bundles:
		candidates.append(folder.path_join(_with_extension("folkmind")))
	return candidates + _expand("folkmind")


## A bare name is looked for on PATH. Another relative path starts at the project or the game.
static func _expand(executable: String) -> PackedStringArray:
	var paths := PackedStringArray()
	if executable.is_absolute_path():
		paths.append(ProjectSettings.globalize_path(executable))
	elif executable != executable.get_file():
		var base := OS.get_executable_path().get_base_dir()
		if OS.has_feature("editor"):
			base = ProjectSettings.globalize_path("res://")
		paths.append(base.path_join(executable))
	elif executable:
		var separator := ";" if OS.has_feature("windows") else ":"
		for folder in OS.get_environment("PATH").split(separator, false):
			var unquoted := folder.trim_prefix('"').trim_suffix('"')
			paths.append(unquoted.path_join(_with_extension(executable)))
	return paths


static func _with_extension(executable: String) -> String:
	if OS.has_feature("windows") and executable.get_extension().is_empty():
		return executable + ".exe"
	return executable
