"""Every change of a feeling, by the other character and a number.

Old changes are packed into pages of JSON text, so that loading a character need not parse them.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Json, TypeAdapter
from pydantic_core import from_json, to_json

from folkmind.memory.table import MemoryTable
from folkmind.social.feelings import Change
from folkmind.world.character import Character
from folkmind.world.records import AGENT, Kind, pair_key
from folkmind_protocol.values import Name

_PAGE_SIZE = 64
_Key = Annotated[tuple[Name, Name], Json]


def has_secret_cause(table: MemoryTable, key: str, change: Change) -> bool:
    return change.get("secret", False) or table.is_secret(change["memory_id"])


def _checked_page(text: str) -> str:
    if len(TypeAdapter(list[Change | None]).validate_json(text)) != _PAGE_SIZE:
        raise ValueError(f"should list {_PAGE_SIZE} changes")
    return text


CHANGE: Kind[Change] = Kind("feeling_change", AGENT, Change, _Key, has_secret_cause)
PAGE: Kind[str] = Kind(
    "feeling_page", AGENT, Annotated[str, AfterValidator(_checked_page)], _Key, lambda *_: True
)


def change_of(character: Character, other: str, number: int) -> Change | None:
    """None also for a change that the caller may not see."""
    whole = character.whole
    change = whole.records.get(CHANGE, pair_key(other, str(number)))
    if change is None and (page := whole.records.get(PAGE, _page_key(other, number))):
        change = _parsed(page)[number % _PAGE_SIZE]
    is_hidden = change and character is not whole and has_secret_cause(whole.table, "", change)
    return None if is_hidden else change


def put_change(character: Character, other: str, number: int, change: Change) -> None:
    """One that is already in a page is laid over it."""
    character.records.put(CHANGE, pair_key(other, str(number)), change)


def pack(character: Character, other: str, count: int) -> None:
    """Packs the full pages of the first `count` changes."""
    records = character.records
    for start in range(count - count % _PAGE_SIZE - _PAGE_SIZE, -1, -_PAGE_SIZE):
        if records.get(PAGE, _page_key(other, start)):
            break
        keys = [pair_key(other, str(number)) for number in range(start, start + _PAGE_SIZE)]
        page = [records.get(CHANGE, key) for key in keys]
        records.put(PAGE, _page_key(other, start), to_json(page).decode())
        for key in keys:
            records.put(CHANGE, key, None)


def rewrite(character: Character, edit: Callable[[Change], Change]) -> None:
    records = character.records
    for key, change in list(records.items(CHANGE)):
        records.put(CHANGE, key, edit(change))
    for key, page in list(records.items(PAGE)):
        records.put(PAGE, key, to_json([each and edit(each) for each in from_json(page)]).decode())


def _page_key(other: str, number: int) -> str:
    return pair_key(other, str(number // _PAGE_SIZE))


@lru_cache(maxsize=64)
def _parsed(page: str) -> list[Change | None]:
    changes: list[Change | None] = json.loads(page)
    return changes
