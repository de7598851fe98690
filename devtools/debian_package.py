"""Godot and other programs from Debian, unpacked into a private folder. It needs no root."""

import getpass
import os
import shutil
import subprocess
from pathlib import Path

from devtools.messages import SetupError

# Debian 12 and 13 have only Godot 3. This suite's Godot needs the suite's own libraries too.
SUITE = "forky"
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


class DebianPackage:
    title = "Debian's Godot"
    folder_name = f"debian-{SUITE}"
    executable = "usr/bin/godot"
    package = "godot"

    def suits_this_machine(self) -> bool:
        return KEYRING.is_file() and all(map(shutil.which, ("apt-get", "dpkg-deb")))

    def unpack(self, staging: Path, home: Path) -> None:
        unpack_packages(staging, self.package, "patchelf", suite=SUITE)
        self._bind_to_own_libraries(staging, home)

    def _bind_to_own_libraries(self, staging: Path, home: Path) -> None:
        # Written into the executable rather than set in LD_LIBRARY_PATH, which the sidecar
        # would inherit.
        patchelf = patchelf_in(staging)
        loader = Path(patchelf[0])
        libraries = home / loader.parent.relative_to(staging)
        godot = staging / self.executable
        run(*patchelf, "--set-interpreter", libraries / loader.name, godot)
        # Indirect dependencies follow an RPATH, but no RUNPATH, and only if they have none.
        run(*patchelf, "--force-rpath", "--set-rpath", f"{libraries}:{libraries}/pulseaudio", godot)
        for library in loader.parent.glob("libpulse*.so.0"):
            run(*patchelf, "--remove-rpath", library)


def patchelf_in(folder: Path) -> tuple[str | Path, ...]:
    """The command for an unpacked patchelf, which needs the C library that came with it."""
    loader = next(folder.glob("usr/lib/*-linux-gnu*/ld-linux*.so.?"), None)
    if loader is None:
        raise SetupError("its packages hold no dynamic loader")
    return loader, "--library-path", loader.parent, folder / "usr/bin/patchelf"


def debian_mirror(index_urls: str) -> str:
    """Picks Debian's main archive from the repositories that apt is set up with."""
    for line in index_urls.splitlines():
        url, _, component = line.partition(" ")
        if component == "main" and url.rstrip("/").endswith(("/debian", "/debian.list")):
            return url
    raise SetupError("apt is not set up with a Debian mirror")


def unpack_packages(home: Path, *packages: str, suite: str = "", dependencies: bool = True) -> None:
    """From `suite` with every dependency, or else from the system's release with what it lacks."""
    folder = home / "apt"
    apt = private_apt(folder, suite)
    install = ["install", "--yes", "--download-only", "--no-install-recommends"]
    run(*apt, *(install if dependencies else ["download"]), *packages, folder=folder / "archives")
    for package in sorted(folder.glob("archives/*.deb")):
        run("dpkg-deb", "--extract", package, home)
    shutil.rmtree(folder)


def private_apt(folder: Path, suite: str, kind: str = "deb") -> list[str]:
    """The command for an apt whose lists, which are fetched here, and cache are in `folder`."""
    for name in ("lists/partial", "archives/partial"):
        (folder / name).mkdir(parents=True)
    # The system's hooks would act on the system's own lists and cache.
    (folder / "apt.conf").write_text("#clear APT::Update;\n", encoding="utf-8")
    options = {
        "Dir::Cache": folder,
        "Dir::State::Lists": folder / "lists",
        "APT::Sandbox::User": getpass.getuser(),
        "Acquire::Retries": 3,
        "Debug::NoLocking": "true",
    }
    if suite:
        urls = run(
            "apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(COMPONENT)"
        )
        source = f"{kind} [signed-by={KEYRING}] {debian_mirror(urls)} {suite} main\n"
        (folder / "sources.list").write_text(source, encoding="utf-8")
        options |= {"Dir::Etc::SourceList": folder / "sources.list", "APT::Default-Release": ""}
        # With nothing recorded as installed, apt fetches every dependency, down to the C library.
        ignored = ("State::status", "Etc::SourceParts", "Etc::Preferences", "Etc::PreferencesParts")
        options |= {f"Dir::{name}": os.devnull for name in ignored}
    apt = ["apt-get", "-qq", "--config-file", str(folder / "apt.conf")]
    apt += [f"--option={name}={value}" for name, value in options.items()]
    run(*apt, "update", *(["--error-on=any"] if suite else []))
    return apt


def run(*command: str | Path, folder: Path | None = None) -> str:
    result = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode != 0:
        raise SetupError(f"it failed in {Path(command[0]).name}: {result.stderr.strip()}")
    return result.stdout
