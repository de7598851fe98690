"""What a character believes leads, and what it does not can still be recalled."""

import math

import pytest

from tests.search.mind import Mind


def test_what_was_seen_leads_over_a_newer_lie(game):
    game.add_memory("Ann", {"content": "Gus stabbed Hal behind the old stable"})
    game.advance_time(3600)
    game.add_memory("Ann", {"content": "Bo stabbed Hal", "source": "Gus", "confidence": 0.08})
    assert [each.source for each in game.search_memories("Ann", "Who stabbed Hal?")] == ["", "Gus"]
    seen, lie = game.explain_search("Ann", "Who stabbed Hal?")
    assert lie["factors"]["belief"] < seen["factors"]["belief"] == 1
    assert lie["score"] == pytest.approx(
        sum(lie["parts"].values()) * math.prod(lie["factors"].values())
    )


def test_the_surer_of_equals_wins_and_the_refuted_comes_last():
    mind = Mind()
    ids = [mind.add("Bo stabbed Hal", confidence=each) for each in (1, 0.9, 0.6, 0.3, 0.1)]
    assert mind.ids("who stabbed Hal?") == ids
    mind.edit(ids[0], refuted=True)
    mind.edit(ids[4], confidence=1)
    assert mind.ids("who stabbed Hal?") == [ids[4], *ids[1:4], ids[0]]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_what_is_no_longer_believed_follows_even_a_weaker_match(count):
    mind = Mind()
    old, new = mind.add("Jo lives at the mill"), mind.add("Jo moved to the harbour")
    assert mind.ids("Where does Jo live?") == [old, new]
    assert (
        mind.ids("Where does Jo live?", count=count, disbelieved={old, "?"}) == [new, old][:count]
    )


def test_a_refuted_story_is_recalled_when_it_is_asked_about():
    mind = Mind(*(f"Bo sold {number} eggs" for number in range(200)))
    story = mind.add("Bo poisoned the well", refuted=True)
    assert mind.ids("Did Bo poison the well?")[-1] == story
