"""Which of several claims a character believes."""

import pytest

import folkmind
from tests.beliefs.stories import ATTRIBUTES, about, fact, key_in, raised, stabbed_by, statuses
from tests.sidecars import DAY, contents, everything, refused, wait_until

HOUR = 3600


def see(game, memory, *witnesses):
    game.advance_time(HOUR)
    return game.record_event(memory, list(witnesses or ["Ann"]))


def place(game, agent="Ann", other=""):
    belief = game.get_belief(agent, "key", "place", other)
    return belief and belief["value"]


def test_ties_go_to_the_eyewitness_then_the_surer_then_the_later(game):
    game.add_memory("Ann", key_in("well", source="Bo", confidence=0.9))
    game.add_memory("Ann", key_in("barn", source="Cy", confidence=0.6))
    assert place(game) == "well"
    game.add_memory("Ann", key_in("chest", confidence=0.5))
    assert place(game) == "chest"
    game.add_memory("Ann", key_in("drawer", confidence=0.5))
    assert place(game) == "drawer"


def test_with_no_credible_claim_the_surest_is_only_a_guess(game):
    for value, confidence in (("well", 0.4), ("barn", 0.2)):
        game.advance_time(HOUR)
        game.add_memory("Ann", key_in(value, source="Bo", confidence=confidence))
    belief = game.get_belief("Ann", "key", "place")
    assert (belief["value"], belief["status"]) == ("well", "doubted")
    assert not game.believes("Ann", "key", "place", "well")
    assert game.get_belief("Ann", "lock", "place") is None


def test_hearsay_must_be_newer_than_a_sighting_by_the_time_that_a_change_takes(game):
    game.define_attributes({"place": {"min_change_hours": 2, "text": "{value}"}})
    see(game, key_in("chest"))
    game.advance_time(HOUR)
    game.tell_lie("Gus", "Ann", key_in("well"))
    assert statuses(game, "Ann", "key") == {"chest": "held", "well": "doubted"}
    game.advance_time(HOUR)
    game.tell_lie("Gus", "Ann", key_in("barn"))
    assert place(game) == "barn"


def test_a_denial_contests_only_its_own_value_and_revives_nothing(game):
    see(game, key_in("drawer"))
    see(game, key_in("chest"))
    denial = see(game, key_in("well", negated=True))
    assert game.get_memory("Ann", denial).content == "It is not true that key is in well"
    assert place(game) == "chest"
    see(game, key_in("chest", negated=True))
    assert statuses(game, "Ann", "key") == {
        "not chest": "held",
        "not well": "held",
        "chest": "outdated",
        "drawer": "outdated",
    }
    assert game.get_belief("Ann", "key", "place")["negated"]
    assert not game.believes("Ann", "key", "place", "chest")


def test_many_values_stand_alone(game):
    for thing in ("a cat", "a boat", "a sword"):
        see(game, about("Mara", "owns", thing))
    see(game, about("Mara", "owns", "a sword", negated=True))
    assert game.get_belief("Ann", "Mara", "owns")["value"] == "a boat"
    assert game.believes("Ann", "Mara", "owns", "a cat")
    assert statuses(game, "Ann", "Mara", value="a sword") == {
        "not a sword": "held",
        "a sword": "outdated",
    }


def test_independent_origins_add_up_across_memories_and_one_liar_does_not(game):
    for number in range(3):
        game.tell_lie("Gus", "Eve", stabbed_by("Bo", id=f"lie {number}"))
    assert game.get_belief("Eve", "stabbing", "culprit")["confidence"] == 0.8
    for witness in ("Ann", "Cy"):
        game.tell(witness, "Eve", game.record_event(stabbed_by("Gus"), [witness]))
    belief = game.get_belief("Eve", "stabbing", "culprit")
    assert (belief["value"], belief["confidence"]) == ("Gus", pytest.approx(0.96))


