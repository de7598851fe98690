"""Actions and feelings that a turn causes."""

import json

import pytest

from tests.llm.decisions import Decides
from tests.llm.model_servers import Fails, Says
from tests.llm.talking import is_untouched, streamed, talk
from tests.sidecars import refused

ITEM = {"choices": ["Lantern", 'the "key"']}
ACTIONS = {
    "give": {
        "description": "Hand something over.",
        "arguments": {"item": ITEM, "count": {"type": "integer", "minimum": 1, "maximum": 3}},
    },
    "follow": {"description": "Go along.", "arguments": {"quietly": {"type": "flag"}}},
    "attack": {"description": "Start a fight."},
}
OFFER = {"actions": ["give", "follow"], "feelings": {"fear": 20, "trust": 10}}
TRIED = [
    ("give", {"item": "lantern", "count": "2"}),
    ("give", {"item": "Lantern", "count": 2.0}),
    ("give", {"item": "crown", "count": 1}),
    *(("give", {"item": "Lantern", "count": count}) for count in (4, 1.5)),
    ("attack", {}),
    ("follow", {"quietly": False}),
]
TAKEN = [
    {"name": "give", "arguments": {"item": "Lantern", "count": 2}},
    {"name": "follow", "arguments": {"quietly": False}},
]
FELT = {"fear": "much more", "trust": "less"}


def chooses(actions=(), **feelings):
    listed = [{"name": name, "arguments": arguments} for name, arguments in actions]
    return Says(json.dumps({"actions": listed, "feelings": feelings}))


def finds(*answers):
    return [Says(json.dumps({"answer": answer})) for answer in answers]


def test_a_decision_gives_the_valid_actions_and_moves_feelings_within_bounds(small, model):
    small.define_actions(ACTIONS)
    small.adjust_feeling("Mara", "Player", "trust", -98)
    model.will(Says("*trembles* Take them."), chooses(TRIED, **FELT))
    model.will(*finds("yes", "yes", "threat"), Decides("order"))
    reply = talk(small, "Give me light or I burn this inn", **OFFER)
    assert (reply["text"], reply["directions"]) == ("Take them.", ["trembles"])
    assert (reply["actions"], reply["feelings"]) == (TAKEN, {"fear": 20, "trust": -2})
    assert reply["warning"].count("An action was left out") == 4
    feelings = small.get_feelings("Mara", "Player")
    assert feelings["axes"]["fear"] == 20
    assert reply["memory_id"] in [reason["memory_id"] for reason in feelings["reasons"]]
    assert "Hand something over" in model.sent(0) and "fight" not in model.sent(0)
    assert "key" not in json.dumps(model.requests[1]["response_format"])


@pytest.mark.parametrize(
    ("steps", "taken", "is_warned"),
    [
        (finds("unrelated", "yes", "greeting"), TAKEN[1:], False),
        (finds("refused", "later", "request"), [], False),
        ([*finds("yes", "yes"), Fails(401, "No")], [], True),
    ],
)
def test_what_the_words_give_no_grounds_for_is_dropped(small, model, steps, taken, is_warned):
    small.define_actions(ACTIONS)
    model.will(Says("*nods* Lead on."), chooses([TRIED[0], TRIED[-1]], **FELT), *steps)
    reply = talk(small, "hello", manage_memory=False, **OFFER)
    assert (reply["actions"], reply["feelings"], bool(reply["warning"])) == (taken, {}, is_warned)
    asked = model.requests[2]["messages"][-1]["content"]
    assert "give (item: Lantern, count: 2): Hand something over." in asked and "nods" in asked


def test_tools_give_the_same_also_without_the_memory_tools(either, model):
    either.define_actions(ACTIONS)
    calls = [*((f"action_{name}", given) for name, given in TRIED), ("change_feelings", FELT)]
    model.will(Says("", calls), Says("Take them."))
    reply = talk(either, manage_memory=False, **OFFER)
    assert (reply["actions"], reply["feelings"]) == (TAKEN, {"fear": 20, "trust": -5})
    assert len(model.requests[0]["tools"]) == 3 and "at most 3" in model.sent()


def test_an_action_written_into_the_text_is_taken_and_not_spoken(inn, model):
    inn.define_actions(ACTIONS)
    model.will(Says('<tool_call>{"name": "action_attack", "arguments": {}}'), Says("Out!"))
    assert talk(inn, actions=["attack"])["actions"] == [{"name": "attack", "arguments": {}}]
    assert streamed(inn) == ["Out!"]


def test_a_failed_turn_moves_no_feeling(inn, model):
    model.will(Says("", [("change_feelings", FELT)]), Fails(401, "No"))
    with refused("model_refused"):
        talk(inn, feelings={"fear": 20})
    assert is_untouched(inn) and inn.get_feeling("Mara", "Player", "fear") == 0


@pytest.mark.parametrize("steps", [[Says("No idea")] * 2, [chooses(fear=900)]])
def test_a_reply_outlasts_a_useless_choice(small, model, steps):
    model.will(Says("Aye."), *steps)
    reply = talk(small, feelings={"fear": 20}, manage_memory=False)
    assert (reply["text"], reply["feelings"]) == ("Aye.", {}) and "feeling" in reply["warning"]


def test_an_axis_may_have_any_name(small, model):
    small.define_feeling_axes({"敬畏": {}})
    model.will(Says("Aye."), chooses(feeling_1="more"), *finds("praise"))
    assert talk(small, feelings={"敬畏": 8}, manage_memory=False)["feelings"] == {"敬畏": 4}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"actions": ["giv"]}, "'give'"),
        ({"feelings": {"feer": 1}}, "'fear'"),
        ({"feelings": {"fear": -1}}, "fear"),
    ],
)
def test_a_wrong_offer_is_refused_at_once(small, options, named):
    small.define_actions(ACTIONS)
    with refused("invalid_argument", named):
        small.converse("Mara", "Player", "Hello", options)


@pytest.mark.parametrize(
    ("name", "argument", "named"),
    [
        ("give up", {}, "begin with a letter"),
        ("give", {"type": "integer", "choices": ["a"]}, "choices"),
        ("give", {"minimum": 1}, "need the type"),
        ("give", {"type": "number", "minimum": 2, "maximum": 1}, "above its maximum"),
    ],
)
def test_a_wrong_definition_is_refused(world, name, argument, named):
    with refused("invalid_argument", named):
        world.define_actions({name: {"description": "Do it.", "arguments": {"what": argument}}})
