"""Which old notes a line ends, and which it leaves."""

import pytest

from tests.llm.decisions import Decides, called, notes_that, questions, replaces
from tests.llm.model_servers import Says
from tests.llm.talking import blocks, held, talk

AYE = Says("Aye.")


def test_a_note_that_gives_no_value_outdates_nothing(small, model):
    model.will(
        AYE, notes_that("Is a smith.", "work", "smith"), AYE, notes_that("Was a monk.", "work")
    )
    talk(small, "im a smith")
    talk(small, "used to be a monk")
    assert held(small) == {("work", "smith"), ("noted", "Was a monk.")}


@pytest.mark.parametrize("kind", ["changing", "fixed", "many"])
def test_a_new_name_outdates_the_old_though_the_model_does_not_say_so(small, model, kind):
    small.define_attributes({"name": {"kind": kind}} if kind != "fixed" else {})
    model.will(AYE, called("Wren"), AYE, called("Ned"), AYE)
    talk(small)
    small.adjust_feeling("Mara", "Player", "trust", -60 if kind == "fixed" else 0)
    assert talk(small, "make that ned")["tools"] == ["core_memory_replace_fact"]
    assert (blocks(small)["human"], held(small)) == ("Is called Ned.", {("name", "Ned")})
    talk(small, "Hello", manage_memory=False)
    assert "called Wren" not in model.sent() and model.sent().count("called Ned") == 1


@pytest.mark.parametrize(
    ("gist", "about", "before", "verdict", "is_outdated"),
    [
        ("change", "partner", "Adored Pell.", "outdates", True),
        ("change", "other", "Adored Pell.", "outdates_plainly", True),
        ("change", "other", "Kept bees.", "outdates", False),
        ("change", "other", "Was wed.", "outdates", False),
        ("change", "other", "unknown", "outdates", False),
        ("family", "other", "Adored Pell.", "outdates", True),
        ("family", "other", "Adored Pell.", "outdates_plainly", False),
        ("fact", "partner", "Adored Pell.", "outdates", True),
        ("fact", "other", "Adored Pell.", "outdates", False),
    ],
)
def test_a_change_outdates_an_authored_note_that_shares_no_word_with_it(
    small, model, gist, about, before, verdict, is_outdated
):
    small.define_block("Mara", "human", "Keeps bees.\nAdores Pell.")
    answers = {"before": before, verdict: ["Adores Pell."]}
    model.will(AYE, notes_that("Is single.", about, "nobody", gist, **answers))
    talk(small, "im single now")
    left = "" if is_outdated else "Adores Pell.\n"
    assert blocks(small)["human"] == f"Keeps bees.\n{left}Is single."
    assert small.believes("Mara", "Player", "partner", "nobody") == (about == "partner")


@pytest.mark.parametrize(
    ("gist", "said", "is_outdated"),
    [
        ("change", "all unpacked in ely", True),
        ("correction", "i ment Ely", True),
        ("past", "born in ely", False),
        ("change", "odda is all unpacked in ely", False),
        ("change", "all unpacked, home at last", False),
    ],
)
def test_a_plainly_told_home_outdates_the_authored_one(small, model, gist, said, is_outdated):
    small.define_block("Mara", "human", "Has a sister, Odda.\nSleeps at Saltmere.")
    old_values = {"home": "Saltmere"}
    model.will(AYE, notes_that("Is unpacked in ely.", "home", "ely", gist, old_values=old_values))
    talk(small, said)
    assert ("Saltmere" not in blocks(small)["human"]) == is_outdated
    assert "Odda" in blocks(small)["human"]


@pytest.mark.parametrize(
    ("gist", "old_subject", "said", "is_outdated"),
    [
        ("change", "partner", "just got wed", True),
        ("change", "taste", "just got wed", False),
        ("family", "partner", "just got wed", False),
        ("change", "partner", "odda just got wed", False),
    ],
)
def test_a_change_ends_the_state_before_it_if_both_have_one_subject(
    small, model, gist, old_subject, said, is_outdated
):
    small.define_block("Mara", "human", "Has a sister, Odda.\nIs single.")
    answers = {"before": "Was single.", "old_subjects": {"Is single.": old_subject}}
    model.will(AYE, notes_that("Got wed.", "partner", gist=gist, **answers))
    talk(small, said)
    assert ("single" not in blocks(small)["human"]) == is_outdated


@pytest.mark.parametrize(
    ("about", "gist", "stands"),
    [("promise", "change", True), ("debt", "confession", True), ("debt", "change", False)],
)
def test_a_guess_ends_no_promise_and_no_note_after_a_secret(small, model, about, gist, stands):
    old = "Will pay 50 gold."
    model.will(AYE, notes_that(old, about))
    talk(small, "ill pay 50 gold")
    model.will(AYE, notes_that("Stole a ruby.", gist=gist, outdates=[old], before=old))
    talk(small, "i stole a ruby")
    assert (old in {value for _, value in held(small)}) == stands


