"""Renames a character in memories, and in the chains that they came by."""

from folkmind.features.memories.authored import APPLIED, DEFINITIONS, still_applied
from folkmind.features.memories.origins import LINK
from folkmind.social.knowledge import Link
from folkmind.world.character import Character
from folkmind.world.feature import handler
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.memories import RenameAgent
from folkmind_protocol.validation import quoted


@handler
def rename_agent(state: WorldState, request: RenameAgent) -> None:
    state.require_secrets(request.op)
    if request.old != request.new and not state.rename(request.old, request.new):
        raise FolkmindError(
            ErrorCode.ID_CONFLICT,
            f"{quoted(request.old)} cannot be renamed to {quoted(request.new)}, because that name"
            " is in use. Call rename_agent before anything else uses the new name. To say that two"
            " names are one person, use a fact with the attribute `is`.",
        )


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    def renamed(link: Link) -> Link:
        link = link.copy()
        link["chain"] = [(renaming.mention(name), at, sure) for name, at, sure in link["chain"]]
        if "group" not in link:
            link["sources"] = list(map(renaming.mention, link["sources"]))
        if deed := link.get("deed"):
            link["deed"] = {**deed, "actor": renaming.mention(deed["actor"])}
        if (felt := link.get("felt")) and (blame := felt.get("blame")):
            link["felt"] = {**felt, "blame": (renaming.mention(blame[0]), blame[1])}
        return link

    renaming.move_definition(state.records, DEFINITIONS)
    renaming.rewrite(state.records, APPLIED, renaming.mention)
    for character in characters:
        if applied := state.records.get(APPLIED, character.name):
            state.records.put(APPLIED, character.name, still_applied(character, applied, renaming))
        renaming.rewrite(character.records, LINK, value=renamed)
        character.editor.rewrite(renaming.memory)
