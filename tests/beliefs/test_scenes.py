"""What the author of a mystery would try."""

import pytest

from tests.beliefs.stories import about, raised, stabbed_by, statuses, trust
from tests.sidecars import DAY

KILLING = {"trust": -80}
TEN = [f"Villager {number}" for number in range(10)]


def test_eyewitnesses_clear_the_framed_man(game):
    game.tell_lie("Gus", "Eve", stabbed_by("Bo"), "Bo", KILLING)
    assert game.believes("Eve", "stabbing", "culprit", "Bo")
    assert trust(game, "Eve", "Bo") == -64
    truth = game.record_event(stabbed_by("Gus"), ["Ann", "Cy"], "Gus", KILLING)
    game.tell("Ann", "Eve", truth)
    assert statuses(game, "Eve", "stabbing") == {"Bo": "held", "Gus": "doubted"}
    assert trust(game, "Eve", "Gus") == 0
    game.tell("Cy", "Eve", truth)
    assert statuses(game, "Eve", "stabbing") == {"Gus": "held", "Bo": "doubted"}
    assert game.get_feelings("Eve", "Bo") == game.get_feelings("Eve", "a stranger")
    assert trust(game, "Eve", "Gus") == -80 * 0.96
    assert game.who_believes("stabbing", "culprit", "Gus") == ["Ann", "Cy", "Eve"]
    assert game.gossip("Eve", "Dan", 5) == [truth]


def test_the_accused_knows_better_and_clears_his_name(game):
    lie = game.tell_lie("Gus", "Eve", stabbed_by("Bo"), "Bo", KILLING)
    game.tell("Eve", "Ida", lie)
    game.take_events()
    game.tell("Eve", "Bo", lie)
    assert game.knows("Bo", lie) and game.get_memory("Bo", lie).refuted
    assert game.get_belief("Bo", "stabbing", "culprit") is None
    assert trust(game, "Bo", "Gus") == -30 and trust(game, "Bo", "Eve") == 0
    events = [event for event in game.take_events() if event.event.startswith(("bel", "memory_r"))]
    assert [vars(event) for event in events] == [{"agent": "Bo", "id": lie, "blamed": "Gus"}]
    game.tell("Bo", "Eve", lie)
    assert game.believes("Eve", "stabbing", "culprit", "Bo"), "She trusts him too little."
    game.adjust_feeling("Eve", "Bo", "trust", 64)
    assert game.gossip("Bo", "Eve") == [lie]
    assert game.gossip("Eve", "Ida") == [lie]
    assert [event.outcome for event in raised(game, "memory_told")] == ["known", *["refuted"] * 2]
    assert game.who_believes("stabbing", "culprit", "Bo") == []
    assert trust(game, "Ida", "Bo") == 0
    (reason,) = game.get_feelings("Ida", "Gus")["reasons"]
    assert (reason["reason"], reason["change"]) == ("Started a false story: Bo stabbed Hal", -30)


def test_an_exposed_lie_is_not_learned_again(game):
    lie = {"id": "lie", "content": "Bo poisoned the well"}
    for name in [*TEN, "Eve"]:
        game.tell_lie("Gus", name, lie, "Bo", KILLING)
    for name in TEN:
        game.refute(name, "lie")
    game.forget_memory(TEN[0], "lie")
    for name in TEN:
        assert game.gossip("Eve", name) == []
        game.tell("Eve", name, "lie")
        assert game.get_memories(name, filter={"refuted": False}) == []
        assert (trust(game, name, "Bo"), trust(game, name, "Gus")) == (0, -30)
    assert game.gossip(TEN[1], "Newcomer") == []
    game.tell(TEN[1], "Newcomer", "lie")
    assert game.who_knows("lie") == sorted(["Eve", *TEN[1:]])


def test_only_the_new_address_is_believed_and_spread(game):
    old = game.record_event(about("Jo", "home", "the mill"), ["Ann", "Tom"])
    game.advance_time(DAY)
    new = game.record_event(about("Jo", "home", "the inn"), ["Ann"])
    assert statuses(game, "Ann", "Jo") == {"the inn": "held", "the mill": "outdated"}
    assert game.gossip("Ann", "Eve", 5) == [new]
    game.advance_time(DAY)
    game.tell("Tom", "Eve", old)
    assert game.get_belief("Eve", "Jo", "home") == {
        "subject": "Jo",
        "attribute": "home",
        "value": "the inn",
        "negated": False,
        "due": None,
        "confidence": 0.8,
        "timestamp": DAY,
        "source": "Ann",
        "memory_id": new,
        "status": "held",
    }


