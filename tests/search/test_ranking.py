import math

import pytest

from folkmind.memory.ranking import DAY, HOUR
from tests.search.mind import Mind


def test_a_neighbour_with_default_fields_is_not_a_match():
    mind = Mind("ate lunch", "saw a dragon, or did I?", "ate lunch")
    assert mind.contents("dragon") == ["saw a dragon, or did I?"]


def test_relevance_leads_over_recency_and_importance():
    mind = Mind(now=1000 * DAY)
    old = mind.add("the red dragon", timestamp=0, importance=0)
    mind.add("the red apple", importance=1)
    assert mind.ids("red dragon")[0] == old


@pytest.mark.parametrize("ages", [(60, 0, 30), (2 * DAY, DAY, 3 * DAY), (10**10, 10**9, 10**11)])
def test_the_newer_of_equals_wins(ages):
    mind = Mind()
    for age in ages:
        mind.add("saw a red dragon", timestamp=-age)
    assert [-memory.timestamp for memory in mind.search("red dragon")] == sorted(ages)


def test_the_more_important_of_equals_wins():
    mind = Mind()
    for importance in (0.52, 0.5, 0.51):
        mind.add("saw a red dragon?", importance=importance, participants=("Wren",))
    assert [memory.importance for memory in mind.search("red dragon")] == [0.52, 0.51, 0.5]


@pytest.mark.parametrize(
    ("settings", "winner"),
    [
        ({"recency_weight": 0}, "important"),
        ({"recency_weight": 2}, "new"),
        ({"recency_weight": 2, "half_life_hours": 1e6}, "important"),
        ({"importance_weight": 0}, "new"),
    ],
)
def test_weights_and_half_life_are_settings(settings, winner):
    mind = Mind(**settings)
    mind.add("dragon", id="important", timestamp=-30 * DAY, importance=1)
    mind.add("dragon", id="new", importance=0)
    assert mind.ids("dragon", count=1) == [winner]


def test_a_named_participant_wins_but_the_name_alone_does_not_beat_the_topic():
    mind = Mind(*(f"chore {number}" for number in range(8)))
    hers = mind.add("spoke of the dragon", participants=("Wren Ashby",))
    his = mind.add("spoke of the dragon", participants=("Tobias",))
    chat = mind.add("spoke of rain", participants=("Wren Ashby",), category="event")
    assert mind.ids("Wren dragon") == [hers, his, chat]


def test_the_person_named_first_is_whom_a_query_is_about():
    mind = Mind()
    for names in (("Wren", "Mara"), ("Wren",), ("Mara",)):
        mind.add("spoke of a debt", participants=names, category="event")
    found = mind.search("what did Wren say of the debt to Mara?")
    assert [memory.participants for memory in found] == [("Wren", "Mara"), ("Wren",), ("Mara",)]


def test_asking_when_favours_a_memory_that_says_when():
    mind = Mind("sold the horse on Monday", "sold the horse", "baked on Friday")
    assert mind.contents("when was the horse sold?") == [
        "sold the horse on Monday",
        "sold the horse",
    ]
    assert mind.contents("why was the horse sold?")[0] == "sold the horse"


def test_filters_and_count_apply():
    mind = Mind(*["dragon"] * 20)
    faint = mind.add("a dragon flew over the long valley", category="event", active=False)
    assert mind.ids("dragon", count=1, category="event") == [faint]
    assert mind.ids("dragon", category="event", include_consolidated=False) == []
    assert [len(mind.search("dragon", count)) for count in (0, 3, 100)] == [0, 3, 21]


def test_summaries_are_left_out():
    mind = Mind()
    source = mind.add("saw a dragon", active=False, summary_id="week")
    mind.add("a week with a dragon", id="week")
    assert mind.ids("dragon") == [source]
    mind.edit("week", content="dragon")
    assert mind.ids("dragon") == [source]


def talk(**answer):
    mind = Mind()
    mind.add("Where is the key?", id="question", participants=("Wren",))
    mind.add("Under the mat.", id="answer", **{"participants": ("Mara",), **answer})
    mind.add("Thanks.", id="thanks", participants=("Wren",))
    return mind


def test_an_answer_is_found_by_the_words_of_its_question():
    assert talk().ids("key") == ["question", "answer"]


@pytest.mark.parametrize("answer", [{"category": "event"}, {"timestamp": HOUR}])
def test_a_memory_outside_the_conversation_is_no_answer(answer):
    assert talk(**answer).ids("key") == ["question"]


def test_words_nearby_in_a_conversation_lift_a_partial_match():
    mind = Mind()
    mind.add("I bought a horse.", timestamp=0)
    about_the_horse = mind.add("The price was ten.", timestamp=30)
    about_something_else = mind.add("The price was two.", timestamp=DAY)
    found = mind.ids("horse price")
    assert found.index(about_the_horse) < found.index(about_something_else)


def test_edited_and_forgotten_text_is_not_found_even_through_neighbours():
    mind = talk()
    assert mind.search("key")
    mind.edit("question", content="Where is the spade?")
    assert mind.search("key") == []
    assert mind.ids("spade") == ["question", "answer"]
    mind.forget("question")
    assert mind.search("spade") == []


def test_an_explanation_adds_up_to_the_score():
    mind = talk()
    mind.now = DAY
    query = "where did Mara say the key was yesterday?"
    explanations = mind.explain(query)
    assert [explanation["memory"] for explanation in explanations] == mind.search(query)
    for explanation in explanations:
        parts, factors = explanation["parts"], explanation["factors"]
        assert explanation["score"] == pytest.approx(
            sum(parts.values()) * math.prod(factors.values())
        )
        assert sum(explanation["terms"].values()) == pytest.approx(parts["words"])
    best = explanations[0]
    assert best["memory"].id == "answer"
    assert list(best["terms"]) == ["mara"]
    assert min(best["parts"][name] for name in ("words", "coverage", "context", "time")) > 0
    assert min(best["factors"][name] for name in ("participant", "recency", "importance")) > 1


def story(*contents, pause=60, **last):
    mind = Mind()
    for position, content in enumerate(contents):
        fields = {"category": "event", "timestamp": position * pause, "location": "shop"}
        mind.add(content, **fields | (last if content == contents[-1] else {}))
    return mind


def test_an_event_is_found_by_the_one_that_it_refers_back_to():
    events = ("A thief came in", "Then he took the ring")
    assert story(*events).contents("what did the thief do?") == list(events)
    for mind in (
        story(*events, pause=HOUR),
        story(*events, pause=0),
        story(*events, location="mill"),
        story(events[0], "Tom lost his key"),
    ):
        assert mind.contents("what did the thief do?") == [events[0]]


def test_words_in_events_close_in_time_lift_a_partial_match():
    mind = story("The thief came in", "A dog barked", "The ring was gone")
    mind.add("The ring was sold", category="event", timestamp=DAY)
    found = mind.contents("thief ring")
    assert found.index("The ring was gone") < found.index("The ring was sold")


def test_the_newest_of_more_equals_than_are_rescored_wins():
    mind = story(*(f"saw dragon {number}" for number in range(500)))
    mind.now = 500 * 60
    assert mind.contents("dragon", count=2) == ["saw dragon 499", "saw dragon 498"]
