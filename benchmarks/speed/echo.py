"""A bare WebSocket echo: the least that a call to another process can cost. Prints its URL."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from statistics import median

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed


@contextmanager
def echo_server() -> Iterator[str]:
    """Runs this module in a process of its own, and gives its URL."""
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as echo:
        try:
            yield echo.stdout.readline().strip()
        finally:
            echo.kill()


def medians(microseconds: dict[str, list[int]]) -> dict[str, float]:
    """In milliseconds. The faster way to wait for an echo is the floor."""
    times = {name: median(samples) / 1000 for name, samples in microseconds.items()}
    times["echo"] = min(times.pop("echo, spinning"), times.pop("echo, napping"))
    return times


async def _echo(socket: ServerConnection) -> None:
    with suppress(ConnectionClosed):
        async for message in socket:
            await socket.send(message)


async def _main() -> None:
    async with serve(_echo, "127.0.0.1", 0, compression=None, ping_interval=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_main())
