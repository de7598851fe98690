import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmind import FolkmindError, Memory
from folkmind.memory.editor import MemoryEditor
from tests.sidecars import DAY, WEEK, contents, everything, refused, settle


def summaries(world):
    return [memory for memory in everything(world, "Mara") if memory.category == "summary"]


def test_the_limit_holds_when_every_memory_is_from_today(game):
    game.add_memory("Mara", {"content": "A heron stole my ring", "importance": 0.1})
    for batch in range(25):
        game.add_memories("Mara", [{"content": f"chore {batch} {n}"} for n in range(100)])
        assert game.count_memories("Mara") <= 1000
    assert len(game.get_memories("Mara", 5000)) == game.count_memories("Mara") >= 900
    (found,) = game.search_memories("Mara", "heron")
    assert not found.active
    assert found in game.get_memories("Mara", 1000, {"summary_id": found.summary_id})
    assert sum(m.metadata["source_count"] for m in summaries(game)) == sum(
        not memory.active for memory in everything(game, "Mara")
    )
    assert contents(game.get_recent_memories("Mara", 1000)).count("chore 24 99") == 1


def test_a_weekly_summary_says_who_and_what(game):
    lunches = [
        {"content": f"Ate lunch with Tom, day {n}", "participants": ["Tom"]} for n in range(40)
    ]
    rare = [{"content": "The barn burned down"}, {"content": "北门的桥塌了"}]
    game.add_memories("Mara", [*lunches, *rare, {"content": "Fished", "timestamp": WEEK}])
    game.set_time(3 * WEEK)
    game.consolidate_old_memories("Mara")
    settle(game)
    first, second = summaries(game)
    assert (first.participants, first.tags, first.importance) == (("Tom",), ("consolidated",), 0.5)
    for expected in ("Ate lunch with Tom", "The barn burned down", "北门的桥塌了"):
        assert expected in first.content
    assert second.content == "Fished"
    assert game.count_memories("Mara") == 2
    assert game.search_memories("Mara", "barn", 5, {"category": "summary"}) == [first]
    assert contents(game.search_memories("Mara", "barn", 1)) == ["The barn burned down"]
    events = {event.event: event for event in game.take_events()}
    assert [m.id for m in events["memories_consolidated"].summaries] == [first.id, second.id]
    assert events["memory_updated"].memory == first

    before = game.export_world()
    game.advance_time(0)
    game.consolidate_old_memories("Mara")
    assert game.export_world() == before


@pytest.mark.parametrize(("sources", "drafts"), [(4, [False]), (5, [True, False])])
def test_a_summary_says_whether_it_is_a_draft_even_if_its_text_stays(game, sources, drafts):
    game.add_memories("Mara", [{"content": "Swept the floor"}] * sources)
    game.set_time(2 * WEEK)
    game.take_events()
    game.consolidate_old_memories("Mara")
    settle(game)
    first, *later = game.take_events()
    versions = [*first.summaries, *(event.memory for event in later)]
    assert [summary.metadata["draft"] for summary in versions] == drafts
    assert set(contents(versions)) == {"Swept the floor"}
    assert summaries(game) == versions[-1:]


def test_recent_important_and_pinned_memories_are_not_old_enough_to_go(game):
    game.add_memories(
        "Mara",
        [
            {"content": "goes", "importance": 0.69},
            {"content": "important", "importance": 0.7},
            {"content": "pinned", "pinned": True},
            {"content": "recent", "timestamp": 1},
        ],
    )
    game.set_time(WEEK)
    game.consolidate_old_memories("Mara")
    assert contents(m for m in everything(game, "Mara") if not m.active) == ["goes"]


def test_important_memories_leave_last_and_pinned_ones_never(game):
    game.configure_world({"memory_limit": 10})
    game.add_memories("Mara", [{"content": f"pin {n}", "pinned": True} for n in range(2)])
    game.add_memories("Mara", [{"content": f"big {n}", "importance": 0.7} for n in range(7)])
    for week in range(30):
        game.add_memory("Mara", {"content": "trivia", "timestamp": -week * WEEK})
    assert game.count_memories("Mara", {"min_importance": 0.7}) == 7
    game.add_memories("Mara", [{"content": f"huge {n}", "importance": 1} for n in range(20)])
    active = contents(game.get_memories("Mara", 100))
    assert len(active) <= 10
    assert {"pin 0", "pin 1", "huge 19"} <= set(active)


def test_pins_beyond_the_limit_are_refused(game):
    game.configure_world({"memory_limit": 2})
    game.add_memories("Mara", [{"content": str(n), "pinned": True} for n in range(2)])
    extra = game.add_memory("Mara", {"content": "no room"})
    before = game.export_world()
    with refused("too_many_pinned", "'Mara'", "3 pinned"):
        game.add_memory("Mara", {"content": "x", "pinned": True})
    with refused("too_many_pinned"):
        game.update_memory("Mara", extra, {"pinned": True})
    with refused("too_many_pinned"):
        game.configure_world({"memory_limit": 1})
    assert game.export_world() == before


