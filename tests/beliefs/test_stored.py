"""Beliefs of characters that are not in memory, and of worlds from before there were any."""

import json
import shutil

import folkmind
from benchmarks.beliefs import play
from tests.beliefs.stories import ATTRIBUTES, about, key_in
from tests.secrets.village import do
from tests.sidecars import DAY, everything
from tests.storage.test_formats import FORMAT_1
from tests.world.in_process import LocalClient, world_in


async def test_neither_who_believes_nor_a_promise_loads_anybody(any_storage):
    await any_storage.start("")
    world, store = world_in(any_storage, "village")
    await world.open()
    client = LocalClient(world)
    await do(client, "set_time", seconds=0)
    await do(client, "define_attributes", attributes=ATTRIBUTES)
    await do(client, "record_event", memory=key_in("chest"), witnesses=["Ann", "Bo", "Cy", "Tom"])
    await do(client, "add_memory", agent="Bo", memory=key_in("well"))
    await do(client, "add_memory", agent="Ann", memory=about("Bo", "debt", 3, due=DAY))
    await do(client, "save_slot", name="day")
    await do(client, "load_slot", name="day")
    store.loaded.clear()
    in_the_chest = {"subject": "key", "attribute": "place", "value": "chest"}
    assert await do(client, "who_believes", **in_the_chest) == ["Ann", "Cy", "Tom"]
    await do(client, "advance_time", seconds=DAY)
    assert client.events[-1].event == "belief_due"
    assert not [each for each in store.loaded if each.startswith("agent:")]

    await do(client, "add_memory", agent="Cy", memory=key_in("barn"))
    await do(client, "forget_agent", agent="Tom")
    assert await do(client, "who_believes", **in_the_chest) == ["Ann"]
    world.unload_characters()
    assert await do(client, "who_believes", **in_the_chest) == ["Ann"]
    await world.close()
    await any_storage.close()


def test_an_event_of_format_1_has_its_actor_and_can_be_forgiven_or_refuted(tmp_path):
    with folkmind.launch(shutil.copytree(FORMAT_1 / "data", tmp_path / "data")) as world:
        deeds = [
            (name, memory)
            for name in world.list_agents()
            for memory in everything(world, name)
            if memory.actor and world.get_feeling(name, memory.actor, "trust")
        ]
        assert {memory.source == "" for _, memory in deeds} == {True, False}
        for mend in (world.forgive, world.refute):
            world.load_slot("day 14")
            for name, memory in deeds:
                mend(name, memory.id)
                assert world.get_feeling(name, memory.actor, "trust") == 0


def test_a_long_history_of_a_feeling_is_kept_whole(game):
    theft = game.record_event({"content": "Wren stole"}, ["Ann"], "Wren", {"trust": -50})
    for number in range(140):
        game.adjust_feeling("Ann", "Wren", "trust", -0.1, str(number))
    game.import_world(game.export_world())
    assert game.get_feelings("Ann", "Wren")["reasons"][0]["reason"] == "Wren stole"
    game.forgive("Ann", theft)
    history = [each["reason"] for each in game.get_feeling_history("Ann", "Wren", 1000)]
    assert history == ["Wren stole", *map(str, reversed(range(140))), "Wren stole"]
    reasons = game.get_feelings("Ann", "Wren")["reasons"]
    assert [each["reason"] for each in reasons] == ["139", "138", "137", "136", "135"]


def test_public_stories_of_false_belief_get_their_right_answers(world, test_data):
    stories = json.loads((test_data / "beliefs" / "hitom-dev.json").read_bytes())[7::40]
    scores = play(world, stories)
    assert len(scores) == 4
    assert all(right == asked for right, asked in scores.values())
