"""Puts together the files of one platform's bundle. It runs nothing of that platform."""

import json
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

import folkmind
import folkmind_protocol
from folkmind.cli.bundling import bytecode, conda_packages, launchers, layout, trimming, wheels
from folkmind.cli.bundling.layout import Files, Target, read_files, within
from folkmind.cli.bundling.model import Model
from folkmind.cli.bundling.notices import Part, compose, conda_part, wheel_part
from folkmind.cli.scratch import scratch_folder

# Python has code of libmpdec in it even where it does not load that library.
_ALWAYS_NAMED = ("python", "libmpdec")


def assemble(
    targets: Sequence[Target], extras: Sequence[str], model: Model | None
) -> tuple[Files, list[str]]:
    """Returns the files, and the parts for which no licence text was found."""
    platform = targets[0].platform
    files = {layout.executable(platform): launchers.launcher(targets[0])}
    parts = [wheel_part(metadata.distribution("folkmind"))]
    for target in targets:
        more_files, more_parts = _python_with_packages(target, extras)
        files |= more_files
        parts += more_parts
    if platform == "windows":
        parts.append(wheel_part(metadata.distribution("distlib")))
    if model:
        files |= within(layout.MODEL, model.files)
        parts.append(model.part)
    manifest = {
        "version": folkmind_protocol.VERSION,
        "architecture": targets[0].processor if len(targets) == 1 else "universal",
        "extras": list(extras),
        "embedding_model": model.name if model else "",
    }
    notices, unknown = compose(parts)
    return files | {
        layout.MANIFEST: json.dumps(manifest).encode(),
        layout.NOTICES: notices.encode(),
        # For a game that is exported into a folder of its own project.
        f"{layout.LIBRARIES}/.gdignore": b"",
    }, unknown


def own_files() -> Files:
    files: Files = {}
    for package in (folkmind, folkmind_protocol):
        files |= within(package.__name__, read_files(Path(package.__path__[0])))
    return trimming.used_package_files(files)


def _python_with_packages(target: Target, extras: Sequence[str]) -> tuple[Files, list[Part]]:
    conda = {package.name: package for package in conda_packages.fetch_python(target)}
    with scratch_folder() as scratch:
        site = wheels.install(target, extras, scratch)
        installed = sorted(metadata.distributions(path=[str(site)]), key=lambda p: p.name.lower())
        wheel_parts = [wheel_part(package) for package in installed]
        packages = trimming.used_package_files(read_files(site)) | own_files()
    packages[f"{layout.ENTRY_MODULE}.py"] = Path(__file__).with_name("entry.py").read_bytes()
    pure, loose = bytecode.split_off_pure_packages(bytecode.compiled(packages))
    files = trimming.interpreter(conda["python"].files, target) | within("packages", loose)
    files = {path: trimming.without_symbols(content) for path, content in files.items()}

    offers = {name: trimming.shared_libraries(package.files) for name, package in conda.items()}
    offered = {name: content for offer in offers.values() for name, content in offer.items()}
    needed = trimming.needed_libraries(offered, files.values())
    for name, content in needed.items():
        files[target.shared_libraries + name] = trimming.without_symbols(content)
    used = [name for name in sorted(conda) if name in _ALWAYS_NAMED or needed.keys() & offers[name]]

    standard = trimming.standard_library(conda["python"].files, target)
    files["python.zip"] = bytecode.zipped(bytecode.compiled(standard))
    files["packages.zip"] = bytecode.zipped(pure)
    files |= launchers.search_path(
        target, ["python.zip", target.extensions, "packages", "packages.zip"]
    )
    files = within(target.folder, files)
    if target.platform != "windows":
        files[layout.CERTIFICATES] = conda["ca-certificates"].files["ssl/cacert.pem"]
        used.append("ca-certificates")
    return files, [*(conda_part(conda[name]) for name in used), *wheel_parts]
