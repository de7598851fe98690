import asyncio

from folkmind.runtime import exports
from folkmind.runtime.world import World
from folkmind.search.meaning import compact
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.services import Services
from tests.sidecars import HOUR, Sidecar, contents, settle
from tests.world.in_process import LocalClient

THEFT = "the thief stole my sword"
QUERY = "who took my blade?"
MEMORIES = [{"id": "theft", "content": THEFT}, {"id": "hens", "content": "fed the hens"}]


def stored_models(world):
    records = exports.read(world.export_world())
    return {record.key: record.value["model"] for record in records if record.kind == "embedding"}


def test_vectors_are_stored_follow_edits_and_are_made_again_for_another_model(folder):
    with Sidecar(folder / "data", f"--embedding-model={folder}") as sidecar:
        with sidecar.connect() as world:
            world.add_memories("Mara", MEMORIES)
            settle(world)
            assert contents(world.search_memories("Mara", QUERY)) == [THEFT]
            assert THEFT in world.call_tool("Mara", "archival_memory_search", {"query": QUERY})
            first = stored_models(world)
            assert set(first) == {"theft", "hens"}

            sidecar.restart()
            world.get_memories("Mara")  # Only a loaded character's vectors are looked at.
            settle(world)
            assert world.get_world_info()["commits"] == 1  # The flush alone: nothing was embedded.
            assert contents(world.search_memories("Mara", QUERY)) == [THEFT]

            with (folder / "tokenizer.json").open("a") as file:
                file.write("\n")
            sidecar.restart()
            world.get_memories("Mara")  # Only a loaded character's vectors are looked at.
            settle(world)
            second = stored_models(world)
            assert set(second) == set(first)
            assert set(second.values()).isdisjoint(first.values())

            world.update_memory("Mara", "theft", {"content": "it rained all night"})
            assert world.search_memories("Mara", QUERY) == []
            world.forget_memory("Mara", "hens")
            settle(world)
            assert set(stored_models(world)) == {"theft"}
            assert len(world.search_memories("Mara", "stormy wet weather")) == 1
        assert "WARNING" not in sidecar.log()


def test_a_missing_model_warns_once_and_words_still_serve(tmp_path):
    with Sidecar(tmp_path, f"--embedding-model={tmp_path / 'absent'}") as sidecar:
        with sidecar.connect() as world:
            for agent in ("Mara", "Tom"):
                world.add_memories(agent, MEMORIES)
                settle(world)
                assert contents(world.search_memories(agent, "sword")) == [THEFT]
        assert sidecar.log().count("WARNING") == 1
        assert "absent" in sidecar.log()


class HeldModel:
    """The real model, whose background work waits until it is let go."""

    is_loading = False

    def __init__(self, embedder):
        self.identity = embedder.identity
        self.started, self.released = asyncio.Event(), asyncio.Event()
        self._embedder = embedder

    async def loaded(self):
        pass

    async def embed(self, texts):
        self.started.set()
        await self.released.wait()
        return [await self.embed_query(text) for text in texts]

    async def embed_query(self, text):
        return compact(self._embedder.embed([text])[0])


async def test_no_write_waits_for_embedding_and_a_late_vector_of_old_text_is_dropped(
    embedder, tmp_path
):
    model = HeldModel(embedder)
    world = World("w", SqliteStorage(tmp_path).store("w"), Services(sentence_model=model))
    client = LocalClient(world)
    await client.call("add_memories", agent="Mara", memories=MEMORIES)
    await model.started.wait()
    await client.call("update_memory", agent="Mara", id="theft", changes={"content": "it rained"})
    model.released.set()
    while (await client.call("get_world_info"))["pending_jobs"]:
        await asyncio.sleep(0.01)
    assert await client.call("search_memories", agent="Mara", query=QUERY) == []
    await world.close()


def test_one_telling_memory_outlasts_50_000_later_ones_and_their_consolidations(sidecar):
    telling = {"content": "Wren hid the key under the anvil", "importance": 0.1}
    with sidecar.connect(timeout=120) as game:
        game.set_time(0)
        game.add_memory("Mara", telling)
        for _ in range(50):
            game.advance_time(100 * HOUR)
            game.add_memories("Mara", [{"content": "Wren hid from the rain"}] * 1000)
        assert game.count_memories("Mara") <= 1000
        (found,) = game.search_memories("Mara", "where did Wren hide the key?", 1)
        assert (found.content, found.active) == (telling["content"], False)
