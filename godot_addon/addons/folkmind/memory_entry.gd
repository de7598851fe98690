class_name MemoryEntry
extends "res://addons/folkmind/entry.gd"
## One memory: [code]MemoryEntry.new({"content": "Wren returned my lantern"})[/code].
##
## Only [member content] is needed. An entry that a call returns is a copy. If you change the copy,
## the stored memory stays the same. To change a stored memory, use
## [method FolkmindMemoryManager.update_memory].


func _to_string() -> String:
	return "<MemoryEntry %s: %s>" % [id, JSON.stringify(content)]
