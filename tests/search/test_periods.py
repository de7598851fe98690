from datetime import UTC, datetime

import pytest

from folkmind.memory.ranking import DAY, HOUR
from folkmind_protocol.limits import MAX_SECONDS
from tests.search.mind import Mind


def at(*date):
    return int(datetime(*date, tzinfo=UTC).timestamp())


@pytest.mark.parametrize("now", [0, 2 * DAY, at(2024, 3, 10, 12)])
@pytest.mark.parametrize(
    ("phrase", "hours"),
    [
        ("today", 23),
        ("Yesterday", 24),
        ("昨天", 24),
        ("어제", 24),
        ("ayer", 24),
        ("the day before yesterday", 48),
        ("一昨日", 48),
        ("two days ago", 48),
        ("5 days ago", 121),
        ("五天前", 121),
        ("last week", 48),
        ("a month ago", 900),
    ],
)
def test_relative_times_follow_the_world_clock(now, phrase, hours):
    mind = Mind(now=now)
    for age in (23, 24, 48, 121, 900):
        mind.add("saw a dragon", timestamp=now - age * HOUR, category="event")
    assert mind.search(f"dragon {phrase}")[0].timestamp == now - hours * HOUR


def test_a_time_alone_finds_that_time_and_moves_with_the_clock():
    mind = Mind(now=DAY)
    mind.add("baked bread", timestamp=0)
    mind.add("mended a net", timestamp=DAY)
    assert mind.contents("what happened yesterday?") == ["baked bread"]
    mind.now += DAY
    assert mind.contents("what happened yesterday?") == ["mended a net"]


def test_yesterday_in_an_old_memory_is_another_day():
    mind = Mind(now=100 * DAY)
    mind.add("it rained yesterday", timestamp=0)
    mind.add("baked bread", timestamp=99 * DAY)
    assert mind.contents("yesterday")[0] == "baked bread"


def test_a_word_outranks_a_time_alone():
    mind = Mind(now=100 * DAY)
    mind.add("saw a dragon", timestamp=0)
    mind.add("ate lunch", timestamp=99 * DAY)
    assert mind.contents("dragon yesterday")[0] == "saw a dragon"


@pytest.mark.parametrize(
    "phrase",
    [
        "on 7 May, 2023",
        "on May 7th 2023",
        "the 7th of may",
        "May 7",
        "in May",
        "May 2023",
        "2023-05-07",
        "in 2023-05",
        "in 2023",
        "2023年5月7日",
        "5月7号",
        "2023년 5월",
    ],
)
def test_a_date_in_a_query_picks_that_time(phrase):
    mind = Mind(now=at(2024, 3, 10))
    for date in ((2022, 5, 7), (2023, 5, 7), (2024, 3, 9)):
        mind.add("saw a dragon", timestamp=at(*date))
    assert mind.search(f"dragon {phrase}")[0].timestamp == at(2023, 5, 7)


@pytest.mark.parametrize(
    "query", ["we may march", "June", "31 February", "2023-19-39", "0月", "hier"]
)
def test_what_is_no_date_finds_nothing(query):
    mind = Mind(now=at(2023, 7, 1))
    for day in range(365):
        mind.add("ate lunch", timestamp=mind.now - day * DAY)
    assert mind.search(query) == []


@pytest.mark.parametrize("now", [-MAX_SECONDS, MAX_SECONDS])
def test_a_clock_beyond_the_calendar_still_searches(now):
    assert Mind("a dragon", now=now).contents("dragon on 7 May") == ["a dragon"]


@pytest.mark.parametrize(
    ("query", "is_found"),
    [
        ("Where was Ida last night?", False),
        ("Was there a fire today?", False),
        ("Who was robbed on 1 January 1970?", False),
        ("昨晚谁偷了剑？", False),
        ("Where was Bo last night?", True),
        ("What happened last night?", True),
        ("Tell me what you saw today", True),
        ("What happened on 1 January 1970?", True),
        ("Was ist heute passiert?", True),
        ("¿Qué pasó anoche?", True),
        ("昨晚发生了什么？", True),
        ("今日は何がありましたか", True),
        ("오늘 무슨 일이 있었어?", True),
    ],
)
@pytest.mark.parametrize("content", ["Bo drank at the inn", "Bo drank at the inn last night"])
def test_a_time_alone_matches_only_when_nothing_else_is_asked(content, query, is_found):
    mind = Mind(content)
    mind.now = 10 * HOUR
    assert mind.contents(query) == [content] * is_found


@pytest.mark.parametrize(("day_length", "midnight"), [(DAY, 0), (DAY, -2 * HOUR), (1200, 50)])
def test_on_a_calendar_days_change_at_midnight(game, day_length, midnight):
    def clock(hours):
        return midnight + hours * day_length // 24

    hours = (-1, 0, 12, 23, 24, 32)
    game.add_memories("Cy", [{"id": str(h), "content": "x", "timestamp": clock(h)} for h in hours])
    game.set_time(clock(33))
    assert game.format_timestamp(clock(23)) == "Today"
    game.configure_world({"day_length": day_length, "midnight": midnight})
    labels = [game.format_timestamp(clock(h)) for h in hours]
    assert labels == ["2 days ago", "Yesterday", "Yesterday", "Yesterday", "Today", "Today"]
    for phrase, expected in {
        "today": {24, 32},
        "yesterday": {0, 12, 23},
        "last night": {23, 24},
        "two days ago": {-1},
        "an hour ago": {32},
    }.items():
        found = game.search_memories("Cy", f"what happened {phrase}?")
        assert {int(memory.id) for memory in found} == expected


@pytest.mark.parametrize(
    ("query", "in_part", "whole"),
    [
        ("What happened two days ago?", "My brother drowned ten years ago", "It hit two days ago"),
        ("What happened two days ago?", "He left five days ago", "Two days ago he left"),
        ("What happened last night?", "The Lantern Night is in autumn", "It snowed last night"),
        ("Any news this morning?", "I bake every morning", "This morning I baked"),
        ("两天前发生了什么？", "十天前下雨了", "两天前下雪了"),
    ],
)
def test_a_part_of_a_times_words_is_no_match(query, in_part, whole):
    for told, found in (([in_part], []), ([in_part, whole], [whole])):
        mind = Mind(*told)
        mind.now = 100 * DAY
        assert mind.contents(query) == found
