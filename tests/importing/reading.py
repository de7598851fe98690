"""Short ways to hand the readers a file."""

import json

import pytest

from folkmind.importing.files import read_files
from folkmind_protocol.errors import FolkmindError


def read(files, known=()):
    """Each file is bytes, text, or a value to save as JSON."""
    return read_files({name: as_bytes(body) for name, body in files.items()}, known)


def refusal(files, known=()):
    with pytest.raises(FolkmindError) as caught:
        read(files, known)
    assert caught.value.code == "invalid_import"
    return caught.value.message


def as_bytes(body):
    if isinstance(body, bytes):
        return body
    return (body if isinstance(body, str) else json.dumps(body, indent=2)).encode()