def test_the_unmasked_robber_answers_for_the_robbery_until_that_is_refuted(game):
    robbery = about("robbery", "culprit", "Masked Man")
    game.record_event(robbery | {"id": "robbery"}, ["Ann"], "Masked Man", {"trust": -50})
    game.record_event(about("Masked Man", "place", "the woods"), ["Ann"])
    game.record_event(about("Masked Man", "is", "Wren", id="unmasking"), ["Ann"])
    game.adjust_feeling("Eve", "Wren", "trust", 10, "A gift")
    game.gossip("Ann", "Eve", 5)
    assert trust(game, "Eve", "Wren") == -30
    assert [each["change"] for each in game.get_feelings("Eve", "Wren")["reasons"]] == [-40, 10]
    assert len(game.get_feeling_history("Eve", "Wren")) == 2
    assert game.list_feelings("Ann")["Wren"]["trust"] == -50
    for claim in (("robbery", "culprit", "Wren"), ("Wren", "place", "the woods")):
        assert game.believes("Eve", *claim)
        assert game.who_believes(*claim) == ["Ann", "Eve"]
    game.refute("Eve", "unmasking")
    assert (trust(game, "Eve", "Wren"), trust(game, "Eve", "Masked Man")) == (10, -40)
    assert game.who_believes("robbery", "culprit", "Wren") == ["Ann"]
    assert game.who_believes("Wren", "place", "the woods") == ["Ann"]


def test_seeing_it_makes_up_for_having_heard_it_from_an_enemy(game):
    game.adjust_feeling("Bo", "Tom", "trust", -100)
    killing = {"id": "killing", "content": "Gus killed Hal"}
    game.record_event(killing, ["Tom"], "Gus", KILLING)
    game.tell("Tom", "Bo", "killing")
    assert trust(game, "Bo", "Gus") == -6.4
    game.record_event(killing, ["Bo"], "Gus", KILLING)
    assert trust(game, "Bo", "Gus") == -80
    (reason,) = game.get_feelings("Bo", "Gus")["reasons"]
    assert reason["change"] == pytest.approx(-80)
    game.update_memory("Bo", "killing", {"confidence": 0.25})
    assert trust(game, "Bo", "Gus") == -20


def test_old_news_arrives_already_faded(game):
    game.define_feeling_axes({"anger": {"half_life_hours": 24}})
    insult = game.record_event(
        {"content": "Wren spat at the priest"}, ["Tom"], "Wren", {"anger": 80}
    )
    game.advance_time(DAY)
    game.tell("Tom", "Ann", insult)
    assert game.get_feeling("Ann", "Wren", "anger") == pytest.approx(32)
    game.advance_time(364 * DAY)
    game.tell("Tom", "Eve", insult)
    assert game.get_feeling("Eve", "Wren", "anger") == pytest.approx(0)


def test_an_apology_takes_back_its_offence_and_gives_others_nothing(game):
    theft = game.record_event(
        {"content": "Wren stole a loaf"}, ["Tom", "Cy"], "Wren", {"trust": -30}
    )
    apology = game.record_event({"content": "Wren said sorry"}, ["Tom"], "Wren")
    game.forgive("Tom", theft)
    game.tell("Tom", "Ann", apology)
    game.tell("Cy", "Tom", theft)
    assert (trust(game, "Tom", "Wren"), trust(game, "Ann", "Wren")) == (0, 0)
    game.tell("Tom", "Eve", theft)
    assert trust(game, "Eve", "Wren") == -24, "Tom's pardon is his own."


def test_forgiving_a_lie_gives_back_the_blame(game):
    lie = game.tell_lie("Gus", "Eve", stabbed_by("Bo"), "Bo", KILLING)
    game.refute("Eve", lie)
    game.forgive("Eve", lie)
    assert (trust(game, "Eve", "Gus"), trust(game, "Eve", "Bo")) == (0, 0)


def test_memories_have_their_actor_and_can_be_filtered(game):
    lie = game.tell_lie("Gus", "Eve", stabbed_by("Bo"), "Bo")
    seen = game.record_event({"content": "Wren sang"}, ["Eve"], "Wren")
    doubted = game.add_memory("Eve", {"content": "It may rain", "confidence": 0.3})
    game.refute("Eve", lie)

    def found(**conditions):
        return {memory.id for memory in game.get_memories("Eve", filter=conditions)}

    assert game.get_memory("Eve", seen).actor == "Wren"
    assert found(actor="Bo") == found(source="Gus") == found(refuted=True) == {lie}
    assert found(refuted=False) == {seen, doubted}
    assert found(min_confidence=0.8) == {lie, seen}
    assert game.search_memories("Eve", "Hal", filter={"min_confidence": 0.9}) == []


