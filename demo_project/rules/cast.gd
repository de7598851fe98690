class_name Cast
## Who lives in the village. Their minds are in village.tscn, and their pasts are in story/.

## The player's name in Folkmind. What the villagers call the player is something they learn.
const PLAYER := "Traveller"

## A routine maps an hour to one of [constant Layout.PLACES], or to "home".
const VILLAGERS := {
	"Mara":
	{
		"trade": "baker",
		"ware": "loaf",
		"stand": "stall",
		"wish": "honey",
		"chore": "knead the dough",
		"routine": {6: "bakery", 10: "well", 13: "bakery", 17: "hives", 20: "home"},
	},
	"Tom":
	{
		"trade": "farmer",
		"ware": "apple",
		"stand": "stall",
		"wish": "cider",
		"chore": "weed the cabbages",
		"routine": {6: "market", 10: "well", 13: "field", 17: "inn", 21: "home"},
	},
	"Odile":
	{
		"trade": "innkeeper",
		"ware": "cider",
		"stand": "barrel",
		"wish": "fish",
		"chore": "scrub the tables",
		"routine": {6: "inn", 10: "pier", 13: "well", 16: "inn", 22: "home"},
	},
	"Bram":
	{
		"trade": "smith",
		"ware": "lantern",
		"stand": "bench",
		"wish": "loaf",
		"chore": "pump the bellows",
		"routine": {6: "forge", 13: "well", 16: "forge", 18: "inn", 21: "home"},
	},
	"Ivy":
	{
		"trade": "beekeeper",
		"ware": "honey",
		"stand": "table",
		"wish": "lantern",
		"chore": "catch a swarm of bees",
		"routine": {6: "hives", 13: "field", 16: "hives", 21: "home"},
	},
	"Finn":
	{
		"trade": "fisher",
		"ware": "fish",
		"stand": "crate",
		"wish": "apple",
		"chore": "mend the nets",
		"routine": {6: "pier", 14: "bakery", 17: "inn", 22: "home"},
	},
}

const ITEMS := {
	"loaf": "a loaf",
	"apple": "an apple",
	"cider": "a jug of cider",
	"lantern": "a lantern",
	"honey": "a jar of honey",
	"fish": "a fish",
}

## An event befalls somebody at noon each day, so that there is more to talk about than the player.
const HAPPENINGS := {
	"heron": "Finn",
	"goat": "Tom",
	"tracks": "Ivy",
	"coin": "Bram",
	"pedlar": "Odile",
	"kittens": "Mara",
	"rod": "Finn",
}

const LAWS := "This is Heronford, a small river village.\nNobody here knows of the modern world."
