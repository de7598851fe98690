import pytest

from tests.sidecars import WEEK, contents, refused
from tests.world.in_process import LocalClient, new_world

AFFAIR = {"id": "affair", "content": "The mayor meets Wren at night", "secret": True}


def add(world, memory_id, **fields):
    world.add_memory("Tom", {"id": memory_id, "content": memory_id} | fields)


@pytest.mark.parametrize(
    "worse",
    [{"importance": 0.4}, {"timestamp": -WEEK}, {"confidence": 0.7}, {"participants": ["Zed"]}],
    ids=["important", "recent", "believed", "about an acquaintance"],
)
def test_gossip_prefers_what_is(game, worse):
    game.add_memory("Ann", {"content": "Met Wren", "participants": ["Wren"]})
    add(game, "better", participants=["Wren"])
    add(game, "worse", **{"participants": ["Wren"]} | worse)
    assert [game.gossip("Tom", "Ann") for _ in range(3)] == [["better"], ["worse"], []]


def test_feelings_and_changes_of_score_make_acquaintances_too(game):
    game.adjust_feeling("Ann", "Wren", "fear", 1)
    game.update_relationship("Eve", "Ann", 5)
    game.record_event({"id": "Wren", "content": "A bell vanished"}, ["Tom"], "Wren")
    add(game, "Eve", participants=["Eve"])
    add(game, "Zed", participants=["Zed", "Tom"], importance=0.7)
    assert game.gossip("Tom", "Ann", 3) == ["Eve", "Wren", "Zed"]


def test_trifles_doubts_score_changes_and_the_listeners_own_deeds_are_not_gossiped(game):
    add(game, "trifle", importance=0.1)
    add(game, "doubt", confidence=0.1)
    game.update_relationship("Tom", "Eve", 20)
    game.record_event({"id": "deed", "content": "Ann fell in the pond"}, ["Tom"], "Ann")
    assert game.gossip("Tom", "Ann", 9) == []
    game.configure_gossip({"min_importance": 0})
    game.configure_gossip({"min_confidence": 0})
    assert game.gossip("Tom", "Ann", 9) == ["trifle", "doubt"]


def test_a_rumour_dies_out_as_confidence_falls(game):
    game.configure_gossip({"hop_confidence": 0.5})
    game.record_event({"id": "fire", "content": "The mill burned"}, ["0"])
    for number in range(9):
        game.gossip(str(number), str(number + 1))
    assert game.who_knows("fire") == ["0", "1", "2", "3"]


def test_a_stranger_has_no_gossip_and_leaves_no_trace(game):
    before = game.export_world()
    assert game.gossip("Nobody", "Ann") == []
    assert game.export_world() == before


def test_a_secret_is_gossiped_only_above_the_trust_that_the_game_sets(game):
    game.record_event(AFFAIR, ["Tom"])
    game.adjust_feeling("Tom", "Eve", "trust", 100)
    game.adjust_feeling("Tom", "Ann", "trust", 60)
    game.adjust_feeling("Ann", "Tom", "trust", 100)
    assert game.gossip("Tom", "Eve") == []
    game.configure_gossip({"secret_trust": 60})
    assert game.gossip("Tom", "Ann") == []
    game.adjust_feeling("Tom", "Ann", "trust", 1)
    assert game.gossip("Tom", "Ann") == ["affair"]
    assert game.gossip("Ann", "Bo") == []
    with refused("invalid_argument", "secret_trust"):
        game.configure_gossip({"secret_trust": 101})


def test_a_secret_enters_no_search_or_prompt_until_it_is_told(game):
    game.record_event(AFFAIR | {"participants": ["Ann"]}, ["Tom"], "Ann", {"respect": -40})
    game.record_event({"content": "A fair was held"}, ["Tom"])
    game.advance_time(2 * WEEK)
    game.consolidate_old_memories("Tom")
    assert len(game.gossip("Tom", "Bo", 9)) == 1
    context = {"other_agent": "Tom", "present": ["Tom", "Ann"], "query": "mayor"}

    def recall(name):
        found = contents(game.search_memories(name, "mayor"))
        built = game.build_prompt(name, context)["text"]
        formatted = game.format_memories_for_prompt(name, context)
        return [AFFAIR["content"] in text for text in (found, built, formatted)]

    assert recall("Ann") == recall("Bo") == [False] * 3
    game.tell("Tom", "Bo", "affair")
    assert recall("Bo") == [True] * 3
    assert game.get_memory("Bo", "affair").secret


async def test_asking_who_knows_loads_nobody(tmp_path, monkeypatch):
    world, _ = new_world(tmp_path)
    client = LocalClient(world)
    await client.call("record_event", memory={"id": "fire", "content": "x"}, witnesses=["Tom"])
    await client.call("add_memory", agent="Eve", memory={"id": "fire", "content": "x"})
    await client.call("add_memory", agent="Zed", memory={"content": "y"})
    await client.call("tell", speaker="Tom", listener="Ann", id="fire")
    await client.call("define_group", group="guards", lore=[{"content": "z"}], members=["Zed"])
    await world.close()

    monkeypatch.setattr("folkmind.runtime.loading.CharacterLoader.schedule", lambda *_, **__: None)
    world, store = new_world(tmp_path)
    client = LocalClient(world, "second")

    def loaded():
        return [partition for partition in store.loaded if partition.startswith("agent:")]

    assert await client.call("who_knows", id="fire") == ["Ann", "Eve", "Tom"]
    assert await client.call("knows", agent="Ann", id="fire") is True
    assert await client.call("knows", agent="Zed", id="fire") is False
    await client.call("define_group", group="guards", lore=[{"content": "z"}], members=["Zed"])
    assert loaded() == []
    assert len(await client.call("trace_memory", agent="Ann", id="fire")) == 2
    assert loaded() == ["agent:Ann"]
    await client.call("forget_memory", agent="Tom", id="fire")
    await client.call("tell", speaker="Ann", listener="Zed", id="fire")
    assert await client.call("who_knows", id="fire") == ["Ann", "Eve", "Zed"]
    await world.close()


def test_nobody_gossips_about_his_own_deed_or_a_slander_of_himself(game):
    theft = game.record_event({"content": "Wren stole"}, ["Wren", "Tom"], "Wren", {"trust": -50})
    game.tell_lie("Eve", "Wren", {"content": "Wren lit the fire"}, "Wren", {"trust": -50})
    assert game.gossip("Wren", "Ann", 5) == []
    assert game.gossip("Tom", "Ann", 5) == [theft]
    game.tell("Wren", "Bo", theft)
    assert game.knows("Bo", theft)
