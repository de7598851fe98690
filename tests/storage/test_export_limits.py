"""Small exports that unpack to much, and the quick check of plain memories."""

import base64
import sys
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from folkmind.runtime.record_checks import PlainMemory
from folkmind.world.kinds import StoredMemory
from tests.sidecars import refused, run_command

START = b'{"folkmind_world": 1, "records": ['
DEFINITIONS = b'{"partition": "setup", "kind": "definitions", "key": "A", "value": ['


def bombs():
    for filler in (b"{},", b'"ab",'):
        yield START + filler * (60_000_000 // len(filler)) + b"0]}"
    # Small enough to be read, and each item is a fault.
    yield START + DEFINITIONS + b"{}," * 400_000 + b"{}]}]}"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_bomb_is_refused_within_300_megabytes(sidecar):
    with sidecar.connect() as world:
        for text in bombs():
            with refused("invalid_import"):
                world.import_world("folkmind:" + base64.b64encode(zlib.compress(text, 4)).decode())
    status = Path(f"/proc/{sidecar.process.pid}/status").read_text()
    assert int(status.partition("VmHWM:")[2].split()[0]) < 300_000


def test_a_bomb_in_a_zip_is_refused(tmp_path):
    with ZipFile(tmp_path / "world.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("world.json", next(bombs()))
    result = run_command("import", tmp_path / "world.zip", "--data", tmp_path / "data")
    assert (result.returncode, "unpacks to far more" in result.stderr) == (1, True)


def test_a_real_world_that_repeats_itself_is_no_bomb(game):
    game.add_memories("A", [{"content": "x", "metadata": {"same": "x" * 50_000}}] * 150)
    for turn in range(1, 4):
        game.record_turn(turn, {"tiles": [[0] * 300] * 300})
    exported = game.export_world()
    assert len(exported) < 100_000
    game.import_world(exported)
    assert game.export_world() == exported


TEXTS = st.text("a \0\n\x1c\x85\xa0\u2003\u200b\ufeff", max_size=3) | st.sampled_from(
    ["a" * length for length in (256, 257, 32_768, 32_769)]
)
NUMBERS = st.sampled_from([-1, 0, 1, 2, 0.5, 1.5, 10**13 + 1, 2**53 + 1, True, None, float("nan")])
VALUES = TEXTS | NUMBERS | st.lists(TEXTS, max_size=2) | st.sampled_from([["a"] * 257, {"\0": 1}])
PLAIN = TypeAdapter(PlainMemory)


@pytest.mark.parametrize("field", PlainMemory.__annotations__)
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(VALUES)
def test_the_quick_check_of_a_memory_accepts_nothing_that_the_full_one_refuses(field, value):
    memory = {"timestamp": 0, "content": "x", "order": 0} | {field: value}
    try:
        quick = PLAIN.validate_python(memory)
    except ValidationError:
        return
    assert quick == StoredMemory.model_validate(memory).model_dump(exclude_unset=True)
