"""A simulated siege, for tests and the benchmark. A turn's number alone decides its contents."""

import math
import random

FLAG_OF_TURN_3 = "The king was poisoned"
NAMES = ["Rhea", "Boris", "Ysolde", "Tamsin", "Okoro", "Ivo", "Nessa", "Garrick"]
_ROUTINE = ["The watch changes", "Rations are handed out", "Rain falls on the walls"]
_DEEDS = ["repairs", "inspects", "defends", "abandons", "searches", "fortifies", "maps", "burns"]
_PLACES = ["gate", "granary", "well", "north tower", "chapel", "moat", "armoury", "stables", "mill"]


def turn_of(number):
    """A state of about 5 KB and its delta. One turn in 25 adds a flag of its own."""
    dice = random.Random(number)
    threat = round(5 + 4 * math.sin(number / 90) + (6 if number % 137 == 0 else 0), 2)
    characters = [
        {"id": name, "morale": dice.randrange(100), "fatigue": dice.randrange(100)}
        | {"x": dice.randrange(40), "y": dice.randrange(40)}
        for name in NAMES
    ]
    walls = [
        {"section": f"wall-{index:02}", "stone": dice.randrange(100, 999), "manned": index % 2 == 0}
        for index in range(93)
    ]
    events = [dice.choice(_ROUTINE), f"Scouts count {dice.randrange(500)} campfires"]
    events.append(f"{dice.choice(NAMES)} {dice.choice(_DEEDS)} the {dice.choice(_PLACES)}")
    flags = [f"Assault {number // 25} was beaten back"] if number % 25 == 0 else []
    state = {"world": {"threat_level": threat}, "npc_locations": characters, "walls": walls}
    delta = {"recent_events": events, "flags_added": [FLAG_OF_TURN_3] if number == 3 else flags}
    return state, delta | {"threat_level": threat}


def play(world, first, last):
    for number in range(first, last + 1):
        world.record_turn(number, *turn_of(number))


def threat(level):
    return {"world": {"threat_level": level}}


def events(*texts):
    return {"recent_events": list(texts)}