def test_on_a_tie_a_character_keeps_what_it_held(game):
    first = game.add_memory("Eve", stabbed_by("Bo", source="Ann", confidence=0.6))
    game.add_memory("Eve", stabbed_by("Gus", source="Cy", confidence=0.8))
    game.update_memory("Eve", first, {"confidence": 0.8})
    game.import_world(game.export_world())
    assert game.get_belief("Eve", "stabbing", "culprit")["value"] == "Gus"


@pytest.mark.parametrize("sees_first", [True, False])
@pytest.mark.parametrize("seen", [stabbed_by("Gus"), stabbed_by("Bo", negated=True)])
def test_seeing_the_contrary_refutes_hearsay_whichever_came_first(game, sees_first, seen):
    steps = [
        lambda: see(game, seen),
        lambda: game.tell_lie("Gus", "Ann", stabbed_by("Bo", id="lie")),
    ]
    for step in steps if sees_first else steps[::-1]:
        step()
    assert statuses(game, "Ann", "stabbing")["Bo"] == "refuted"
    assert [(e.agent, e.id, e.blamed) for e in raised(game, "memory_refuted")] == [
        ("Ann", "lie", "Gus")
    ]


def test_nothing_else_consults_the_truth(game):
    see(game, key_in("chest"))
    game.advance_time(HOUR)
    game.tell_lie("Gus", "Ann", key_in("well"))
    see(game, key_in("chest"))
    see(game, stabbed_by("Bo"), "Bo")
    game.tell_lie("Gus", "Bo", stabbed_by("Bo", id="lucky guess"), "Bo")
    game.tell_lie("Gus", "Bo", {"content": "Bo snores"}, "Bo")
    assert raised(game, "memory_refuted") == []


def test_a_witness_takes_no_correction(game):
    seen = see(game, stabbed_by("Gus"))
    game.tell("Ann", "Eve", seen)
    game.refute("Eve", seen)
    game.tell("Eve", "Ann", seen)
    assert game.believes("Ann", "stabbing", "culprit", "Gus")
    game.record_event(stabbed_by("Gus", id=seen), ["Eve"])
    assert game.believes("Eve", "stabbing", "culprit", "Gus")


def test_an_outdated_fact_keeps_its_effects(game):
    game.record_event(about("Wren", "place", "the vault"), ["Ann"], "Wren", {"trust": -20})
    see(game, about("Wren", "place", "the inn"))
    assert game.get_feeling("Ann", "Wren", "trust") == -20


def test_a_belief_fades_and_revives_no_older_one(game):
    game.define_attributes({"place": {"half_life_hours": 24, "text": "{value}"}})
    see(game, key_in("drawer"))
    game.tell("Bo", "Ann", see(game, key_in("chest"), "Bo"))
    assert game.who_believes("key", "place", "chest") == ["Ann", "Bo"]
    game.advance_time(0.9 * DAY)
    belief = game.get_belief("Ann", "key", "place")
    assert (belief["value"], belief["status"]) == ("chest", "doubted")
    assert belief["confidence"] == pytest.approx(0.8 * 0.5**0.9)
    assert game.who_believes("key", "place", "chest") == ["Bo"]
    assert game.who_believes("key", "place", "drawer") == []


def test_recording_the_same_event_again_renews_it_and_that_news_spreads(game):
    for value in ("chest", "drawer"):
        see(game, key_in(value, id=value))
        game.gossip("Ann", "Eve")
    see(game, key_in("chest", id="chest"))
    assert (place(game), game.count_memories("Ann")) == ("chest", 2)
    assert game.gossip("Ann", "Eve") == ["chest"]
    assert place(game, "Eve") == "chest"
    assert game.gossip("Ann", "Eve") == []
    for value in ("drawer", "chest", "drawer"):
        game.record_event(key_in(value, id=value), ["Ann"])
        assert place(game) == value, "While the clock stands still"


