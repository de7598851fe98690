import pytest

from folkmind_protocol.operations.blocks import BLOCK_EDITS_KEPT, MAX_BLOCKS
from tests.blocks.looking import EMPTY, append, block, events, values
from tests.sidecars import refused

SHARED = {"shared": True}


def test_anybody_has_the_three_standard_blocks_and_reading_leaves_no_trace(world):
    before = world.export_world()
    blocks = world.get_blocks("Stranger")
    assert [each["label"] for each in blocks] == list(EMPTY)
    assert len({each["description"] for each in blocks} - {""}) == 3
    assert world.export_world() == before


def test_other_blocks_follow_in_order_of_label(world):
    world.set_block("Mara", "任务", "找到灯笼")
    world.define_block("Mara", "wares", "Rope", {"description": "For sale", "limit": 30.0})
    world.set_block("Mara", "debts", "")
    assert list(values(world)) == [*EMPTY, "debts", "wares", "任务"]
    assert block(world, "wares") == {
        "label": "wares",
        "value": "Rope",
        "description": "For sale",
        "limit": 30,
        "read_only": False,
        "shared": False,
    }
    assert values(world, "Bram") == EMPTY


def test_a_definition_rewords_only_what_play_has_not_changed(world):
    for label in ("persona", "human"):
        world.define_block("Mara", label, "first")
    append(world, "human", "played")
    world.take_events()
    for _ in range(2):
        for label in ("persona", "human"):
            world.define_block("Mara", label, "second", {"limit": 50})
    assert values(world) == EMPTY | {"persona": "second", "human": "first\nplayed"}
    assert block(world, "human")["limit"] == 50
    assert block(world, "human")["description"] == block(world, "human", "Bram")["description"]
    assert events(world) == [("block_changed", "Mara", "persona", "second", "")]


def test_a_change_raises_one_event_that_names_its_editor(world):
    world.set_block("Mara", "human", "A stranger.")
    world.set_block("Mara", "human", "A stranger.")
    append(world, "human", "Tall.")
    assert events(world) == [
        ("block_changed", "Mara", "human", "A stranger.", ""),
        ("block_changed", "Mara", "human", "A stranger.\nTall.", "Mara"),
    ]


def test_read_only_binds_the_model_and_not_the_game(world):
    world.define_block("Mara", "system_rules", "No magic.", {"read_only": True})
    assert "read-only" in append(world, "system_rules", "Magic is fine.")
    assert values(world)["system_rules"] == "No magic."
    world.set_block("Mara", "system_rules", "Some magic.")
    assert values(world)["system_rules"] == "Some magic."


def test_a_limit_counts_characters_and_refuses_the_first_one_too_many(world):
    world.define_block("Mara", "motto", "", {"limit": 4})
    world.set_block("Mara", "motto", "灯笼🏮é")
    with refused("invalid_argument", "5 characters", "'motto'", "holds 4"):
        world.set_block("Mara", "motto", "12345")
    with refused("invalid_argument", "5 characters", "`limit`"):
        world.define_block("Mara", "motto", "12345", {"limit": 4})
    assert values(world)["motto"] == "灯笼🏮é"


def test_a_lowered_limit_cuts_nothing_and_lets_the_block_shrink(world):
    world.set_block("Mara", "human", "Tall. Rich. Loud.")
    world.configure_blocks({"default_limit": 5})
    assert "0 of 5 characters free" in world.get_system_prompt_addition("Mara")
    assert append(world, "human", "Kind.").startswith("Error:")
    world.set_block("Mara", "human", "Tall. Rich.")
    assert values(world)["human"] == "Tall. Rich."


def test_history_is_newest_first_and_undo_walks_back_to_the_authored_text(game):
    game.define_block("Mara", "human", "A stranger.")
    append(game, "human", "Tall.")
    game.advance_time(60)
    game.set_block("Mara", "human", "Gone.")
    assert [tuple(edit.values()) for edit in game.get_block_history("Mara", "human")] == [
        ("A stranger.\nTall.", "Gone.", "", 60),
        ("A stranger.", "A stranger.\nTall.", "Mara", 0),
    ]
    game.take_events()
    assert [game.undo_block_edit("Mara", "human") for _ in range(3)] == [True, True, False]
    assert [event.value for event in game.take_events()] == ["A stranger.\nTall.", "A stranger."]
    game.define_block("Mara", "human", "Reworded.")
    assert values(game)["human"] == "Reworded."


def test_history_is_bounded(world):
    for number in range(BLOCK_EDITS_KEPT + 3):
        world.set_block("Mara", "count", str(number))
    assert len(world.get_block_history("Mara", "count")) == BLOCK_EDITS_KEPT
    while world.undo_block_edit("Mara", "count"):
        pass
    assert values(world)["count"] == "2"


def test_undoing_the_making_of_a_block_removes_it(world):
    world.call_tool("Mara", "memory_create", {"label": "weather"})
    assert world.undo_block_edit("Mara", "weather")
    assert values(world) == EMPTY
    assert events(world)[-1] == ("block_deleted", "Mara", "weather")


