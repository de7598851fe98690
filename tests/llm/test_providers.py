import socket
import sys
from dataclasses import replace

import pytest

import folkmind
from folkmind.llm.model import ServedModel
from folkmind.llm.options import ModelOptions
from tests.llm.decisions import notes_that
from tests.llm.model_servers import Fails, ModelServer, Says
from tests.llm.talking import (
    KEY,
    NAME,
    blocks,
    is_untouched,
    sidecar_with,
    streamed,
    talk,
    turn_events,
)
from tests.sidecars import contents, everything, refused

OVERFLOWS = {
    "openai": Fails(400, "request (5000 tokens) is too large", "exceed_context_size_error"),
    "anthropic": Fails(400, "prompt is too long: 210000 tokens > 200000", "invalid_request_error"),
}


def test_a_turn_streams_its_reply_runs_tools_and_remembers_the_exchange(either, model):
    model.will(Says("Welcome!", [NAME]), Says("Sit down, Wren. 请坐。 Ale?"))
    turn = either.converse("Mara", "Player", "I am Wren.", {"location": "inn"})
    reply = either.wait_for_reply(turn)
    text = "Welcome! Sit down, Wren. 请坐。 Ale?"
    memory, claim = everything(either, "Mara")
    assert reply == {
        "text": text,
        "memory_id": memory.id,
        "tools": ["core_memory_append"],
        "input_tokens": 200,
        "output_tokens": 20,
        "warning": "",
        "directions": [],
        "actions": [],
        "feelings": {},
    }
    assert (memory.content, memory.location) == (f"Player: I am Wren.\nMara: {text}", "inn")
    assert blocks(either)["human"] == "Is called Wren."
    assert (claim.source, claim.facts[0]["value"]) == ("Player", "Is called Wren.")
    *pieces, end = turn_events(either)
    assert len(pieces) > 1 and "".join(each.piece for each in pieces) == text
    assert (end.event, end.id, end.agent, end.reply) == ("reply_finished", turn, "Mara", reply)
    assert "Saved in the block" in model.sent()


def test_a_search_and_a_broken_call_are_both_answered(either, model):
    either.add_memory("Mara", {"content": "The toll is two coppers"})
    calls = [("archival_memory_search", {"query": "toll"}), ("core_memory_append", '{"label": "hu')]
    model.will(Says("", calls), Says("Two coppers."))
    assert talk(either, "How much?")["tools"] == []
    assert "best match first" in model.sent() and "not valid JSON" in model.sent()


def test_the_tool_loop_ends_though_the_model_never_stops_calling(either, model, provider):
    search = Says("", [("archival_memory_search", {"query": "Wren"})])
    model.will(search, search, search, Says("Hello.", [NAME]))
    assert talk(either)["text"] == "Hello."
    last = model.requests[-1]
    assert "tools" not in last if provider == "openai" else last["tool_choice"] == {"type": "none"}
    assert blocks(either)["human"] == ""


def test_calls_with_no_id_and_object_arguments_work_and_missing_usage_is_estimated(inn, model):
    note = ("archival_memory_insert", {"content": "Wren came by"})
    model.will(Says("", [NAME, note], sloppy=True), Says("Hello.", sloppy=True))
    reply = talk(inn)
    assert reply["tools"] == ["core_memory_append", "archival_memory_insert"]
    assert reply["input_tokens"] > 1000 and reply["output_tokens"] > 10


def test_a_loading_model_is_waited_for(either, model):
    model.will(*[Fails(503, "Loading model", "unavailable_error")] * 3, Says("Hello."))
    assert talk(either)["text"] == "Hello."


def test_a_server_that_keeps_failing_leaves_none_of_the_turns_edits(either, model):
    model.will(Says("", [NAME]), *[Fails(500, "out of memory")] * 3)
    with refused("model_unavailable", "out of memory"):
        talk(either)
    assert turn_events(either)[-1].error["code"] == "model_unavailable"
    assert is_untouched(either)
    assert either.get_token_use("Mara")["input_tokens"] == 100


def test_a_stream_that_breaks_off_starts_again(either, model):
    model.will(Says("Good day. And", breaks_off=True), Says("Hello. Sit."))
    assert talk(either)["text"] == "Hello. Sit."
    assert streamed(either) == ["Good day.", "Hello.", "Hello. Sit."]


def test_an_overflow_is_retried_with_less_and_then_reported(either, model, provider):
    either.add_memories("Mara", [{"content": f"Wren sold {n} jars of honey"} for n in range(60)])
    model.will(OVERFLOWS[provider], Says("Hello."), *[OVERFLOWS[provider]] * 2)
    assert talk(either)["text"] == "Hello."
    assert len(model.sent(1)) < len(model.sent(0)) - 500
    with refused("context_overflow", "context size"):
        talk(either)
    assert len(everything(either, "Mara")) == 61


