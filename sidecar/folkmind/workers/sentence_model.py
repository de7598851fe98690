"""Runs the sentence model on threads. onnxruntime releases the interpreter while it works."""

import asyncio
import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor

from folkmind.search.meaning import Vector, compact
from folkmind.workers.embedder import Embedder, ModelUnavailableError

_log = logging.getLogger(__name__)


class ThreadedSentenceModel:
    def __init__(self, name: str) -> None:
        self.identity = ""
        self._embedder: Future[Embedder | None] = Future()
        self._embedder.set_running_or_notify_cancel()
        self._for_memories = ThreadPoolExecutor(1, "folkmind-embedding")
        self._for_queries = ThreadPoolExecutor(1, "folkmind-query")
        # A daemon, so that a slow download cannot keep the sidecar alive after its game.
        threading.Thread(target=self._load, args=(name,), daemon=True).start()

    @property
    def is_loading(self) -> bool:
        return not self._embedder.done()

    async def loaded(self) -> None:
        await asyncio.wrap_future(self._embedder)

    async def embed(self, texts: list[str]) -> list[Vector]:
        return await asyncio.wrap_future(self._for_memories.submit(self._embed, texts, False))

    async def embed_query(self, text: str) -> Vector:
        return (await asyncio.wrap_future(self._for_queries.submit(self._embed, [text], True)))[0]

    def _embed(self, texts: list[str], queries: bool) -> list[Vector]:
        embedder = self._embedder.result()
        assert embedder is not None
        return [compact(embedding) for embedding in embedder.embed(texts, queries=queries)]

    def _load(self, name: str) -> None:
        embedder = None
        try:
            embedder = Embedder(name)
            self.identity = embedder.identity
        except ModelUnavailableError as error:
            _log.warning("Searching by words alone: %s", error)
        finally:
            self._embedder.set_result(embedder)
