"""These pass anywhere, and show faults of asyncio's loop on Windows."""

import asyncio
import socket
import struct
import sys

from folkmind.server.sidecar import new_event_loop
from tests.sidecars import RawClient


def reset(connection):
    linger = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    connection.close()


def test_an_accepted_socket_sends_small_messages_at_once():
    async def accept_one():
        accepted = asyncio.Queue()
        async with await asyncio.start_server(
            lambda _, writer: accepted.put_nowait(writer), "127.0.0.1", 0
        ) as server:
            with socket.create_connection(server.sockets[0].getsockname()):
                writer = await accepted.get()
                theirs = writer.get_extra_info("socket")
                option = theirs.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
                writer.close()
                return option

    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        assert runner.run(accept_one())


def test_clients_that_reset_leave_it_listening_quiet_and_able_to_stop(sidecar):
    for _ in range(300):
        reset(socket.create_connection(("127.0.0.1", sidecar.port)))
    for _ in range(20):
        with RawClient(sidecar.url) as client:
            client.hello()
            client.request("get_time")
            reset(client.socket.socket)
    with sidecar.connect() as world:
        assert world.list_agents() == []
    sidecar.stop()
    assert "Traceback" not in sidecar.log()
