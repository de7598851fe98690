"""The campaign archive."""

from folkmind.archive import importance, recording, tiers, transfer
from folkmind.archive.contents import Archive
from folkmind.features.archive.records import (
    ARCHIVE_SETTINGS,
    archive_settings,
    read_archive,
    write_archive,
)
from folkmind.prompt import history
from folkmind.prompt.budget import fit
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind.world.wording import token_counter, wording_of
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations import archive as messages


@handler
def record_turn(state: WorldState, request: messages.RecordTurn) -> None:
    archive, settings = read_archive(state.records), archive_settings(state.records)
    turn = request.turn_number
    if recording.record(archive, turn, request.full_state, request.state_delta, settings):
        state.events.append(messages.ArchiveCompressed(turn, "summary", archive.size))
    _store_within(state, archive, settings.max_size_bytes, settings)


@handler
def compact_archive(state: WorldState, request: messages.CompactArchive) -> messages.Compaction:
    archive, settings = read_archive(state.records), archive_settings(state.records)
    return _store_within(state, archive, request.max_size_bytes, settings)


@handler
def configure_archive(state: WorldState, request: messages.ConfigureArchive) -> None:
    before = state.records.get(ARCHIVE_SETTINGS)
    state.records.configure(ARCHIVE_SETTINGS, request.settings)
    if state.records.get(ARCHIVE_SETTINGS) != before:
        archive, settings = read_archive(state.records), archive_settings(state.records)
        tiers.apply_limits(archive, settings)
        _store_within(state, archive, settings.max_size_bytes, settings)


def _store_within(
    state: WorldState, archive: Archive, limit: int, settings: messages.ArchiveSettings
) -> messages.Compaction:
    size = archive.size
    outcome = messages.Compaction(reached=True, size_bytes=size, reason="")
    if size > limit:
        outcome = tiers.compact(archive, limit, settings)
    if outcome["size_bytes"] < size:
        event = messages.ArchiveCompressed(archive.last_turn, "compaction", outcome["size_bytes"])
        state.events.append(event)
    write_archive(state.records, archive)
    return outcome


@handler
def get_context_for_prompt(state: WorldState, request: messages.GetContextForPrompt) -> str:
    return _scheduled_context(state, request.turn_number)


@handler
def inject_archive_to_prompt(state: WorldState, request: messages.InjectArchiveToPrompt) -> str:
    context = _scheduled_context(state, request.turn_number)
    return history.with_history(request.prompt, context, wording_of(state))


def _scheduled_context(state: WorldState, turn: int) -> str:
    archive, settings = read_archive(state.records), archive_settings(state.records)
    return history.scheduled_context(archive, turn, settings, wording_of(state))


@handler
def get_context_adaptive(state: WorldState, request: messages.GetContextAdaptive) -> str:
    archive, settings = read_archive(state.records), archive_settings(state.records)
    sections = history.history_sections(archive, request.turn_number, settings, wording_of(state))
    return fit(sections, request.token_budget, token_counter(state)).text


@handler
def get_archived_events(
    state: WorldState, request: messages.GetArchivedEvents
) -> list[messages.ArchivedEvent]:
    archive = read_archive(state.records)
    seen = importance.sightings(archive.present)
    return [
        messages.ArchivedEvent(
            text=event["text"],
            first_turn=event["turn"],
            last_turn=event["last_turn"],
            count=event["count"],
            importance=importance.importance(event, seen),
            flagged=event["flagged"],
        )
        for event in importance.foremost(archive.periods, request.count, seen)
    ]


@handler
def get_archived_turn(
    state: WorldState, request: messages.GetArchivedTurn
) -> messages.ArchivedTurn:
    archive, turn = read_archive(state.records), request.turn_number
    states = {each["turn"]: each["value"] for each in archive.states}
    deltas = {each["turn"]: each["value"] for each in archive.deltas}
    held = sorted(states | deltas)
    if turn not in held:
        span = f"those recorded from {held[0]} to {held[-1]}" if held else "none"
        message = f"The archive does not hold turn {turn}. Of single turns it holds {span}."
        raise FolkmindError(ErrorCode.NOT_FOUND, message)
    return messages.ArchivedTurn(
        turn_number=turn, full_state=states.get(turn), state_delta=deltas.get(turn, {})
    )


@handler
def get_archive_info(state: WorldState, request: messages.GetArchiveInfo) -> messages.ArchiveInfo:
    archive = read_archive(state.records)
    state_turns = [each["turn"] for each in archive.states]
    return messages.ArchiveInfo(
        last_turn=archive.last_turn,
        state_turns=state_turns,
        delta_turns=[each["turn"] for each in archive.deltas if each["turn"] not in state_turns],
        summaries=[[each["first_turn"], each["last_turn"]] for each in archive.summaries],
        settings=archive_settings(state.records).model_dump(),
    )


@handler
def get_archive_size(state: WorldState, request: messages.GetArchiveSize) -> int:
    return read_archive(state.records).size


@handler
def archive_to_dict(state: WorldState, request: messages.ArchiveToDict) -> dict[str, object]:
    return transfer.to_dict(read_archive(state.records))


@handler
def archive_from_dict(state: WorldState, request: messages.ArchiveFromDict) -> None:
    write_archive(state.records, transfer.from_dict(request.data))