def test_a_deleted_authored_block_stays_away_until_a_new_game(world):
    world.define_block("Mara", "wares", "Rope")
    append(world, "wares", "Nails")
    world.delete_block("Mara", "wares")
    assert events(world)[-1] == ("block_deleted", "Mara", "wares")
    world.define_block("Mara", "wares", "Rope and tar")
    assert (values(world), events(world)) == (EMPTY, [])
    world.new_game()
    assert values(world)["wares"] == "Rope and tar"


def test_a_withdrawn_block_is_in_no_new_game(world):
    for label in ("wares", "persona"):
        world.define_block("Mara", label, "authored", {"read_only": True})
        world.set_block("Mara", label, "played")
        world.delete_block("Mara", label, withdraw=True)
        world.delete_block("Mara", label, withdraw=True)
    assert world.get_blocks("Mara") == world.get_blocks("Stranger")
    world.new_game()
    assert world.get_blocks("Mara") == world.get_blocks("Stranger")


def test_a_shared_block_is_one_text_with_rights_for_each_holder(world):
    world.define_block("Bram", "news", "", SHARED | {"read_only": True})
    world.define_block("Mara", "news", "Quiet.", SHARED | {"limit": 40, "description": "Talk"})
    world.define_block("Odo", "news", "", SHARED)
    world.define_block("Hermit", "news", "My own.")
    assert [(event.agent, event.value) for event in world.take_events()] == [
        ("Bram", ""),
        ("Mara", "Quiet."),
        ("Bram", "Quiet."),
        ("Odo", "Quiet."),
        ("Hermit", "My own."),
    ]
    assert "read-only" in append(world, "news", "Lies.", "Bram")
    append(world, "news", "Fire!", "Odo")
    assert events(world) == [
        ("block_changed", name, "news", "Quiet.\nFire!", "Odo") for name in ("Bram", "Mara", "Odo")
    ]
    assert block(world, "news", "Bram") == block(world, "news") | {"read_only": True}
    assert block(world, "news", "Odo")["limit"] == 40
    assert values(world, "Hermit")["news"] == "My own."
    assert world.get_block_history("Bram", "news")[0]["editor"] == "Odo"


def test_one_who_leaves_a_shared_block_neither_reads_nor_writes_it(world):
    for name in ("Mara", "Bram"):
        world.define_block(name, "plot", "At dawn.", SHARED)
    append(world, "plot", "By the gate.", "Bram")
    world.delete_block("Bram", "plot")
    world.take_events()
    append(world, "plot", "Not Bram.")
    assert [event.agent for event in world.take_events()] == ["Mara"]
    world.call_tool("Bram", "memory_create", {"label": "plot", "value": "My own."})
    assert values(world, "Bram")["plot"] == "My own."
    assert values(world)["plot"] == "At dawn.\nBy the gate.\nNot Bram."


def test_a_shared_block_ends_with_its_last_definition(world):
    for name in ("Mara", "Bram"):
        world.define_block(name, "plot", "At dawn.", SHARED)
    append(world, "plot", "Played.")
    world.delete_block("Mara", "plot", withdraw=True)
    assert values(world, "Bram")["plot"] == "At dawn.\nPlayed."
    world.delete_block("Bram", "plot", withdraw=True)
    world.define_block("Odo", "plot", "", SHARED)
    assert values(world, "Odo")["plot"] == ""


def test_a_character_has_a_bounded_number_of_blocks(world):
    for number in range(MAX_BLOCKS - len(EMPTY)):
        world.set_block("Mara", f"b{number}", "")
    for call in (world.set_block, world.define_block):
        with refused("invalid_argument", f"{MAX_BLOCKS} blocks"):
            call("Mara", "one_more", "")
        call("Mara", "b0", "still writable")


@pytest.mark.parametrize(
    ("call", "code", "fragment"),
    [
        (("define_block", "Mara", " ", "x"), "invalid_argument", "label must not be blank"),
        (("set_block", "Mara", "x" * 65, "x"), "invalid_argument", "label"),
        (("set_block", "Mara", "human", 3), "invalid_argument", "value"),
        (("define_block", "Mara", "a", "", {"readonly": True}), "invalid_argument", "'read_only'"),
        (("define_block", "Mara", "a", "", {"limit": 0}), "invalid_argument", "options.limit"),
        (("delete_block", "Mara", "human"), "invalid_argument", "set_block"),
        (("delete_block", "Mara", "wares"), "not_found", "'wares'"),
        (("get_block_history", "Mara", "humann"), "not_found", "did you mean 'human'"),
        (("undo_block_edit", "Mara", "wares"), "not_found", "'Mara'"),
        (("configure_blocks", {"eagerness": "very"}), "invalid_argument", "'high'"),
        (("get_tools_definitions", "gemini"), "invalid_argument", "'openai'"),
        (("call_tool", "", "memory_create", {"label": "a"}), "invalid_argument", "agent"),
    ],
)
def test_a_games_mistake_is_named_and_changes_nothing(world, call, code, fragment):
    before = world.export_world()
    with refused(code, fragment):
        getattr(world, call[0])(*call[1:])
    assert world.export_world() == before
