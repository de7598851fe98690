"""Prints, as JSON, the public surface of the Folkmind that it imports.

Names of private classes and modules are left out, so that they can change.
"""

import dataclasses
import inspect
import json
import runpy
import sys
import tempfile
import typing
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, get_args, get_origin, get_type_hints
from unittest import mock

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from typing_extensions import is_typeddict

import folkmind
import folkmind_protocol
from folkmind_protocol import events, limits, operations, settings, wire

_BOUNDS = ("ge", "gt", "le", "lt", "min_length", "max_length", "pattern", "strict", "allow_inf_nan")


def bounds_of(rules):
    found = {}
    for rule in rules:
        if isinstance(rule, FieldInfo):
            found |= bounds_of(rule.metadata)
        else:
            found |= {k: v for k in _BOUNDS if (v := getattr(rule, k, None)) is not None}
    return found


def type_facts(path, annotation, rules=()):
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        yield from type_facts(path, inner[0], (*inner[1:], *rules))
    elif origin in (typing.Union, UnionType, typing.Required, typing.NotRequired):
        for alternative in inner:
            yield from type_facts(path, alternative, rules)
    elif origin is Literal:
        yield from (f"{path} may be {choice!r}" for choice in inner)
    elif inspect.isclass(annotation) and issubclass(annotation, Enum):
        yield from (f"{path} may be {choice.value!r}" for choice in annotation)
    elif inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        yield from model_facts(path, annotation)
    elif annotation is folkmind.Memory:
        yield f"{path} is Memory"
    elif is_typeddict(annotation):
        for name, field in get_type_hints(annotation, include_extras=True).items():
            mark = "" if name in annotation.__required_keys__ else "?"
            yield from type_facts(f"{path}.{name}{mark}", field)
    elif dataclasses.is_dataclass(annotation) or hasattr(annotation, "_fields"):
        yield from row_facts(path, annotation)
    else:
        name = getattr(origin or annotation, "__name__", "NoneType").replace("NoneType", "None")
        bounds = "".join(f" {key}={value}" for key, value in sorted(bounds_of(rules).items()))
        yield f"{path} is {name}{bounds}"
        marks = {dict: ("{key}", "{}"), tuple: [f"[{i}]" for i in range(len(inner))]}
        for mark, item in zip(marks.get(origin, ["[]"]), inner, strict=False):
            if item is not Ellipsis:
                yield from type_facts(path + mark, item)


def model_facts(path, model):
    fields = model.model_fields
    # One fact for all of them, so that a new required field counts as a change.
    yield f"{path} requires {sorted(name for name in fields if fields[name].is_required())}"
    for name, field in fields.items():
        yield from type_facts(f"{path}.{name}", field.annotation, field.metadata)
        if not field.is_required():
            default = field.get_default(call_default_factory=True)
            shown = "{}" if isinstance(default, BaseModel) else repr(default)
            yield f"{path}.{name} defaults to {shown}"


def row_facts(path, row):
    hints = get_type_hints(row, include_extras=True)
    names = getattr(row, "_fields", None) or [field.name for field in dataclasses.fields(row)]
    for position, name in enumerate(names):
        yield f"{path} field {position} is {name}"
        yield from type_facts(f"{path}.{name}", hints[name])


def protocol_facts():
    yield f"protocol version is {folkmind_protocol.PROTOCOL_VERSION}"
    yield from (f"protocol tag {tag.value} is {tag.name}" for tag in wire.Tag)
    for envelope in (wire.Hello, wire.Subscribe, wire.Request):
        yield from model_facts(f"protocol {envelope.__name__}", envelope)
    for name, operation in sorted(operations.OPERATIONS.items()):
        path = f"operation {name}"
        yield (
            f"{path} has scope={operation.scope} call={operation.call} writes={operation.writes}"
            f" bulk={operation.bulk} fallback={operation.fallback!r}"
        )
        yield from (f"{path} argument {i} is {key}" for i, key in enumerate(operation.model_fields))
        yield from model_facts(path, operation)
        yield from type_facts(f"{path} result", operation.returns)
    for name, event in sorted((getattr(operations, "EVENTS", None) or events.EVENTS).items()):
        yield f"event {name} exists"
        yield from row_facts(f"event {name}", event)
    yield from row_facts("row Memory", folkmind.Memory)
    yield from (f"error {code.name} is {code.value}" for code in folkmind.ErrorCode)
    for name, value in vars(limits).items():
        if name.isupper() and isinstance(value, int | float):
            yield f"limit {name} is {value}"
    yield from model_facts("world settings", settings.WorldSettings)


