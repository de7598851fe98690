"""Reads a cast sheet, which has a row for each character."""

from collections.abc import Iterator

from folkmind.importing import cells
from folkmind.importing.findings import Findings
from folkmind.importing.profiles import Profile, profile_of, require_bounded
from folkmind.importing.sheet import BIOGRAPHY_TITLES, Sheet, title_key
from folkmind.importing.spellings import is_name, tidy_name
from folkmind_protocol import limits
from folkmind_protocol.validation import quoted

# Fits a prompt of 600 tokens, and leaves room for the passages that a question finds.
_PERSONA_LENGTH = 900
_SHORT_TEXT = 200
_TRAITS = {"age", "gender", "sex", "pronouns", "race", "species", "class", "role", "job"}
_TRAITS |= {"occupation", "profession", "faction", "home", "appearance", "traits", "goal", "goals"}


def read_cast(sheet: Sheet, findings: Findings) -> Iterator[tuple[str, Profile, str]]:
    """Each character's name, profile and place."""
    keys, name_column = [title_key(title) for title in sheet.titles], sheet.columns["agent"]
    traits = [column for column, key in enumerate(keys) if key in _TRAITS]
    texts = [at for key in BIOGRAPHY_TITLES for at in range(len(keys)) if keys[at] == key]
    used = [name_column, *traits, *texts]
    if unused := [title for at, title in enumerate(sheet.titles) if title and at not in used]:
        findings.warn("", f"these columns were left out: {', '.join(map(quoted, unused))}")
    for place, row in sheet.rows:
        filled = {at: row[at] for at in used if row[at] and row[at].lower() not in cells.NOTHING}
        for column, cell in filled.items():
            if cells.is_formula_error(cell):
                subject = f"{quoted(sheet.titles[column])} {quoted(cell)}"
                raise findings.error(place, f"{subject} {cells.FORMULA_ERROR}")
        name = tidy_name(filled.pop(name_column, ""))
        if not name:
            findings.warn_of_each(place, "has no name, and was left out")
        elif not is_name(name):
            cause = f"is no name of at most {limits.MAX_NAME_LENGTH} letters; shorten it"
            raise findings.error(place, f"{quoted(name)} {cause}")
        elif not any(letter.isalpha() for cell in filled.values() for letter in cell):
            # Such as a heading, or a row of totals.
            findings.warn_of_each(place, "has no text beside its name, and was left out")
        else:
            if filled.keys().isdisjoint(texts):
                findings.warn_of_each(place, "has no biography")
            lines = _lines(sheet.titles, filled, traits, texts)
            require_bounded(lines, place, findings)
            yield name, profile_of("\n".join(lines), _PERSONA_LENGTH), place


def _lines(
    titles: list[str], filled: dict[int, str], traits: list[int], texts: list[int]
) -> list[str]:
    """What is short comes first: after a long biography it would not reach the persona."""
    labelled = {at: f"{titles[at]}: {cell}" for at, cell in filled.items()}
    further = [labelled[at] for at in texts[1:] if at in filled]
    return [
        "; ".join(labelled[at] for at in traits if at in filled),
        *(line for line in further if len(line) <= _SHORT_TEXT),
        filled.get(texts[0], ""),
        *(line for line in further if len(line) > _SHORT_TEXT),
    ]
