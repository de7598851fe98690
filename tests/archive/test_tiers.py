import json
from itertools import pairwise

import pytest
from pydantic_core import to_json

from folkmind.archive.contents import Archive
from folkmind.archive.recording import record
from folkmind.features.archive.handlers import get_archive_size, record_turn
from folkmind.prompt.history import scheduled_context
from folkmind.prompt.wording import Wording
from folkmind.world.services import Services
from folkmind.world.state import WorldState
from folkmind_protocol.operations.archive import ArchiveSettings, GetArchiveSize, RecordTurn
from tests.archive.campaign import FLAG_OF_TURN_3, events, play, threat, turn_of
from tests.sidecars import refused


def compressions(world):
    return [(event.turn_number, event.reason) for event in world.take_events()]


def test_the_latest_states_then_deltas_then_summaries_are_held(game):
    play(game, 1, 35)
    info = game.get_archive_info()
    assert info["state_turns"] == list(range(30, 36))
    assert info["delta_turns"] == list(range(20, 30))
    assert info["summaries"] == [[1, 10], [11, 20], [21, 30]]
    assert compressions(game) == [(10, "summary"), (20, "summary"), (30, "summary")]
    state, delta = turn_of(30)
    assert game.get_archived_turn(30) == {
        "turn_number": 30,
        "full_state": state,
        "state_delta": delta,
    }
    assert game.get_archived_turn(20)["full_state"] is None
    assert game.get_archived_turn(20)["state_delta"] == turn_of(20)[1]
    with refused("not_found", "turn 19", "from 20 to 35"):
        game.get_archived_turn(19)


def test_the_size_is_that_of_the_archive_as_json(game):
    assert game.get_archive_size() == 0
    play(game, 1, 35)
    assert game.get_archive_size() == pytest.approx(len(to_json(game.archive_to_dict())), rel=0.01)


def test_a_long_campaign_stays_small_and_keeps_its_beginning_and_its_end():
    archive, settings = Archive(), ArchiveSettings()
    for turn in range(1, 2001):
        record(archive, turn, *turn_of(turn), settings)
        assert archive.size <= 100_000
    context = scheduled_context(archive, 2000, settings, Wording({}))
    assert f"{FLAG_OF_TURN_3} (turn 3)" in context
    assert "Assault 80 was beaten back (turn 2000)" in context
    spans = [(each["first_turn"], each["last_turn"]) for each in archive.summaries]
    assert (len(spans), spans[0][0], spans[-1]) == (10, 1, (1991, 2000))
    assert all(older[1] + 1 == newer[0] for older, newer in pairwise(spans))


def test_a_flood_of_events_and_characters_is_bounded(game):
    crowd = {"npc_locations": [{"id": f"n{number}", "morale": 1} for number in range(2000)]}
    game.configure_archive({"max_states": 0, "max_deltas": 0})
    game.record_turn(1, crowd, events(*(f"{number:x} " + "long " * 200 for number in range(2000))))
    assert game.get_archive_size() < 20_000


def test_sizes_are_settings_that_apply_at_once(game):
    play(game, 1, 40)
    game.configure_archive({"max_states": 2, "max_deltas": 1})
    game.configure_archive({"max_summaries": 2, "summary_interval": 3})
    info = game.get_archive_info()
    assert (info["state_turns"], info["delta_turns"]) == ([39, 40], [38])
    assert len(info["summaries"]) == 2
    play(game, 41, 42)
    assert game.get_archive_info()["summaries"][-1] == [41, 42]


def test_skipped_turns_close_the_summary_that_they_jump_over(game):
    for turn in (0, 7.0, 23, 30, 1000):
        game.record_turn(turn, {}, {})
    assert game.get_archive_info()["summaries"] == [[0, 7], [23, 30], [1000, 1000]]
    assert game.get_context_for_prompt(1000.0) == ""


