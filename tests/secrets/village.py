"""A seeded world that holds secrets in every way that it can, and callers with and without them."""

import asyncio
import random
import re
import zlib
from contextlib import asynccontextmanager

import numpy as np

from folkmind import FolkmindError
from folkmind.dialogue.chat import Answer, RequestedCall
from folkmind.runtime.world import World
from folkmind.search.meaning import compact
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.secrecy import without_secrets
from folkmind.world.services import Services
from tests.sidecars import WEEK
from tests.world.in_process import LocalClient

CANARY = re.compile(r"(?i)canary\w+|hush-\w+")
IN_THE_BARN = {"subject": "treasure", "attribute": "place", "value": "barn"}
GUESS = "The key is under the mat"
WORDS = ("lantern", "mill", "wolf", "bread", "river", "barn", "treasure", "harvest", "bell")


class Player(LocalClient):
    def __init__(self, world):
        super().__init__(world, "player")
        self.sees_secrets = False

    def push(self, event):
        if shown := without_secrets(event):
            self.events.append(shown)


class Parrot:
    """A model that searches its archive, and then blurts out every canary that it was shown."""

    name, problem, mode = "parrot", "", "tools"

    async def ask(self, question, meter, on_text=None):
        if question.schema:
            return Answer('{"insights": [{"text": "canaryinsight explains it", "sources": [1]}]}')
        if not question.rounds:
            return Answer(
                calls=[RequestedCall("", "archival_memory_search", {"query": "treasure"})]
            )
        return Answer(" ".join(["Well.", *sorted(set(CANARY.findall(repr(question))))]))


class WordVectors:
    """A text's vector is the sum of a fixed random one for each of its words."""

    identity, is_loading = "word-vectors", False

    async def loaded(self):
        pass

    async def embed(self, texts):
        return [await self.embed_query(text) for text in texts]

    async def embed_query(self, text):
        seeds = (zlib.crc32(word.encode()) for word in text.lower().split())
        return compact(sum(np.random.default_rng(seed).normal(size=32) for seed in seeds))


async def do(client, op, **args):
    outcome = await client.call(op, **args)
    if isinstance(outcome, FolkmindError):
        raise outcome
    return outcome


async def at_rest(client):
    while (await do(client, "get_world_info"))["pending_jobs"]:
        await asyncio.sleep(0.002)
    await do(client, "flush")


@asynccontextmanager
async def opened(data):
    """A world's backend and its player."""
    services = Services(
        sentence_model=WordVectors(), language_model=Parrot(), wall_clock=lambda: 9.0 * WEEK
    )
    world = World("test", SqliteStorage(data).store("test"), services)
    await world.open()
    try:
        yield LocalClient(world, "backend"), Player(world)
    finally:
        await world.close()


async def populate(backend, seed, secrets_seed=0):
    """What is public follows from `seed`. The words of the secrets follow from `secrets_seed`."""
    openly, secretly = random.Random(seed), random.Random(secrets_seed)

    def public(**fields):
        content = f"Tom: {' '.join(openly.choices(WORDS, k=4))}{openly.choice('.?')}"
        return {"content": content, "participants": ["Tom"], **fields}

    def secret(kind, **fields):
        words = " ".join(secretly.choices(WORDS, k=secretly.randrange(1, 6)))
        return {
            "id": f"hush-{kind}",
            "content": f"Tom: canary{kind} treasure {words}{secretly.choice('.?')}",
            "participants": ["Tom", secretly.choice(["Canaryname", "Canaryalias"])],
            "tags": ["canarytag"],
            "location": "canaryplace",
            "metadata": {"code": "canarydata"},
            "secret": True,
            "facts": [
                {"subject": "treasure", "attribute": "place", "value": f"canaryspot {words}"},
                {"subject": f"Canarymask{kind}", "attribute": "is", "value": "Ada"},
                {"subject": "Tom", "attribute": "owes", "value": "canarydebt", "due": 10 * WEEK},
            ],
            **fields,
        }

    talk = [public(id=f"open-{n}") for n in range(12)] + [secret(f"talk{n}") for n in range(6)]
    openly.shuffle(talk)
    old = [make(timestamp=WEEK) for make in (public, lambda **at: secret("old", **at))]
    key = {"id": "key", "secret": True, "content": GUESS + secrets_seed * " by the door"}
    deed = {"actor": "Tom", "effects": {"trust": -20}}
    calls = [
        ("configure_conversation", {"settings": {"reflect_after": 2}}),
        ("configure_gossip", {"settings": {"secret_trust": -100}}),
        ("define_memories", {"agent": "Mara", "memories": [secret("authored"), public()]}),
        (
            "define_group",
            {"group": "Guild", "lore": [secret("lore"), public()], "members": ["Mara", "Bram"]},
        ),
        ("add_memories", {"agent": "Mara", "memories": [*old, *talk, key]}),
        ("add_memory", {"agent": "Mara", "memory": secret("pin", pinned=True, importance=0.9)}),
        ("add_memory", {"agent": "Canaryspy", "memory": secret("spy")}),
        ("consolidate_old_memories", {"agent": "Mara"}),
        (
            "record_event",
            {"memory": secret("seen", importance=0.9), "witnesses": ["Mara", "Bram"], **deed},
        ),
        ("add_memory", {"agent": "Bram", "memory": public(timestamp=0, facts=[IN_THE_BARN])}),
        ("record_event", {"memory": public(id="fair"), "witnesses": ["Mara"], **deed}),
        ("record_event", {"memory": secret("gone"), "witnesses": ["Mara"], **deed}),
        ("tell", {"speaker": "Mara", "listener": "Wren", "id": "hush-seen"}),
        ("tell_lie", {"speaker": "Bram", "listener": "Mara", "memory": secret("lie"), **deed}),
        ("tell_lie", {"speaker": "Bram", "listener": "Mara", "memory": public(id="fib")}),
    ]
    for kind in ("seen", "gone"):
        cause = {"reason": f"canaryreason{kind}", "memory_id": f"hush-{kind}"}
        felt = {"agent": "Mara", "other": "Tom", "axis": "fear", "change": 30}
        calls.append(("adjust_feeling", felt | cause))
    calls += [
        ("forget_memory", {"agent": "Mara", "id": "hush-gone"}),
        ("update_memory", {"agent": "Mara", "id": "hush-talk0", "changes": {"confidence": 0.9}}),
    ]
    for (op, _), outcome in zip(calls, await backend.burst(calls), strict=True):
        assert not isinstance(outcome, FolkmindError), (op, outcome)
    await at_rest(backend)
    await do(
        backend,
        "converse",
        agent="Mara",
        speaker="Tom",
        text="Treasure?",
        id="private",
        options={"secret": True},
    )
    await do(backend, "wait_for_reply", id="private")
    await at_rest(backend)


async def secrets_of(backend):
    """Each secret's text, by holder and id."""
    found = {}
    for agent in await do(backend, "list_agents"):
        everything = {"include_consolidated": True}
        page = await do(backend, "get_memory_page", agent=agent, count=1000, filter=everything)
        found |= {(agent, each.id): each.content for each in page["memories"] if each.secret}
    return found