def test_a_reputation_is_the_average_of_the_members(game):
    game.define_group("guards", [], ["Ann", "Bo", "Cy", "Eve", "Wren"])
    game.record_event({"content": "Wren stole"}, ["Ann", "Bo", "Tom"], "Wren", {"trust": -40})
    reputation = game.get_reputation("guards", "Wren")
    assert (reputation["members"], reputation["with_reason"]) == (4, 2)
    assert reputation["axes"] == {"trust": -20, "affection": 0, "fear": 0, "respect": 0}
    assert game.get_reputation("nobody", "Wren")["members"] == 0


def test_minor_news_can_be_made_to_go_stale(game):
    sneeze = game.record_event({"content": "Bo sneezed", "importance": 0.3}, ["Tom"])
    fire = game.record_event({"content": "The mill burnt", "importance": 0.9}, ["Tom"])
    game.advance_time(3650 * DAY)
    assert game.gossip("Tom", "Ann", 5) == [fire, sneeze]
    game.configure_gossip({"minor_news_hours": 240})
    cough = game.record_event({"content": "Bo coughed", "importance": 0.3}, ["Tom"])
    assert set(game.gossip("Tom", "Eve", 5)) == {fire, cough}


def test_an_unmasking_clears_the_witness_who_had_seen_the_face(game):
    game.record_event(stabbed_by("Fox"), ["Tom"])
    truth = game.record_event(stabbed_by("Wren"), ["Ann"], "Wren", KILLING)
    game.tell("Ann", "Tom", truth)
    assert game.get_memory("Tom", truth).refuted and trust(game, "Tom", "Ann") == -30
    game.record_event(about("Fox", "is", "Wren"), ["Tom"])
    assert not game.get_memory("Tom", truth).refuted
    assert (trust(game, "Tom", "Ann"), trust(game, "Tom", "Wren")) == (0, -64)


@pytest.mark.parametrize("same_event", [True, False])
def test_seeing_that_a_refuted_story_was_true_takes_the_blame_back(game, same_event):
    truth = game.record_event(stabbed_by("Gus"), ["Ann"])
    game.tell("Ann", "Eve", truth)
    game.refute("Eve", truth)
    game.record_event(stabbed_by("Gus", id=truth if same_event else "confession"), ["Eve"])
    assert not game.get_memory("Eve", truth).refuted and trust(game, "Eve", "Ann") == 0


def test_a_lie_falls_with_the_false_unmasking_behind_it(game):
    game.record_event(stabbed_by("Fox"), ["Tom"])
    game.tell_lie("Gus", "Tom", about("Fox", "is", "Bo"))
    lie = game.tell_lie("Cy", "Tom", stabbed_by("Bo"))
    assert not game.get_memory("Tom", lie).refuted
    game.record_event(about("Fox", "is", "Wren"), ["Tom"])
    assert statuses(game, "Tom", "stabbing") == {"Fox": "held", "Bo": "refuted"}


def test_nobody_believes_a_false_unmasking_of_itself(game):
    game.record_event(stabbed_by("Fox"), ["Bo"], "Fox", KILLING)
    game.tell_lie("Gus", "Eve", about("Fox", "is", "Bo"))
    game.gossip("Eve", "Bo")
    assert statuses(game, "Bo", "Fox") == {"Bo": "refuted"}
    assert game.who_believes("stabbing", "culprit", "Bo") == []


def test_a_masked_culprit_does_not_give_itself_away(game):
    game.record_event(stabbed_by("Fox"), ["Wren"], "Fox")
    game.record_event(about("Fox", "is", "Wren"), ["Wren"])
    assert game.gossip("Wren", "Eve", 5) == []


@pytest.mark.parametrize(("name", "secret"), [("Gus", False), ("Ann", True)])
def test_no_correction_is_gossiped_that_rests_on_a_secret_or_an_own_deed(game, name, secret):
    game.record_event(stabbed_by("Gus", secret=secret), [name], "Gus")
    lie = game.tell_lie("Cy", "Eve", stabbed_by("Bo"), "Bo")
    game.tell("Eve", name, lie)
    assert game.gossip(name, "Eve", 5) == []
    game.tell(name, "Eve", lie)
    assert game.get_memory("Eve", lie).refuted
