import pytest

import folkmind
from folkmind.prompt.budget import Item, Section, fit
from folkmind.prompt.tokens import estimate_tokens
from tests.archive.campaign import play
from tests.prompt.letter_tokenizer import write_letter_tokenizer
from tests.sidecars import refused

SENTENCES = {
    "english": [
        "Ysolde Thornquist bartered 1,250 gold for a grimoire in Khazrendûm",
        "The blacksmith's apprentice mended the portcullis before the siege",
        'Wren said: "I\'d never sell it!" and left in a huff 😤',
    ],
    "chinese": [
        "铁匠的学徒在围城之前修好了吊闸",
        "阿梅用1250枚金币换来一卷《饕餮秘录》",
        "老王说：“魑魅魍魉都躲在磨坊里！”",
    ],
}


@pytest.fixture(scope="module")
def multilingual_tokenizer():
    hub = pytest.importorskip("huggingface_hub")
    try:
        return hub.hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json")
    except OSError as error:
        pytest.skip(f"the tokenizer cannot be downloaded: {error}")


def test_the_estimate_keeps_prompts_within_budget_for_a_real_tokenizer(
    game, multilingual_tokenizer, tmp_path
):
    play(game, 1, 20)
    with folkmind.launch(tmp_path, tokenizer=multilingual_tokenizer) as exact:
        assert exact.count_tokens("Hello world") == 2
        for language, sentences in SENTENCES.items():
            game.configure_prompts({"language": language})
            game.add_memories(language, [{"content": each} for each in sentences])
            for budget in range(40, 700, 20):
                context = {"include_history": budget > 200, "other_agent": "Wren"}
                prompt = game.build_prompt(language, context, budget)
                assert prompt["tokens"] / 2 < exact.count_tokens(prompt["text"]) <= budget


def test_a_named_tokenizer_counts_exactly(tmp_path):
    write_letter_tokenizer(tmp_path / "tokenizer.json")
    with folkmind.launch(tmp_path / "data", tokenizer=tmp_path) as world:
        world.add_memories("Mara", [{"content": f"Chore {number}"} for number in range(9)])
        prompt = world.build_prompt("Mara", {}, 70)
        assert prompt["exact"]
        assert prompt["tokens"] == len(prompt["text"]) == 70
        play(world, 1, 10)
        assert 250 < len(world.get_context_adaptive(10, 300)) <= 300


@pytest.mark.parametrize(("text", "cause"), [(None, "no such file"), ("{}", "not a usable")])
def test_a_tokenizer_that_cannot_be_loaded_stops_the_start(tmp_path, text, cause):
    file = tmp_path / "broken.json"
    if text:
        file.write_text(text)
    with refused("invalid_argument", "broken.json", cause):
        folkmind.launch(tmp_path / "data", tokenizer=file)


def test_the_budget_holds_when_the_whole_counts_for_more_than_its_parts():
    items = [Item(letter, f"\n{letter}", 1 - rank / 10) for rank, letter in enumerate("abcd")]
    fitted = fit([Section("letters", "", items)], 10, lambda text: len(text.split()) ** 2)
    assert (fitted.text, fitted.tokens) == ("a\nb\nc", 9)


def test_a_long_text_costs_what_its_lines_and_their_breaks_do():
    lines = ["Wren bought bread.", "", "他们昨天买了面包 🍞", "word " * 200, ""] * 3
    expected = sum(map(estimate_tokens, lines)) + len(lines) - 1
    assert estimate_tokens("\n".join(lines)) == expected
    assert estimate_tokens("\n" + "word " * 200) == 201
