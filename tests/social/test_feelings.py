import pytest

from tests.sidecars import DAY, HOUR, refused

THEFT = {"id": "theft", "content": "Wren stole the bell"}


def axes(world, agent="Ann", other="Wren"):
    return world.get_feelings(agent, other)["axes"]


def reasons(world, agent="Ann"):
    return [(r["reason"], r["remaining"]) for r in world.get_feelings(agent, "Wren")["reasons"]]


def test_a_feeling_goes_one_way_and_leaves_the_shared_score_alone(game):
    game.adjust_feeling("Ann", "Wren", "fear", 30, "He drew a knife")
    assert axes(game) == {"trust": 0, "affection": 0, "fear": 30, "respect": 0}
    assert set(axes(game, "Wren", "Ann").values()) == {0}
    assert game.get_relationship_score("Ann", "Wren") == 50
    (event,) = game.take_events()
    assert list(vars(event).values()) == ["Ann", "Wren", "fear", 30, 30, "He drew a knife"]


def test_a_change_keeps_its_reason_its_memory_and_the_size_that_was_applied(game):
    game.add_memory("Ann", THEFT)
    game.adjust_feeling("Ann", "Wren", "trust", -70, "A thief", "theft")
    game.advance_time(HOUR)
    game.adjust_feeling("Ann", "Wren", "trust", -1e300, "Lied about it")
    assert axes(game)["trust"] == -100
    assert [tuple(change.values()) for change in game.get_feeling_history("Ann", "Wren")] == [
        ("trust", -30, -30, "Lied about it", "", HOUR),
        ("trust", -70, -70, "A thief", "theft", 0),
    ]
    assert reasons(game) == [("A thief", -70), ("Lied about it", -30)]


def test_an_old_grudge_stays_among_the_reasons_through_many_small_changes(game):
    game.adjust_feeling("Ann", "Wren", "trust", -0.5, "Late again")
    game.adjust_feeling("Ann", "Wren", "trust", -90, "Betrayal")
    for number in range(40):
        game.adjust_feeling("Ann", "Wren", "trust", 1, f"Gift {number}")
    gifts = [f"Gift {number}" for number in range(39, 34, -1)]
    assert [reason for reason, _ in reasons(game)] == ["Betrayal", *gifts, "Late again"]
    assert len(game.get_feeling_history("Ann", "Wren", 100)) == 42


def test_a_feeling_fades_toward_its_baseline_in_game_time(game):
    game.define_feeling_axes({"anger": {"baseline": 10, "half_life_hours": 24}, "debt": {}})
    game.adjust_feeling("Ann", "Wren", "anger", 80, "Insult")
    game.adjust_feeling("Ann", "Wren", "debt", 5, "Loan")
    game.advance_time(2 * DAY)
    assert axes(game) == {"anger": 30, "debt": 5}
    game.adjust_feeling("Ann", "Wren", "anger", 30, "Shove")
    game.advance_time(DAY)
    assert axes(game)["anger"] == 35
    assert reasons(game) == [("Shove", 15), ("Insult", 10), ("Loan", 5)]
    game.set_time(1e13)
    assert axes(game)["anger"] == 10
    game.set_time(-DAY)
    assert axes(game)["anger"] == 60


def test_feelings_and_chains_keep_their_ages_when_the_world_takes_up_game_time(world):
    world.define_feeling_axes({"anger": {"half_life_hours": 24}})
    world.adjust_feeling("Ann", "Wren", "anger", 80)
    world.record_event(THEFT, ["Tom"])
    world.tell("Tom", "Bo", "theft")
    world.set_time(0, True)
    world.advance_time(DAY)
    assert axes(world)["anger"] == pytest.approx(40, abs=0.5)
    assert all(-600 < step["timestamp"] <= 0 for step in world.trace_memory("Bo", "theft"))


