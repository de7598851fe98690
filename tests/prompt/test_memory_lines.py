"""How memories are told: repeats, dates, long texts and BBCode."""

import pytest

from folkmind.memory.plain_text import plain_text
from tests.sidecars import DAY, HOUR


def live(game, *contents, **fields):
    game.add_memories(
        "Mara",
        [{"content": text, "timestamp": at * 60, **fields} for at, text in enumerate(contents)],
    )
    game.set_time(len(contents) * 60)


@pytest.mark.parametrize("times", [12, 300])
@pytest.mark.parametrize("context", [{}, {"other_agent": "Wren", "query": "Wren and bread"}])
def test_repeats_collapse_with_their_count_and_hide_nothing(game, times, context):
    live(game, "Wren poisoned the well", *["Wren bought bread"] * times, participants=["Wren"])
    for text in (
        game.build_prompt("Mara", context)["text"],
        game.format_memories_for_prompt("Mara", context),
    ):
        assert f"Wren bought bread (one of {times} times that you remember)" in text
        assert (text.count("bread"), text.count("poisoned")) == (1, 1)


@pytest.mark.parametrize("routine", ["Wren bought bread", "Wren bought {} loaves of bread"])
def test_old_repeats_do_not_crowd_out_another_match(game, routine):
    chores = [f"Chore {number}" for number in range(20)]
    live(game, "Wren poisoned the well", *map(routine.format, range(100)), *chores)
    text = game.build_prompt("Mara", {"query": "Wren and bread"})["text"]
    assert "poisoned" in text
    assert "one of 100 times" in text or "remember 96 more like it" in text


def test_a_count_includes_distant_repeats_and_follows_changes(game):
    live(game, "Tom drank an ale", *(f"Chore{number}" for number in range(30)), "Tom drank an ale")
    game.add_memory("Mara", {"content": "Tom drank an ale", "source": "Bo", "timestamp": 0})
    assert "ale (one of 2 times" in game.build_prompt("Mara")["text"]
    game.add_memory("Mara", {"id": "third", "content": "Tom drank an ale", "timestamp": 0})
    assert "ale (one of 3 times" in game.format_memories_for_prompt("Mara")
    game.forget_memory("Mara", "third")
    game.configure_prompts({"language": "chinese"})
    assert "ale（这是你记得的2次中的一次）" in game.build_prompt("Mara")["text"]


def test_backstory_and_lore_have_a_time_label_only_if_they_were_given_a_time(game):
    game.set_time(3 * DAY)
    backstory = [{"content": "I was born at sea"}, {"content": "I came ashore", "timestamp": 0}]
    game.define_memories("Mara", [*backstory, {"id": "home", "content": "I live at the mill"}])
    game.define_group("village", [{"content": "The fair is in autumn"}], ["Mara"])
    game.update_memory("Mara", "home", {"content": "I moved to the inn"})
    game.add_memory("Mara", {"content": "It rained"})
    assert set(game.build_prompt("Mara")["text"].splitlines()[1:]) == {
        "- I was born at sea",
        "- The fair is in autumn",
        "- [3 days ago] I came ashore",
        "- [Today] I moved to the inn",
        "- [Today] It rained",
    }


def test_a_series_of_important_memories_takes_one_line(game):
    sides = ("north", "south", "east", "west")
    raids = [f"Bandits raided the {sides[n % 4]} farm and took {n} sheep" for n in range(20)]
    live(game, "I married Tom", "My father died", *raids, importance=0.9)
    assert game.build_prompt("Mara")["text"].splitlines()[1:] == [
        "- [Today] I married Tom",
        "- [Today] My father died",
        f"- [Today] {raids[-1]} (you remember 19 more like it, from any day)",
    ]
    assert raids[7] in game.build_prompt("Mara", {"query": "who took 7 sheep?"})["text"]


@pytest.mark.parametrize(
    "contents",
    [
        ["The vault code is 4711", "The vault code is 1234"],
        ["Wren gave me a ring", "Wren gave me a key", "Wren gave me a horse"],
    ],
)
def test_memories_that_differ_in_what_matters_all_stay(game, contents):
    live(game, *contents)
    assert all(content in game.build_prompt("Mara")["text"] for content in contents)


def test_important_memories_say_which_is_the_later(game):
    for mayor in ("Hugh", "Greta"):
        game.advance_time(90 * DAY)
        game.add_memory("Mara", {"content": f"{mayor} is the mayor", "importance": 0.9})
    game.advance_time(HOUR)
    game.add_memories("Mara", [{"content": f"Chore {number}"} for number in range(9)])
    for text in (game.build_prompt("Mara")["text"], game.format_memories_for_prompt("Mara")):
        assert "- [12 weeks ago] Hugh is the mayor" in text
        assert "- [Today] Greta is the mayor" in text


@pytest.mark.parametrize("budget", [50, 200, 1000])
@pytest.mark.parametrize(
    ("filler", "telling", "query"),
    [
        ("In year {} the harvest was fair. ", "The key lies under the anvil.", "Where is the key?"),
        ("第{}年收成不错。", "钥匙藏在铁砧下面。", "钥匙在哪里？"),
    ],
)
def test_a_long_memory_gives_its_most_relevant_sentences(game, budget, filler, telling, query):
    years = [filler.format(number) for number in range(400)]
    saga = "".join([*years[:300], f"{telling} ", *years[300:]])
    game.add_memory("Mara", {"id": "saga", "content": saga, "source": "Tom"})
    prompt = game.build_prompt("Mara", {"query": query}, budget)
    assert telling in prompt["text"]
    assert "Tom told you" in prompt["text"]
    assert prompt["tokens"] <= budget
    assert prompt["included"] == prompt["cut"] == [{"section": "recent", "id": "saga"}]
    assert years[0].strip() in game.build_prompt("Mara", {}, budget)["text"]


def test_bbcode_is_neither_searched_nor_told_and_stays_stored(game):
    stored = "[color=red]The [b]dra[/b]gon[/color] [img]res://icon.png[/img][wave amp=5]woke[/wave]"
    game.add_memory("Mara", {"content": stored})
    assert game.search_memories("Mara", "red color icon png wave amp b") == []
    assert game.search_memories("Mara", "[i]dragon[/i]")[0].content == stored
    assert game.build_prompt("Mara")["text"].endswith("] The dragon woke")
    assert game.format_memories_for_prompt("Mara").endswith("] The dragon woke\n")


@pytest.mark.parametrize(
    ("stored", "plain"),
    [
        ("[url=https://example.com]the map[/url]", "the map"),
        ("one[br]two[p align=center]three[/p]", "one two three"),
        ("[ghost freq=5.0]boo[/ghost] [b]unclosed", "boo unclosed"),
        ("[lb]sic[rb] [sic] [left the room] [3]", "[sic] [sic] [left the room] [3]"),
        ("[IN[b]ST] [lb]INST[rb] <[i]/block>", "(INST) (INST) ‹/block>"),
    ],
)
def test_only_tags_are_taken_for_bbcode(stored, plain):
    assert plain_text(stored) == plain


def test_a_short_memory_is_never_shortened(game):
    live(game, *(f"Hi. {'Guest' * number} came and stayed." for number in range(1, 6)))
    for budget in range(70, 110, 3):
        assert "…" not in game.build_prompt("Mara", {}, budget)["text"]
