"""The errors and warnings of one file, worded with their place in it."""

from folkmind_protocol.errors import ErrorCode, FolkmindError


class Unreadable(Exception):
    """A value that cannot be read. The message ends a sentence that the value begins."""


class Findings:
    def __init__(self, file_name: str) -> None:
        self._file = file_name if file_name.isprintable() else repr(file_name)
        self._first: dict[str, str] = {}
        self._repeats: dict[str, int] = {}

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

    def warnings(self) -> list[str]:
        return [
            f"{text} (and {self._repeats[kind]} more like it)" if kind in self._repeats else text
            for kind, text in self._first.items()
        ]
