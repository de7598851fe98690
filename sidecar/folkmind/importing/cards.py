"""Reads a character card of version 1, 2 or 3."""

from dataclasses import dataclass
from typing import Any

from folkmind.importing.findings import Findings
from folkmind.importing.lorebooks import Lenient, named, read_lore
from folkmind.importing.macros import resolved
from folkmind.importing.profiles import (
    Profile,
    distinct,
    passages_of,
    profile_of,
    require_bounded,
)
from folkmind.importing.spellings import is_name, tidy_name
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode
from folkmind_protocol.validation import quoted, validate

# A card's author expects all of its description in every prompt.
_PERSONA_LENGTH = 8000
_KNOWN_SPECS = (None, "chara_card_v1", "chara_card_v2", "chara_card_v3")
# Keys by which a card without `spec` differs from any other JSON that has a name.
_VERSION_1_KEYS = ("first_mes", "mes_example", "personality", "scenario", "char_persona")
_LEFT_OUT = {
    "greetings": ("first_mes", "alternate_greetings", "group_only_greetings", "char_greeting"),
    "example dialogue": ("mes_example", "example_dialogue"),
    "instructions for a model": ("system_prompt", "post_history_instructions", "depth_prompt"),
    "notes for readers": ("creator_notes", "creator_notes_multilingual", "creatorcomment", "tags"),
    "pictures and sounds": ("assets",),
}


class _Fields(Lenient):
    name: str = named("name", "char_name", default="")
    nickname: str = ""
    description: str = named("description", "char_persona", default="")
    personality: str = ""
    scenario: str = named("scenario", "world_scenario", default="")
    character_book: dict[str, Any] | None = None
    extensions: dict[str, Any] | None = None


@dataclass(frozen=True)
class Card:
    """`called` stands for {{char}}. `lorebook` names a separate lorebook that the card uses."""

    name: str
    called: str
    lorebook: str
    profile: Profile
    findings: Findings


def is_card(document: object) -> bool:
    if not isinstance(document, dict):
        return False
    return str(document.get("spec")).startswith("chara_card") or bool(
        document.keys() & {"name", "char_name"} and document.keys() & _VERSION_1_KEYS
    )


def read_card(document: dict[str, Any], player: str, findings: Findings) -> Card:
    # Beside `data`, some programs keep an older copy for readers of version 1.
    given = document["data"] if isinstance(document.get("data"), dict) else document
    card = validate(_Fields, given, findings.at(""), ErrorCode.INVALID_IMPORT)
    name = tidy_name(card.name)
    if not is_name(name):
        raise findings.error(
            "", f'is a character card that needs a "name" of 1 to {limits.MAX_NAME_LENGTH} letters'
        )
    if document.get("spec") not in _KNOWN_SPECS:
        findings.warn("", f"has the unknown format {quoted(document['spec'])}; check the result")
    require_bounded((card.description, card.personality, card.scenario), "", findings)
    called = tidy_name(card.nickname) if is_name(card.nickname) else name
    description, personality, scenario = (
        resolved(getattr(card, key), called, player, key, findings)
        for key in ("description", "personality", "scenario")
    )
    text = f"{description}\nPersonality: {personality}" if personality else description
    profile = profile_of(text, _PERSONA_LENGTH)
    if not profile.persona:
        findings.warn("", f"has no description or personality, so {quoted(name)} got no persona")
    elif len(text) > _PERSONA_LENGTH:
        message = f"the persona holds the first {_PERSONA_LENGTH} characters, and memories the rest"
        findings.warn("description", message)
    memories = profile.memories + passages_of(scenario, pinned=True)
    if card.character_book:
        memories += read_lore(card.character_book, called, player, findings)
    extensions = card.extensions or {}
    _report_left_out(given, extensions, findings)
    lorebook = extensions.get("world")
    lorebook = tidy_name(lorebook) if isinstance(lorebook, str) else ""
    return Card(name, called, lorebook, Profile(profile.persona, distinct(memories)), findings)


def _report_left_out(given: dict[str, Any], extensions: dict[str, Any], findings: Findings) -> None:
    note = extensions.get("depth_prompt")
    present = given | {"depth_prompt": note.get("prompt") if isinstance(note, dict) else note}
    left_out = [
        f"{what} ({', '.join(filled)})"
        for what, keys in _LEFT_OUT.items()
        if (filled := [key for key in keys if present.get(key)])
    ]
    if left_out:
        findings.warn("", f"these are not memories, and were left out: {'; '.join(left_out)}")
