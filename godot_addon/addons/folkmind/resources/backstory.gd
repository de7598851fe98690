@tool
@icon("../icons/backstory.svg")
class_name FolkmindBackstory
extends Resource
## What a character remembers when the game begins. Put it in [member FolkmindCharacter.backstory].
##
## Each memory is added once in a playthrough. If you reword or remove one, old saves follow.

## Several characters can share these. [code]{self}[/code] in a text or an id is the character.
@export var memories: Array[FolkmindMemory] = []
