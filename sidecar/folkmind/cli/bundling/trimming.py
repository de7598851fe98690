"""Chooses the files of Python and of its packages that a sidecar can use."""

import re
import struct
from collections.abc import Iterable

from folkmind.cli.bundling.layout import PYTHON_VERSION, Files, Target

_UNUSED_STANDARD_MODULES = re.compile(
    r"(_?(curses|dbm|tkinter|test|crypt|xx)|_ctypes_test|_gdbm|config-|distutils|ensurepip|idlelib"
    r"|lib2to3|nis\.|pydoc_data|readline|site-packages|turtle|venv|lib-dynload|_uuid\.)"
)
_UNUSED_PACKAGE_FILES = re.compile(
    r"""
    ^(bin|Scripts)/ | /(tests|\.agents)/ | (^|/)(\.keep|\.lock|py\.typed)$
    | \.(pyi|pxd|pyx|c|cpp|h|a|lib|pc|md)$
    | (?i:/(licen[cs]e|notice|copying)[^/]*(?<!\.py)$)
    | \.dist-info/(?!METADATA$|entry_points\.txt$)
    | ^numpy/(f2py|distutils|_pyinstaller|_core/(include|lib))/
    # numpy 2 loads these only when they are used.
    | ^numpy/(_core/_simd\.|fft/|polynomial/|random/|testing/)
    # Rich imports Pygments, but no command shows code in colour.
    | ^pygments/lexers/(?!__init__|_mapping)
    | ^onnxruntime/(datasets|quantization|tools|transformers)/
    # The library for C. The module for Python holds a copy of it.
    | ^onnxruntime/capi/(libonnxruntime\.|onnxruntime\.dll)
    | ^folkmind/cli/bundling/
    """,
    re.VERBOSE,
)
_SHARED_LIBRARY = re.compile(r"(?:lib|Library/bin)/([^/]+\.(?:dll|dylib|so[.\d]*))")
_LITTLE_ENDIAN_ELF64 = b"\x7fELF\x02\x01"
_BINARY = (_LITTLE_ENDIAN_ELF64, b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def standard_library(python: Files, target: Target) -> Files:
    folder = "Lib/" if target.platform == "windows" else f"lib/python{PYTHON_VERSION}/"
    return _standard_modules(python, folder, (".py",))


def interpreter(python: Files, target: Target) -> Files:
    """The program and its extension modules, by their paths in the target's folder."""
    modules = _standard_modules(python, f"{target.extensions}/", (".so", ".pyd"))
    files = {f"{target.extensions}/{name}": content for name, content in modules.items()}
    if target.platform == "windows":
        files |= {n: content for n, content in python.items() if re.fullmatch(r"python\d+\.dll", n)}
        return files | {target.python: python["python.exe"]}
    return files | {target.python: python[f"bin/python{PYTHON_VERSION}"]}


def used_package_files(files: Files) -> Files:
    return {path: data for path, data in files.items() if not _UNUSED_PACKAGE_FILES.search(path)}


def shared_libraries(package: Files) -> Files:
    """By file name."""
    matches = map(_SHARED_LIBRARY.fullmatch, package)
    return {match[1]: package[match[0]] for match in matches if match}


def needed_libraries(offered: Files, files: Iterable[bytes]) -> Files:
    """Those that these files load, also through one another.

    On all three platforms, a binary holds the name of each library that it needs as a C string.
    """
    needed: Files = {}
    waiting = [content for content in files if content.startswith(_BINARY)]
    while waiting:
        binary = waiting.pop().lower()
        for name in sorted(offered.keys() - needed.keys()):
            # A library also holds its own name, which a second copy of it may have.
            if f"{name.lower()}\0".encode() in binary and offered[name] not in needed.values():
                needed[name] = offered[name]
                waiting.append(offered[name])
    return needed


def without_symbols(content: bytes) -> bytes:
    """Cuts a Linux binary after the last byte that gets loaded. Debugging symbols lie beyond it."""
    if not content.startswith(_LITTLE_ENDIAN_ELF64):
        return content
    table, entry_size, count = struct.unpack_from("<Q14xHH", content, 32)
    segments = (
        struct.unpack_from("<8xQ16xQ", content, table + i * entry_size) for i in range(count)
    )
    cut = bytearray(content[: max((start + size for start, size in segments), default=None)])
    # The header must not point to the table of sections, which is gone too.
    cut[40:48], cut[60:64] = bytes(8), bytes(4)
    return bytes(cut)


def _standard_modules(python: Files, folder: str, suffixes: tuple[str, ...]) -> Files:
    inside = {p.removeprefix(folder): data for p, data in python.items() if p.startswith(folder)}
    return {
        path: content
        for path, content in inside.items()
        if path.endswith(suffixes) and not _UNUSED_STANDARD_MODULES.match(path)
    }
