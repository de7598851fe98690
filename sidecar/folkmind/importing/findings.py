"""The errors and warnings of one file, worded with their place in it."""

from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.validation import quoted

_PLACES_LISTED = 50


class Unreadable(Exception):
    """A value that cannot be read. The message ends a sentence that the value begins."""


class Unrelated(Exception):
    """A file that holds nothing to import. That is an error only if it is the only file."""

    def __init__(self, cause: str, cure: str) -> None:
        self.cause, self.cure = cause, cure


class Findings:
    def __init__(self, file_name: str) -> None:
        self._file = file_name if file_name.isprintable() else repr(file_name)
        self._first: dict[str, str] = {}
        self._repeats: dict[str, int] = {}
        self._places: dict[str, list[str]] = {}
        self._sheets: list[Findings] = []

    def of_sheet(self, name: str) -> "Findings":
        self._sheets.append(Findings(self.at(f"sheet {quoted(name)}")))
        return self._sheets[-1]

    def at(self, place: str) -> str:
        return f"{self._file}, {place}" if place else self._file

    def error(self, place: str, message: str) -> FolkmindError:
        return FolkmindError(ErrorCode.INVALID_IMPORT, f"{self.at(place)}: {message}")

    def warn(self, place: str, message: str, kind: str = "") -> None:
        """Only the first warning of a kind is spelt out, since a file may repeat it endlessly."""
        kind = kind or message
        if kind in self._first:
            self._repeats[kind] = self._repeats.get(kind, 0) + 1
        else:
            self._first[kind] = f"{self.at(place)}: {message}"

    def warn_of_each(self, place: str, message: str) -> None:
        """For what is left out, which its author will want to find."""
        self._places.setdefault(message, []).append(place)

    def warnings(self) -> list[str]:
        own = [
            f"{text} (and {self._repeats[kind]} more like it)" if kind in self._repeats else text
            for kind, text in self._first.items()
        ]
        for message, (first, *others) in self._places.items():
            listed = ", ".join(others[:_PLACES_LISTED])
            if len(others) > _PLACES_LISTED:
                listed += f" and {len(others) - _PLACES_LISTED} more"
            own.append(f"{self.at(first)}: {message}" + (f" (also {listed})" if listed else ""))
        return own + [warning for sheet in self._sheets for warning in sheet.warnings()]