def test_an_axis_that_is_left_out_is_hidden_and_not_lost(game):
    game.record_event(THEFT, ["Ann"], "Wren", {"trust": -50})
    game.define_feeling_axes({"awe": {}})
    assert game.get_feelings("Ann", "Wren") == {"axes": {"awe": 0}, "reasons": []}
    game.tell("Ann", "Bo", "theft")
    assert game.get_memory("Bo", "theft").confidence == 0.8
    game.define_feeling_axes({"trust": {}})
    assert axes(game) == {"trust": -50}


def test_reputation_spreads_with_the_rumour_scaled_by_confidence(game):
    game.record_event(THEFT, ["Tom", "Wren"], "Wren", {"trust": -50, "fear": 10})
    game.gossip("Tom", "Ann")
    game.gossip("Ann", "Bo")
    trust = [axes(game, name)["trust"] for name in ("Tom", "Ann", "Bo", "Cy", "Wren")]
    assert trust == pytest.approx([-50, -40, -32, 0, 0])
    assert reasons(game) == [(THEFT["content"], -40), (THEFT["content"], 8)]
    assert game.get_feelings("Ann", "Wren")["reasons"][0]["memory_id"] == "theft"


def test_an_events_effects_never_add_up_however_often_it_is_heard_or_forgotten(game):
    game.record_event(THEFT, ["Tom", "Eve"], "Wren", {"trust": -50})
    game.tell("Tom", "Ann", "theft")
    game.tell("Eve", "Ann", "theft")
    game.forget_memory("Ann", "theft")
    assert reasons(game) == [("", -48)]
    game.tell("Eve", "Ann", "theft")
    assert axes(game, "Ann")["trust"] == -48
    game.record_event(THEFT, ["Ann", "Tom"], "Wren", {"trust": -50})
    assert reasons(game) == [(THEFT["content"], -50)]
    assert axes(game, "Tom")["trust"] == -50


def test_mistakes_about_feelings_get_clear_errors(game):
    with refused("invalid_argument", "'afection'", "did you mean 'affection'"):
        game.adjust_feeling("Ann", "Wren", "afection", 1)
    with refused("invalid_argument", "both 'Ann'"):
        game.adjust_feeling("Ann", "Ann", "trust", 1)
    with refused("not_found", "'Ann' has no memory", "'theft'"):
        game.adjust_feeling("Ann", "Wren", "trust", 1, "", "theft")
    with refused("invalid_argument", "change", "finite"):
        game.adjust_feeling("Ann", "Wren", "trust", float("nan"))
    with refused("invalid_argument", "axes.awe", "baseline 0", "minimum 5"):
        game.define_feeling_axes({"awe": {"minimum": 5}})
    assert game.get_feeling_history("Ann", "Wren") == []


def test_a_later_memory_with_a_forgotten_events_id_is_no_reason_and_has_no_effects(game):
    game.record_event({"id": "day", "content": "Wren stole"}, ["Bo"], "Wren", {"trust": -50})
    game.update_memory("Bo", "day", {"content": "Wren stole the bell"})
    assert game.get_feelings("Bo", "Wren")["reasons"][0]["reason"] == "Wren stole the bell"
    game.forget_memory("Bo", "day")
    for name in ("Bo", "Tom"):
        game.add_memory(name, {"id": "day", "content": "It rained"})
    assert game.get_feelings("Bo", "Wren")["reasons"][0]["reason"] == ""
    game.tell("Tom", "Bo", "day")
    game.tell("Bo", "Ann", "day")
    assert game.get_feelings("Ann", "Wren")["axes"]["trust"] == 0


def test_feelings_are_listed_toward_those_without_memories_too(game):
    game.adjust_feeling("Mara", "Wren", "trust", 10)
    game.adjust_feeling("Mara", "Bram", "fear", 5)
    assert list(game.list_feelings("Mara").items()) == [
        (other, game.get_feelings("Mara", other)["axes"]) for other in ("Bram", "Wren")
    ]
    assert game.list_feelings("Wren") == {}


def test_the_signal_gives_the_change_that_was_applied(game):
    for change in (70, 70, 70, -5):
        game.adjust_feeling("Mara", "Tom", "trust", change)
    moves = [(event.value, event.change) for event in game.take_events()]
    assert moves == [(70, 70), (100, 30), (95, -5)]
