"""A patch gives a character another name."""

import json

from folkmind.runtime import exports
from tests.beliefs.stories import about, key_in, raised, stabbed_by
from tests.sidecars import DAY, contents, everything, refused


def play(game, jon):
    """No text has the name, so that only Folkmind's own notes do."""
    story = {"id": "past", "content": "I was born here", "participants": [jon]}
    game.define_memories(jon, [story])
    game.define_group("guards", [{"id": "oath", "content": "We swore"}], [jon, "Ann"])
    game.define_block(jon, "persona", "A smith")
    game.call_tool(jon, "core_memory_append", {"label": "human", "content": "Likes fish"})
    game.update_relationship(jon, "Ann", 3)
    game.record_event(key_in("chest", id="key"), [jon, "Ann"])
    game.tell(jon, "Eve", "key")
    game.tell("Eve", "Bo", "key")
    deed = about("theft", "culprit", jon, id="theft", content="He stole", participants=[jon])
    game.record_event(deed, ["Ann"], jon, {"trust": -30})
    game.record_event(about(jon, "debt", 4, due=DAY, content="A loan"), ["Eve", jon])
    game.refute("Bo", game.tell_lie(jon, "Bo", stabbed_by("Cy", id="lie"), "Cy", {"trust": -5}))
    for _ in range(70):
        game.adjust_feeling("Eve", jon, "respect", 1, "Good work")


def asked(game, jon):
    return [
        [everything(game, name) for name in (jon, "Ann", "Eve", "Bo")],
        [game.list_beliefs(name) for name in (jon, "Ann", "Eve", "Bo")],
        game.list_beliefs("Ann", {"in_mind_of": jon}),
        game.list_beliefs(jon, {"in_mind_of": "Bo"}),
        [game.list_feelings(name) for name in ("Ann", "Eve", "Bo")],
        game.get_feeling_history("Eve", jon, 100),
        game.who_believes("theft", "culprit", jon),
        game.trace_memory("Bo", "key"),
        game.list_relationships(),
        game.list_group_members("guards"),
        game.get_blocks(jon),
        game.get_block_history(jon, "human"),
        game.list_agents(),
    ]


def test_a_renamed_character_is_as_if_it_had_always_had_the_name(game):
    play(game, "Jon")
    game.take_events()
    game.rename_agent("Jon", "John")
    assert game.take_events() == []
    game.rename_agent("Jon", "John")
    export = game.export_world()
    records = exports.read(export)
    assert "Jon" not in json.dumps([each for each in records if each.kind != "definitions"])
    game.import_world(export)
    renamed = asked(game, "John")

    game.forgive("Ann", "theft")
    game.forgive("Bo", "lie")
    assert [game.get_feeling(name, "John", "trust") for name in ("Ann", "Bo")] == [0, 0]
    game.tell("Ann", "Cy", "theft")
    assert game.get_feeling("Cy", "John", "trust") == -24
    game.define_memories("John", [{"id": "past", "content": "I was born at sea"}])
    assert contents(everything(game, "John"))[0] == "I was born at sea"
    game.advance_time(DAY)
    assert sorted(each.agent for each in raised(game, "belief_due")) == ["Eve", "John"]

    game.define_memories("John", [], replace=True)
    game.new_game()
    assert game.list_agents() == ["Ann", "John"]
    game.forget_agent("Ann")
    game.define_group("guards", [], [], replace=True)
    game.new_game()
    play(game, "John")
    assert asked(game, "John") == renamed


def test_a_name_in_use_is_refused_and_nothing_changes(game):
    play(game, "Jon")
    game.adjust_feeling("Ann", "Player", "fear", 5)
    before = game.export_world()
    for taken in ("Ann", "Player"):
        with refused("id_conflict", f"'{taken}'", "in use"):
            game.rename_agent("Jon", taken)
    assert game.export_world() == before
    assert game.knows("Jon", "key")


def test_somebody_without_memories_can_be_renamed(game):
    game.adjust_feeling("Ann", "Player", "fear", 5)
    game.rename_agent("Player", "Wren")
    assert list(game.list_feelings("Ann")) == ["Wren"]
