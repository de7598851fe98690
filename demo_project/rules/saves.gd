class_name Saves
## A save has two halves: a Folkmind slot for the minds, and the game's own file for the rest.
##
## Each function returns what went wrong, or "".


static func new_game(village: Village) -> String:
	if not MemoryManager.new_game():
		return MemoryManager.last_error.message
	village.reset()
	village.share_time()
	village.mystery.begin()
	# Turn 0 gives the chronicle's trend its starting point.
	village.chronicle.close_day(0, village.villagers.values())
	return ""


static func save_game(village: Village, slot: String) -> String:
	# The file is moved into place last, so that a failed save leaves the old one whole.
	var draft := _path(slot) + ".new"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if file == null or not file.store_buffer(var_to_bytes(village.snapshot())):
		return "Could not write %s." % ProjectSettings.globalize_path(draft)
	file.close()
	village.share_time()
	if not MemoryManager.save_slot(slot):
		return MemoryManager.last_error.message
	var error := DirAccess.rename_absolute(draft, _path(slot))
	return "Could not replace the save: %s." % error_string(error) if error else ""


static func load_game(village: Village, slot: String) -> String:
	if not exists(slot):
		return "There is no saved game yet."
	var state: Variant = bytes_to_var(FileAccess.get_file_as_bytes(_path(slot)))
	if not (state is Dictionary and state.has_all(village.snapshot().keys())):
		return "%s is damaged. Saving replaces it." % ProjectSettings.globalize_path(_path(slot))
	if not MemoryManager.load_slot(slot):
		return MemoryManager.last_error.message
	village.restore(state)
	village.mystery.begin()
	return ""


static func exists(slot: String) -> bool:
	return FileAccess.file_exists(_path(slot))


static func _path(slot: String) -> String:
	return "user://%s.save" % slot
