"""Fills in the placeholders of cards and lorebooks, such as {{char}} and {{user}}."""

import re
import unicodedata

from folkmind.importing.findings import Findings
from folkmind_protocol.validation import quoted

_NAMES = re.compile(r"\{\{\s*(char|user)\s*\}\}|<(bot|char|user)>", re.IGNORECASE)
_MACRO = re.compile(r"\{\{\s*(//|\w+)((?:(?!\{\{|\}\}).)*)\}\}", re.DOTALL)
_SENTENCE_START = re.compile(r"""(?:\n|[.!?] )[\s"“*(\[-]*\Z""")


def resolved(text: str, character: str, player: str, place: str, findings: Findings) -> str:
    def name(match: re.Match[str]) -> str:
        meant = player if (match[1] or match[2]).lower() == "user" else character
        before = text[max(0, match.start() - 8) : match.start()]
        if meant.startswith("the ") and _SENTENCE_START.search(before):
            return f"T{meant[1:]}"
        return meant

    def other(match: re.Match[str]) -> str:
        argument = match[2].lstrip(": ")
        match match[1].lower():
            case "//" | "comment" | "hidden_key" | "trim" | "noop":
                return ""
            case "newline":
                return "\n"
            case "reverse":
                return argument[::-1]
            case "random" | "pick":
                # The same file must always give the same memories.
                message = f"{quoted(match[0])} was read as its first choice"
                findings.warn(place, message, kind="choice")
                choices = "::" if "::" in argument else r"(?<!\\),"
                return re.split(choices, argument)[0].replace(r"\,", ",").strip()
        message = f"{quoted(match[0])} has no meaning in Folkmind, and stays in the text"
        findings.warn(place, message, kind=f"macro {match[1]}")
        return match[0]

    text = "\n" + re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text))
    return _MACRO.sub(other, _NAMES.sub(name, text)).strip()
