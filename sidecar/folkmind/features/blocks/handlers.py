"""Blocks, as a game reads, defines and edits them."""

from folkmind.blocks.core_tools import fits
from folkmind.blocks.labels import STANDARD_LABELS
from folkmind.features.blocks import records
from folkmind.features.blocks.records import Definition, Played, Wording
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations import blocks as messages
from folkmind_protocol.validation import quoted, suggestion


@handler
def get_blocks(state: WorldState, request: messages.GetBlocks) -> list[messages.Block]:
    return records.blocks_of(state, request.agent)


@handler
def define_block(state: WorldState, request: messages.DefineBlock) -> None:
    agent, label, options = request.agent, request.label, request.options
    wording = Wording(value=request.value)
    if options.description is not None:
        wording["description"] = options.description
    if options.limit is not None:
        wording["limit"] = options.limit
    definition = Definition(
        wording=None if options.shared else wording, read_only=options.read_only
    )
    defined = state.records.get(records.DEFINITIONS, agent) or {}
    shared_wording = state.records.get(records.SHARED_WORDING, label)
    rewords_shared = options.shared and wording not in (shared_wording, Wording(value=""))
    if defined.get(label) == definition and not rewords_shared:
        return  # The usual case at a game's start, and it loads nobody.
    limit = options.limit or records.block_settings(state).default_limit
    if len(request.value) > limit:
        raise _overfull(label, request.value, limit)
    state.reading(agent)  # The character is loaded now, before anything has changed.
    old = records.block_of(state, agent, label)
    if old is None and label not in defined:
        _require_room(state, agent)
    holders = records.holders(state, label) if rewords_shared else []
    others = [name for name in holders if name != agent]
    changes_for_others = request.value != (shared_wording or Wording(value=""))["value"]
    state.records.put(records.DEFINITIONS, agent, defined | {label: definition})
    if rewords_shared:
        state.records.put(records.SHARED_WORDING, label, wording)
    _announce_difference(state, agent, label, old)
    if changes_for_others and state.records.get(records.SHARED, label) is None:
        state.events.extend(
            messages.BlockChanged(name, label, request.value, "") for name in others
        )


@handler
def set_block(state: WorldState, request: messages.SetBlock) -> None:
    block = records.block_of(state, request.agent, request.label)
    if block is None:
        _require_room(state, request.agent)
        block = messages.Block(
            label=request.label,
            value="",
            description="",
            limit=records.block_settings(state).default_limit,
            read_only=False,
            shared=False,
        )
    if request.value != block["value"] and not fits(block, request.value):
        raise _overfull(request.label, request.value, block["limit"])
    block["value"] = request.value
    records.write_block(state, request.agent, block, editor="")


@handler
def delete_block(state: WorldState, request: messages.DeleteBlock) -> None:
    agent, label = request.agent, request.label
    defined = state.records.get(records.DEFINITIONS, agent) or {}
    if label in STANDARD_LABELS and not request.withdraw:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"Every character has the block {quoted(label)}. Empty it with set_block, or pass"
            " withdraw to remove its definition.",
        )
    if request.withdraw:
        old = records.block_of(state, agent, label)
    else:
        old = _require_block(state, agent, label)
    state.editing(agent).records.put(records.OWN, label, None)
    deleted = set(state.records.get(records.DELETED, agent) or ()) - {label}
    if request.withdraw:
        rest = {other: kept for other, kept in defined.items() if other != label}
        state.records.put(records.DEFINITIONS, agent, rest or None)
        _drop_shared_if_undefined(state, label)
    elif label in defined:
        deleted.add(label)
    state.records.put(records.DELETED, agent, sorted(deleted) or None)
    _announce_difference(state, agent, label, old)


@handler
def get_block_history(
    state: WorldState, request: messages.GetBlockHistory
) -> list[messages.BlockEdit]:
    value = _require_block(state, request.agent, request.label)["value"]
    played = records.played_of(state, request.agent, request.label)
    authored = records.wording_of(state, request.agent, request.label)["value"]
    edits = []
    for step in reversed(played["history"] if played else []):
        before = authored if step["before"] is None else step["before"]
        edits.append(
            messages.BlockEdit(
                old_value=before,
                new_value=value,
                editor=step["editor"],
                timestamp=step["timestamp"],
            )
        )
        value = before
    return edits


@handler
def undo_block_edit(state: WorldState, request: messages.UndoBlockEdit) -> bool:
    agent, label = request.agent, request.label
    _require_block(state, agent, label)
    played = records.played_of(state, agent, label)
    if not (played and played["history"]):
        return False
    *history, last = played["history"]
    earlier = None
    if last["before"] is not None:
        earlier = Played(value=last["before"], description=played["description"], history=history)
    stays = (
        earlier or label in STANDARD_LABELS or label in records.definitions_in_force(state, agent)
    )
    value = (earlier or records.wording_of(state, agent, label))["value"]
    records.put_played(state, agent, label, earlier)
    records.announce(state, agent, label, value if stays else None)
    return True


@handler
def configure_blocks(state: WorldState, request: messages.ConfigureBlocks) -> None:
    state.records.configure(records.SETTINGS, request.settings)


def _announce_difference(
    state: WorldState, agent: str, label: str, old: messages.Block | None
) -> None:
    """For one character alone, even if the block is shared."""
    new = records.block_of(state, agent, label)
    if new and (old is None or old["value"] != new["value"]):
        state.events.append(messages.BlockChanged(agent, label, new["value"], ""))
    elif old and not new:
        records.announce(state, agent, label, None)


def _drop_shared_if_undefined(state: WorldState, label: str) -> None:
    everyones = (defined.get(label) for _, defined in state.records.items(records.DEFINITIONS))
    if not any(definition and definition["wording"] is None for definition in everyones):
        state.records.put(records.SHARED_WORDING, label, None)
        state.records.put(records.SHARED, label, None)


def _require_block(state: WorldState, agent: str, label: str) -> messages.Block:
    block = records.block_of(state, agent, label)
    if block is None:
        labels = [each["label"] for each in records.blocks_of(state, agent)]
        raise FolkmindError(
            ErrorCode.NOT_FOUND,
            f"{quoted(agent)} has no block {quoted(label)}{suggestion(label, labels)}."
            " get_blocks lists them.",
        )
    return block


def _require_room(state: WorldState, agent: str) -> None:
    if len(records.blocks_of(state, agent)) >= messages.MAX_BLOCKS:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"{quoted(agent)} already has {messages.MAX_BLOCKS} blocks, which is the limit."
            " Delete one, or keep the text as a memory.",
        )


def _overfull(label: str, value: str, limit: int) -> FolkmindError:
    return FolkmindError(
        ErrorCode.INVALID_ARGUMENT,
        f"value has {len(value)} characters, and the block {quoted(label)} holds {limit}. Shorten"
        " it, or give define_block a higher `limit`.",
    )