def test_a_cut_reply_is_retried_with_more_room_and_then_reported(either, model):
    model.will(Says("The prices are as", cut=True), Says("Two coppers."))
    assert talk(either, "How much?")["text"] == "Two coppers."
    assert [body["max_tokens"] for body in model.requests] == [300, 600]
    model.will(*[Says("Well", [NAME], cut=True)] * 2)
    with refused("bad_reply", "cut short"):
        talk(either)
    assert contents(everything(either, "Mara")) == ["Player: How much?\nMara: Two coppers."]
    assert blocks(either)["human"] == ""


def test_the_key_reaches_the_provider_and_nothing_else(either, model, provider, sidecar_for):
    model.will(Says("Hello."), Fails(401, f"Wrong key: {KEY}. Or {KEY[:8]}***{KEY[-4:]}."))
    talk(either)
    assert KEY in str(model.last_headers)
    with refused("model_refused", "FOLKMIND_MODEL_KEY", "Wrong key: [key] Or [key]"):
        talk(either)
    either.save_slot("one")
    files = [path for path in sidecar_for(provider, "tools").data.rglob("*") if path.is_file()]
    assert not [path for path in files if path.stat().st_size and KEY.encode() in path.read_bytes()]


def test_a_redirect_is_not_followed(either, model, provider):
    with ModelServer() as other:
        model.will(Fails(307, "Moved", headers={"Location": f"{other.url('openai')}/messages"}))
        with refused("model_refused", "307"):
            talk(either)
        assert not other.requests


def test_anthropic_is_given_the_schema_of_a_decision(model, sidecar_for, world_name):
    model.will(Says("Hello."), notes_that("Is called Wren."))
    with sidecar_for("anthropic", "decision").connect(world_name) as world:
        assert talk(world)["tools"] == ["core_memory_append"]
    assert model.requests[2]["output_config"]["format"]["schema"]["required"] == ["facts", "about"]


def test_anthropics_thoughts_go_back_to_it_and_not_to_the_player(model, sidecar_for, world_name):
    model.will(Says("", [NAME], thought="A new name."), Says("Hello."))
    with sidecar_for("anthropic", "tools").connect(world_name) as world:
        assert talk(world)["text"] == "Hello."
    thought = model.requests[1]["messages"][1]["content"][0]
    assert thought == {"type": "thinking", "thinking": "A new name.", "signature": "sig"}


def test_launch_sets_the_time_out_and_extra_fields_and_a_dead_server_is_named(tmp_path):
    extra = {"top_p": 0.5, "stream_options": None}
    with ModelServer() as server, socket.socket() as keeper:
        chosen = {"name": "m", "url": server.url("openai"), "timeout": 2, "options": extra}
        with folkmind.launch(tmp_path, model=chosen) as world:
            server.will_hold("Well")
            with refused("model_unavailable", "--model-timeout"):
                talk(world)
            assert server.requests[0]["top_p"] == 0.5 and "stream_options" not in server.requests[0]
            server.__exit__()
            # The port stays this test's, but nothing listens on it.
            keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            keeper.bind(server.server_address)
            with refused("model_unavailable", f"127.0.0.1:{server.server_port}"):
                talk(world)
            assert is_untouched(world)


def test_a_model_without_a_url_fails_turns_and_nothing_else(tmp_path):
    with sidecar_with(tmp_path, "--model=m") as sidecar, sidecar.connect() as world:
        info = world.get_model_info()
        assert (info["name"], info["usable"]) == ("m", False) and "--model-url" in info["problem"]
        with refused("no_model", "--model-url"):
            talk(world)
        assert world.add_memory("Mara", {"content": "Still here"})


def test_a_sound_model_is_usable(inn):
    assert inn.get_model_info() == {"name": "m", "usable": True, "problem": ""}


async def test_a_missing_sdk_is_known_before_and_after_the_attempt_to_import_it(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.delitem(sys.modules, "folkmind.llm.openai_provider", raising=False)
    served = ServedModel(ModelOptions("m", "openai", model.url("openai"), "", 30, "", ""))
    early = served.problem
    await served.close()
    assert "It needs openai" in early and served.problem == early


def test_converse_without_a_model_says_how_to_get_one(world):
    info = world.get_model_info()
    assert (info["name"], info["usable"]) == ("", False) and "--model" in info["problem"]
    with refused("no_model", "--model"):
        world.converse("Mara", "Player", "Hello", id="first")
    with refused("no_model", "--model"):
        world.wait_for_reply("first")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"provider": "ollama"}, "--model-provider"),
        ({"mode": "json"}, "--model-mode"),
        ({"url": "127.0.0.1/v1"}, "--model-url"),
        ({"url": "http://[::1"}, "--model-url"),
        ({"timeout": 0}, "--model-timeout"),
        ({"extra": "[1]"}, "--model-options"),
        ({"provider": "anthropic"}, "FOLKMIND_MODEL_KEY"),
        ({"key": "a\nb"}, "FOLKMIND_MODEL_KEY"),
    ],
)
def test_a_wrong_option_is_named(change, named, model):
    sound = ModelOptions("m", "openai", model.url("openai"), "", 30, "", "")
    sound.check()
    with refused("no_model", named):
        replace(sound, **change).check()
