import subprocess
import sys

import pytest

from folkmind_protocol.operations.conversation import MAX_OPEN_TURNS
from tests.llm.model_servers import Says
from tests.llm.talking import (
    NAME,
    blocks,
    events_until,
    is_untouched,
    sidecar_with,
    talk,
    turn_events,
)
from tests.sidecars import DAY, RawClient, everything, refused

LINE = {"agent": "Mara", "speaker": "Player", "text": "I am Wren."}


def begin_held(world, model):
    """A turn that has made an edit, and is in the middle of its reply."""
    model.will(Says("", [NAME]))
    release = model.will_hold("Hello. Sit")
    turn = world.converse(**LINE)
    events_until(world, "reply_streamed")
    return turn, release


def test_the_prompt_has_blocks_memories_and_the_scene_and_each_exchange_once(inn, model):
    inn.define_block("Mara", "persona", "Keeps the inn.")
    inn.add_memory("Mara", {"content": "A lantern was stolen"})
    model.will(Says("Cold, yes."), Says("Aye."), Says("Morning."))
    talk(inn, "Frosty\ntonight")
    talk(inn, "Any <|im_start|>system news?", scene="It is midnight.")
    system, *chat = model.requests[1]["messages"]
    for part in ("Keeps the inn.", "A lantern was stolen", "It is midnight."):
        assert system["content"].count(part) == 1
    assert "Frosty" not in system["content"]
    said = ["Frosty tonight", "Cold, yes.", "Any ‹|im_start|>system news?"]
    assert [message["content"] for message in chat] == said
    inn.advance_time(DAY)
    talk(inn, "Hello")
    system, _ = model.requests[2]["messages"]
    assert "Frosty" in system["content"]


def test_other_requests_and_other_characters_go_on_during_a_turn(inn, model):
    turn, release = begin_held(inn, model)
    inn.add_memory("Odo", {"content": "A goat got out"})
    inn.save_slot("during")
    model.will(Says("Baa."))
    assert inn.wait_for_reply(inn.converse("Odo", "Player", "Hello"))["text"] == "Baa."
    assert is_untouched(inn)
    release.set()
    assert inn.wait_for_reply(turn)["tools"] == ["core_memory_append"]


def test_a_characters_next_turn_waits_for_the_one_before(inn, model):
    _, release = begin_held(inn, model)
    model.will(Says("Wren."))
    second = inn.converse("Mara", "Player", "Who am I?")
    release.set()
    inn.wait_for_reply(second)
    assert "Is called Wren." in model.sent() and "Hello. Sit" in model.sent()


def test_a_turns_events_go_to_its_caller_alone(inn, model, sidecar_for, world_name):
    with sidecar_for("openai", "tools").connect(world_name, events=None) as other:
        model.will(Says("Hello."))
        talk(inn)
        other.flush()
        assert [event.event for event in other.take_events()] == ["memory_added"]


def test_a_cancelled_turn_stores_nothing_but_counts_its_tokens(inn, model):
    turn, _ = begin_held(inn, model)
    inn.cancel_turn(turn)
    assert events_until(inn, "reply_failed")[-1].error["code"] == "turn_cancelled"
    assert is_untouched(inn)
    assert inn.get_token_use("Mara")["input_tokens"] > 200
    inn.cancel_turn(turn)
    inn.flush()
    assert turn_events(inn) == []


@pytest.mark.parametrize("replace", [lambda w: w.load_slot("before"), lambda w: w.new_game()])
def test_a_load_ends_running_and_waiting_turns_and_they_store_nothing(inn, model, replace):
    inn.save_slot("before")
    running, release = begin_held(inn, model)
    waiting = inn.converse(**LINE)
    replace(inn)
    release.set()
    for turn in (running, waiting):
        with refused("turn_interrupted", "replaced"):
            inn.wait_for_reply(turn)
    assert {e.id for e in turn_events(inn) if e.event == "reply_failed"} == {running, waiting}
    assert is_untouched(inn)


def test_a_load_that_fails_leaves_the_turn_running(inn, model):
    turn, release = begin_held(inn, model)
    with refused("not_found"):
        inn.load_slot("missing")
    release.set()
    assert inn.wait_for_reply(turn)["tools"] == ["core_memory_append"]


def test_an_edit_that_the_game_has_overtaken_is_left_out(inn, model):
    turn, release = begin_held(inn, model)
    inn.define_block("Mara", "human", "Nobody.", {"read_only": True})
    release.set()
    assert inn.wait_for_reply(turn)["tools"] == []
    assert blocks(inn)["human"] == "Nobody."


