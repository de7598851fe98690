from tests.sidecars import Sidecar, everything, wait_until

KEY = "sk-test-0123456789-made-up"
NAME = ("core_memory_append", {"label": "human", "text_to_append": "Is called Wren."})


def sidecar_with(data, *options):
    return Sidecar(data, *options, env={"FOLKMIND_MODEL_KEY": KEY})


def talk(world, text="I am Wren.", speaker="Player", agent="Mara", **options):
    return world.wait_for_reply(world.converse(agent, speaker, text, options))


def held(world, subject="Player", agent="Mara"):
    beliefs = world.list_beliefs(agent, {"subject": subject, "status": "held"})
    return {(each["attribute"], each["value"]) for each in beliefs if not each["negated"]}


def blocks(world):
    return {block["label"]: block["value"] for block in world.get_blocks("Mara")}


def is_untouched(world):
    return not everything(world, "Mara") and not any(blocks(world).values())


def turn_events(world):
    return [event for event in world.take_events() if event.event.startswith("reply_")]


def events_until(world, name):
    events = []
    wait_until(lambda: events.extend(turn_events(world)) or name in [e.event for e in events], 60)
    return events


def streamed(world):
    return [event.text for event in turn_events(world) if event.event == "reply_streamed"]
