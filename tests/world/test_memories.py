import time

import pytest

from folkmind import Memory
from tests.sidecars import contents, everything, refused

FULL = {
    "id": "lantern",
    "timestamp": 0,
    "category": "event",
    "participants": ["Wren", "李明"],
    "content": 'Wren returned my "lantern"\n🌉',
    "summary": "Lantern returned",
    "importance": 0.85,
    "location": "mill",
    "tags": ["favour"],
    "pinned": True,
    "secret": True,
    "source": "Tom",
    "confidence": 0.25,
    "metadata": {"quest": {"step": 3, "done": False, "where": [1.5, None]}},
}


def test_only_content_is_needed(world):
    before = int(time.time())
    memory = world.get_memory("Mara", world.add_memory("Mara", {"content": "It rained"}))
    assert before <= memory.timestamp <= time.time()
    assert memory[2:9] == ("conversation", (), "It rained", "", 0.5, "unknown", ())


def test_every_field_survives_a_kill(sidecar):
    with sidecar.connect() as world:
        world.add_memory("Mara", FULL)
        sidecar.restart()
        expected = FULL | {"participants": ("Wren", "李明"), "tags": ("favour",)}
        assert world.get_memory("Mara", "lantern") == Memory(**expected)


def test_any_name_is_a_character_and_any_name_a_world(sidecar):
    names = ["a/b", "../..", "CON", "李明", "mara", "Mara", "x'; DROP TABLE records;--", "é" * 256]
    for name in names:
        with sidecar.connect(name) as world:
            world.add_memory(name, {"content": f"I am {name}"})
    sidecar.restart()
    for name in names:
        with sidecar.connect(name) as world:
            assert world.list_agents() == [name]
            assert contents(world.get_memories(name)) == [f"I am {name}"]
            assert world.list_worlds() == sorted(names)


def test_adding_an_id_again_changes_nothing_unless_its_content_differs(world):
    world.add_memory("Mara", {"id": "a", "content": "first"})
    world.add_memory("Mara", {"id": "a", "content": "first", "importance": 0.9})
    with refused("id_conflict", "'a'", "update_memory"):
        world.add_memory("Mara", {"id": "a", "content": "second"})
    assert [(m.content, m.importance) for m in world.get_memories("Mara")] == [("first", 0.5)]
    assert [event.event for event in world.take_events()].count("memory_added") == 1


def test_a_batch_is_added_whole_or_not_at_all(world):
    world.add_memory("Mara", {"id": "a", "content": "first"})
    before = world.export_world()
    with refused("id_conflict"):
        world.add_memories("Mara", [{"content": "fine"}, {"id": "a", "content": "clash"}])
    assert world.export_world() == before
    ids = world.add_memories("Mara", [{"content": "one"}, {"content": "two"}])
    assert [world.get_memory("Mara", each).content for each in ids] == ["one", "two"]


def test_a_made_up_id_never_takes_one_that_the_game_chose(world):
    ids = world.add_memories("Mara", [{"content": "made up"}, {"id": "fm-1", "content": "chosen"}])
    assert len(set(ids)) == 2


def test_a_returned_memory_can_be_given_to_another_character(world):
    world.add_memory("Mara", FULL)
    world.add_memory("Tom", world.get_memory("Mara", "lantern"))
    assert world.get_memory("Tom", "lantern") == world.get_memory("Mara", "lantern")


def test_an_update_replaces_only_the_given_fields(world):
    world.add_memory("Mara", {"id": "a", "content": "saw a dragon", "tags": ["x"]})
    world.take_events()
    world.update_memory("Mara", "a", {"content": "saw a heron", "importance": 1})
    (event,) = world.take_events()
    assert event.event == "memory_updated"
    assert (event.memory.content, event.memory.importance, event.memory.tags) == (
        "saw a heron",
        1.0,
        ("x",),
    )
    assert world.search_memories("Mara", "dragon") == []
    assert world.search_memories("Mara", "heron") == [event.memory]


def test_a_forgotten_memory_is_gone(world):
    world.add_memory("Mara", {"id": "a", "content": "saw a dragon"})
    world.forget_memory("Mara", "a")
    assert vars(world.take_events()[-1]) == {"agent": "Mara", "id": "a"}
    assert world.get_memory("Mara", "a") is None
    assert world.search_memories("Mara", "dragon") == world.list_agents() == []


@pytest.mark.parametrize("change", [("forget_memory",), ("update_memory", {"importance": 1})])
def test_changing_an_unknown_memory_names_it(world, change):
    with refused("not_found", "'Mara'", "'nope'"):
        getattr(world, change[0])("Mara", "nope", *change[1:])
    assert world.list_agents() == []


def test_pages_give_each_memory_once_across_forgetting_and_a_restart(sidecar):
    with sidecar.connect() as world:
        ids = world.add_memories("Mara", [{"content": str(n), "timestamp": -n} for n in range(25)])
        first = world.get_memory_page("Mara", count=10)
        for forgotten in (0, 9, 10):
            world.forget_memory("Mara", ids[forgotten])
        sidecar.restart()
        second = world.get_memory_page("Mara", first["cursor"], 10)
        third = world.get_memory_page("Mara", second["cursor"], 10)
        seen = contents(first["memories"] + second["memories"] + third["memories"])
        assert seen == [str(n) for n in range(25) if n != 10]
        assert third["cursor"] == ""
        with refused("invalid_argument", "cursor"):
            world.get_memory_page("Mara", "next")


def test_a_reply_larger_than_a_frame_arrives_whole(world):
    texts = [f"{n} " + "long " * 6000 for n in range(100)]
    world.add_memories("Mara", [{"content": text} for text in texts])
    assert contents(everything(world, "Mara")) == texts


def test_a_whole_memory_serves_as_the_changes_but_its_id_cannot_change(world):
    world.add_memory("Mara", {"id": "a", "content": "x", "metadata": {"seen": 1}})
    edited = world.get_memory("Mara", "a")._replace(metadata={"seen": True})
    world.update_memory("Mara", "a", edited)
    assert world.get_memory("Mara", "a").metadata["seen"] is True
    with refused("invalid_argument", "id cannot be changed"):
        world.update_memory("Mara", "a", {"id": "b"})
