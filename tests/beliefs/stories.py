"""Short ways to tell a story."""

import pytest

ATTRIBUTES = {
    "place": {"text": "{subject} is in {value}"},
    "home": {"text": "{subject} lives at {value}"},
    "culprit": {"kind": "fixed", "text": "{value} did the {subject}"},
    "owns": {"kind": "many", "text": "{subject} owns {value}"},
    "debt": {"text": "{subject} owes {value} gold"},
}


def fact(subject, attribute, value, **more):
    return {"subject": subject, "attribute": attribute, "value": value, **more}


def about(subject, attribute, value, *, negated=False, due=None, **fields):
    """A memory of one fact."""
    return {"facts": [fact(subject, attribute, value, negated=negated, due=due)], **fields}


def key_in(place, **fields):
    return about("key", "place", place, **fields)


def stabbed_by(name, **fields):
    return about("stabbing", "culprit", name, content=f"{name} stabbed Hal", **fields)


def statuses(game, agent, subject, **conditions):
    """By value, with "not" before one that is denied."""
    beliefs = game.list_beliefs(agent, {"subject": subject, **conditions})
    return {f"{'not ' * each['negated']}{each['value']}": each["status"] for each in beliefs}


def trust(game, agent, other):
    return pytest.approx(game.get_feeling(agent, other, "trust"), abs=1e-6)


def raised(game, name):
    game.flush()
    return [event for event in game.take_events() if event.event == name]
