import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

import folkmind
from folkmind.own_command import own_command
from folkmind.storage import disk
from folkmind.storage.sqlite import SqliteStorage
from tests.sidecars import contents, everything, refused

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and /proc")


@contextmanager
def files_limited(sidecar, size):
    """The kernel refuses the sidecar's writes beyond this offset, as a full disk would."""
    process = psutil.Process(sidecar.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (size, usual[1]))
    yield
    process.rlimit(psutil.RLIMIT_FSIZE, usual)


def test_a_write_that_the_disk_refuses_fails_clearly_and_reads_go_on(sidecar):
    with sidecar.connect(events=None) as world:
        world.add_memory("Mara", {"content": "before"})
        world.take_events()
        with files_limited(sidecar, 1):
            with refused("storage_failed", "world.db", "room"):
                world.add_memory("Mara", {"content": "refused"})
            assert world.take_events() == []
            assert contents(world.get_memories("Mara")) == ["before"]
        world.add_memory("Mara", {"content": "after"})
        sidecar.restart()
        assert contents(everything(world, "Mara")) == ["before", "after"]


def test_a_save_or_load_that_the_disk_refuses_keeps_the_slot_and_the_world(sidecar):
    with sidecar.connect() as world:
        world.add_memories("Mara", [{"content": "x" * 1000}] * 300)
        world.save_slot("s")
        world.add_memory("Mara", {"content": "unsaved"})
        world.save_slot("empties the journal")
        with files_limited(sidecar, 200_000):
            for call in (world.save_slot, world.load_slot):
                with refused("storage_failed"):
                    call("s")
            assert world.count_memories("Mara") == 301
        world.load_slot("s")
        assert world.count_memories("Mara") == 300
    assert not list(sidecar.data.rglob("*.partial*"))


def test_a_read_only_folder_is_named(tmp_path):
    with folkmind.launch(tmp_path) as world:
        world.add_memory("Mara", {"content": "kept"})
    for path in (tmp_path, *tmp_path.rglob("*")):
        path.chmod(0o555)
    # Root ignores permissions unless it gives up that right.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*unprivileged, *own_command("serve", f"--data={tmp_path}")]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    for path in (tmp_path, *tmp_path.rglob("*")):
        path.chmod(0o755)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"Cannot use {tmp_path}: Permission denied" in result.stderr
    with folkmind.launch(tmp_path) as world:
        assert world.count_memories("Mara") == 1


async def test_a_slot_is_synced_before_it_is_named_and_its_folder_after(tmp_path, monkeypatch):
    store = SqliteStorage(tmp_path).store("w")
    fence = await store.open()
    synced, sync = [], os.fsync

    def noting_sync(descriptor):
        name = os.path.basename(os.readlink(f"/proc/self/fd/{descriptor}"))  # noqa: PTH115, PTH119
        synced.append((name, len(list(tmp_path.rglob("*.slot")))))
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", noting_sync)
    await store.snapshot("s", 0, 0, fence)
    await store.close()
    assert synced[-2:] == [("saving.partial", 0), ("slots", 1)]


def test_a_sync_on_macos_empties_the_drives_cache_where_it_can(tmp_path, monkeypatch):
    import fcntl

    asked = []

    def full_sync(_, command):
        asked.append(command)
        if len(asked) > 1:
            raise OSError("not supported")

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", full_sync)
    monkeypatch.setattr(os, "fsync", lambda _: asked.append("fsync"))
    monkeypatch.setattr(sys, "platform", "darwin")
    disk.sync_folder(tmp_path)
    disk.sync_folder(tmp_path)
    assert asked == [51, 51, "fsync"]
    folder = SqliteStorage(tmp_path).folder("w")
    folder.open()
    assert folder.database._one("PRAGMA fullfsync") == 1
    folder.close()


def test_a_really_full_file_system(tmp_path):
    """In a mount namespace of their own, the tests need no rights and leave no mount behind."""
    apart = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.call([*apart, "mount", "-ttmpfs", "t", tmp_path]):
        pytest.skip("this machine does not let a test mount a file system")
    tests = Path(__file__).with_name("full_disk.py")
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", f"--basetemp={tmp_path}", tests]
    result = subprocess.run([*apart, *command], capture_output=True, text=True, timeout=280)
    assert result.returncode == 0, result.stdout