def test_values_keep_their_type_and_godots_floats_are_whole_numbers(game):
    game.add_memory("Ann", about("Wren", "debt", 1.0))
    assert game.get_memory_page("Ann")["memories"][0].content == "Wren owes 1 gold"
    assert game.believes("Ann", "Wren", "debt", 1)
    for other in (True, "1"):
        assert not game.believes("Ann", "Wren", "debt", other)
        assert game.who_believes("Wren", "debt", other) == []


def test_a_change_of_mind_is_announced_once(game):
    first = see(game, key_in("chest"))
    again = see(game, key_in("chest"))
    moved = see(game, key_in("well"))
    game.refute("Ann", moved)
    game.forget_memory("Ann", first)
    game.forget_memory("Ann", again)
    changes = [
        [belief and belief["value"] for belief in (event.previous, event.belief)]
        for event in raised(game, "belief_changed")
    ]
    assert changes == [[None, "chest"], ["chest", "well"], ["well", "chest"], ["chest", None]]


def test_a_promise_is_due_once_and_only_while_it_is_believed(game):
    for name in ("Wren", "Tom"):
        game.record_event(about(name, "debt", 40, due=2 * DAY), ["Mara"])
    see(game, about("Tom", "debt", 0), "Mara")
    game.save_slot("owing")
    for _ in range(2):
        game.set_time(2 * DAY - 1)
        assert raised(game, "belief_due") == []
        game.advance_time(1)
        (due,) = raised(game, "belief_due")
        assert (due.agent, due.belief["subject"], due.belief["due"]) == ("Mara", "Wren", 2 * DAY)
        game.set_time(0)
        game.record_event(about("Wren", "debt", 40, due=2 * DAY), ["Mara"])
        game.set_time(9 * DAY)
        assert raised(game, "belief_due") == []
        game.load_slot("owing")


def test_a_promise_comes_due_on_the_wall_clock_without_a_call(world):
    now = world.get_time()
    world.add_memory("Mara", about("Wren", "debt", 40, due=now + 3, content="A loan"))
    world.add_memory("Mara", about("Tom", "debt", 5, due=now + DAY, content="Another"))
    heard = []
    wait_until(lambda: heard.extend(world.take_events()) or heard[-1].event == "belief_due")
    assert heard[-1].belief["subject"] == "Wren"
    world.set_time(0, True)
    world.advance_time(DAY)
    assert [each.belief["subject"] for each in raised(world, "belief_due")] == ["Tom"]


def test_a_character_knows_what_another_missed(game):
    see(game, key_in("basket", id="basket"), "Sally", "Anne")
    see(game, key_in("box"), "Anne")
    assert (place(game, "Anne"), place(game, "Anne", "Sally")) == ("box", "basket")
    assert (place(game, "Sally", "Anne"), place(game, "Anne", "Tom")) == ("basket", None)
    game.advance_time(HOUR)
    game.tell_lie("Anne", "Sally", key_in("well"))
    assert {place(game, *minds) for minds in (["Sally"], ["Anne", "Sally"], ["Sally", "Anne"])} == {
        "well"
    }
    see(game, key_in("basket", id="basket"), "Sally")
    assert (place(game, "Sally"), place(game, "Sally", "Anne")) == ("basket", "well")
    assert statuses(game, "Anne", "key", in_mind_of="Sally") == {
        "well": "held",
        "basket": "outdated",
    }


def test_a_teller_supposes_that_it_was_believed(game):
    game.adjust_feeling("Eve", "Ann", "trust", -100)
    game.tell("Ann", "Eve", see(game, key_in("chest")))
    assert not game.believes("Eve", "key", "place", "chest")
    assert game.get_belief("Ann", "key", "place", "Eve")["status"] == "held"


