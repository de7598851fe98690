"""What a prompt may draw on."""

from tests.sidecars import DAY


def test_a_pinned_memory_is_not_crowded_out_by_important_ones(game):
    game.add_memory("Mara", {"content": "I am the smith's daughter", "pinned": True})
    game.advance_time(DAY)
    game.add_memories("Mara", [{"content": f"Battle {n}", "importance": 0.9} for n in range(20)])
    assert "smith's daughter" in game.build_prompt("Mara")["text"]


def test_a_forgotten_rumour_does_not_return_as_the_reason_for_a_feeling(game):
    game.add_memory("Mara", {"id": "theft", "content": "Wren stole a goat", "source": "Tom"})
    game.adjust_feeling("Mara", "Wren", "trust", -30, memory_id="theft")
    game.forget_memory("Mara", "theft")
    text = game.build_prompt("Mara", {"other_agent": "Wren"})["text"]
    assert "Your trust toward Wren" in text
    assert "goat" not in text


def test_a_memory_of_invisible_characters_takes_no_line(game):
    game.add_memory("Mara", {"content": "\u200b"})
    assert game.build_prompt("Mara")["text"] == ""
