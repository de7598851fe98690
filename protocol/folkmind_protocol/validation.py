"""Turns pydantic's findings into one sentence that a game developer can act on."""

import difflib
import reprlib
from collections.abc import Iterable, Iterator
from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from folkmind_protocol.errors import ErrorCode, FolkmindError

ModelT = TypeVar("ModelT", bound=BaseModel)

_PROBLEMS_SHOWN = 3
_excerpts = reprlib.Repr()
_excerpts.maxstring = 80
_excerpts.maxlevel = 2


def quoted(value: object) -> str:
    """A user's value, short and escaped, for an error message."""
    return _excerpts.repr(value)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(wrong[:100], [name for name in known if name != wrong], n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def validate(
    model: type[ModelT], fields: object, subject: str, code: ErrorCode = ErrorCode.INVALID_ARGUMENT
) -> ModelT:
    """Builds `model`, or raises an error that starts with `subject` and names each bad field."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise FolkmindError(code, f"{subject}: {describe(error, _field_names(model))}") from None


def describe(error: ValidationError, known_fields: Iterable[str] = ()) -> str:
    known = list(known_fields)
    problems = error.errors(include_url=False)
    text = "; ".join(_problem(problem, known) for problem in problems[:_PROBLEMS_SHOWN])
    more = len(problems) - _PROBLEMS_SHOWN
    return f"{text}; and {more} more" if more > 0 else text


def _problem(problem: ErrorDetails, known_fields: list[str]) -> str:
    path = "".join(_step(step) for step in problem["loc"]).lstrip(".") or "the value"
    given = problem["input"]
    match problem["type"]:
        case "missing":
            return f"{path} is required"
        case "extra_forbidden":
            return f"{path} is not a known field{suggestion(str(problem['loc'][-1]), known_fields)}"
        case "value_error":
            return f"{path} {problem['ctx']['error']}"
        case "model_type":
            return f"{path} should be a dictionary, got {quoted(given)}"
        case "string_too_long":
            return (
                f"{path} has {len(given)} characters; the limit is {problem['ctx']['max_length']}"
            )
    rule = problem["msg"].partition("should")[2]
    return f"{path} {'should' + rule if rule else problem['msg']}, got {quoted(given)}"


def _step(step: int | str) -> str:
    plain = isinstance(step, str) and step.isidentifier() and len(step) < 80
    return f".{step}" if plain else f"[{quoted(step)}]"


def _field_names(annotation: object) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name
            yield from _field_names(field.annotation)
    for inner in get_args(annotation):
        yield from _field_names(inner)
