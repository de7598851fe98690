@tool
@icon("../icons/library.svg")
class_name FolkmindLibrary
extends Resource
## The game's events, attributes and groups, where every scene can find them by id.
##
## Save one as [code]res://folkmind_library.tres[/code], and Folkmind's nodes use it. For another
## place, change the project setting [code]folkmind/library/file[/code].

const _Settings := preload("../settings.gd")

## What can happen.
@export var events: Array[FolkmindEvent] = []
## What can be believed. If there are any, they replace all that
## [code]define_attributes[/code] has defined, and a fact with another attribute is an error.
@export var attributes: Array[FolkmindAttribute] = []
## Groups that exist from the start, also if no node lists them.
@export var groups: Array[FolkmindGroup] = []
## Lines for any memory, such as [code]{source} told me: {text}[/code]. They are used when the
## memory's own line does not say how it is known.
@export var lines: Array[FolkmindLine] = []


## Makes the nodes use this library from now on. This is for a library that your code builds or
## loads. Call it again after you have changed the library.
func activate() -> void:
	# Not preloaded, since that script needs this one.
	load("res://addons/folkmind/nodes/roster.gd").get_shared().use_library(self)


static func _get_file() -> String:
	return _Settings.get_value("library/file")


## Null if the file is missing, or is something else.
static func _load_file() -> FolkmindLibrary:
	return load(_get_file()) as FolkmindLibrary if ResourceLoader.exists(_get_file()) else null
