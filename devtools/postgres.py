"""Finds PostgreSQL's server programs for the tests, and fetches them if the machine has none."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from devtools.debian_package import run, unpack_packages
from devtools.godot import cache_folder
from devtools.messages import SetupError, announce

OLDEST = 14
# Names a folder that holds `postgres`, `initdb` and `pg_ctl`.
VARIABLE = "FOLKMIND_TEST_POSTGRES"
_FINISHED = "finished"


def test_variables() -> dict[str, str]:
    """Without a server the other tests can still run, so a failure here is only told."""
    try:
        return {VARIABLE: str(installed_postgres() or fetched_postgres(_cache()))}
    except (SetupError, OSError) as error:
        announce(str(error))
        return {}


def installed_postgres() -> Path | None:
    if chosen := os.environ.get(VARIABLE):
        if not _is_suitable(Path(chosen)):
            raise SetupError(f"{VARIABLE} is {chosen}, which has no PostgreSQL {OLDEST} or later.")
        return Path(chosen).absolute()
    return next(filter(_is_suitable, _candidates()), None)


def fetched_postgres(cache: Path) -> Path:
    sources: list[tuple[str, str, Callable[[Path], None]]] = [
        ("debian", "apt-get", lambda home: unpack_packages(home, "postgresql")),
        ("conda-forge", "micromamba", _create_conda_environment),
    ]
    failures = ""
    for name, tool, fill in sources:
        if not shutil.which(tool):
            continue
        # Made in its final place, since a conda environment does not survive a move.
        cache.mkdir(parents=True, exist_ok=True)
        home = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=cache))
        home.chmod(0o755)
        announce(f"Fetching PostgreSQL with {tool} into {home}")
        try:
            fill(home)
            programs = next(filter(_is_suitable, _program_folders(home)), None)
            if programs is None:
                raise SetupError(f"it does not run on this machine as version {OLDEST} or later")
            (home / _FINISHED).touch()
            return programs
        except (SetupError, OSError) as error:
            failures += f"\n  {tool}: {error}"
        finally:
            if not (home / _FINISHED).exists():
                shutil.rmtree(home, ignore_errors=True)
    raise SetupError(
        f"Found no PostgreSQL {OLDEST} or later for the tests, and could not fetch one.{failures}\n"
        f"Install it, and set {VARIABLE} to its bin folder if that is not on PATH."
    )


def program_environment(programs: Path) -> dict[str, str]:
    """Free of libpq's variables, and with the libraries that were unpacked beside the programs."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    if programs.match("debian-*/usr/lib/postgresql/*/bin"):
        home = programs.parents[4]
        libraries = [*home.glob("usr/lib/*-linux-gnu*"), *home.glob("lib/*-linux-gnu*")]
        variables["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, libraries))
    return variables


def _cache() -> Path:
    # As root the server runs under another account, which cannot look into root's home.
    if sys.platform == "linux" and os.geteuid() == 0:
        return Path("/var/cache/folkmind/postgres")
    return cache_folder().with_name("postgres")


def _candidates() -> Iterator[Path]:
    if found := shutil.which("postgres"):
        yield Path(found).resolve().parent
    if sys.platform != "win32":  # Under Wine, these would be Linux's programs.
        yield from sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    for marker in _cache().glob(f"*/{_FINISHED}"):
        yield from _program_folders(marker.parent)


def _program_folders(home: Path) -> Iterator[Path]:
    for pattern in ("usr/lib/postgresql/*/bin", "conda/bin", "conda/Library/bin"):
        yield from home.glob(pattern)


def _is_suitable(programs: Path) -> bool:
    try:
        output = subprocess.run(
            [programs / "postgres", "--version"],
            capture_output=True,
            env=program_environment(programs),
        ).stdout
    except OSError:
        return False
    version = re.search(rb"\) (\d+)", output)
    return bool(version and int(version[1]) >= OLDEST and shutil.which("initdb", path=programs))


def _create_conda_environment(home: Path) -> None:
    places = [f"--root-prefix={home / 'packages'}", f"--prefix={home / 'conda'}"]
    channel = ["--override-channels", "--channel=conda-forge"]
    run("micromamba", "create", "--yes", "--quiet", *places, *channel, f"postgresql>={OLDEST}")
    shutil.rmtree(home / "packages", ignore_errors=True)
