"""The files and the licence of an embedding model that a bundle carries."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from folkmind.cli.bundling.layout import Files
from folkmind.cli.bundling.notices import Part
from folkmind.workers.embedder import Embedder, ModelUnavailableError
from folkmind_protocol.errors import ErrorCode, FolkmindError

_CARD = "README.md"
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")
_DECLARED_LICENCE = re.compile(rb"^license: *['\"]?([\w.-]+)", re.MULTILINE)


class Model(NamedTuple):
    name: str
    files: Files
    part: Part


def fetch(given: str) -> Model:
    """Takes a hub name or a folder. The model is loaded once, so a wrong one is never shipped."""
    try:
        embedder = Embedder(given)
    except ModelUnavailableError as error:
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, f"--embedding-model: {error}") from error
    folder, is_local = embedder.folder, Path(given).expanduser().is_dir()
    if not is_local:
        _download_licence(given, folder)
    card = (folder / _CARD).read_bytes() if (folder / _CARD).is_file() else b""
    declared = _DECLARED_LICENCE.search(card)
    texts = tuple((folder / file).read_bytes() for file in _LICENCES if (folder / file).is_file())
    # A folder's whole path would give the developer's name away.
    name = folder.resolve().name if is_local else given
    return Model(
        name,
        {file.relative_to(folder).as_posix(): file.read_bytes() for file in embedder.files},
        Part(f"The model {name}", declared[1].decode() if declared else "", texts),
    )


def _download_licence(name: str, snapshot: Path) -> None:
    from huggingface_hub import hf_hub_download

    for file in (_CARD, *_LICENCES):
        # Whatever the cause, the command then says that the model's licence is missing.
        with suppress(Exception):
            hf_hub_download(name, file, revision=snapshot.name)
