"""The licence texts of everything in a bundle, which a game must pass on."""

import re
from collections.abc import Iterable
from importlib import metadata
from typing import NamedTuple

from folkmind.cli.bundling.conda_packages import CondaPackage

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_NOT_TEXT = (".py", ".pyc", ".pyi", ".so", ".pyd", ".docx", ".rtf")
_INTRODUCTION = "This folder holds Folkmind and the software below, each under its own licence."
_RULE = "=" * 80
_TITLES = {
    "ca-certificates": "Mozilla's CA certificates",
    "libexpat": "Expat",
    "liblzma": "XZ Utils",
    "libsqlite": "SQLite",
    "libzlib": "zlib",
    "openssl": "OpenSSL",
    "python": "Python",
    "vc14_runtime": "Microsoft Visual C++ Runtime",
}
# conda-forge declares ISC for the certificates, and the wheel of tokenizers declares nothing.
_TRUE_LICENCES = {"ca-certificates": "MPL-2.0", "tokenizers": "Apache-2.0"}
# For a part whose own texts say too much or too little about what a bundle holds.
_REMARKS = {
    "liblzma": "Only liblzma is here. The tools and scripts that are under the GPL are not.",
    "python": "Python includes code of others, whose notices are at "
    "https://docs.python.org/3/license.html.",
}
# How a wheel's licence file introduces a library that the wheel carries, as numpy's does.
_CARRIED_UNDER_GPL = re.compile(rb"^Name: (.+?)\r?\n(?:.+\n)*?License: (.*GPL.*?)\r?$", re.M)
_IS_GPL = re.compile(r"GNU (\w+ )?GENERAL PUBLIC LICENSE").match
_LONGEST_NAME_OF_A_LICENCE = 60
# For a part that names its licence and brings no text. Every bundle has OpenSSL.
_APACHE = "It is under the Apache License, Version 2.0, whose text stands under OpenSSL."
_STATEMENTS = {
    "blessing": "Its authors have put it in the public domain.",
    "apache-2.0": _APACHE,
    "apache software license": _APACHE,
}


class Part(NamedTuple):
    title: str
    licence: str
    texts: tuple[bytes, ...]
    remark: str = ""


def conda_part(package: CondaPackage) -> Part:
    texts = (
        content
        for path, content in package.files.items()
        if path.startswith("info/licenses/") and not path.lower().endswith(_NOT_TEXT)
    )
    title = f"{_TITLES.get(package.name, package.name)} {package.version}"
    licence = _TRUE_LICENCES.get(package.name, package.licence)
    return Part(title, licence, tuple(texts), _REMARKS.get(package.name, ""))


def wheel_part(package: metadata.Distribution) -> Part:
    texts = tuple(
        file.read_binary()
        for file in package.files or ()
        if _LICENCE_FILE.search(file.name) or file.parts[1:2] == ("licenses",)
        if file.suffix not in _NOT_TEXT
    )
    declared = package.metadata.get_all("License-Expression") or [
        classifier.rpartition(" :: ")[2]
        for classifier in package.metadata.get_all("Classifier") or ()
        if classifier.startswith("License")
    ]
    # This older field holds a licence's name in some packages, and its whole text in others.
    in_free_text = package.metadata.get_all("License") or ()
    declared = declared or [each for each in in_free_text if len(each) < _LONGEST_NAME_OF_A_LICENCE]
    licences = [_TRUE_LICENCES.get(package.name) or ", ".join(declared)]
    for name, terms in dict.fromkeys(_CARRIED_UNDER_GPL.findall(b"\n\n".join(texts))):
        licences.append(f"its {name.decode()}: {terms.decode()}")
    return Part(f"{package.name} {package.version}", "; ".join(filter(None, licences)), texts)


def compose(parts: Iterable[Part]) -> tuple[str, list[str]]:
    """Returns the notices, and the titles of the parts for which there is no licence text.

    The GPL alone, under a part that declares another licence, does not count as its text.
    """
    sections, unknown = [_INTRODUCTION], []
    first_with: dict[str, str] = {}
    # A bundle for two processors has most parts twice.
    for title, licence, files, remark in dict.fromkeys(parts):
        sections.append(f"{_RULE}\n{title}{f' ({licence})' if licence else ''}\n{_RULE}")
        sections += [remark] if remark else []
        texts = [
            file.decode("utf-8-sig", "replace").replace("\r\n", "\n").strip() for file in files
        ]
        for text in dict.fromkeys(texts):
            is_new = text not in first_with
            first_with.setdefault(text, title)
            sections.append(text if is_new else f"(A text that stands under {first_with[text]}.)")
        if not texts and licence.lower() in _STATEMENTS:
            sections.append(_STATEMENTS[licence.lower()])
        elif not texts or ("GPL" not in licence and all(map(_IS_GPL, texts))):
            unknown.append(title)
    return "\n\n".join(sections) + "\n", unknown
