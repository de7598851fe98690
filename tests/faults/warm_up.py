"""For the process that quick sidecars are copies of: it does their first-time work once."""

# ruff: noqa: F401
import asyncio
import gc
import tempfile
import unittest.mock
from contextlib import suppress
from pathlib import Path

import folkmind.cli.places
import folkmind.storage.check
import tests.faults.quick_sidecar
import tests.faults.random_play
from folkmind.runtime import exports
from folkmind.storage.sqlite import SqliteStorage
from folkmind_protocol import wire
from folkmind_protocol.operations import OPERATIONS
from tests.storage.scripted_game import play

with suppress(ImportError):
    import psycopg
for _message in (*OPERATIONS.values(), wire.Hello, wire.Request):
    _message.model_rebuild()
with tempfile.TemporaryDirectory() as _folder:
    exports.read(asyncio.run(play(SqliteStorage(Path(_folder)))))
gc.freeze()
