extends RefCounted
## Finds the [code]folkmind[/code] executable.

const _Settings := preload("../settings.gd")

## The folder of an exported game that holds its bundle.
const SHIPPED_FOLDER := "folkmind"
const _VARIABLE := "FOLKMIND_SIDECAR"
const _RUNNABLE := (
	FileAccess.UNIX_EXECUTE_OWNER | FileAccess.UNIX_EXECUTE_GROUP | FileAccess.UNIX_EXECUTE_OTHER
)


## Returns the executable's path, or "" if there is none. See [method describe_why_missing].
static func find() -> String:
	var chosen := OS.get_environment(_VARIABLE)
	var candidates := _expand(chosen) if chosen else _list_candidates()
	for path in candidates:
		# A game may itself be named folkmind.
		if FileAccess.file_exists(path) and path != OS.get_executable_path():
			if path in _list_bundles():
				make_runnable(path)
			return path
	return ""


static func describe_why_missing() -> String:
	var chosen := OS.get_environment(_VARIABLE)
	if chosen:
		return "%s names %s, which does not exist." % [_VARIABLE, chosen]
	if not OS.has_feature("editor"):
		return (
			"The game's folder %s is missing or incomplete. " % locate("res://" + SHIPPED_FOLDER)
			+ "Install the game again. Its developer makes that folder with `folkmind bundle`."
		)
	return (
		"The folkmind executable is not at the project setting folkmind/sidecar/executable, in "
		+ "addons/folkmind/bin/%s or on PATH. " % OS.get_name().to_lower()
		+ "Unzip Folkmind's release into the project, "
		+ "or install Folkmind and run `folkmind install-addon PROJECT`."
	)


## Returns a path for the sidecar. It cannot read the pack, so in an exported game
## [code]res://[/code] stands for the folder of the files that are shipped outside it.
static func locate(path: String) -> String:
	if OS.has_feature("editor") or not path.begins_with("res://"):
		return ProjectSettings.globalize_path(path)
	var folder := OS.get_executable_path().get_base_dir()
	if OS.has_feature("macos"):
		folder = folder.get_base_dir().path_join("Resources")
	return folder.path_join(path.trim_prefix("res://"))


## Godot's asset installer, many unzip tools and a copy through Windows remove the permission to
## run.
static func make_runnable(path: String) -> void:
	if OS.has_feature("windows"):
		return
	var permissions := FileAccess.get_unix_permissions(path)
	if permissions & FileAccess.UNIX_EXECUTE_OWNER == 0:
		FileAccess.set_unix_permissions(path, permissions | _RUNNABLE)


static func _list_candidates() -> PackedStringArray:
	var configured := _expand(_Settings.get_value("sidecar/executable"))
	if OS.has_feature("editor"):
		return configured + _list_bundles() + _expand("folkmind")
	# The setting may be the developer's own, and an export must run what its players will.
	return _list_bundles() + configured + _expand("folkmind")


static func _list_bundles() -> PackedStringArray:
	var executable := _with_extension("folkmind")
	if OS.has_feature("editor"):
		return [locate("res://addons/folkmind/bin/%s/%s" % [OS.get_name().to_lower(), executable])]
	return [locate("res://%s/%s" % [SHIPPED_FOLDER, executable]), locate("res://" + executable)]


## A name without a folder is looked for on PATH. Other relative paths start at the project or the
## game.
static func _expand(executable: String) -> PackedStringArray:
	var paths := PackedStringArray()
	if executable.is_absolute_path():
		paths.append(locate(executable))
	elif executable != executable.get_file():
		paths.append(locate("res://").path_join(executable))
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
