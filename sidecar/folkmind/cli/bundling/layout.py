"""What lies where in a bundle. The addon's export plugin knows the same names."""

import sys
from pathlib import Path
from platform import machine
from typing import NamedTuple

from folkmind.cli.godot_project import PLATFORM

# Files are put together in memory, by their paths, so that no step depends on the builder's system.
Files = dict[str, bytes]

# The builder's own, since it compiles the bundle's bytecode.
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"

LIBRARIES = "_internal"
# In folders, since Godot hands each file beside the executable to Windows' signing tool.
MANIFEST = f"{LIBRARIES}/bundle.json"
NOTICES = "licenses/THIRD_PARTY_NOTICES.txt"
MODEL = f"{LIBRARIES}/embedding_model"
CERTIFICATES = f"{LIBRARIES}/certificates.pem"
ENTRY_MODULE = "folkmind_bundle"
# Godot must not scan bundles, and git must not give a launcher the line ends of Windows.
BESIDE_BUNDLES = {".gdignore": "", ".gitattributes": "* -text\n"}


class Target(NamedTuple):
    """A platform and a processor. Each has a Python and packages of its own in a bundle."""

    platform: str
    processor: str  # As Godot's feature tags spell it.
    conda_name: str
    uv_name: str

    @property
    def folder(self) -> str:
        return f"{LIBRARIES}/{self.processor}"

    @property
    def python(self) -> str:
        """Within the folder, as the next two are. It is named for a player's list of processes."""
        return "folkmind-python.exe" if self.platform == "windows" else "bin/folkmind-python"

    @property
    def extensions(self) -> str:
        return "DLLs" if self.platform == "windows" else f"lib/python{PYTHON_VERSION}/lib-dynload"

    @property
    def shared_libraries(self) -> str:
        return "" if self.platform == "windows" else "lib/"


TARGETS = {
    "windows": [Target("windows", "x86_64", "win-64", "x86_64-pc-windows-msvc")],
    "linux": [Target("linux", "x86_64", "linux-64", "x86_64-manylinux_2_28")],
    "macos": [
        Target("macos", "arm64", "osx-arm64", "aarch64-apple-darwin"),
        Target("macos", "x86_64", "osx-64", "x86_64-apple-darwin"),
    ],
}
LINUX_ON_ARM = Target("linux", "arm64", "linux-aarch64", "aarch64-manylinux_2_28")


def targets_for(platform: str | None) -> list[list[Target]]:
    """Those of each bundle. Without a platform, the bundle is for this computer."""
    if platform is None:
        return [[LINUX_ON_ARM] if runs_here(LINUX_ON_ARM) else TARGETS[PLATFORM]]
    return list(TARGETS.values()) if platform == "all" else [TARGETS[platform]]


def runs_here(target: Target) -> bool:
    is_arm = machine().lower() in ("arm64", "aarch64")
    # Windows on Arm runs programs for x86-64 too.
    suits = target.platform == "windows" or is_arm == (target.processor == "arm64")
    return target.platform == PLATFORM and suits


def executable(platform: str) -> str:
    return "folkmind.exe" if platform == "windows" else "folkmind"


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def read_files(folder: Path) -> Files:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".pyc")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def within(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": content for path, content in files.items()}