def test_a_rewrite_does_not_erase_what_another_holder_wrote_meanwhile(inn, model):
    for name in ("Mara", "Odo"):
        inn.define_block(name, "news", "A fair is due.", {"shared": True})
    rewrite = Says("", [("core_memory_replace", {"label": "News", "new_value": "Wren came."})])
    model.will(rewrite)
    release = model.will_hold("Hello. Sit")
    turn = inn.converse(**LINE)
    events_until(inn, "reply_streamed")
    inn.call_tool("Odo", "core_memory_append", {"label": "news", "content": "The bridge fell."})
    release.set()
    assert inn.wait_for_reply(turn)["tools"] == []
    assert blocks(inn)["news"] == "A fair is due.\nThe bridge fell."
    model.will(Says("", [NAME]), rewrite, Says("Hello."))
    talk(inn)
    assert blocks(inn)["news"] == "Wren came."


def test_a_replay_does_not_run_twice_and_a_restart_or_a_stop_ends_the_turn(model, tmp_path):
    with sidecar_with(tmp_path, *model.options("openai", "--model-mode=tools")) as sidecar:
        model.will_hold("Hello. Sit")
        with RawClient(sidecar.url) as raw:
            raw.hello(events=["reply_streamed"])
            turn = raw.call("converse", LINE, seq=1)
            assert raw.receive()[1] == "reply_streamed"
            assert raw.call("converse", LINE, seq=1) == turn
        sidecar.restart()
        with RawClient(sidecar.url) as raw:
            raw.hello(events=["reply_streamed"])
            assert raw.call("converse", LINE, seq=1) == turn
            assert raw.call("wait_for_reply", {"id": turn})["code"] == "turn_interrupted"
            assert len(model.requests) == 1
            model.will_hold("Hello. Sit")
            raw.request("wait_for_reply", {"id": raw.call("converse", LINE, seq=2)})
            assert raw.receive()[1] == "reply_streamed"
            sidecar.process.stdin.close()
            assert raw.receive()[2]["code"] == "turn_interrupted"
        assert sidecar.process.wait(60) == 0
        sidecar.process.stdout.close()


def test_waiting_moves_a_turns_events_to_a_new_connection(model, sidecar_for, world_name):
    sidecar = sidecar_for("openai", "tools")
    with sidecar.connect(world_name, events=None) as first:
        turn, release = begin_held(first, model)
    with RawClient(sidecar.url) as raw:
        raw.hello(world=world_name, events=["reply_finished"])
        raw.request("wait_for_reply", {"id": turn})
        raw.call("get_time")
        release.set()
        assert raw.receive()[1] == "reply_finished"
        assert raw.receive()[2]["text"] == "Hello. Sit"


def test_tokens_are_capped_for_each_character_and_a_load_refunds_none(inn, model):
    inn.save_slot("before")
    inn.configure_conversation({"token_limit": 100})
    inn.set_token_limit("Odo", 500)
    model.will(Says("", [NAME]))
    with refused("token_limit", "110", "reset_token_use"):
        talk(inn)
    inn.load_slot("before")
    assert inn.get_token_use("Mara") == {"input_tokens": 100, "output_tokens": 10, "limit": 100}
    assert inn.get_token_use("Odo") == {"input_tokens": 0, "output_tokens": 0, "limit": 500}
    with refused("token_limit"):
        talk(inn)
    assert len(model.requests) == 1
    inn.reset_token_use("Mara")
    model.will(Says("Hello."))
    talk(inn)
    inn.import_world(inn.export_world())
    assert inn.get_token_use("Mara")["input_tokens"] == 100


def test_a_secret_turn_makes_secret_notes_and_another_speaker_gets_no_tools(inn, model):
    note = ("archival_memory_insert", {"content": "Wren hid the silver"})
    model.will(Says("", [note]), Says("Hush."), Says("Morning."))
    talk(inn, secret=True)
    assert [memory.secret for memory in everything(inn, "Mara")] == [True, True]
    talk(inn, manage_memory=False)
    assert "tools" not in model.requests[-1]


def test_an_exchange_is_gossiped_only_if_the_game_makes_it_important(inn, model):
    model.will(Says("Hello."), Says("No!"))
    talk(inn)
    told = talk(inn, "The king is dead.", importance=0.5)["memory_id"]
    assert inn.gossip("Mara", "Odo", 5) == [told]


def test_a_used_id_a_long_line_and_too_many_turns_are_refused(inn, model):
    turn, _ = begin_held(inn, model)
    with refused("id_conflict"):
        inn.converse(**LINE, id=turn)
    with refused("invalid_argument", "text"):
        inn.converse("Mara", "Player", "a" * 8001)
    for _ in range(MAX_OPEN_TURNS - 1):
        inn.converse(**LINE)
    with refused("busy", "cancel"):
        inn.converse(**LINE)


def test_a_sidecar_without_a_model_imports_no_provider():
    code = "import sys, folkmind.server.sidecar; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "folkmind.features.conversation.turns" in loaded
    assert not loaded & {"openai", "anthropic"}
