"""Short ways to look at a character's blocks."""

EMPTY = {"persona": "", "human": "", "system_rules": ""}


def values(world, agent="Mara"):
    return {block["label"]: block["value"] for block in world.get_blocks(agent)}


def block(world, label, agent="Mara"):
    (found,) = (each for each in world.get_blocks(agent) if each["label"] == label)
    return found


def append(world, label, text, agent="Mara"):
    return world.call_tool(agent, "core_memory_append", {"label": label, "text_to_append": text})


def events(world):
    return [(event.event, *vars(event).values()) for event in world.take_events()]
