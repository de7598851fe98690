"""Compiles a Windows export template for Debian's Godot, since Debian packages none.

It is for `--headless` only: it has GDScript, WebSocket, TLS and RegEx, but no renderer.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from devtools.debian_package import SUITE, private_apt, run, unpack_packages
from devtools.messages import SetupError, announce

# From Debian 12, so that they run with the C library of any later release.
_TOOLS_SUITE = "bookworm"
_TOOLS = (
    *("scons", "binutils-mingw-w64-x86-64", "mingw-w64-common", "mingw-w64-x86-64-dev"),
    *("gcc-mingw-w64-x86-64-posix", "gcc-mingw-w64-x86-64-posix-runtime"),
    "g++-mingw-w64-x86-64-posix",
)
# Debian removes these libraries from Godot's source. For each folder in `thirdparty`: the suite and
# the source package that have a version which fits, and the part of that source to take.
_LIBRARIES = {
    "libpng": ("trixie", "libpng1.6", "."),
    "mbedtls": ("trixie", "mbedtls", "."),
    "pcre2": (SUITE, "pcre2", "."),
    "wslay": ("bookworm", "godot", "thirdparty/wslay"),
    "zlib": ("trixie", "zlib", "."),
    "zstd": ("trixie", "libzstd", "lib"),
}
_SETTINGS = {
    "platform": "windows",
    "arch": "x86_64",
    "target": "template_debug",
    "optimize": "debug",
    "lto": "none",
}
_ON = (
    *("use_mingw", "scu_build", "disable_3d", "disable_advanced_gui", "disable_xr"),
    *(f"disable_{server}_{d}" for server in ("physics", "navigation") for d in ("2d", "3d")),
    *(f"module_{name}_enabled" for name in ("gdscript", "mbedtls", "regex", "websocket")),
)
_OFF = (
    *("vulkan", "opengl3", "d3d12", "accesskit", "sdl", "brotli", "builtin_certs", "progress"),
    *("builtin_pcre2_with_jit", "debug_symbols", "disable_path_overrides"),
    "modules_enabled_by_default",
)


def compile_template(template: Path) -> None:
    """An interrupted run goes on where it stopped."""
    work = template.with_name("work")
    announce(f"Compiling a Windows export template in {work}. It takes 15 minutes and 1.2 GB, once")
    if not (work / "prepared").exists():
        prepare(work)
    if scons(work, f"--jobs={os.cpu_count() or 1}") != 0:
        raise SetupError("The Windows export template did not compile. The reason is above.")
    (work / "godot/bin/godot.windows.template_debug.x86_64.exe").replace(template)
    shutil.rmtree(work)


def prepare(work: Path) -> None:
    shutil.rmtree(work, ignore_errors=True)
    unpack_packages(work / "tools", *_TOOLS, suite=_TOOLS_SUITE, dependencies=False)
    for program in (work / "tools/usr/bin").glob("*-posix"):
        program.with_name(program.name.removesuffix("-posix")).symlink_to(program.name)
    _fetch_source(work, SUITE, "godot").rename(work / "godot")
    for name, (suite, package, part) in _LIBRARIES.items():
        source = _fetch_source(work, suite, package) / part
        shutil.copytree(source, work / "godot/thirdparty" / name, symlinks=True, dirs_exist_ok=True)
    _configure_libraries(work / "godot/thirdparty")
    (work / "prepared").touch()


def scons(work: Path, *options: str) -> int:
    settings = _SETTINGS | dict.fromkeys(_ON, "yes") | dict.fromkeys(_OFF, "no")
    variables = os.environ | {
        "PATH": os.pathsep.join([str(work / "tools/usr/bin"), *os.get_exec_path()]),
        "PYTHONPATH": str(work / "tools/usr/lib/python3/dist-packages"),
    }
    command = [sys.executable, "-m", "SCons", *options, *map("=".join, settings.items())]
    return subprocess.call(command, cwd=work / "godot", env=variables)


def _fetch_source(work: Path, suite: str, package: str) -> Path:
    """Returns its makers' source, without Debian's patches."""
    folder = work / "download"
    shutil.rmtree(folder, ignore_errors=True)
    apt = private_apt(folder, suite, kind="deb-src")
    run(*apt, "source", "--download-only", "--tar-only", package, folder=folder)
    (folder / "source").mkdir()
    archive = next(folder.glob("*.orig.tar.*z*"))
    run("tar", "--extract", f"--file={archive}", "--strip-components=1", folder=folder / "source")
    return folder / "source"


def _configure_libraries(folder: Path) -> None:
    """Makes the files that Godot's own copies have ready."""
    (folder / "certs").mkdir(exist_ok=True)
    (folder / "certs/ca-bundle.crt").touch()
    shutil.copy(folder / "libpng/scripts/pnglibconf.h.prebuilt", folder / "libpng/pnglibconf.h")
    for pattern in ("*.generic", "*.dist"):
        for file in (folder / "pcre2/src").glob(pattern):
            shutil.copy(file, file.with_suffix(""))
    for header in list((folder / "wslay/includes").iterdir()):
        header.rename(folder / "wslay" / header.name)
    includes = {
        "include/godot_module_mbedtls_config.h": "mbedtls/mbedtls_config.h",
        # This file is newer than Godot's list of what to compile.
        "library/psa_util.c": "psa_crypto_random.c",
    }
    for name, included in includes.items():
        with (folder / "mbedtls" / name).open("a", encoding="utf-8") as text:
            text.write(f'#include "{included}"\n')
