import shutil
from pathlib import Path

import pytest

from folkmind.workers.embedder import Embedder
from tests.search.mind import MODEL


@pytest.fixture(scope="session")
def embedder():
    return Embedder(MODEL)


@pytest.fixture
def folder(embedder, tmp_path):
    """A copy of the model's files."""
    from huggingface_hub import try_to_load_from_cache

    for file in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copy(try_to_load_from_cache(MODEL, file), tmp_path / Path(file).name)
    return tmp_path
