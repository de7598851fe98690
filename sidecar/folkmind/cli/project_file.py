"""Reads and edits a project.godot."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from folkmind_protocol.errors import ErrorCode, FolkmindError

_GODOT_4_CONFIG_VERSION = 5
_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"{_STRING}|;[^\n]*|\S|\n", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.DOTALL)
_CONTROLS = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}


def open_project(given: Path) -> tuple[Path, "ProjectFile"]:
    """Takes a Godot 4 project's folder or its project.godot, and returns both."""
    folder = given.parent if given.name == "project.godot" and given.is_file() else given
    if not (folder / "project.godot").is_file():
        raise _refusal(
            f"{folder} is not a Godot project: it holds no project.godot. "
            "Give the folder that does, or create the project in Godot first."
        )
    file = ProjectFile((folder / "project.godot").read_bytes())
    version = file.get("", "config_version") or ""
    if version.isdecimal() and int(version) < _GODOT_4_CONFIG_VERSION:
        raise _refusal(f"{folder} is from Godot 3 or older. Convert it with Godot 4.4 or newer.")
    return folder, file


def quoted(text: str) -> str:
    # Godot reads JSON's escapes.
    return json.dumps(text, ensure_ascii=False)


def strings_in(value: str) -> list[str]:
    """The texts in a value as it is written: one for a string, any number for an array."""
    return [_unquoted(token) for token in _TOKEN.findall(value) if token.startswith('"')]


def _unquoted(token: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)

    text = _ESCAPE.sub(meaning, token[1:-1])
    # This joins a pair of escapes that stands for one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _refusal(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)


class ProjectFile:
    """The text of a project.godot. It changes the values that are set, and no other byte."""

    def __init__(self, content: bytes, name: str = "project.godot") -> None:
        if b"\0" in content:
            raise _refusal(f"{name} is not UTF-8 text, which Godot needs. Save it as UTF-8.")
        if b"\r" in content and b"\n" not in content:
            raise _refusal(f"{name} ends its lines with CR alone. Save it with LF or CRLF.")
        self._name = name
        self._text = content.decode("utf-8", "surrogateescape")
        self._newline = "\r\n" if "\r\n" in self._text else "\n"

    def to_bytes(self) -> bytes:
        return self._text.encode("utf-8", "surrogateescape")

    def get(self, section: str, key: str) -> str | None:
        found = self._places().get((section, key))
        return self._text[found] if found else None

    def values(self) -> dict[str, str]:
        """Each value as it is written, by a path such as application/config/name."""
        return {
            f"{section}/{key}".lstrip("/"): self._text[place]
            for (section, key), place in self._places().items()
            if key is not None
        }

    def set(self, section: str, key: str, value: str) -> None:
        text, newline, places = self._text, self._newline, self._places()
        if found := places.get((section, key)):
            self._text = text[: found.start] + value + text[found.stop :]
            return
        if text and not text.endswith("\n"):
            text += newline
        line = f"{key}={value}{newline}"
        if header := places.get((section, None)):
            # First in its section, so that the project's other autoloads start after ours.
            position = text.index("\n", header.stop) + 1
            position += len(newline) if text.startswith(newline, position) else 0
            self._text = text[:position] + line + text[position:]
        else:
            self._text = f"{text}{newline}[{section}]{newline}{newline}{line}"

    def _places(self) -> dict[tuple[str, str | None], slice]:
        """Where each setting's value lies, and each section's header, which has no key."""
        places: dict[tuple[str, str | None], slice] = {}
        section = ""
        for start, end in self._statement_spans():
            statement = self._text[start:end]
            if statement.startswith("["):
                section = statement.strip("[] ")
                places[section, None] = slice(start, end)
            else:
                key, _, value = statement.partition("=")
                # Of two settings with one name, Godot takes the last.
                places[section, key.strip().strip('"')] = slice(end - len(value.lstrip()), end)
        return places

    def _statement_spans(self) -> Iterator[tuple[int, int]]:
        """A statement runs to the end of its line, unless a string or a bracket is open there."""
        start, end, depth = None, 0, 0
        for match in _TOKEN.finditer(self._text + "\n"):
            token = match[0]
            if token == "\n":
                if depth == 0 and start is not None:
                    yield start, end
                    start = None
            elif not token.startswith((";", "\ufeff")):
                start = match.start() if start is None else start
                end = match.end()
                depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
                if token == '"':  # A quote that no other closes.
                    break
        if start is not None:
            line = self._text.count("\n", 0, start) + 1
            raise _refusal(
                f"Line {line} of {self._name} has an unmatched quote or bracket. "
                "Nothing was changed. Mend the file and try again."
            )
