"""Turns texts into sentence vectors with an ONNX model. Every call here blocks."""

import hashlib
import json
import math
import os
import re
from collections.abc import Callable, Sequence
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
_PROMPTS_FILE = "config_sentence_transformers.json"
# The names that sentence-transformers tries for a stored text, in its order.
_MEMORY_PROMPTS = ("document", "passage", "corpus")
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
_UNRELATED = (
    "She closed the window and sat down.",
    "What time does the train leave?",
    "The committee approved next year's budget.",
    "I have never liked loud music.",
    "Copper conducts electricity well.",
    "They walked home through the park.",
    "Thanks, that was kind of you!",
    "He was the second son of a tailor.",
    "Who left this here?",
    "Our team lost again on Saturday.",
    "Stir the sauce until it thickens.",
    "The valley lies between two ranges of hills.",
)
_MOST_CHANCE_LIKENESS = 0.4
_ODDS_OF_KEPT_LIKENESS = 0.32 / 0.68
_POOLINGS: dict[str, Callable[[NDArray[np.float32]], NDArray[np.float32]]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "lasttoken": lambda tokens: tokens[-1],
}
_IDENTITIES = {"mean": "False", "cls": "True"}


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

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> NDArray[np.float32]:
        """One unit vector a text, or zeros for a text in a script that the model cannot read."""
        # A quantised model scales its activations by the whole batch, which would make a vector
        # depend on its companions. On one thread, batches are no faster anyway.
        vectors = [self._embed_one(text, queries) for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), len(self._usual[queries]))

    def _load(self, folder: Path) -> None:
        # Only this variable, read when onnxruntime starts, stops all of its telemetry.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        weights = _weights_in(folder)
        vocabulary = folder / _TOKENIZER_FILE
        self.folder = folder
        declarations = (folder / _POOLING_FILE, folder / _PROMPTS_FILE)
        self.files = [weights, vocabulary, *filter(Path.is_file, declarations)]
        self._pooling, self._prefixes = _pooling(folder), _prefixes(folder)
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
        # This also makes a model that cannot run fail here, and not later.
        self._usual = {is_query: self._usual_vector(is_query) for is_query in (False, True)}
        # Stored vectors stay valid for as long as this text stays the same.
        method = f"first={_IDENTITIES.get(self._pooling, self._pooling)}{self._prefixes[False]}"
        if self._usual[False].any():
            method += " without the usual"
        self.identity = _digest([weights, vocabulary], method)

    def _usual_vector(self, is_query: bool) -> NDArray[np.float32]:
        """Some models find all texts alike. Without what they share, a cosine means more."""
        vectors = [self._run(self._prefixes[is_query] + text) for text in _UNRELATED]
        usual: NDArray[np.float32] = np.mean(vectors, axis=0)
        chance = float(usual @ usual)
        if not _MOST_CHANCE_LIKENESS < chance < 1:
            return np.zeros_like(usual)
        # Such models also set related texts apart by less, so some likeness must stay.
        return usual * (1 - math.sqrt(_ODDS_OF_KEPT_LIKENESS * (1 - chance) / chance))

    def _reads(self, script: str) -> bool:
        sample = _SAMPLES_BY_SCRIPT[script]
        tokens = self._tokenizer.encode(sample, add_special_tokens=False).ids
        if any(self._tokenizer.token_to_id(unknown) in tokens for unknown in _UNKNOWN_TOKENS):
            return False
        letters = sum(map(str.isalpha, sample))
        return script == _IDEOGRAPHS or len(tokens) < _SPELT_OUT_TOKENS_PER_LETTER * letters

    def _embed_one(self, text: str, is_query: bool) -> NDArray[np.float32]:
        text = text[:_MAX_CHARACTERS]
        # To an English model all Chinese is alike, so such vectors would match one another.
        if len(self._foreign_letter.findall(text)) > _UNREADABLE_SHARE * len(text):
            return np.zeros_like(self._usual[is_query])
        return _unit(self._run(self._prefixes[is_query] + text) - self._usual[is_query])

    def _run(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run([self._output], {name: offered[name] for name in self._inputs})
        vector = output[0][0]
        return _unit(_POOLINGS[self._pooling](vector) if vector.ndim == 2 else vector)


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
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
        download(_PROMPTS_FILE)
        any(map(download, _MODEL_FILES))
    return Path(vocabulary).parent


def _weights_in(folder: Path) -> Path:
    for file in _MODEL_FILES:
        if (folder / file).is_file():
            return folder / file
    raise FileNotFoundError("it has no ONNX file")


def _declared(file: Path) -> dict[str, Any]:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _pooling(folder: Path) -> str:
    """Most sentence models average their tokens. Older files have a flag for each method."""
    declared = _declared(folder / _POOLING_FILE)
    flags = (re.fullmatch("pooling_mode_(.+?)(?:_tokens?)?", key) for key in declared)
    modes = declared.get("pooling_mode") or [
        flag[1] for flag in flags if flag and declared[flag[0]]
    ]
    mode = (modes if isinstance(modes, str) else "+".join(modes)) or "mean"
    if mode not in _POOLINGS:
        raise ValueError(f"its pooling is {mode}, which is none of {', '.join(_POOLINGS)}")
    return mode


def _prefixes(folder: Path) -> dict[bool, str]:
    """What the model wants before a text, by whether that is a query."""
    declared = _declared(folder / _PROMPTS_FILE)
    prompts: dict[str, str] = declared.get("prompts") or {}
    default = prompts.get(declared.get("default_prompt_name") or "", "")
    for_memories = next(filter(None, map(prompts.get, _MEMORY_PROMPTS)), default)
    return {True: prompts.get("query") or default, False: for_memories}


def _digest(files: list[Path], method: str) -> str:
    digest = hashlib.sha256(method.encode())
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]