def test_backstories_and_lore_carry_facts_into_every_new_game(game):
    game.define_memories("Ann", [key_in("chest")])
    game.define_group("guards", [stabbed_by("Bo")], ["Ann", "Cy"])
    game.new_game()
    assert contents(everything(game, "Ann")) == ["key is in chest", "Bo stabbed Hal"]
    assert game.who_believes("stabbing", "culprit", "Bo") == ["Ann", "Cy"]
    see(game, stabbed_by("Gus"), "Cy")
    assert statuses(game, "Cy", "stabbing") == {"Gus": "held", "Bo": "doubted"}


def test_a_new_definition_applies_to_what_is_already_known(game):
    see(game, key_in("chest"))
    see(game, key_in("well"))
    game.define_attributes(ATTRIBUTES | {"place": {"kind": "many"}})
    assert game.who_believes("key", "place", "chest") == ["Ann"]
    game.define_attributes({"home": {}})
    assert game.believes("Ann", "key", "place", "well"), "A stored fact is never refused."


@pytest.mark.parametrize(
    ("memory", "words"),
    [
        (about("key", "plase", "chest"), ["'plase'", "did you mean 'place'"]),
        (key_in(["chest"]), ["facts[0].value", "text, a number, or true or false", "list"]),
        (key_in(None), ["facts[0].value", "null"]),
        (key_in(float("nan")), ["facts[0].value", "finite"]),
        (about("Fox", "is", 7), ["should be a name"]),
        (about("Fox", "is", "Fox"), ["circle", "'Fox' is 'Fox'"]),
        (about("Wren", "is", "Fox"), ["circle", "'Wren' is 'Fox' is 'Wren'"]),
        ({"facts": [fact("a", "is", "b"), fact("b", "is", "c"), fact("c", "is", "a")]}, ["circle"]),
        ({"facts": [fact("key", "place", n) for n in range(33)]}, ["facts", "32"]),
        (about("Mara", "mood", "calm"), ["content is required", "'mood' has no text"]),
        ({"facts": []}, ["content is required"]),
    ],
)
def test_a_bad_fact_gets_a_clear_error_and_changes_nothing(game, memory, words):
    game.define_attributes(ATTRIBUTES | {"mood": {}})
    see(game, about("Fox", "is", "Wren"))
    before = game.export_world()
    for call in (
        lambda: game.add_memories("Ann", [{"content": "Fine"}, memory]),
        lambda: game.record_event(memory, ["Bo", "Ann"]),
        lambda: game.tell_lie("Gus", "Ann", memory),
        lambda: game.define_memories("Ann", [memory]),
        lambda: game.define_group("guards", [memory], ["Ann"]),
    ):
        with refused("invalid_argument", *words):
            call()
    assert game.export_world() == before


def test_other_mistakes_get_clear_errors(game):
    see(game, key_in("chest", id="key", content="I saw the key"))
    for ask in (
        lambda: game.believes("Ann", "key", "plase", "chest"),
        lambda: game.get_belief("Ann", "key", "plase"),
        lambda: game.list_beliefs("Ann", {"attribute": "plase"}),
        lambda: game.who_believes("key", "plase", "chest"),
        lambda: game.update_memory("Ann", "key", about("key", "plase", "well")),
    ):
        with refused("invalid_argument", "did you mean 'place'"):
            ask()
    elsewhere = key_in("well", id="key", content="I saw the key")
    with refused("id_conflict", "other facts"):
        game.record_event(elsewhere, ["Ann"])
    with refused("id_conflict", "other facts"):
        game.add_memory("Ann", elsewhere)
    for mend in (game.refute, game.forgive):
        with refused("not_found", "'Ann' has no memory"):
            mend("Ann", "kye")
    with refused("invalid_argument", "only the fields {subject} and {value}"):
        game.define_attributes({"place": {"text": "{subject.__class__}"}})
    with refused("invalid_argument", "built-in 'is'"):
        game.define_attributes({"is": {"kind": "many"}})
    with pytest.raises(folkmind.FolkmindError, match="did you mean 'trust'"):
        game.get_feeling("Ann", "Bo", "trsut")
