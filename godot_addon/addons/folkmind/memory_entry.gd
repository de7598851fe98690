class_name MemoryEntry
extends "entry.gd"
## One memory: [code]MemoryEntry.new({"content": "Wren returned my lantern"})[/code].
##
## Only [member content] is needed. An entry that a call returns is a copy, so changing it changes
## nothing that is stored: use [method FolkmindMemoryManager.update_memory].