def signature_facts(path, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    kind = "a coroutine" if inspect.iscoroutinefunction(function) else "a function"
    yield f"{path} is {kind} that requires {required}"
    for position, parameter in enumerate(parameters):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"argument {position}"
        yield f"{path} {place} is {parameter.replace(annotation=parameter.empty)}"


def python_facts():
    for name in folkmind.__all__:
        member = getattr(folkmind, name)
        yield f"python {name} is in __all__"
        if name not in ("World", "AsyncWorld", "ErrorCode"):
            function = member.__init__ if member is folkmind.FolkmindError else member
            yield from signature_facts(f"python {name}", function)
    for owner in (folkmind.World, folkmind.AsyncWorld):
        for name, member in inspect.getmembers(owner):
            path = f"python {owner.__name__}.{name}"
            if name in ("__enter__", "__exit__", "__aenter__", "__aexit__", "__await__"):
                yield f"{path} exists"
            elif not name.startswith("_"):
                yield from signature_facts(path, member) if callable(member) else [f"{path} exists"]


def command_tree():
    """Starts the real command, and takes its parser at the moment that it would run."""
    with (
        mock.patch.object(sys, "argv", ["folkmind", "--help"]),
        mock.patch.object(typer.Typer, "__call__", autospec=True) as call,
    ):
        runpy.run_module("folkmind", run_name="__main__")
    return typer.main.get_command(call.call_args.args[0])


def command_facts(path, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    labels = {each.name: f"argument {i}" for i, each in enumerate(arguments)}
    required = [labels.get(each.name, each.opts[0]) for each in command.params if each.required]
    yield f"{path} requires {sorted(required)}"
    hints = get_type_hints(inspect.unwrap(command.callback)) if command.callback else {}
    for each in command.params:
        flags = [labels[each.name]] if each in arguments else [*each.opts, *each.secondary_opts]
        for flag in flags:
            yield from type_facts(f"{path} {flag}", hints[each.name])
            bounds = [each.min, each.max]
            within = "" if bounds == [None, None] else f", within {bounds}"
            default = each.default.as_posix() if isinstance(each.default, Path) else each.default
            yield f"{path} {flag} defaults to {default!r}{within}"
            variables = [each.envvar] if isinstance(each.envvar, str) else each.envvar or ()
            yield from (f"{path} {flag} reads {variable}" for variable in variables)
    if any("--config" in each.opts for each in command.params):
        yield from config_facts(path, command)
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_facts(f"{path} {name}", inner)


def config_facts(path, command):
    """Finds the keys by trying them, in both spellings."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "folkmind.toml")
        for each in command.params:
            flag = each.opts[0]
            for key in sorted({flag.lstrip("-"), flag.lstrip("-").replace("-", "_")}):
                file.write_text(f'{key} = "3"\n', encoding="utf-8")
                context = command.make_context("", ["--config", str(file)], resilient_parsing=True)
                if context.get_parameter_source(each.name).name == "DEFAULT_MAP":
                    yield f"config of {path}: {key} sets {flag}"


if __name__ == "__main__":
    for package in (folkmind, folkmind_protocol):
        assert Path(package.__file__).is_relative_to(sys.argv[1]), package.__file__
    commands = command_facts("command folkmind", command_tree())
    print(json.dumps([*protocol_facts(), *python_facts(), *commands]))
