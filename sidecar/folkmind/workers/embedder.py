"""Turns texts into sentence vectors with an ONNX model. Every call here blocks."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from folkmind.extras import how_to_get

# In order of preference: the quantised model is a quarter of the size, and faster.
_MODEL_FILES = (
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
)
_TOKENIZER_FILE = "tokenizer.json"
_POOLING_FILE = "1_Pooling/config.json"
_MAX_TOKENS = 256
_MAX_CHARACTERS = 2048
_UNKNOWN_TOKENS = ("[UNK]", "<unk>")
_IDEOGRAPHS = "\u3400-\u9fff"
# An everyday sentence in each script, to see whether a model was made for it.
_SAMPLES_BY_SCRIPT = {
    _IDEOGRAPHS: "昨晚有人偷走了铁匠的钥匙",
    "\u3041-\u30ff": "これはとてもおもしろいゲームです",
    "\uac00-\ud7a3": "우리는 오늘 아침에 친구를 만났습니다",
    "\u0370-\u03ff": "Σήμερα το πρωί είδα έναν φίλο",
    "\u0400-\u04ff": "Сегодня утром я видел друга",
    "\u0590-\u05ff": "היום בבוקר ראיתי חבר",
    "\u0600-\u06ff": "رأيت صديقي في السوق اليوم",
    "\u0900-\u097f": "आज सुबह मैंने अपने दोस्त को देखा",
    "\u0e00-\u0e7f": "วันนี้ฉันเจอเพื่อนที่ตลาด",
}
_SPELT_OUT_TOKENS_PER_LETTER = 0.8
_UNREADABLE_SHARE = 0.25


class ModelUnavailableError(Exception):
    """The model cannot be loaded. The message gives the cause and the cure."""


class Embedder:
    """A sentence model, from a local folder or else by its name on the Hugging Face hub.

    Only a model that is not in the hub's cache yet causes network traffic.
    """

    identity: str
    """Changes when the model's files do. Vectors of different identities are not comparable."""
    folder: Path
    files: list[Path]
    """Those in the folder that were read, and that a bundle must carry."""

    def __init__(self, model: str) -> None:
        try:
            self._load(_folder_of(model))
        except ImportError as error:
            raise ModelUnavailableError(
                f"searching by meaning needs the package {error.name}. {how_to_get('semantic')}"
            ) from error
        # The three libraries share no base class for errors, and tokenizers raises bare ones.
        except Exception as error:
            reason = " ".join(str(error).split()) or type(error).__name__
            raise ModelUnavailableError(
                f"cannot load the embedding model {model!r}: {reason} (give a hub name or a "
                f"folder that has {_TOKENIZER_FILE} and model.onnx or onnx/model.onnx)"
            ) from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector a text, or zeros for a text in a script that the model cannot read."""
        # A quantised model scales its activations by the whole batch, which would make a vector
        # depend on its companions. On one thread, batches are no faster anyway.
        vectors = [self._embed_one(text) for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), self._dimensions)

    def _load(self, folder: Path) -> None:
        # Only this variable, read when onnxruntime starts, stops all of its telemetry.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        weights = _weights_in(folder)
        vocabulary = folder / _TOKENIZER_FILE
        self.folder = folder
        self.files = [f for f in (weights, vocabulary, folder / _POOLING_FILE) if f.is_file()]
        self._pools_first_token = _pools_first_token(folder)
        self.identity = _digest([weights, vocabulary], f"first={self._pools_first_token}")
        tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        foreign = "".join(script for script in _SAMPLES_BY_SCRIPT if not self._reads(script))
        self._foreign_letter = re.compile(f"[{foreign}\ufffd]")
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [model_input.name for model_input in self._session.get_inputs()]
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        probe = self._tokenizer.encode("A model that cannot run fails here, not later.")
        self._dimensions = len(self._run(probe.ids))

    def _reads(self, script: str) -> bool:
        sample = _SAMPLES_BY_SCRIPT[script]
        tokens = self._tokenizer.encode(sample, add_special_tokens=False).ids
        if any(self._tokenizer.token_to_id(unknown) in tokens for unknown in _UNKNOWN_TOKENS):
            return False
        letters = sum(map(str.isalpha, sample))
        return script == _IDEOGRAPHS or len(tokens) < _SPELT_OUT_TOKENS_PER_LETTER * letters

    def _embed_one(self, text: str) -> NDArray[np.float32]:
        text = text[:_MAX_CHARACTERS]
        # To an English model all Chinese is alike, so such vectors would match one another.
        if len(self._foreign_letter.findall(text)) > _UNREADABLE_SHARE * len(text):
            return np.zeros(self._dimensions, np.float32)
        return self._run(self._tokenizer.encode(text).ids)

    def _run(self, tokens: list[int]) -> NDArray[np.float32]:
        ids = np.array([tokens], np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run([self._output], {name: offered[name] for name in self._inputs})
        vector = output[0][0]
        if vector.ndim == 2:
            vector = vector[0] if self._pools_first_token else vector.mean(axis=0)
        unit: NDArray[np.float32] = vector / (np.linalg.norm(vector) or 1.0)
        return unit


def _folder_of(model: str) -> Path:
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder
    if folder.is_absolute() or model.startswith(".") or "\\" in model or model.count("/") > 1:
        raise FileNotFoundError("there is no such folder")
    return _from_hub(model)


def _from_hub(name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError

    def cached(file: str) -> str | None:
        path = try_to_load_from_cache(name, file)
        return path if isinstance(path, str) else None

    def download(file: str) -> str | None:
        try:
            return hf_hub_download(name, file)
        except EntryNotFoundError:
            return None

    vocabulary = cached(_TOKENIZER_FILE)
    if vocabulary is None or not any(map(cached, _MODEL_FILES)):
        vocabulary = hf_hub_download(name, _TOKENIZER_FILE)
        download(_POOLING_FILE)
        any(map(download, _MODEL_FILES))
    return Path(vocabulary).parent


def _weights_in(folder: Path) -> Path:
    for file in _MODEL_FILES:
        if (folder / file).is_file():
            return folder / file
    raise FileNotFoundError("it has no ONNX file")


def _pools_first_token(folder: Path) -> bool:
    """Most sentence models average their tokens; the others say so in this file."""
    if not (folder / _POOLING_FILE).is_file():
        return False
    pooling: dict[str, Any] = json.loads((folder / _POOLING_FILE).read_bytes())
    return bool(pooling.get("pooling_mode_cls_token"))


def _digest(files: list[Path], method: str) -> str:
    digest = hashlib.sha256(method.encode())
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]