@pytest.mark.parametrize(
    ("said", "keeps_work"),
    [
        ("i live in ely, not oakham", True),
        ("got fired, i live in ely", False),
        ("no more baker of oakham, i live in ely", False),
    ],
)
def test_a_corrected_place_leaves_the_work_that_was_noted_with_it(small, model, said, keeps_work):
    model.will(AYE, notes_that("Baker from Oakham.", "work", "baker"))
    talk(small, "baker from oakham")
    model.will(AYE, replaces("Baker from Oakham.", "Lives in Ely.", "home", "Ely"))
    talk(small, said)
    assert blocks(small)["human"] == "work: baker\n" * keeps_work + "Lives in Ely."
    assert small.believes("Mara", "Player", "work", "baker") == keeps_work


@pytest.mark.parametrize(("said", "home"), [("i ment ely", "Ely"), ("been away", "Lugo")])
def test_a_home_that_is_told_before_a_promise_outdates_the_old(small, model, said, home):
    model.will(AYE, notes_that("Lives in Lugo.", "home", "Lugo"))
    talk(small, "i live in lugo")
    facts = {"Lives in Ely.": "home", "Will pay.": "promise"}
    model.will(AYE, Decides("promise", facts, {"home": "Ely"}))
    talk(small, f"{said}. ill pay")
    assert small.get_belief("Mara", "Player", "home")["value"] == home


def test_a_new_name_leaves_the_names_in_other_blocks_alone(small, model):
    small.define_block("Mara", "town", "The mayor is called Bo.")
    answers = {"old_values": {"name": "Bo"}, "before": "Was called Bo."}
    model.will(AYE, notes_that("Is Ned.", "name", "Ned", "change", **answers))
    talk(small, "make that ned")
    assert (blocks(small)["town"], held(small)) == ("The mayor is called Bo.", {("name", "Ned")})


@pytest.mark.parametrize(
    ("gist", "outdates", "believed"),
    [
        ("fact", [], {("work", "juggler")}),
        ("skill", [], {("work", "smith"), ("noted", "Juggles.")}),
        ("skill", ["Is a smith."], {("work", "juggler")}),
        ("change", [], {("work", "juggler")}),
    ],
)
def test_other_news_ends_a_job_only_if_the_model_says_so(small, model, gist, outdates, believed):
    model.will(AYE, notes_that("Is a smith.", "work", "smith"))
    talk(small, "im a smith")
    model.will(AYE, notes_that("Juggles.", "work", "juggler", gist, outdates=outdates))
    talk(small, "im a juggler")
    assert held(small) == believed


@pytest.mark.parametrize(
    ("decision", "block"),
    [
        (replaces("Owes 3 coins.", "Paid 3 coins.", gist="order"), "Paid 3 coins."),
        (Decides("order", outdates=["Owes 3 coins."]), '"take ur 3 coins"'),
        (notes_that("Has 3 coins.", gist="order"), "Owes 3 coins."),
        *(
            (replaces("Owes 3 coins.", "Paid 3 coins.", gist=gist), "Owes 3 coins.")
            for gist in ("question", "joke", "small talk", "complaint")
        ),
    ],
)
def test_an_order_can_end_a_note_but_chat_cannot(small, model, decision, block):
    small.define_block("Mara", "human", "Owes 3 coins.")
    model.will(AYE, decision)
    talk(small, "take ur 3 coins")
    assert blocks(small)["human"] == block


def test_a_true_note_is_kept_though_the_model_takes_it_for_a_name(small, model):
    model.will(AYE, notes_that("Was born in May.", "name"))
    talk(small, "born in may")
    assert held(small) == {("noted", "Was born in May.")}


@pytest.mark.parametrize(
    ("before", "is_shown"), [("How is the mule?", True), ("Cold, is it not?", False)]
)
def test_an_old_note_is_checked_beside_the_characters_words_only_if_they_speak_of_it(
    small, model, before, is_shown
):
    small.define_block("Mara", "human", "Has a mule.")
    small.record_dialogue("Mara", "Player", "", before)
    model.will(AYE, replaces("Has a mule.", "Sold the beast."))
    talk(small, "sold the beast")
    _, facts, *others = questions(model)
    assert before in facts and {before in each for each in others} == {is_shown}
    assert blocks(small)["human"] == "Sold the beast."


@pytest.mark.parametrize(
    ("old", "about", "gist"),
    [
        ("Will bring ore.", "promise", "order"),
        ("Will bring ore.", "promise", "change"),
        ("Stole ore.", "past", "order"),
        ("Stole ore.", "past", "promise"),
    ],
)
def test_a_note_stands_though_the_character_has_just_spoken_of_it(small, model, old, about, gist):
    model.will(Says("Ore, is it?"), notes_that(old, about))
    talk(small, old)
    model.will(AYE, replaces(old, "Needs a pickaxe.", gist=gist))
    talk(small, "i need a pickaxe")
    assert old in blocks(small)["human"]


def test_a_tale_of_the_past_ends_no_note_by_a_guess(small, model):
    small.define_block("Mara", "human", "Is a clerk.")
    model.will(AYE, replaces("Is a clerk.", "Served as a pikeman.", "work", "pikeman", "past"))
    talk(small, "served as a pikeman in the war")
    assert blocks(small)["human"] == "Is a clerk.\nServed as a pikeman."
