@tool
@icon("../icons/group.svg")
class_name FolkmindGroup
extends Resource
## A faction, a family or a village, with the lore that all its members know.
##
## Put it in [member FolkmindCharacter.groups], or in [member FolkmindLibrary.groups].

## The group's name, as in [method FolkmindCharacter.join_group].
@export var id := "":
	set(value):
		id = value
		resource_name = value
## The memories that every member has.
@export var lore: Array[FolkmindMemory] = []
## Who is a member from the start, besides the characters whose node lists this group.
@export var members: PackedStringArray = []
