"""Wine and Windows' Python in a private folder, to run Windows' code on Debian. It needs no root.

python dev.py run python -m devtools.wine             runs the short set of tests
python dev.py run python -m devtools.wine ARGS...     gives ARGS to Windows' Python
"""

import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

from devtools.debian_package import KEYRING, patchelf_in, run, unpack_packages
from devtools.godot import cache_folder
from devtools.messages import SetupError, announce

CHECKOUT = Path(__file__).resolve().parents[1]
# What depends on the system: files, sockets and processes.
TESTS = (
    "tests/faults/test_held_files.py",
    "tests/faults/test_kills.py",
    "tests/server/test_connections.py",
    "tests/server/test_instances.py",
    "tests/server/test_lifetime.py",
    "tests/storage/test_contract.py",
    "tests/storage/test_formats.py",
    "tests/windows",
)
# Debian 12's Wine 8 lacks a library that pydantic loads.
_SUITE = "trixie"
# Wine's other dependencies are for sound, video and windows.
_PACKAGES = "wine wine64 libwine libz-mingw-w64 libc6 libgcc-s1 liblzma5 libstdc++6 libunwind8"
_PYTHON = "3.12"
_TEST_TOOLS = ("hypothesis", "pytest", "pytest-asyncio", "pytest-timeout", "pytest-xdist")
# They name Linux programs, or would fail the tests that need those.
_LEFT_OUT = ("CI", "FOLKMIND_TEST_POSTGRES", "GODOT", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV")


def find_wine() -> Path:
    """A command that runs the Windows program in its first argument. Linux's / is the drive Z:."""
    if not is_supported():
        raise SetupError("Wine is fetched only on Debian for x86-64")
    return _cached(f"debian-{_SUITE}", "Wine", _unpack_wine) / "wine"


def is_supported() -> bool:
    return (
        (sys.platform, platform.machine()) == ("linux", "x86_64")
        and KEYRING.is_file()
        and platform.freedesktop_os_release()["ID"] == "debian"
    )


def windows_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


def windows_python() -> tuple[list[str], dict[str, str]]:
    """The command and the variables that run Windows' Python with this checkout's Folkmind."""
    wine = find_wine()
    python = _cached(f"python-{_PYTHON}", "Windows' Python", _create_python) / "conda"
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["postgres"], *_TEST_TOOLS]
    digest = hashlib.sha256(" ".join([_PYTHON, *wanted]).encode()).hexdigest()[:12]
    packages = _cached(f"packages-{digest}", "Windows' wheels", lambda to: _install(wanted, to))
    sources = (CHECKOUT / "sidecar", CHECKOUT / "protocol", packages)
    variables = {name: value for name, value in os.environ.items() if name not in _LEFT_OUT}
    variables["PYTHONPATH"] = ";".join(map(windows_path, sources))
    return [str(wine), windows_path(python / "python.exe")], variables


def _cached(name: str, title: str, fill: Callable[[Path], None]) -> Path:
    """Filled in its final place, since neither Wine nor a conda environment survives a move."""
    import fcntl  # Windows has none.

    home = cache_folder().with_name("wine") / name
    home.parent.mkdir(parents=True, exist_ok=True)
    with home.with_name(f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Another checkout may be filling it.
        if not (home / "finished").exists():
            announce(f"Fetching {title} into {home}")
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir()
            fill(home)
            (home / "finished").touch()
    return home


def _unpack_wine(home: Path) -> None:
    unpack_packages(home, *_PACKAGES.split(), "patchelf", suite=_SUITE, dependencies=False)
    programs, libraries = home / "usr/lib/wine", home / "usr/lib/x86_64-linux-gnu"
    for program in (programs / "wine64", programs / "wineserver64"):
        run(*patchelf_in(home), "--set-interpreter", libraries / "ld-linux-x86-64.so.2", program)
        run(*patchelf_in(home), "--force-rpath", "--set-rpath", libraries, program)
    # The packaged one is a script that starts the system's server.
    (programs / "wineserver").unlink()
    (programs / "wineserver").symlink_to("wineserver64")
    # The server looks for its code pages in share/wine/wine/nls, and then only in the system's.
    (home / "usr/share/wine/wine").symlink_to(".")
    # Wine takes zlib for one of its own libraries only with this mark in the file's header.
    zlib = bytearray((home / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (libraries / "wine/x86_64-windows/zlib1.dll").write_bytes(zlib)
    variables = {
        "WINEPREFIX": home / "prefix",
        "WINESERVER": programs / "wineserver",
        # numpy needs Microsoft's C library. The others would open windows or offer downloads.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
        "WINEDEBUG": "-all",
    }
    lines = [
        "#!/bin/sh",
        *(f"export {name}={shlex.quote(str(value))}" for name, value in variables.items()),
        "export LC_ALL=C.UTF-8",
        "unset DISPLAY WAYLAND_DISPLAY",
        f'exec {shlex.quote(str(programs / "wine64"))} "$@"\n',
    ]
    (home / "wine").write_text("\n".join(lines), encoding="utf-8")
    (home / "wine").chmod(0o755)
    run(home / "wine", "wineboot", "--init")


def _create_python(home: Path) -> None:
    if not shutil.which("micromamba"):
        raise SetupError("Windows' Python comes from conda-forge, and micromamba is not on PATH")
    places = [f"--root-prefix={home / 'packages'}", f"--prefix={home / 'conda'}"]
    wanted = ["--override-channels", "--channel=conda-forge", "--platform=win-64"]
    create = ["micromamba", "create", "--yes", "--quiet", *places, *wanted, f"python={_PYTHON}"]
    run("env", "CONDA_OVERRIDE_WIN=10", *create)
    shutil.rmtree(home / "packages")
    system = find_wine().parent / "prefix/drive_c/windows/system32"
    (system / "ucrtbase.dll").unlink()  # A running program may have it mapped.
    shutil.copy(home / "conda/ucrtbase.dll", system)


def _install(requirements: list[str], target: Path) -> None:
    # pip would choose dependencies for Linux, even with --platform.
    windows = ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={_PYTHON}"]
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--link-mode=copy"]
    run(*uv, *windows, f"--target={target}", *requirements)


def main(arguments: list[str]) -> int:
    try:
        python, variables = windows_python()
    except (SetupError, OSError) as error:
        is_required = bool(arguments or (os.environ.get("CI") and is_supported()))
        announce(f"{'Cannot run' if is_required else 'Skipping'} Windows' Python: {error}")
        return int(is_required)
    if not arguments:
        arguments = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "-n", "2", *TESTS]
    return subprocess.call([*python, *arguments], cwd=CHECKOUT, env=variables)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
