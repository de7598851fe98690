from itertools import pairwise

import pytest

from folkmind.runtime import exports
from tests.sidecars import DAY, WEEK, everything, refused

THEFT = {"id": "theft", "content": "Wren stole the bell", "participants": ["Wren"]}


def chain(world, agent, memory_id="theft"):
    return [(step["agent"], step["how"]) for step in world.trace_memory(agent, memory_id)]


def confidence(world, agent, memory_id="theft"):
    return world.get_memory(agent, memory_id).confidence


def pass_along(world, *names, memory_id="theft"):
    for speaker, listener in pairwise(names):
        world.tell(speaker, listener, memory_id)


def outcomes(world):
    return [event.outcome for event in world.take_events() if event.event == "memory_told"]


def test_exactly_the_witnesses_remember_an_event_first_hand(game):
    game.add_memory("Bo", {"content": "A quiet day"})
    memory_id = game.record_event({"content": "The mill burned"}, ["Tom", "Ann", "Tom"])
    assert game.who_knows(memory_id) == ["Ann", "Tom"]
    assert [game.knows(name, memory_id) for name in ("Ann", "Bo", "Nobody")] == [True, False, False]
    memory = game.get_memory("Ann", memory_id)
    assert (memory.source, memory.confidence) == ("", 1)
    assert game.get_memory("Tom", memory_id) == memory
    assert chain(game, "Tom", memory_id) == [("Tom", "witnessed")]
    assert game.search_memories("Bo", "mill") == []


def test_recording_an_event_again_reaches_only_new_witnesses(game):
    game.record_event(THEFT, ["Tom"])
    game.take_events()
    game.record_event(THEFT, ["Tom"])
    assert game.take_events() == []
    game.record_event(THEFT, ["Tom", "Ann"])
    assert [e.witnesses for e in game.take_events() if e.event == "event_recorded"] == [["Ann"]]


def test_seeing_what_one_had_only_heard_makes_it_first_hand(game):
    game.record_event(THEFT, ["Tom"])
    game.tell("Tom", "Ann", "theft")
    game.record_event(THEFT, ["Ann"])
    assert everything(game, "Ann") == everything(game, "Tom")
    assert chain(game, "Ann") == [("Ann", "witnessed")]


def test_an_event_that_one_witness_cannot_take_reaches_nobody(game):
    game.add_memory("Tom", {"id": "theft", "content": "Something else"})
    with refused("id_conflict", "'Tom'", "'theft'"):
        game.record_event(THEFT, ["Ann", "Tom"])
    game.configure_world({"memory_limit": 1})
    game.update_memory("Tom", "theft", {"pinned": True})
    with refused("too_many_pinned", "'Tom'"):
        game.record_event({"content": "x", "pinned": True}, ["Ann", "Tom"], "Wren", {"fear": 9})
    assert game.list_agents() == ["Tom"]
    assert game.get_feelings("Ann", "Wren")["reasons"] == []


def test_a_copy_names_its_teller_and_loses_confidence_with_each_hop(game):
    game.record_event(THEFT | {"pinned": True}, ["Tom"])
    game.advance_time(DAY)
    pass_along(game, "Tom", "Ann", "Bo")
    seen = game.get_memory("Tom", "theft")
    assert game.get_memory("Ann", "theft") == seen._replace(
        source="Tom", confidence=0.8, pinned=False
    )
    assert game.get_memory("Bo", "theft").source == "Ann"
    assert [tuple(step.values()) for step in game.trace_memory("Bo", "theft")] == [
        ("Bo", "heard", DAY, pytest.approx(0.64), False),
        ("Ann", "heard", DAY, 0.8, False),
        ("Tom", "witnessed", 0, 1, False),
    ]


@pytest.mark.parametrize(("trust", "expected"), [(-100, 0.08), (-50, 0.44), (100, 0.9)])
def test_belief_follows_the_listeners_trust_in_the_teller(game, trust, expected):
    game.record_event(THEFT, ["Tom"])
    game.adjust_feeling("Ann", "Tom", "trust", trust, "old history")
    game.adjust_feeling("Tom", "Ann", "trust", -trust, "plays no part")
    game.tell("Tom", "Ann", "theft")
    assert confidence(game, "Ann") == pytest.approx(expected)


def test_an_independent_source_raises_confidence_once_and_adds_no_duplicate(game):
    game.record_event(THEFT, ["Tom", "Eve"])
    for speaker in ("Tom", "Eve", "Eve", "Tom"):
        game.tell(speaker, "Ann", "theft")
    assert outcomes(game) == ["learned", "confirmed", "known", "known"]
    (memory,) = everything(game, "Ann")
    assert (memory.source, memory.confidence) == ("Tom", pytest.approx(0.96))


