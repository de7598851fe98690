import asyncio

from folkmind.runtime.world import World
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.services import Services
from tests.secrets.village import WordVectors, at_rest, do
from tests.sidecars import contents, everything
from tests.world.in_process import LocalClient


def author(game):
    game.define_memories("Mara", [{"content": "I bake"}])
    game.define_group("Guild", [{"content": "Dues are due"}], ["Mara", "Tom"])


def test_a_character_goes_and_what_others_know_of_it_stays(game):
    author(game)
    theft = game.record_event({"content": "Tom stole"}, ["Mara"], "Tom", {"trust": -20})
    game.tell("Mara", "Ann", theft)
    game.adjust_feeling("Ann", "Mara", "trust", 10)
    game.set_block("Mara", "human", "Is kind")
    game.update_relationship("Mara", "Ann", 2)
    game.update_relationship("Tom", "Ann", 2)
    game.save_slot("before")
    game.load_slot("before")
    game.take_events()

    game.forget_agent("Mara")
    assert [(event.event, event.agent) for event in game.take_events()] == [
        ("agent_forgotten", "Mara")
    ]
    for _ in ("in memory", "from the store"):
        assert game.list_agents() == ["Ann", "Tom"]
        assert everything(game, "Mara") == []
        assert game.list_feelings("Mara") == {}
        assert not any(block["value"] for block in game.get_blocks("Mara"))
        assert game.list_group_members("Guild") == ["Tom"]
        assert game.list_relationships() == [{"agent1": "Ann", "agent2": "Tom", "score": 52}]
        assert game.who_knows(theft) == ["Ann"]
        assert [step["forgotten"] for step in game.trace_memory("Ann", theft)] == [False, True]
        assert game.get_feelings("Ann", "Mara")["axes"]["trust"] == 10
        game.import_world(game.export_world())
    game.load_slot("before")
    assert game.who_knows(theft) == ["Ann", "Mara"]


def test_only_a_new_game_brings_back_what_was_authored(game):
    author(game)
    game.forget_agent("Mara")
    author(game)
    game.add_memory("Mara", {"content": "I am new here"})
    assert contents(everything(game, "Mara")) == ["I am new here"]
    game.new_game()
    assert contents(everything(game, "Mara")) == ["I bake", "Dues are due"]


def test_forgetting_a_stranger_does_nothing(game):
    game.forget_agent("Nobody")
    assert game.take_events() == []


async def test_background_work_in_hand_leaves_no_record_of_the_character(tmp_path):
    begun, may_end = asyncio.Event(), asyncio.Event()

    class SlowVectors(WordVectors):
        async def embed(self, texts):
            begun.set()
            await may_end.wait()
            return await super().embed(texts)

    store = SqliteStorage(tmp_path).store("test")
    world = World("test", store, Services(sentence_model=SlowVectors()))
    await world.open()
    client = LocalClient(world)
    await do(client, "add_memory", agent="Mara", memory={"content": "I bake"})
    await begun.wait()
    await do(client, "forget_agent", agent="Mara")
    may_end.set()
    await do(client, "add_memory", agent="Tom", memory={"content": "I fish"})
    await at_rest(client)
    assert [record async for page in store.load("agent:Mara") for record in page] == []
    await world.close()


async def test_a_summary_in_hand_does_not_take_the_job_of_a_new_character_of_that_name(tmp_path):
    begun, may_end = asyncio.Event(), asyncio.Event()

    class SlowHighlighter:
        async def choose(self, texts, importances, count):
            begun.set()
            await may_end.wait()
            return [0]

    async def consolidate(word):
        old = [{"content": f"{word} {n}", "timestamp": 0} for n in range(10)]
        await do(client, "add_memories", agent="Mara", memories=old)
        await do(client, "consolidate_old_memories", agent="Mara")

    world = World("test", SqliteStorage(tmp_path).store("test"), Services(SlowHighlighter()))
    await world.open()
    client = LocalClient(world)
    await consolidate("Baked")
    await begun.wait()
    await do(client, "forget_agent", agent="Mara")
    await consolidate("Fished")
    may_end.set()
    await at_rest(client)
    (summary,) = await do(client, "get_memories", agent="Mara")
    assert not summary.metadata["draft"]
    assert "Fished 0" in summary.content and "Baked" not in summary.content
    await world.close()
