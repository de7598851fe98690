class_name Deeds
extends RefCounted
## What the player can do. A deed is an event of the library, which only those in sight remember.
##
## Its effects move the feelings of each witness, and later of each who hears of it.

signal stolen(text: String, witnesses: Array[String])

var _village: Village


func _init(village: Village) -> void:
	_village = village


## Takes what is on an owner's stand. Returns the id of the theft, or "" if the stand is bare.
func steal(owner: Villager) -> String:
	if owner.name in _village.robbed:
		return ""
	var id := _village.raise_event("theft", _village.player.position, owner, Cast.PLAYER)
	_village.robbed.append(str(owner.name))
	_village.bag.append({"item": owner.role.ware, "theft": id})
	var text := "You stole {item} from {other}'s {stand}.".format(_village.describe(owner))
	stolen.emit(text, _village.who_can_see(_village.player.position))
	return id


## Does a villager's chore, for one of its wares. Returns what it says.
func help(villager: Villager) -> String:
	if villager.attitude() == Villager.Attitude.WARY:
		var wrong := villager.mind.recount(villager.weightiest_memory(true), Cast.PLAYER)
		return "I want no help from you. " + wrong
	if villager.mind.knows(_village.id_today("help", villager.name)):
		return "You have done enough for one day. Come back tomorrow."
	_do_kindness("help", villager, villager.role.ware, "trust", 12)
	_village.bag.append({"item": villager.role.ware, "theft": ""})
	return "That went twice as fast! Have %s for your trouble." % Cast.ITEMS[villager.role.ware]


## Hands over the item at [param index] of the bag. Returns what the villager says.
func give(villager: Villager, index: int) -> String:
	var held: Dictionary = _village.bag[index]
	if held.theft and villager.mind.knows(held.theft):
		return "I know where that came from. " + villager.mind.recount(held.theft, Cast.PLAYER)
	if villager.mind.knows(_village.id_today("gift", villager.name)):
		return "Another present? Keep it for tomorrow."
	var wished: bool = held.item == villager.role.wish
	_do_kindness("gift", villager, held.item, "affection", 28 if wished else 8)
	_village.bag.remove_at(index)
	return "Just what I needed! I won't forget this." if wished else "For me? That is kind."


## Whoever a kindness was for feels more than those who only see it or hear of it.
func _do_kindness(event: String, other: Villager, item: String, axis: String, more: float) -> void:
	var arguments := {"item": Cast.ITEMS[item]}
	var id := _village.raise_event(event, other.position, other, Cast.PLAYER, arguments)
	other.mind.adjust_feeling(Cast.PLAYER, axis, more, other.mind.memory(id).content, id)