def test_two_tellers_with_one_witness_behind_them_are_one_source(game):
    game.record_event(THEFT, ["Tom"])
    pass_along(game, "Tom", "Ann", "Cy")
    pass_along(game, "Tom", "Bo", "Cy")
    assert confidence(game, "Cy") == pytest.approx(0.64)


def test_a_rumour_that_comes_back_round_adds_nothing(game):
    game.record_event(THEFT | {"confidence": 0.5}, ["Tom"])
    game.record_event(THEFT, ["Eve"])
    pass_along(game, "Tom", "Ann", "Bo", "Cy")
    game.tell("Eve", "Cy", "theft")
    before = game.export_world()
    pass_along(game, "Cy", "Ann", "Tom")
    assert game.export_world() == before


def test_word_that_one_only_confirmed_does_not_come_back_as_new_evidence(game):
    game.record_event(THEFT, ["Tom", "Eve"])
    pass_along(game, "Eve", "Bo")
    pass_along(game, "Tom", "Ann", "Bo", "Ann")
    assert outcomes(game) == ["learned", "learned", "confirmed", "known"]


def test_the_witnesss_own_word_replaces_a_distant_rumour(game):
    game.record_event(THEFT, ["Tom"])
    pass_along(game, "Tom", "Ann", "Bo", "Cy")
    game.tell("Tom", "Cy", "theft")
    memory = game.get_memory("Cy", "theft")
    assert (memory.source, memory.confidence) == ("Tom", 0.8)
    assert chain(game, "Cy") == [("Cy", "heard"), ("Tom", "witnessed")]


def test_a_lie_is_like_hearsay_in_every_field_but_the_game_can_tell(game):
    claim = {"content": "Wren stole the bell", "pinned": True, "metadata": {"quest": 1}}
    truth = game.record_event(claim, ["Tom"])
    game.tell("Tom", "Ann", truth)
    lie = game.tell_lie("Tom", "Bo", claim)
    assert (truth, lie) == ("fm-1", "fm-2")
    assert game.get_memory("Bo", lie) == game.get_memory("Ann", truth)._replace(id=lie)
    assert game.build_prompt("Bo")["text"] == game.build_prompt("Ann")["text"].replace("Ann", "Bo")
    assert game.gossip("Bo", "Cy") == [lie]
    assert (game.is_lie("Cy", lie), game.is_lie("Ann", truth)) == (True, False)
    assert chain(game, "Cy", lie) == [("Cy", "heard"), ("Bo", "heard"), ("Tom", "lied")]


def test_a_liar_can_repeat_a_lie_but_never_comes_to_believe_it(game):
    game.tell_lie("Tom", "Ann", THEFT, "Wren", {"trust": -50})
    game.tell_lie("Tom", "Bo", THEFT)
    game.tell("Ann", "Tom", "theft")
    assert game.gossip("Bo", "Tom") == []
    assert game.who_knows("theft") == ["Ann", "Bo"]
    trust = [game.get_feelings(name, "Wren")["axes"]["trust"] for name in ("Ann", "Bo", "Tom")]
    assert trust == [-40, -40, 0]
    with refused("not_found", "tell_lie"):
        game.tell("Tom", "Cy", "theft")
    with refused("id_conflict", "id of its own"):
        game.tell_lie("Tom", "Cy", THEFT | {"content": "Another story"})
    with refused("id_conflict", "id of its own"):
        game.tell_lie("Ann", "Cy", THEFT)


def test_two_liars_pass_for_independent_sources(game):
    game.tell_lie("Tom", "Ann", THEFT)
    game.tell_lie("Eve", "Ann", THEFT)
    assert confidence(game, "Ann") == pytest.approx(0.96)


def test_forgetting_leaves_the_chain_whole_and_none_of_the_text(game):
    game.record_event(THEFT, ["Tom"], "Wren", {"trust": -50})
    pass_along(game, "Tom", "Ann", "Bo")
    game.forget_memory("Tom", "theft")
    game.forget_memory("Ann", "theft")
    assert game.who_knows("theft") == ["Bo"]
    assert [step["forgotten"] for step in game.trace_memory("Bo", "theft")] == [False, True, True]
    assert chain(game, "Ann") == [("Ann", "heard"), ("Tom", "witnessed")]
    game.forget_memory("Bo", "theft")
    assert "bell" not in str(exports.read(game.export_world()))


def test_a_witness_who_forgot_can_hear_it_back_as_hearsay(game):
    game.record_event(THEFT, ["Tom"])
    game.tell("Tom", "Ann", "theft")
    game.forget_memory("Tom", "theft")
    game.tell("Ann", "Tom", "theft")
    assert chain(game, "Tom") == [("Tom", "heard"), ("Ann", "heard"), ("Tom", "witnessed")]
    assert chain(game, "Ann") == [("Ann", "heard"), ("Tom", "witnessed")]


