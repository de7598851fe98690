"""python dev.py run python -m benchmarks.bundle BUNDLE_FOLDER_OR_RELEASE_ZIP

A bundle's size, and its start beside the installed sidecar's.
"""

import argparse
import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path
from statistics import median

import folkmind
from folkmind.cli.bundling import layout
from folkmind.cli.godot_project import PLATFORM

_ROUNDS = 11


def _start(executable: Path | str, data: Path) -> tuple[float, float]:
    """Milliseconds until it is ready, and until it has answered a first search."""
    command = [executable, "serve", f"--data={data}", f"--exit-with={os.getpid()}"]
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as sidecar:
        assert sidecar.stdout
        address = json.loads(sidecar.stdout.readline())
        ready = time.perf_counter()
        with folkmind.connect(address["url"], address["token"]) as world:
            world.search_memories("Mara", "lantern")
            answered = time.perf_counter()
        sidecar.communicate()
    return (ready - started) * 1000, (answered - started) * 1000


def measure(bundle: Path, scratch: Path) -> None:
    installed = shutil.which("folkmind", path=sysconfig.get_path("scripts"))
    assert installed
    executables = {"installed": installed, "bundled": bundle / layout.executable(PLATFORM)}
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in executables}
    for _ in range(1 + _ROUNDS):
        for name, executable in executables.items():
            samples[name].append(_start(executable, scratch / name))
    extras = json.loads((bundle / layout.MANIFEST).read_text(encoding="utf-8"))["extras"]
    print(f"size: {layout.megabytes(bundle):.0f} MB, with extras {extras}")
    for index, moment in enumerate(("ready", "first search")):
        # The first round only fills the system's caches.
        base, bundled = (median(s[index] for s in samples[name][1:]) for name in executables)
        print(f"{moment}: {bundled:.0f} ms bundled, {base:.0f} installed, {bundled / base:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    bundle = parser.parse_args().bundle.absolute()
    # Or the installed sidecar would compile its source at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        if bundle.is_file():
            print(f"zip: {bundle.stat().st_size / 1e6:.0f} MB")
            shutil.unpack_archive(bundle, scratch)
            bundle = Path(scratch, "addons/folkmind/bin", PLATFORM)
            (bundle / layout.executable(PLATFORM)).chmod(0o755)
        measure(bundle, Path(scratch))


main()
