"""The wording that a game has chosen: a supplied language, with its own templates over it."""

from collections.abc import Mapping
from string import Formatter
from typing import Any

from folkmind.memory.calendar import Calendar
from folkmind.memory.plain_text import plain_text
from folkmind.prompt.languages import ENGLISH, TEMPLATES, WORDS
from folkmind_protocol.validation import quoted, suggestion

_MAX_USES_OF_A_FIELD = 2


class Wording:
    """`settings` are stored `PromptSettings`, whose templates have passed `check_templates`."""

    def __init__(self, settings: Mapping[str, Any], calendar: Calendar | None = None) -> None:
        self.calendar = calendar or Calendar()
        self.language: str = settings.get("language", "english")
        self.templates = TEMPLATES[self.language]
        self.words = WORDS[self.language]
        if own_templates := settings.get("templates"):
            self.templates = self.templates | own_templates
        if own_words := settings.get("words"):
            self.words = self.words | own_words

    def fill(self, template: str, /, **fields: object) -> str:
        """Stored text among the fields must have been through `plain_text`."""
        return self.templates[template].format_map(fields)

    def word(self, word: str) -> str:
        return plain_text(self.words.get(word, word))


def check_templates(templates: Mapping[str, str]) -> None:
    """Allows plain `{field}`s alone, so that filling a template can evaluate nothing."""
    for name, template in templates.items():
        if name not in ENGLISH:
            raise ValueError(f"there is no template {quoted(name)}{suggestion(name, ENGLISH)}")
        allowed = _fields(name, ENGLISH[name])
        used = _fields(name, template)
        for field in used:
            if field not in allowed:
                offer = ", ".join(f"{{{each}}}" for each in allowed) or "none"
                raise ValueError(
                    f"the template {name} has no field {quoted(field)}; its fields are: {offer}"
                )
            if used.count(field) > _MAX_USES_OF_A_FIELD:
                raise ValueError(f"the template {name} uses {{{field}}} more than twice")
        if "text" in allowed and "text" not in used:
            raise ValueError(f"the template {name} must contain {{text}}")


def _fields(name: str, template: str) -> list[str]:
    try:
        parts = list(Formatter().parse(template))
    except ValueError:
        raise ValueError(
            f"the template {name} has an unmatched brace; for a literal one write {{{{ or }}}}"
        ) from None
    if any(spec or conversion for _, _, spec, conversion in parts):
        raise ValueError(f"the template {name} has a format after : or !; write only {{field}}")
    return [field for _, field, _, _ in parts if field is not None]
