"""What a character does in a turn besides talking: the game's actions, and changes of feeling."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from folkmind.blocks.mistakes import Mistake, cited
from folkmind.dialogue.answers import as_line
from folkmind.dialogue.chat import ToolDefinition, object_schema, one_of
from folkmind.memory.plain_text import plain_text
from folkmind_protocol import limits
from folkmind_protocol.operations.conversation import Action, ActionArgument, TakenAction

_TOOL_PREFIX = "action_"
_FEELINGS_TOOL = "change_feelings"
_MAX_TAKEN = 8
# A small model chooses among words better than among numbers. Each is a share of the bound.
_STEPS = {"much less": -1.0, "less": -0.5, "same": 0.0, "more": 0.5, "much more": 1.0}
# Other text stays out of a schema, since servers fail on odd characters there.
_is_plain = re.compile(r"[A-Za-z0-9_ -]+").fullmatch
_JSON_TYPES = {"text": "string", "integer": "integer", "number": "number", "flag": "boolean"}


class Conduct:
    """`bounds` gives, for each axis, how far the feeling toward `speaker` may move."""

    def __init__(
        self, speaker: str, actions: Mapping[str, Action], bounds: Mapping[str, float]
    ) -> None:
        self.taken: list[TakenAction] = []
        self.changes: dict[str, float] = {}
        self._speaker = plain_text(speaker)
        self._actions = actions
        self._bounds = bounds
        self._axes = {
            axis if _is_plain(axis) else f"feeling_{number}": axis
            for number, axis in enumerate(bounds, 1)
        }

    @property
    def is_possible(self) -> bool:
        return bool(self._actions or self._bounds)

    def action_lines(self) -> list[str]:
        return [f"- {name}: {_described(action)}" for name, action in self._actions.items()]

    def told(self, taken: TakenAction) -> str:
        given = ", ".join(f"{key}: {plain_text(str(v))}" for key, v in taken["arguments"].items())
        name = f"{taken['name']} ({given})" if given else taken["name"]
        return f"{name}: {plain_text(self._actions[taken['name']].description)}"

    def tools(self) -> list[ToolDefinition]:
        found = [
            ToolDefinition(
                _TOOL_PREFIX + name, _described(action), object_schema(**_fields(action))
            )
            for name, action in self._actions.items()
        ]
        if self._bounds:
            purpose = f"Call this if what was just said moves you. {self._feelings_task()}"
            found.append(ToolDefinition(_FEELINGS_TOOL, purpose, self._feelings_schema()))
        return found

    def call(self, tool: str, arguments: Mapping[Any, object]) -> str:
        """For one of `tools`. Returns the text for the model, or raises `Mistake`."""
        if tool == _FEELINGS_TOOL:
            self._feel(arguments)
        else:
            self._take(tool.removeprefix(_TOOL_PREFIX), arguments)
        return "Done."

    def task(self) -> str:
        """For a model without tools, which is asked after its reply."""
        parts = ["(Out of character. Answer in JSON.)"]
        if self._actions:
            parts += [
                'In "actions", list what you do right now, in keeping with your last words. If you'
                " refused, only talked, or will act later, leave the list empty. The actions are:",
                *self.action_lines(),
            ]
        if self._bounds:
            parts.append(f'In "feelings": {self._feelings_task()}')
        return "\n".join(parts)

    def schema(self) -> dict[str, Any]:
        sorts = [
            object_schema(name=one_of([name]), arguments=object_schema(**_fields(action)))
            for name, action in self._actions.items()
        ]
        actions = {"actions": {"type": "array", "items": {"anyOf": sorts}}} if sorts else {}
        feelings = {"feelings": self._feelings_schema()} if self._bounds else {}
        return object_schema(**actions, **feelings)

    def follow(self, answer: Mapping[str, Any]) -> list[str]:
        """Takes what is valid in an answer to `task`. Returns what was wrong with the rest."""
        actions, feelings, faults = answer.get("actions"), answer.get("feelings"), []
        for each in actions if isinstance(actions, list) else ():
            given = each if isinstance(each, dict) else {"name": each}
            arguments = given.get("arguments")
            try:
                self._take(
                    as_line(given.get("name")), arguments if isinstance(arguments, dict) else {}
                )
            except Mistake as mistake:
                faults.append(f"An action was left out: {mistake}")
        try:
            self._feel(feelings if isinstance(feelings, dict) else {})
        except Mistake as mistake:
            faults.append(f"No feeling was moved: {mistake}")
        return faults

    def _take(self, name: str, given: Mapping[Any, object]) -> None:
        if name not in self._actions:
            raise Mistake(f"{cited(name)} is not offered in this turn.")
        arguments = {}
        for key, argument in self._actions[name].arguments.items():
            if (value := _valid(argument, given.get(key))) is None:
                raise Mistake(f"{name} needs {key}: {_allowed(argument)}.")
            arguments[key] = value
        # Models repeat a call that has already worked.
        if (action := TakenAction(name=name, arguments=arguments)) not in self.taken:
            if len(self.taken) == _MAX_TAKEN:
                raise Mistake(f"a turn has at most {_MAX_TAKEN} actions.")
            self.taken.append(action)

    def _feel(self, given: Mapping[Any, object]) -> None:
        steps = {axis: as_line(given.get(key, "same")).lower() for key, axis in self._axes.items()}
        if not _STEPS.keys() >= set(steps.values()):
            raise Mistake(f"each feeling must be one of: {', '.join(_STEPS)}.")
        moved = {axis: _STEPS[step] * self._bounds[axis] for axis, step in steps.items()}
        self.changes = {axis: amount for axis, amount in moved.items() if amount}

    def _feelings_task(self) -> str:
        names = (
            key if key == axis else f"{key} ({plain_text(axis)})"
            for key, axis in self._axes.items()
        )
        return (
            f"Say how the last words of {self._speaker} change what you feel toward them:"
            f' {", ".join(names)}. Ordinary talk leaves a feeling the "same".'
        )

    def _feelings_schema(self) -> dict[str, Any]:
        return object_schema(**{key: one_of(list(_STEPS)) for key in self._axes})


def _described(action: Action) -> str:
    arguments = (
        f"{name} ({'; '.join(filter(None, [plain_text(each.description), _allowed(each)]))})"
        for name, each in action.arguments.items()
    )
    needs = f" It needs: {', '.join(arguments)}." if action.arguments else ""
    return plain_text(action.description) + needs


def _allowed(argument: ActionArgument) -> str:
    if argument.choices:
        return f"one of {json.dumps(list(map(plain_text, argument.choices)), ensure_ascii=False)}"
    ends = (("at least", argument.minimum), ("at most", argument.maximum))
    kind = "true or false" if argument.type == "flag" else argument.type
    return ", ".join([kind, *(f"{words} {end:.15g}" for words, end in ends if end is not None)])


def _fields(action: Action) -> dict[str, dict[str, Any]]:
    return {
        name: one_of(each.choices)
        if each.choices and all(map(_is_plain, each.choices))
        else {"type": _JSON_TYPES[each.type]}
        for name, each in action.arguments.items()
    }


def _valid(argument: ActionArgument, value: object) -> object:
    """The value as the game gets it, or None. Models put numbers in quotes, and change case."""
    if argument.type == "text":
        text = as_line(value)
        if not argument.choices:
            return text if 0 < len(text) <= limits.MAX_NAME_LENGTH else None
        alike = (c for c in argument.choices if plain_text(c).casefold() == text.casefold())
        return text if text in argument.choices else next(alike, None)
    if argument.type == "flag":
        return {"true": True, "false": False}.get(str(value).lower())
    try:
        number = float(str(value))
    except ValueError:
        return None
    lowest = -math.inf if argument.minimum is None else argument.minimum
    highest = math.inf if argument.maximum is None else argument.maximum
    if not (lowest <= number <= highest and abs(number) <= 2**53):
        return None
    if argument.type == "number":
        return number
    return int(number) if number.is_integer() else None
