import pytest

from folkmind.runtime import exports
from tests.blocks.looking import EMPTY, append, values
from tests.sidecars import RawClient, contents, everything, refused


def author(world):
    world.configure_blocks({"eagerness": "high", "default_limit": 300})
    world.define_block("Mara", "persona", "I keep the inn.", {"read_only": True})
    world.define_block("Mara", "wares", "Rope", {"description": "For sale", "limit": 99})
    for name in ("Mara", "Bram"):
        world.define_block(name, "news", "Quiet.", {"shared": True})


def play(world, word):
    append(world, "human", word)
    append(world, "news", word, "Bram")
    world.call_tool("Mara", "memory_create", {"label": word, "description": "Made in play"})


def all_about(world):
    return [
        (
            world.get_system_prompt_addition(name),
            [(b, world.get_block_history(name, b["label"])) for b in world.get_blocks(name)],
        )
        for name in ("Mara", "Bram")
    ]


def test_blocks_and_their_history_survive_a_kill(sidecar):
    with sidecar.connect() as world:
        author(world)
        play(world, "one")
        world.delete_block("Mara", "wares")
        before = all_about(world)
        sidecar.restart()
        author(world)
        assert all_about(world) == before
        assert world.undo_block_edit("Mara", "news")
        assert values(world, "Bram")["news"] == "Quiet."


def test_a_slot_rewinds_edits_creations_deletions_and_history(world):
    author(world)
    play(world, "one")
    saved = all_about(world)
    world.save_slot("a")
    play(world, "two")
    world.delete_block("Mara", "wares")
    world.delete_block("Mara", "one")
    world.load_slot("a")
    assert all_about(world) == saved


def test_an_old_slot_shows_blocks_authored_since(world):
    append(world, "human", "Tall.")
    world.save_slot("old")
    world.define_block("Mara", "wares", "Rope")
    world.load_slot("old")
    assert values(world) == EMPTY | {"human": "Tall.", "wares": "Rope"}


def test_a_new_game_starts_from_the_authored_blocks(world):
    author(world)
    authored = all_about(world)
    play(world, "one")
    world.set_block("Mara", "persona", "I sold the inn.")
    world.delete_block("Bram", "news")
    world.new_game()
    assert all_about(world) == authored


def test_an_export_carries_everything_to_another_world(world, shared_sidecar, world_name):
    author(world)
    play(world, "one")
    world.delete_block("Mara", "wares")
    with shared_sidecar.connect(f"{world_name}-copy") as copy:
        copy.import_world(world.export_world())
        assert all_about(copy) == all_about(world)


def edited_export(world, kind, value):
    records = exports.read(world.export_world())
    first = next(record for record in records if record.kind == kind)
    others = [record for record in records if record.kind != kind]
    return exports.compact(others + [first._replace(value=value)] * (value is not None))


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("block", {"value": 3, "description": "", "history": []}),
        ("shared_block", {"value": "", "description": "", "history": [{"before": None}]}),
        ("block_definitions", {"wares": {"read_only": False}}),
        ("shared_block_wording", {"value": "", "limit": 0}),
        ("block_settings", {"eagerness": "very"}),
    ],
)
def test_an_export_with_a_broken_block_is_refused(world, kind, value):
    author(world)
    play(world, "one")
    before = all_about(world)
    with refused("invalid_import", repr(kind)):
        world.import_world(edited_export(world, kind, value))
    assert all_about(world) == before


def test_a_shared_block_whose_wording_was_cut_from_an_export_is_empty(
    world, shared_sidecar, world_name
):
    author(world)
    with shared_sidecar.connect(f"{world_name}-copy") as copy:
        copy.import_world(edited_export(world, "shared_block_wording", None))
        assert values(copy)["news"] == ""


def test_a_replayed_call_gets_its_first_text_and_applies_once(sidecar):
    calls = [
        ("memory_create", {"label": "feud", "value": "With Odo."}),
        ("archival_memory_search", {"query": "toll"}),
        ("archival_memory_insert", '{"content": "The toll is two coppers"}'),
        ("core_memory_append", {"label": "later", "text_to_append": "Too early."}),
        ("memory_create", {"label": "later"}),
    ]

    def send_all():
        with RawClient(sidecar.url) as client:
            client.hello()
            return [
                client.call(
                    "call_tool",
                    {"agent": "Mara", "name": name, "arguments": arguments},
                    seq=seq,
                    oldest=1,
                    epoch=0,
                )
                for seq, (name, arguments) in enumerate(calls, 1)
            ]

    first = send_all()
    assert [text.split()[0] for text in first] == ["Created", "You", "Stored", "Error:", "Created"]
    assert send_all() == first
    sidecar.restart()
    assert send_all() == first
    with sidecar.connect() as world:
        assert contents(everything(world, "Mara")) == ["The toll is two coppers"]
        assert values(world) == EMPTY | {"feud": "With Odo.", "later": ""}


def test_tools_work_on_a_character_that_was_just_loaded(world):
    world.add_memories("Mara", [{"content": f"sheep {number}"} for number in range(500)])
    append(world, "human", "Tall.")
    world.save_slot("a")
    world.load_slot("a")
    assert "sheep 499" in world.call_tool("Mara", "archival_memory_search", {"query": "499"})
    world.load_slot("a")
    append(world, "human", "Kind.")
    assert values(world)["human"] == "Tall.\nKind."


def test_edits_keep_their_ages_when_the_world_leaves_the_wall_clock(world):
    world.define_block("Mara", "notices", "", {"shared": True})
    for label in ("human", "notices"):
        append(world, label, "Tall.")
    world.set_time(5000, True)
    for label in ("human", "notices"):
        assert 4000 < world.get_block_history("Mara", label)[0]["timestamp"] <= 5000
