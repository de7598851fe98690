"""Where each memory came from, as records that outlive it."""

from folkmind.memory.table import MemoryTable
from folkmind.social import knowledge
from folkmind.social.knowledge import Account, Link
from folkmind.world.character import Character
from folkmind.world.records import AGENT, Kind
from folkmind_protocol.memories import Memory
from folkmind_protocol.values import Name


def _is_secret(table: MemoryTable, memory_id: str, link: Link) -> bool:
    return link.get("secret", False) or table.is_secret(memory_id)


LINK: Kind[Link] = Kind("link", AGENT, Link, Name, _is_secret)


def account_of(character: Character, memory: Memory) -> Account:
    return knowledge.account(character.name, memory, character.records.get(LINK, memory.id))


def mark_forgotten(character: Character, memories: list[Memory]) -> None:
    """So that a link is not taken for the past of a later memory, and a secret's stays hidden."""
    for memory in memories:
        if link := character.records.get(LINK, memory.id):
            marked: Link = {**link, "forgotten": True}
            if memory.secret:
                marked["secret"] = True
            if memory.refuted:
                marked["refuted"] = True
            character.records.put(LINK, memory.id, marked)


def is_secret_lie(character: Character, memory_id: str) -> bool:
    link = character.records.get(LINK, memory_id)
    return link is not None and knowledge.is_own(link, "lied") and link.get("secret", False)
