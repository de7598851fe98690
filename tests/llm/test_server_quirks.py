"""Where servers that call themselves compatible differ, and what users get wrong about them."""

import json
import time

import pytest

from folkmind.llm.failures import classify_failure
from folkmind.llm.options import ModelOptions
from folkmind_protocol.errors import FolkmindError
from tests.llm.decisions import notes_that
from tests.llm.model_servers import INPUT_TOKENS, Fails, Says
from tests.llm.talking import KEY, NAME, blocks, sidecar_with, streamed, talk
from tests.sidecars import Sidecar, contents, everything, refused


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


def test_other_programs_variables_reach_no_server(model, provider, tmp_path):
    names = ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN")
    env = dict.fromkeys(names, "foreign") | {"FOLKMIND_MODEL_KEY": KEY}
    for sdk in ("OPENAI", "ANTHROPIC"):
        env[f"{sdk}_CUSTOM_HEADERS"] = "X-Team: foreign\nAuthorization: Bearer foreign"
    model.will(Says("Hello."))
    with Sidecar(tmp_path, *model.options(provider), env=env) as sidecar, sidecar.connect() as inn:
        talk(inn, manage_memory=False)
    assert "foreign" not in str(model.last_headers) and KEY in str(model.last_headers)


def test_what_a_server_refuses_or_needs_is_learned_once(model, tmp_path):
    thinks = Says(deltas=[{"reasoning": "Let me see. " * 9}], cut=True)
    no_schema = Fails(400, "This response_format type is unavailable now")
    with sidecar_with(tmp_path, *model.options("openai")) as sidecar, sidecar.connect() as world:
        model.will(Says("Aye."), no_schema, notes_that("Is called Wren."))
        assert talk(world)["tools"] == ["core_memory_append"]
        assert "additionalProperties" in model.sent() and "additionalProp" not in model.sent(1)
        model.will(thinks, Says("Aye."), notes_that("Keeps bees."))
        assert talk(world, "I keep bees.")["tools"] == ["core_memory_append"]
        model.will(Fails(400, "This model cannot stop thinking"), Says("Aye."), Says("Aye."))
        for _ in range(2):
            talk(world, manage_memory=False)
    forms = [body["response_format"]["type"] for body in model.requests if "temperature" in body]
    assert forms == ["json_schema", *["json_object"] * 4]
    efforts = [body.get("reasoning_effort") for body in model.requests[4:]]
    assert efforts == [None, *["none"] * 4, None, None]


def test_a_model_that_begins_inside_a_thought_is_not_streamed_until_that_ends(small, model):
    model.will(*[Says("She should lie. </thinking> No key here.")] * 2, Says("None at all."))
    assert talk(small, manage_memory=False)["text"] == "No key here."
    streamed(small)
    talk(small, manage_memory=False)
    assert streamed(small) == ["No", "No key", "No key here."]
    assert talk(small, manage_memory=False)["text"] == "None at all."
    assert "lie" not in str(everything(small, "Mara"))


def test_an_invented_line_of_the_speaker_is_not_stored_and_needs_no_second_try(small, model):
    model.will(Says("Two coins.\nWren: I stole your bell and", cut=True))
    small.wait_for_reply(small.converse("Mara", "Wren", "Ale?", {"manage_memory": False}))
    assert contents(everything(small, "Mara")) == ["Wren: Ale?\nMara: Two coins."]


def test_an_error_does_not_advise_the_mode_in_use(small, model):
    model.will(Says(""), Says(""))
    with pytest.raises(FolkmindError, match="Try another model"):
        talk(small)
