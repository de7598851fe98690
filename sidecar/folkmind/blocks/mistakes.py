"""How a tool call is turned down."""

from folkmind.memory.plain_text import plain_text

_QUOTED_LENGTH = 80


class Mistake(Exception):
    """A model's call cannot be carried out. The message tells the model how to try again."""

    @property
    def reply(self) -> str:
        return f"Error: {self} Nothing was changed."


def cited(text: str) -> str:
    """A model's or a game's words in quotes: short, on one line, and fit to send."""
    start = text[:_QUOTED_LENGTH].encode(errors="replace").decode()
    return f'"{plain_text(start)}{"..." if len(text) > _QUOTED_LENGTH else ""}"'
