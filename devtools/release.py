"""Builds the release zips: the addon, with bundled sidecars inside.

Run it in an environment that has Folkmind and EXTRAS, as `python dev.py release` does.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from devtools import wine
from devtools.export_template import VARIABLES, find_template
from devtools.godot import find_godot
from devtools.messages import SetupError, announce

CHECKOUT = Path(__file__).resolve().parents[1]
ADDON = CHECKOUT / "godot_addon" / "addons" / "folkmind"
EXTRAS = ("bundle", "dev", "semantic")
MODEL = "Xenova/all-MiniLM-L6-v2"
_IN_PROJECT = Path("addons", "folkmind")


def build(output: Path) -> Path:
    """Returns the zip for all platforms. The others lie beside it."""
    from folkmind.cli.bundling import layout
    from folkmind_protocol import VERSION

    release = output / f"folkmind-{VERSION}-all.zip"
    with tempfile.TemporaryDirectory() as scratch:
        bundles = _bundle(Path(scratch, "plain"))
        with_model = _bundle(Path(scratch, "semantic"), f"--embedding-model={MODEL}")
        zips = {release: bundles, _semantic_beside(release): with_model}
        for bundle in bundles:
            processor = json.loads((bundle / layout.MANIFEST).read_bytes())["architecture"]
            zips[output / f"folkmind-{VERSION}-{bundle.name}-{processor}.zip"] = [bundle]
        for file, contents in zips.items():
            write_zip(file, ADDON, contents)
            announce(f"Wrote {file} ({file.stat().st_size / 1e6:.0f} MB)")
    return release


def _bundle(folder: Path, *options: str) -> list[Path]:
    # Whoever takes a zip has no Python with which to add language models later.
    command = ["bundle", "--platform=all", "--extra=llm", f"--output={folder}", *options]
    if subprocess.call([sys.executable, "-m", "folkmind", *command]) != 0:
        raise SetupError("The sidecar could not be bundled. The reason is above.")
    return sorted(folder.iterdir())


def _semantic_beside(release: Path) -> Path:
    return release.with_stem(f"{release.stem}-semantic")


def write_zip(release: Path, addon: Path, bundles: Sequence[Path]) -> None:
    """Each bundle is named for its platform. Nothing lies outside the addon's folder."""
    from folkmind.cli.bundling import layout

    release.parent.mkdir(parents=True, exist_ok=True)
    unfinished = release.with_suffix(".partial")
    with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.mkdir(_IN_PROJECT.parent.as_posix(), 0o755)
        for path in [addon, *sorted(addon.rglob("*"))]:
            if not path.is_relative_to(addon / "bin"):
                archive.write(path, _IN_PROJECT / path.relative_to(addon))
        archive.mkdir((_IN_PROJECT / "bin").as_posix(), 0o755)
        for name, text in layout.BESIDE_BUNDLES.items():
            archive.writestr((_IN_PROJECT / "bin" / name).as_posix(), text)
        for bundle in bundles:
            for path in [bundle, *sorted(bundle.rglob("*"))]:
                archive.write(path, _IN_PROJECT / "bin" / path.relative_to(bundle.parent))
    unfinished.replace(release)


def check(release: Path, pytest_arguments: Sequence[str]) -> int:
    godot = find_godot()
    variables = os.environ | {"GODOT": str(godot), "FOLKMIND_RELEASE": str(release.resolve())}
    if _semantic_beside(release).is_file():
        variables["FOLKMIND_SEMANTIC_RELEASE"] = str(_semantic_beside(release).resolve())
    platforms = {"linux": ["linux"], "win32": ["windows"]}.get(sys.platform, [])
    with zipfile.ZipFile(release) as archive:
        names = set(archive.namelist())
    if wine.is_supported():
        platforms.append("windows")
    for platform in platforms:
        if f"{_IN_PROJECT.as_posix()}/bin/{platform}/" in names:
            variables[VARIABLES[platform]] = str(find_template(godot, platform))
    if wine.is_supported() and VARIABLES["windows"] in variables:
        # Python's set-up gives Wine Microsoft's C library, which a real Windows has.
        wine.windows_python()
        variables["FOLKMIND_WINE"] = str(wine.find_wine())
    pytest = [sys.executable, "-m", "pytest", "-v", "-rsP", "tests/shipping/check_release.py"]
    return subprocess.call([*pytest, *pytest_arguments], cwd=CHECKOUT, env=variables)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python dev.py release")
    parser.add_argument("--check", action="store_true", help="then try the zips in Godot")
    parser.add_argument("--output", type=Path, default=CHECKOUT / "dist", help="the zips' folder")
    parser.add_argument("--zip", type=Path, help="check this zip, and build none")
    parser.add_argument("pytest", nargs="*", help="after --, options for the check's pytest")
    arguments = parser.parse_args()
    try:
        release = arguments.zip or build(arguments.output)
        return check(release, arguments.pytest) if arguments.check or arguments.zip else 0
    except (SetupError, OSError, zipfile.BadZipFile) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
