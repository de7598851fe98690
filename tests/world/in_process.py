"""A world on a real store, without a socket, and stores that misbehave."""

import asyncio
from itertools import count

from folkmind import FolkmindError
from folkmind.runtime.calls import Call
from folkmind.runtime.ledger import Stamp
from folkmind.runtime.world import World
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.services import Services
from folkmind_protocol.operations import OPERATIONS


class UnreliableStore:
    """Delays each step of a real store, and fails the steps whose numbers are in `failing`."""

    def __init__(self, store, latency=0.0):
        self._store = store
        self.latency = latency
        self.failing = set()
        self.steps = 0
        self.loaded = []
        self.close = store.close

    async def _step(self):
        self.steps += 1
        number = self.steps
        await asyncio.sleep(self.latency)
        if number in self.failing:
            raise FolkmindError("storage_failed", f"step {number} failed", retryable=True)

    async def load(self, partition):
        await self._step()
        self.loaded.append(partition)
        async for page in self._store.load(partition):
            yield page

    def __getattr__(self, name):
        async def step(*arguments):
            await self._step()
            return await getattr(self._store, name)(*arguments)

        return step


def new_world(data, latency=0.0):
    return world_in(SqliteStorage(data), "test", latency)


def world_in(storage, name, latency=0.0):
    store = UnreliableStore(storage.store(name), latency)
    return World(name, store, Services()), store


class LocalClient:
    def __init__(self, world, name="local"):
        self.world = world
        self.name = name
        self.halted_by = None
        self.sees_secrets = self.sees_other_worlds = True
        self.subject = ""
        self.events = []
        self._ids = count(1)
        self._seqs = count(1)
        self._answers = {}
        world.callers.add(self)

    def answer(self, request_id, outcome):
        self._answers.pop(request_id).set_result(outcome)

    def push(self, event):
        self.events.append(event)

    def announce_epoch(self, epoch):
        pass

    async def send(self, op, args, seq=0, oldest=0):
        """Returns a future of the result or error, once the call has taken effect."""
        request_id = next(self._ids)
        answer = self._answers[request_id] = asyncio.get_running_loop().create_future()
        stamp = Stamp(self.name, seq, oldest or seq, self.world.epoch) if seq else None
        call = Call(self, request_id, OPERATIONS[op](**args), stamp)
        if not self.world.attempt(call):
            await self.world.submit(call)
        return answer

    async def burst(self, calls):
        """Sends calls without waiting, replays as the protocol says, and returns the outcomes."""
        seqs = [next(self._seqs) if OPERATIONS[op].writes else 0 for op, _ in calls]
        outcomes = {}
        while unanswered := [n for n in range(len(calls)) if n not in outcomes]:
            oldest = min((seqs[n] for n in unanswered if seqs[n]), default=0)
            answers = [await self.send(*calls[n], seqs[n], oldest) for n in unanswered]
            for n, outcome in zip(unanswered, await asyncio.gather(*answers), strict=True):
                if not (isinstance(outcome, FolkmindError) and outcome.retryable):
                    outcomes[n] = outcome
        return [outcomes[n] for n in range(len(calls))]

    async def call(self, op, **args):
        return (await self.burst([(op, args)]))[0]
