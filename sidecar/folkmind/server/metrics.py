"""What a sidecar tells Prometheus. No label holds a name that a client chose."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    start_http_server,
)

from folkmind.runtime.worlds import Worlds
from folkmind.server.options import url_of
from folkmind_protocol.errors import ErrorCode, FolkmindError

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self, worlds: Worlds) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._gauge("worlds", "Worlds that this sidecar has open.", lambda: len(worlds))
        self._gauge("storage_up", "1 while its store can be used.", lambda: worlds.is_available)
        self.connections = Gauge("folkmind_connections", "Clients let in.", registry=registry)
        worlds.on_lost = self._counter("worlds_lost", "Worlds dropped with the lease.").inc
        self.throttled = self._counter("throttled_seconds", "Waits that rate limits imposed.")
        self.hellos = self._counter("hellos", "Hellos, by outcome.", "outcome")
        self._errors = self._counter("request_errors", "Failed requests, by error code.", "code")
        self._seconds = Histogram(
            "folkmind_request_seconds",
            "Time from reading a request to answering it, with a write's commit.",
            ["op"],
            buckets=_BUCKETS,
            registry=registry,
        )

    def note_answer(self, op: str, seconds: float, outcome: object) -> None:
        self._seconds.labels(op).observe(seconds)
        if isinstance(outcome, FolkmindError):
            self._errors.labels(outcome.code).inc()

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[str]:
        """Serves them on a port of their own, which players need not reach, and yields the URL."""
        try:
            server, _ = start_http_server(port, host, self._registry)
        except OSError as error:
            message = f"Cannot serve metrics on {host}:{port}: {error.strerror}."
            raise FolkmindError(ErrorCode.UNAVAILABLE, message) from None
        try:
            yield url_of("http", host, server.server_port) + "/metrics"
        finally:
            server.shutdown()
            server.server_close()

    def _gauge(self, name: str, text: str, read: Callable[[], float]) -> None:
        Gauge(f"folkmind_{name}", text, registry=self._registry).set_function(read)

    def _counter(self, name: str, text: str, *labels: str) -> Counter:
        return Counter(f"folkmind_{name}", text, labels, registry=self._registry)
