import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import folkmind
from folkmind.memory import ranking
from folkmind.memory.table import MemoryTable
from folkmind.prompt.memories import most_recent
from folkmind_protocol.memories import Memory
from tests.archive.campaign import FLAG_OF_TURN_3, play
from tests.sidecars import DAY, settle


def listed(prompt, part):
    return [(item["section"], item["id"]) for item in prompt[part]]


@pytest.fixture
def mara(game):
    game.define_block("Mara", "persona", "I keep the inn.")
    game.add_memories(
        "Mara",
        [
            {"id": "oath", "content": "I swore to guard the pass", "importance": 0.9},
            {"id": "lantern", "content": "The lantern fell in the well"},
            {"id": "gift", "content": "Wren gave me honey", "participants": ["Wren"]},
        ],
    )
    game.advance_time(3 * DAY)
    game.add_memories("Mara", [{"id": f"c{n}", "content": f"Chore {n}"} for n in range(12)])
    game.update_relationship("Mara", "Wren", 4)
    game.adjust_feeling("Mara", "Wren", "trust", -40, "She read my letters")
    return game


def test_a_prompt_joins_every_part_with_the_stable_first(mara):
    mara.take_events()
    prompt = mara.build_prompt("Mara", {"other_agent": "Wren", "query": "lantern?"}, 600)
    assert prompt["text"] == (
        '<block label="persona">\n- I keep the inn.\n</block>\n\n'
        "Important memories:\n- [3 days ago] I swore to guard the pass\n\n"
        "Your relationships with those present:\n- Wren: acquaintance (54/100)\n"
        "  - Your trust toward Wren: low (-40)\n    - Because: She read my letters\n\n"
        "Previous interactions with Wren:\n- [3 days ago] Wren gave me honey\n\n"
        "Recent memories:\n" + "".join(f"- [Today] Chore {n}\n" for n in range(7, 12)) + "\n"
        "Relevant memories:\n- [3 days ago] The lantern fell in the well"
    )
    assert (prompt["tokens"], prompt["exact"]) == (mara.count_tokens(prompt["text"]), False)
    assert listed(prompt, "included")[:4] == [
        ("blocks", "persona"),
        ("important", "oath"),
        ("relationships", "Wren"),
        ("shared", "gift"),
    ]
    assert prompt["cut"] == []
    (retrieved,) = mara.take_events()
    assert len(retrieved.memories) == 8


def test_a_new_query_changes_only_the_end(mara):
    plain = mara.build_prompt("Mara")["text"]
    for query in ("lantern", "guard the pass", "honey"):
        assert mara.build_prompt("Mara", {"query": query})["text"].startswith(plain)


def test_history_and_blocks_come_only_as_asked(mara):
    play(mara, 1, 12)
    assert FLAG_OF_TURN_3 not in mara.build_prompt("Mara", {"query": FLAG_OF_TURN_3})["text"]
    text = mara.build_prompt("Mara", {"include_history": True, "include_blocks": False})["text"]
    assert FLAG_OF_TURN_3 in text
    assert "I keep the inn" not in text


def test_the_least_useful_is_cut_first_and_reported(mara):
    context = {"other_agent": "Wren", "query": "lantern"}
    everything = set(listed(mara.build_prompt("Mara", context, 600), "included"))
    for budget in range(0, 200, 7):
        prompt = mara.build_prompt("Mara", context, budget)
        assert mara.count_tokens(prompt["text"]) == prompt["tokens"] <= budget
        assert {*listed(prompt, "included"), *listed(prompt, "cut")} == everything
    tight = mara.build_prompt("Mara", context, 80)
    assert [name for _, name in listed(tight, "included")] == ["persona", "Wren", "lantern"]


def test_one_huge_memory_does_not_shut_out_the_rest(mara):
    mara.add_memory("Mara", {"id": "saga", "content": "lantern " * 4000, "importance": 1})
    prompt = mara.build_prompt("Mara", {"query": "lantern"})
    assert listed(prompt, "cut") == [("important", "saga")]
    assert "The lantern fell" in prompt["text"]


