"""What a world is given from outside, besides its store."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from folkmind.dialogue.chat import LanguageModel
from folkmind.search.meaning import Vector
from folkmind.world.background_loading import BackgroundLoading


class Highlighter(Protocol):
    async def choose(self, texts: list[str], importances: list[float], count: int) -> list[int]:
        """The positions of at most `count` texts that stand for all of them."""


class SentenceModel(Protocol):
    # Empty while the model loads, and for good if it could not be loaded.
    identity: str

    @property
    def is_loading(self) -> bool: ...

    async def loaded(self) -> None: ...

    async def embed(self, texts: list[str]) -> list[Vector]: ...

    async def embed_query(self, text: str) -> Vector:
        """Does not wait behind `embed`."""


@dataclass(frozen=True)
class Services:
    highlighter: Highlighter | None = None
    sentence_model: SentenceModel | None = None
    wall_clock: Callable[[], float] = time.time
    # Exact, for the game's model. Without it, prompts are measured by estimate.
    count_tokens: Callable[[str], int] | None = None
    language_model: LanguageModel | None = None
    # False where players write, who could otherwise spend the host's tokens by writing.
    reflects_by_default: bool = True
    background_loading: BackgroundLoading = field(default_factory=BackgroundLoading)
