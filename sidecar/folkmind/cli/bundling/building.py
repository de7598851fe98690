"""Builds bundles aside, tries what can run here, and only then puts them in their places."""

import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from folkmind.cli.bundling import assembling, layout, model, trial
from folkmind.cli.bundling.layout import Files, Target
from folkmind.cli.scratch import scratch_folder
from folkmind_protocol.errors import ErrorCode, FolkmindError

_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def build(
    places: Mapping[Path, Sequence[Target]],
    extras: Sequence[str],
    embedding_model: str,
    codesign_identity: str,
    say: Callable[[str], None],
) -> None:
    for place in places:
        _require_replaceable(place)
        # Now, so that a folder that cannot be written fails before the wait.
        place.parent.mkdir(parents=True, exist_ok=True)
    carried = model.fetch(embedding_model) if embedding_model else None
    with scratch_folder() as scratch:
        for targets in places.values():
            platform = targets[0].platform
            say(f"Putting together the bundle for {platform}. Its first download takes a while.")
            files, unknown = assembling.assemble(targets, extras, carried)
            _write(files, scratch / platform, targets)
            if codesign_identity and platform == "macos":
                _sign(files, scratch / platform, codesign_identity)
            if any(map(layout.runs_here, targets)):
                say("Trying it.")
                trial.try_out(scratch / platform / layout.executable(platform), extras)
            else:
                say("This computer cannot run it, so try your exported game there.")
            if unknown:
                say(f"No licence text was found for: {', '.join(unknown)}.")
                say(f"Add it to {layout.NOTICES} in the bundle.")
        for place, targets in places.items():
            put_in_place(scratch / targets[0].platform, place)


def put_in_place(built: Path, target: Path) -> None:
    """Swaps by renames, so that a failure leaves the old bundle whole."""
    _require_replaceable(target)
    # Not temporary folders, whose private rights a bundle would inherit on Windows. Godot does not
    # scan a folder whose name begins with a dot.
    new, old = (target.with_name(f".{target.name}.folkmind-{age}") for age in ("new", "old"))
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        shutil.copytree(built, new)
        if target.exists():
            target.rename(old)
        new.rename(target)
    except OSError as error:
        if old.exists():
            old.rename(target)
        raise FolkmindError(
            ErrorCode.STORAGE_FAILED,
            f"Cannot replace {target}: {error.strerror or 'copying failed'}. "
            "Close any game that uses it, and check that the disk has room.",
        ) from error
    finally:
        shutil.rmtree(new, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


def _require_replaceable(target: Path) -> None:
    is_free = not target.exists() or (target.is_dir() and not any(target.iterdir()))
    if not is_free and not (target / layout.MANIFEST).is_file():
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"{target} holds something that is not a bundle, and was left alone. "
            "Move it away, or give --output a new folder.",
        )


def _write(files: Files, folder: Path, targets: Sequence[Target]) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    for target in targets:
        for program in (layout.executable(target.platform), f"{target.folder}/{target.python}"):
            (folder / program).chmod(0o755)


def _sign(files: Files, folder: Path, identity: str) -> None:
    binaries = [path for path, content in files.items() if content.startswith(_MACH_O)]
    # Notarising requires the hardened runtime and a time stamp.
    command = ["codesign", "--force", "--options=runtime", "--timestamp", "--sign", identity]
    result = subprocess.run([*command, *binaries], cwd=folder, capture_output=True, text=True)
    if result.returncode != 0:
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, f"codesign failed:\n{result.stderr}")
