import random

import msgpack
import pytest

from folkmind_protocol import limits
from folkmind_protocol.operations import OPERATIONS
from tests.sidecars import RawClient, refused

NAN = float("nan")


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def memory(**fields):
    return "add_memory", {"agent": "Mara", "memory": {"content": "x"} | fields}


@pytest.fixture
def raw(game, shared_sidecar, world_name):
    """Afterwards, checks that the world is unchanged and that both clients are still served."""
    game.add_memory("Mara", {"content": "untouched"})
    before = game.export_world()
    with RawClient(shared_sidecar.url) as client:
        client.hello(world=world_name)
        yield client
        assert client.call("count_memories", {"agent": "Mara"}) == 1
    assert game.export_world() == before


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (memory(content=5), "memory.content should be a valid string, got 5"),
        (memory(content=" "), "memory.content must not be blank"),
        (memory(content="a\0b"), "NUL"),
        (memory(content="x" * 32_769), "memory.content has 32769 characters; the limit is 32768"),
        (memory(importance=1.5), "memory.importance should be less than or equal to 1"),
        (memory(importance=NAN), "memory.importance should be a finite number"),
        (memory(importance="0.5"), "memory.importance should be a valid number"),
        (memory(importance=True), "memory.importance should be a valid number"),
        (memory(timestamp=float("inf")), "memory.timestamp"),
        (memory(timestamp=2**63), "memory.timestamp"),
        (memory(participants="Tom"), "memory.participants should be a valid list"),
        (memory(participants=["Tom", None]), "memory.participants[1]"),
        (memory(importanse=1), "did you mean 'importance'"),
        (memory(metadata={"x": [NAN]}), "memory.metadata contains nan"),
        (memory(metadata={"x": b"raw"}), "memory.metadata contains bytes"),
        (memory(metadata={"x": msgpack.ExtType(1, b"")}), "memory.metadata contains"),
        (memory(metadata=nested(40)), "nested more than 32"),
        (memory(metadata={"x": "y" * 70_000}), "the limit is 65536"),
        (("add_memory", {"agent": "Mara"}), "memory is required"),
        (("add_memory", {"agent": "", "memory": {"content": "x"}}), "agent must not be blank"),
        (("add_memory", {"agent": "Mara", "memory": "x"}), "memory should be a dictionary"),
        (("get_memories", {"agent": "Mara", "count": -1}), "count"),
        (("get_memories", {"agent": "Mara", "count": 2.5}), "count"),
        (("get_memories", {"agent": "Mara", "filter": {"tag": "x"}}), "did you mean 'tags'"),
        (("update_relationship", {"agent1": "a", "agent2": "b", "change": NAN}), "change"),
        (("advance_time", {"seconds": -1}), "seconds"),
        (("configure_world", {"settings": {"language": "elvish"}}), "settings.language"),
        (("subscribe", {"events": ["memory_add"]}), "did you mean 'memory_added'"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_bad_argument_is_named(raw, request_, cause):
    error = raw.call(*request_, seq=1)
    assert (error["code"], error["retryable"]) == ("invalid_argument", False)
    assert cause in error["message"]
    assert len(error["message"]) < 500


def test_whole_floats_count_as_integers(game):
    game.add_memory("Mara", {"content": "x", "timestamp": 7.9, "metadata": {1: 2}})
    (found,) = game.get_memories("Mara", 3.0)
    assert (found.timestamp, found.metadata) == (7, {"1": 2})


def test_an_unknown_operation_gets_a_suggestion(raw):
    error = raw.call("add_memmory")
    assert error["code"] == "unknown_operation"
    assert "'add_memory'" in error["message"]


def test_a_write_needs_a_sequence_number(raw):
    assert "seq" in raw.call(*memory())["message"]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (b"", "incomplete"),
        (b"\xc1", "starts no value"),
        (msgpack.packb({"id": 1, "op": "get_time"})[:-2], "incomplete"),
        (b"\x01\x02", "more bytes follow"),
        (b"\x91" * 5000, "nested too deeply"),
        (b"\xa2\xff\xfe", "not UTF-8"),
        (b"\x81\x90\x01", "as a key"),
        (b"\xdd\xff\xff\xff\xff", "exceeds"),
        (msgpack.packb([1, 2]), "should be a dictionary"),
        (msgpack.packb({"op": "get_time"}), "id is required"),
        ('{"op": "get_time"}', "binary"),
    ],
    ids=range(11),
)
def test_a_broken_message_is_named(raw, frame, cause):
    raw.socket.send(frame)
    tag, request_id, error = raw.receive()
    assert (tag, request_id, error["code"]) == (1, None, "malformed")
    assert cause in error["message"]


def test_an_oversized_request_is_refused(raw, game):
    args = {"agent": "Mara", "memories": [{"content": "x" * 30_000}] * 300}
    error = raw.call("add_memories", args, seq=1)
    assert error["code"] == "too_large"
    assert str(limits.MAX_REQUEST_BYTES) in error["message"]
    with refused("too_large"):
        game.add_memories(**args)


def test_no_mix_of_odd_values_makes_an_operation_fail_unexpectedly(shared_sidecar, world_name):
    chance = random.Random(7)
    odd = [None, True, -1, 0, 3, 0.5, NAN, 2**53, 10**13, "", "Mara", "Tom", "\n", "9" * 200, b"x"]
    odd += [[], ["Mara"], [{"content": "x"}], {}, {"content": "x"}, {"a.csv": b"\xff"}, {1: {}}]
    with RawClient(shared_sidecar.url) as client:
        client.hello(world=world_name)
        for seq in range(1, 2500):
            op, operation = chance.choice(list(OPERATIONS.items()))
            args = {
                name: "Mara" if name == "agent" else chance.choice(odd)
                for name, field in operation.model_fields.items()
                if field.is_required() or chance.random() < 0.3
            }
            outcome = client.call(op, args, seq=seq)
            assert not (isinstance(outcome, dict) and outcome.get("code") == "internal"), (op, args)
