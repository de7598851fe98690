"""Keeps the background loading of all of a sidecar's worlds out of the way of requests."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


class BackgroundLoading:
    """Hundreds of worlds that were taken over together would otherwise each put a slice of work
    between any two steps of a request.
    """

    def __init__(self, *, is_hosted: bool = False) -> None:
        self.is_hosted = is_hosted
        self.one_at_a_time = asyncio.Lock()
        self._waited_for = 0

    @property
    def must_pause(self) -> bool:
        return self._waited_for > 0

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For loading that a client is waiting for."""
        self._waited_for += 1
        try:
            yield
        finally:
            self._waited_for -= 1