def test_lowering_the_limit_consolidates_at_once(sidecar):
    with sidecar.connect() as world:
        world.add_memories("Mara", [{"content": str(n)} for n in range(50)])
        sidecar.restart()
        world.configure_world({"memory_limit": 20})
        assert world.count_memories("Mara") <= 20


def test_secret_heard_and_seen_never_share_a_summary(game):
    game.add_memories(
        "Mara",
        [
            {"content": "seen"},
            {"content": "hidden", "secret": True},
            {"id": "heard", "content": "rumour", "source": "Tom", "confidence": 0.5},
        ],
    )
    game.set_time(WEEK)
    game.consolidate_old_memories("Mara")
    assert [(m.content, m.secret, m.source, m.confidence) for m in summaries(game)] == [
        ("seen", False, "", 1),
        ("hidden", True, "", 1),
        ("rumour", False, "Tom", 0.5),
    ]
    game.update_memory("Mara", "heard", {"secret": True})
    assert [m.secret for m in summaries(game) if "rumour" in m.content] == [True]


def test_a_summary_follows_its_sources(game):
    game.add_memories("Mara", [{"id": name, "content": f"met {name}"} for name in "abc"])
    game.set_time(WEEK)
    game.consolidate_old_memories("Mara")
    game.update_memory("Mara", "a", {"content": "missed a"})
    game.forget_memory("Mara", "b")
    (summary,) = summaries(game)
    assert summary.content == "missed a | met c"
    with refused("invalid_argument", "summary"):
        game.update_memory("Mara", summary.id, {"content": "x"})
    game.update_memory("Mara", "c", {"pinned": True})
    game.forget_memory("Mara", "a")
    assert contents(game.get_memories("Mara")) == ["met c"]


def test_a_kill_before_the_text_is_written_only_delays_it(sidecar):
    with sidecar.connect() as world:
        world.set_time(WEEK)
        chores = [{"content": "Swept the floor", "timestamp": 0}] * 9
        world.add_memories("Mara", [*chores, {"content": "The well ran dry", "timestamp": 0}])
        world.consolidate_old_memories("Mara")
        sidecar.restart()
        world.preload_agents(["Mara"])  # Background work is only for loaded characters.
        settle(world)
        assert contents(summaries(world)) == ["Swept the floor | The well ran dry"]


def test_given_memories_can_be_summarised_without_storing(game):
    given = [{"content": "b", "timestamp": WEEK, "participants": ["Tom"]}, {"content": "a"}]
    assert contents(game.summarize_memories_by_week(given)) == ["a", "(Tom) b"]
    assert game.list_agents() == []


FIELDS = st.fixed_dictionaries(
    {
        "timestamp": st.integers(-40, 0).map(lambda days: days * DAY),
        "importance": st.sampled_from([0.1, 0.5, 0.9]),
        "pinned": st.sampled_from([False, False, False, True]),
        "secret": st.booleans(),
    }
)
STEPS = st.tuples(
    st.sampled_from(["add", "add", "add", "add", "update", "forget", "consolidate"]),
    FIELDS,
    st.integers(0, 99),
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 24), st.lists(STEPS, min_size=30, max_size=70))
def test_no_sequence_of_changes_breaks_the_limit_or_loses_a_memory(limit, steps):
    editor, kept = MemoryEditor("Mara"), set()
    for number, (step, fields, pick) in enumerate(steps):
        held = list(editor.table)
        target = held[pick % len(held)].id if held else "none"
        try:
            if step == "add":
                editor.add([Memory(id=str(number), content=f"<{number}>", **fields)], 0, limit)
                kept.add(str(number))
            elif step == "update":
                editor.update(target, fields, 0, limit)
            elif step == "forget":
                editor.forget(target)
                kept.discard(target)
            else:
                editor.consolidate_old(0, limit)
        except FolkmindError:
            assert list(editor.table) == held
        memories = list(editor.table)
        assert sum(m.active for m in memories) == editor.table.active_count <= limit
        assert {m.id for m in memories if m.category != "summary"} == kept
        assert all(m.active for m in memories if m.pinned)
        assert all(editor.table.get(m.summary_id) for m in memories if m.summary_id)
        for summary in (m for m in memories if m.category == "summary"):
            sources = editor.sources(summary.id)
            assert summary.metadata["draft"] == (summary.id in editor.drafts)
            assert {(m.secret, m.active) for m in sources} == {(summary.secret, False)}
            assert set(summary.content.split(" | ")) <= set(contents(sources))


def test_what_just_happened_stays_in_view_beside_many_important_memories(game):
    game.configure_world({"memory_limit": 100})
    game.add_memories("Mara", [{"content": "big", "importance": 0.8}] * 96)
    for number in range(30):
        game.add_memory("Mara", {"content": str(number)})
        assert contents(game.get_recent_memories("Mara", 1)) == [str(number)]
    assert game.count_memories("Mara", {"min_importance": 0.7}) == 96