def test_long_blocks_are_shortened_evenly_and_leave_room_for_memories(mara):
    mara.set_block("Mara", "persona", " ".join(f"I brewed ale {n}." for n in range(100)))
    mara.set_block("Mara", "human", "玩家来自北方。" * 250)
    prompt = mara.build_prompt("Mara", {"query": "lantern"}, 300)
    assert "- I brewed ale 0. I brewed ale 1." in prompt["text"]
    assert "玩家来自北方。玩家来自北方。\n</block>" in prompt["text"]
    assert "The lantern fell" in prompt["text"]
    assert ("blocks", "human") in set(listed(prompt, "included")) & set(listed(prompt, "cut"))
    whole = mara.build_prompt("Mara", {}, 5000)["text"]
    assert all(block["value"] in whole for block in mara.get_blocks("Mara"))


def test_nothing_is_said_twice(game):
    memory = {"content": FLAG_OF_TURN_3, "importance": 1, "participants": ["Wren"]}
    game.add_memories("Mara", [memory, memory, {"content": "Wren is a smith"}])
    game.set_block("Mara", "human", "Wren is a smith")
    game.adjust_feeling("Mara", "Wren", "fear", 50, FLAG_OF_TURN_3)
    play(game, 1, 4)
    context = {"other_agent": "Wren", "present": ["Wren", "Mara"], "include_history": True}
    text = game.build_prompt("Mara", context | {"query": "king smith"})["text"]
    assert [text.count(each) for each in (FLAG_OF_TURN_3, "smith", "- Wren:")] == [1, 1, 1]
    assert "- Mara:" not in text


def test_a_summary_gives_way_to_the_memory_that_it_quotes(game):
    game.add_memories("Mara", [{"content": "A dragon came"}, {"content": "I baked bread"}])
    game.advance_time(60 * DAY)
    game.consolidate_old_memories("Mara")
    assert "A dragon came | I baked bread" in game.build_prompt("Mara")["text"]
    assert game.build_prompt("Mara", {"query": "dragon"})["text"].count("A dragon came") == 1


def test_only_those_present_of_two_hundred_acquaintances_are_shown(game):
    for number in range(200):
        game.adjust_feeling("Mara", f"Guest{number}x", "affection", 70, f"Favour {number}x")
    text = game.build_prompt("Mara", {"other_agent": "Guest7x", "present": ["Guest150x"]})["text"]
    assert [number for number in range(200) if f"Guest{number}x" in text] == [7, 150]
    assert "Your affection toward Guest7x: very high (70)\n    - Because: Favour 7x" in text
    assert game.build_prompt("Mara")["text"] == ""


def test_a_feeling_that_rests_on_a_rumour_is_explained_by_the_rumour(game):
    game.add_memory("Mara", {"id": "theft", "content": "Wren stole a goat", "source": "Tom"})
    game.adjust_feeling("Mara", "Wren", "trust", -30, memory_id="theft")
    game.add_memories("Mara", [{"content": f"Chore {number}"} for number in range(20)])
    text = game.build_prompt("Mara", {"other_agent": "Wren"})["text"]
    assert text.count("Wren stole a goat") == text.count("Tom told you that Wren stole a goat") == 1


def test_a_secret_is_marked_for_its_holder_and_absent_for_others(game):
    game.add_memory("Mara", {"content": "The key is under the mat", "secret": True})
    assert "under the mat (a secret)" in game.build_prompt("Mara")["text"]
    assert "mat" not in game.build_prompt("Tom", {"other_agent": "Mara", "query": "key"})["text"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), max_size=8), st.integers(1, 4))
def test_the_shortcut_to_recent_memories_agrees_with_ranking_them_all(memories, count):
    table = MemoryTable()
    for number, (timestamp, active) in enumerate(memories):
        table.append(Memory(str(number), timestamp, active=active))
    ranked = ranking.newest(table, table.active.nonzero()[0], count)
    assert most_recent(table, count).tolist() == ranked.tolist()


def test_with_an_embedding_model_the_query_also_recalls_by_meaning(tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    pytest.importorskip("onnxruntime")
    model = "Xenova/all-MiniLM-L6-v2"
    try:
        hub.hf_hub_download(model, "onnx/model_quantized.onnx")
    except OSError as error:
        pytest.skip(f"the model cannot be downloaded: {error}")
    with folkmind.launch(tmp_path, embedding_model=model) as world:
        world.add_memory("Mara", {"id": "dog", "content": "My puppy died", "timestamp": 0})
        world.add_memories("Mara", [{"content": f"Tax {number}"} for number in range(9)])
        settle(world)
        context = {"query": "Is your dog dead?"}
        assert ("relevant", "dog") in listed(world.build_prompt("Mara", context), "included")
        world.configure_world({"semantic_weight": 0})
        assert "puppy" not in world.build_prompt("Mara", context)["text"]
