"""Writes the imports of every module of messages, so that a new one needs no line of its own."""

from pathlib import Path

_FOLDER = "protocol/folkmind_protocol/operations"
_TEMPLATE = '''\
"""Every operation and event. Written by `python -m folkmind_protocol.generate`; do not edit."""

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Operation
from folkmind_protocol.operations import (
{names})

MODULES = (
{names})
OPERATIONS = {{each.op: each for each in Operation.__subclasses__()}}
EVENTS = {{each.event: each for each in Event.__subclasses__()}}
'''


def render() -> dict[str, str]:
    names = sorted(path.stem for path in Path(_FOLDER).glob("[!_]*.py"))
    text = _TEMPLATE.format(names="".join(f"    {name},\n" for name in names))
    return {f"{_FOLDER}/__init__.py": text}
