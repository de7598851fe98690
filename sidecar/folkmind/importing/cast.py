"""Collects whole characters, from cast sheets and cards, and the lorebooks that they share."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from folkmind.importing.cards import Card
from folkmind.importing.cast_sheets import read_cast
from folkmind.importing.findings import Findings
from folkmind.importing.lorebooks import read_lore, title_of
from folkmind.importing.profiles import Profile
from folkmind.importing.sheet import Sheet
from folkmind.importing.spellings import is_name, usual_spellings
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import quoted

_ANY_CHARACTER = "the character"


@dataclass(frozen=True)
class Group:
    lore: list[NewMemory]
    members: list[str]


class Cast:
    def __init__(self, player: str) -> None:
        self._player = player
        self._profiles: list[tuple[str, Profile, str, Findings]] = []
        self._cards: list[Card] = []
        self._books: list[tuple[str, dict[str, Any], Findings]] = []

    def add_card(self, card: Card) -> None:
        self._cards.append(card)
        self._profiles.append((card.name, card.profile, "", card.findings))

    def add_lorebook(self, file_stem: str, book: dict[str, Any], findings: Findings) -> None:
        self._books.append((file_stem, book, findings))

    def add_sheet(self, sheet: Sheet, findings: Findings) -> None:
        self._profiles += [(*each, findings) for each in read_cast(sheet, findings)]

    def build(self, known_names: Collection[str]) -> tuple[dict[str, Profile], dict[str, Group]]:
        usual = usual_spellings((name for name, *_ in self._profiles), known_names)
        first: dict[str, tuple[Profile, str]] = {}
        for typed, profile, place, findings in self._profiles:
            name = usual[typed]
            if name not in first:
                first[name] = profile, findings.at(place)
                if name != typed:
                    findings.warn(place, f"{quoted(typed)} was read as {quoted(name)}")
            else:
                findings.warn_of_each(
                    place,
                    f"was left out, as {quoted(name)} is already described at {first[name][1]}",
                )
        profiles = {name: profile for name, (profile, _) in first.items()}
        cards = [replace(card, name=usual[card.name]) for card in self._cards]
        return profiles, self._groups(cards)

    def _groups(self, cards: list[Card]) -> dict[str, Group]:
        groups: dict[str, Group] = {}
        for file_stem, book, findings in self._books:
            name = title_of(book) or file_stem
            if not is_name(name):
                raise findings.error("", "is a lorebook without a name; rename the file")
            if name in groups:
                raise findings.error("", f"is a second lorebook called {quoted(name)}; rename one")
            users = {card.name: card.called for card in cards if card.lorebook in (name, file_stem)}
            character = next(iter(users.values())) if len(users) == 1 else _ANY_CHARACTER
            groups[name] = Group(read_lore(book, character, self._player, findings), sorted(users))
            if len(users) != 1 and "{{char}}" in str(book).lower():
                findings.warn("", f"{{{{char}}}} was read as {_ANY_CHARACTER!r}")
            if not users:
                findings.warn(
                    "", f"is the lore of the group {quoted(name)}; give it members with join_group"
                )
        read = {*groups, *(file_stem for file_stem, *_ in self._books)}
        for card in cards:
            has_own = any(memory.category == "lore" for memory in card.profile.memories)
            if card.lorebook and card.lorebook not in read and not has_own:
                card.findings.warn(
                    "", f"uses the lorebook {quoted(card.lorebook)}; import the two files together"
                )
        return groups
