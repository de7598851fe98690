import asyncio
import inspect
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import msgpack
import psutil
import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

import folkmind
from folkmind_protocol.operations import OPERATIONS
from tests.sidecars import TOKEN, contents, everything, has_ended, refused


def test_launch_starts_a_sidecar_and_closing_stops_it(tmp_path):
    others = set(psutil.Process().children())
    with folkmind.launch(tmp_path / "ä b") as world:
        world.add_memory("Mara", {"content": "Wren returned my lantern"})
        (process,) = set(psutil.Process().children()) - others
    assert has_ended(process)
    with refused("unavailable", "closed"):
        world.get_time()
    with folkmind.launch(tmp_path / "ä b") as world:
        found = world.search_memories("Mara", "who found the lantern?")
    assert contents(found) == ["Wren returned my lantern"]


@pytest.mark.parametrize("client", [folkmind.World, folkmind.AsyncWorld])
def test_every_operation_is_a_method_with_its_arguments_in_order(client):
    for name, operation in OPERATIONS.items():
        parameters = inspect.signature(getattr(client, name)).parameters
        assert list(parameters) == ["self", *operation.model_fields]


def test_urls_are_tried_in_order(shared_sidecar):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        dead = f"ws://127.0.0.1:{reserved.getsockname()[1]}"
        with refused("unavailable", dead):
            folkmind.connect(dead, TOKEN)
        with folkmind.connect([dead, shared_sidecar.url], TOKEN) as world:
            assert world.get_world_info()["name"] == "default"
    with refused("invalid_argument", "ws://"):
        folkmind.connect("127.0.0.1:1", TOKEN)


async def test_a_redirect_is_followed(shared_sidecar, world_name):
    async def redirect(connection):
        await connection.recv()
        error = folkmind.FolkmindError("redirect", "Elsewhere", url=shared_sidecar.url)
        await connection.send(msgpack.packb([1, 0, error.to_wire()]))

    async with serve(redirect, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with folkmind.connect_async(url, TOKEN, world_name) as world:
            assert (await world.get_world_info())["name"] == world_name


def test_what_cannot_be_sent_is_named(world):
    with refused("invalid_argument", "memory", "object"):
        world.add_memory("Mara", {"content": object()})
    with refused("invalid_argument", "agent"):
        world.get_memories("\ud800")
    world.add_memories("Mara", ({"content": text, "tags": {"a"}} for text in ("x", "y")))
    assert world.count_memories("Mara", {"tags": ("a",)}) == 2


def test_threads_may_share_a_world(world):
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda n: world.add_memory("Mara", {"content": str(n)}), range(100)))
    assert [world.get_memory("Mara", each).content for each in ids] == list(map(str, range(100)))


async def test_the_async_client_streams_events_until_it_closes(shared_sidecar, world_name):
    world = await shared_sidecar.connect_async(world_name)

    async def listen():
        return [event async for event in world.events()]

    listener = asyncio.create_task(listen())
    await world.add_memory("Mara", {"content": "x"})
    await world.update_relationship("Mara", "Tom", 1)
    await world.close()
    added, updated = await listener
    assert (added.event, added.memory.content, updated.score) == ("memory_added", "x", 51)


async def test_more_writes_than_the_window_arrive_in_order(shared_sidecar, world, world_name):
    async with shared_sidecar.connect_async(world_name, events=[], timeout=120) as client:
        writes = [client.add_memory(f"a{n % 3}", {"content": str(n)}) for n in range(2400)]
        *_, seen = await asyncio.gather(*writes, client.count_memories("a2"))
    assert seen == 800
    assert contents(everything(world, "a0")) == [str(n) for n in range(0, 2400, 3)]


async def test_the_wait_behind_earlier_calls_is_no_timeout(shared_sidecar, world_name):
    async def pass_on(source, target, pause):
        async for frame in source:
            await asyncio.sleep(pause)
            await target.send(frame)
        await target.close()

    async def pace(client):
        async with connect(shared_sidecar.url) as server:
            await asyncio.gather(pass_on(client, server, 0.1), pass_on(server, client, 0))

    async with serve(pace, "127.0.0.1", 0) as proxy:
        url = f"ws://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        async with folkmind.connect_async(url, TOKEN, world_name, timeout=2) as world:
            await asyncio.gather(*(world.update_relationship("Mara", "Tom", 1) for _ in range(30)))
            assert await world.get_relationship_score("Mara", "Tom") == 80


def test_a_frozen_sidecar_gives_timeouts_that_spoil_nothing(sidecar):
    process = psutil.Process(sidecar.process.pid)
    with sidecar.connect() as world:
        world.add_memory("Mara", {"content": "x"})
        world._twin._timeout = 0.2
        process.suspend()
        with refused("timeout"):
            world.list_agents()
        with refused("outcome_unknown"):
            world.update_relationship("Mara", "Tom", 1)
        process.resume()
        world._twin._timeout = 60
        assert world.get_relationship_score("Mara", "Tom") == 51


def test_closing_fails_the_calls_of_other_threads_instead_of_leaving_them_waiting(world):
    started = threading.Barrier(5)

    def keep_calling():
        started.wait()
        with refused("unavailable"):
            while True:
                world.get_time()

    with ThreadPoolExecutor(4) as pool:
        callers = [pool.submit(keep_calling) for _ in range(4)]
        started.wait()
        world.close()
        assert [caller.result(60) for caller in callers] == [None] * 4