@pytest.mark.parametrize("turn", [5, 4])
def test_a_repeated_or_earlier_turn_is_refused_and_changes_nothing(game, turn):
    play(game, 1, 5)
    before = game.archive_to_dict()
    with refused("invalid_argument", f"turn {turn}", "already at turn 5", "load_slot"):
        game.record_turn(turn, threat(99), events("Again"))
    assert game.archive_to_dict() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((1.5, {}, {}), "turn_number"),
        ((-1, {}, {}), "turn_number"),
        ((1, [], {}), "full_state"),
        ((1, threat(float("nan")), {}), "finite"),
        ((1, {}, events({"text": "Fire", "importance": 7})), "importance of 'Fire'"),
    ],
)
def test_a_bad_turn_is_refused_with_its_cause(game, arguments, cause):
    with refused("invalid_argument", cause):
        game.record_turn(*arguments)
    assert game.get_archive_info()["last_turn"] == -1


@pytest.mark.parametrize("limit", [40_000, 20_000, 8000, 3000])
def test_compaction_reaches_the_size_asked_and_keeps_flags(game, limit):
    play(game, 1, 65)
    game.take_events()
    outcome = game.compact_archive(limit)
    assert outcome == {"reached": True, "size_bytes": game.get_archive_size(), "reason": ""}
    assert max(limit - 5500, limit / 2) < outcome["size_bytes"] <= limit
    assert compressions(game) == [(65, "compaction")]
    assert FLAG_OF_TURN_3 in game.get_context_for_prompt(65)
    play(game, 66, 70)
    assert game.get_archive_info()["summaries"][-1] == [61, 70]


def test_compaction_says_why_it_cannot_reach_a_size(game):
    play(game, 1, 30)
    outcome = game.compact_archive(10)
    assert not outcome["reached"]
    assert f"{game.get_archive_size()} bytes" in outcome["reason"]
    assert FLAG_OF_TURN_3 in game.get_context_for_prompt(30)


def test_the_archive_compacts_itself_at_fifty_megabytes():
    state, large = WorldState((), Services()), {"map": "x" * 7_000_000}
    for turn in range(1, 5):
        record_turn(state, RecordTurn(turn_number=turn, full_state=large, state_delta=large))
    assert [(event.turn_number, event.reason) for event in state.events] == [(4, "compaction")]
    assert 49_000_000 < get_archive_size(state, GetArchiveSize()) <= 50_000_000


def test_a_killed_sidecar_resumes_as_if_it_had_never_stopped(sidecar, game):
    play(game, 1, 130)
    with sidecar.connect() as world:
        play(world, 1, 115)
        context = world.get_context_for_prompt(115)
        sidecar.restart()
        assert world.get_context_for_prompt(115) == context != ""
        play(world, 116, 130)
        assert world.archive_to_dict() == game.archive_to_dict()


def test_the_archive_rewinds_with_slots_and_exports_while_settings_stay(game):
    play(game, 1, 15)
    saved, exported = game.archive_to_dict(), game.export_world()
    game.save_slot("siege")
    play(game, 16, 40)
    game.configure_archive({"context_events": 2})
    game.load_slot("siege")
    assert game.archive_to_dict() == saved
    game.new_game()
    assert game.get_archive_size() == 0
    game.import_world(exported)
    assert game.archive_to_dict() == saved
    assert game.get_archive_info()["settings"]["context_events"] == 2


def test_the_archive_round_trips_through_json_that_makes_every_number_a_float(game):
    play(game, 1, 25)
    saved = json.dumps(game.archive_to_dict())
    play(game, 26, 45)
    expected = game.archive_to_dict(), game.get_context_adaptive(45)
    game.archive_from_dict(json.loads(saved, parse_int=float))
    assert game.get_archive_info()["last_turn"] == 25
    play(game, 26, 45)
    assert (game.archive_to_dict(), game.get_context_adaptive(45)) == expected


def test_a_damaged_dictionary_is_refused_and_the_archive_kept(game):
    play(game, 1, 25)
    good = game.archive_to_dict()
    for code, cause, data in [
        ("invalid_import", "archive_to_dict", {}),
        ("invalid_import", "summaries[0].first_turn", good | {"summaries": [{}]}),
        ("invalid_import", "out of order", good | {"states": good["states"][::-1]}),
        ("invalid_import", "last turn", good | {"present": None}),
        ("newer_format", "later Folkmind", good | {"folkmind_archive": 2}),
    ]:
        with refused(code, cause):
            game.archive_from_dict(data)
    assert game.archive_to_dict() == good
