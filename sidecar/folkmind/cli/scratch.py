"""Copies of worlds, and a clean environment, for commands that must leave a game's data alone."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from ssl import SSLContext, create_default_context

from folkmind.storage.disk import explaining_failures
from folkmind.storage.world_folder import NAME_FILE, WorldFolder
from folkmind_protocol.errors import ErrorCode, FolkmindError


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="folkmind-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def copy_world(world: WorldFolder, data: Path) -> None:
    """Without its slots. Merely opening the original would move its journal into it."""
    source = world.path.parent
    target = data / "worlds" / source.name
    with explaining_failures(source):
        target.mkdir(parents=True)
        for name in (NAME_FILE, world.path.name, f"{world.path.name}-wal"):
            if (source / name).exists():
                shutil.copyfile(source / name, target / name)


def neutral_environment() -> dict[str, str]:
    """Without the variables that would point a sidecar at a real database or a paid model."""
    return {k: v for k, v in os.environ.items() if not k.upper().startswith("FOLKMIND_")}


def trusting(certificate: Path | None) -> SSLContext | None:
    try:
        return create_default_context(cafile=certificate) if certificate else None
    except OSError as error:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"Cannot read a certificate from {certificate}: {error.strerror}. Name a PEM file.",
        ) from None
