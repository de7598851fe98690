"""Where servers that call themselves compatible differ, and what users get wrong about them."""

import json
import time

import pytest

from folkmind.llm.failures import classify_failure
from folkmind.llm.options import ModelOptions
from tests.llm.model_servers import INPUT_TOKENS, Fails, Says
from tests.llm.talking import KEY, NAME, blocks, talk
from tests.sidecars import refused


def call_piece(arguments, **fields):
    function = {"name": NAME[0], "arguments": arguments}
    return {"tool_calls": [{"index": 0, "id": "a", "function": function, **fields}]}


def test_an_emoji_whose_halves_come_in_two_chunks_is_whole(inn, model):
    halves = ['{"label": "human", "text_to_append": "Wren \ud83d', '\udc26"}']
    words = [{"content": "Hello \ud83d"}, {"content": "\ude00"}]
    model.will(Says(deltas=list(map(call_piece, halves))), Says(deltas=words))
    assert talk(inn)["text"] == "Hello 😀"
    assert blocks(inn)["human"] == "Wren 🐦"


def test_reasoning_and_a_calls_signature_go_back_with_its_result(inn, model):
    signature = {"google": {"thought_signature": "sig"}}
    deltas = [{"reasoning_content": part} for part in ("A new", " name.")]
    deltas.append(call_piece(json.dumps(NAME[1]), extra_content=signature))
    model.will(Says(deltas=deltas), Says("Hello."))
    assert talk(inn)["text"] == "Hello."
    sent = model.requests[1]["messages"][-2]
    assert sent["reasoning_content"] == "A new name."
    assert sent["tool_calls"][0]["extra_content"] == signature


def test_content_in_parts_is_read_without_its_thoughts(inn, model):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    model.will(Says(", Wren.", deltas=[{"content": [thought, {"type": "text", "text": "Hello"}]}]))
    assert talk(inn)["text"] == "Hello, Wren."


def test_a_usage_of_zero_is_estimated(inn, model):
    model.will(Says("Hello.", counts_nothing=True))
    reply = talk(inn)
    assert reply["input_tokens"] > 1000 and reply["output_tokens"] > 0


def test_input_tokens_may_come_at_the_end(either, model):
    model.will(Says("Hello.", counts_late=True))
    assert talk(either)["input_tokens"] == INPUT_TOKENS


@pytest.mark.parametrize("status", [200, 404])
def test_a_wrong_path_is_explained_and_logged(either, model, provider, sidecar_for, status):
    model.will(Fails(status, f"No endpoint for {KEY} ({status})"))
    with refused("model_refused", "The URL stops before", f"No endpoint for [key] ({status})"):
        talk(either)
    assert f"[key] ({status})" in sidecar_for(provider, "tools").log()


def test_waiting_for_a_loading_model_uses_up_no_retries(inn, model):
    model.will(*[Fails(503, "Loading model")] * 2, Fails(500, "Not yet"), Says("Hello."))
    assert talk(inn)["text"] == "Hello."


def test_a_rate_limits_pause_is_kept_unless_it_is_too_long(inn, model):
    model.will(Fails(429, "Slow down", headers={"Retry-After": "1"}), Says("Hello."))
    started = time.monotonic()
    talk(inn)
    assert time.monotonic() - started > 0.9
    model.will(Fails(429, "Come back tomorrow", headers={"Retry-After": "86400"}))
    with refused("model_unavailable", "tomorrow"):
        talk(inn)


@pytest.mark.parametrize(
    ("key", "said", "shown"),
    [
        ("ollama", "model llama3 not found", "model llama3 not found"),
        ("sk-no-key-required", "a model is required", "a model is required"),
        ("pw1", "wrong key 'pw1'", "wrong key [key]"),
        (KEY, f"wrong key sk-...{KEY[-4:]}", "wrong key [key]"),
        (KEY, f"the key ends in {KEY[-4:]}", "the key ends in [key]"),
    ],
)
def test_a_key_is_hidden_but_not_the_words_that_end_like_it(key, said, shown, model):
    options = ModelOptions("m", "openai", model.url("openai"), "", 30, "", key)
    error = Exception()
    error.status_code, error.body = 400, {"error": {"message": said}}
    assert classify_failure(error, options).error.message.endswith(f"It said: {shown}")


def test_another_programs_variable_does_not_choose_anthropics_server(model, monkeypatch):
    from folkmind.llm.anthropic_provider import AnthropicProvider  # Slow to import.

    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url("anthropic"))
    # Only built, never asked.
    provider = AnthropicProvider(ModelOptions("m", "anthropic", "", "", 30, "", KEY))
    assert provider._client.base_url.host == "api.anthropic.com"