def test_an_id_used_again_after_forgetting_has_no_past(game):
    game.tell_lie("Tom", "Ann", THEFT)
    game.forget_memory("Ann", "theft")
    game.add_memory("Ann", THEFT)
    assert chain(game, "Ann") == [("Ann", "authored")]


def test_added_and_defined_memories_can_be_told_and_their_holder_is_the_origin(game):
    game.add_memory("Tom", THEFT)
    game.define_memories("Eve", [THEFT])
    assert game.who_knows("theft") == ["Eve", "Tom"]
    game.tell("Tom", "Ann", "theft")
    game.tell("Eve", "Ann", "theft")
    assert confidence(game, "Ann") == pytest.approx(0.96)
    assert chain(game, "Ann") == [("Ann", "heard"), ("Tom", "authored")]


def test_an_edited_version_spreads_as_the_same_story(game):
    game.add_memory("Tom", THEFT)
    game.tell("Tom", "Ann", "theft")
    game.update_memory("Ann", "theft", {"content": "Wren stole three bells"})
    pass_along(game, "Ann", "Bo", "Tom")
    assert game.get_memory("Bo", "theft").content == "Wren stole three bells"
    assert game.get_memory("Tom", "theft").content == "Wren stole the bell"


def test_an_unrelated_memory_with_the_same_id_is_never_overwritten(game):
    game.add_memory("Tom", {"id": "youth", "content": "I herded goats"})
    game.add_memory("Ann", {"id": "youth", "content": "I went to sea"})
    with refused("id_conflict", "'Ann'", "'youth'"):
        game.tell("Tom", "Ann", "youth")
    assert game.gossip("Tom", "Ann") == []


def test_consolidated_originals_are_told_traced_and_confirmed_but_summaries_are_not(game):
    game.record_event(THEFT, ["Tom", "Eve"])
    game.tell("Tom", "Ann", "theft")
    game.advance_time(2 * WEEK)
    for name in ("Tom", "Ann"):
        game.consolidate_old_memories(name)
    summary_id = game.get_memory("Ann", "theft").summary_id
    game.tell("Eve", "Ann", "theft")
    assert confidence(game, "Ann", summary_id) == pytest.approx(0.96)
    assert game.gossip("Ann", "Bo", 10) == ["theft"]
    assert game.get_memory("Bo", "theft").active
    assert game.who_knows("theft") == ["Ann", "Bo", "Eve", "Tom"]
    assert chain(game, "Bo") == [("Bo", "heard"), ("Ann", "heard"), ("Tom", "witnessed")]
    with refused("invalid_argument", "is a summary"):
        game.tell("Ann", "Bo", summary_id)
    with refused("invalid_argument", "is a summary"):
        game.trace_memory("Ann", summary_id)


def test_mistakes_get_clear_errors_and_change_nothing(game):
    game.record_event(THEFT, ["Tom"])
    before = game.export_world()
    with refused("not_found", "'Tom' cannot tell 'thief'"):
        game.tell("Tom", "Ann", "thief")
    with refused("not_found", "'Ann' cannot tell 'theft'"):
        game.tell("Ann", "Tom", "theft")
    for ask in (game.trace_memory, game.is_lie):
        with refused("not_found", "'Ann' has no memory", "'theft'"):
            ask("Ann", "theft")
    for call, last in ((game.tell, "theft"), (game.gossip, 1), (game.tell_lie, THEFT)):
        with refused("invalid_argument", "both 'Tom'"):
            call("Tom", "Tom", last)
    with refused("invalid_argument", "first-hand"):
        game.record_event({"content": "x", "source": "Tom"}, ["Ann"])
    with refused("invalid_argument", "no actor"):
        game.record_event({"content": "x"}, ["Ann"], effects={"trust": 1})
    with refused("invalid_argument", "did you mean 'trust'"):
        game.record_event({"content": "x"}, ["Ann"], "Wren", {"trsut": 1})
    assert game.export_world() == before
    assert game.who_knows("thief") == []


def test_seeing_what_one_had_heard_keeps_it_pinned_and_secret(game):
    event = {"id": "tryst", "content": "Eve met Wren at the mill"}
    game.record_event(event, ["Tom"])
    game.tell("Tom", "Ann", "tryst")
    game.update_memory("Ann", "tryst", {"pinned": True, "secret": True})
    game.record_event(event, ["Ann"])
    [memory] = game.get_memories("Ann")
    assert (memory.source, memory.pinned, memory.secret) == ("", True, True)
    assert game.gossip("Ann", "Bo") == []
