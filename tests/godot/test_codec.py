import json
import random
import struct

import msgpack

EDGES = [
    number
    for bits in (5, 7, 8, 15, 16, 31, 32, 63)
    for number in (2**bits - 1, 2**bits, -(2**bits), -(2**bits) - 1)
    if -(2**63) <= number < 2**63
]


def describe(value):
    match value:
        case None | bool():
            return value
        case int():
            return f"int {value}"
        case float():
            return f"float {struct.pack('=d', value).hex()}"
        case str():
            return f"text {value.encode().hex()}"
        case bytes():
            return f"bytes {value.hex()}"
        case list():
            return [describe(item) for item in value]
    return {"keys": describe(list(value)), "values": describe(list(value.values()))}


def random_text(rng):
    return "".join(rng.choices("ab é李🌉\n\ufeff\uff01", k=rng.choice([0, 1, 3, 10, 31, 32, 300])))


def random_value(rng, depth=0):
    size = rng.choice([0, 1, 2, 15, 16] if depth == 0 else [0, 1, 3])
    makers = [
        lambda: rng.choice([None, True, False, float("inf"), -0.0, *EDGES]),
        lambda: rng.randint(-(2**63), 2**63 - 1) >> rng.randrange(64),
        lambda: rng.uniform(-1, 1) * 10 ** rng.randint(-300, 300),
        lambda: random_text(rng),
        lambda: rng.randbytes(rng.choice([0, 5, 255, 256])),
        lambda: [random_value(rng, depth + 1) for _ in range(size)],
        lambda: {
            rng.choice([random_text(rng), rng.randint(-200, 200)]): random_value(rng, depth + 1)
            for _ in range(size)
        },
    ]
    return rng.choice(makers if depth < 4 else makers[:5])()


def through_godot(project, messages):
    run = project.run("codec.gd", "decode_and_encode", messages=[data.hex() for data in messages])
    return list(zip(messages, run["outcomes"], strict=True))


def assert_agrees(data, outcome):
    value = msgpack.unpackb(data, strict_map_key=False)
    assert outcome == {"error": "", "value": describe(value), "packed": msgpack.packb(value).hex()}


def test_the_codec_agrees_with_python_on_the_public_suite(project, test_data):
    suite = json.loads((test_data / "msgpack/msgpack-test-suite.json").read_bytes())
    cases = [(case, text) for group in suite.values() for case in group for text in case["msgpack"]]
    outcomes = through_godot(project, [bytes.fromhex(text.replace("-", "")) for _, text in cases])
    assert len(outcomes) > 200
    for (case, _), (data, outcome) in zip(cases, outcomes, strict=True):
        if "ext" in case or "timestamp" in case:
            assert "extension" in outcome["error"]
        elif int(case.get("bignum", 0)) >= 2**63:
            assert "64 bits" in outcome["error"]
        else:
            assert_agrees(data, outcome)


def test_the_codec_agrees_with_python_on_random_and_large_values(project):
    rng = random.Random(7)
    values = [random_value(rng) for _ in range(1500)] + EDGES
    for size in (65_535, 65_536):
        values += ["x" * size, b"x" * size, [1] * size, dict.fromkeys(range(size))]
    for data, outcome in through_godot(project, [msgpack.packb(value) for value in values]):
        assert_agrees(data, outcome)


def test_input_cut_at_any_byte_is_refused(project):
    value = {"李明": [*EDGES, 0.25, "🌉" * 20, b"bytes", {"a": [None, True, "é"]}], "n": 0.5}
    whole = [msgpack.packb(value), msgpack.packb(value, use_single_float=True)]
    cut = [data[:size] for data in whole for size in range(len(data))]
    huge_claims = [tag + b"\xff\xff\xff\xff" for tag in (b"\xdb", b"\xc6", b"\xdd", b"\xdf")]
    for data, outcome in through_godot(project, cut + huge_claims):
        assert "ends in the middle" in outcome["error"], data
        assert outcome["value"] is None


def test_over_deep_and_trailing_input_is_refused(project):
    too_deep = [b"\x91" * 64 + b"\x90", b"\x91" * 100_000 + b"\x01", b"\x81\x01" * 65 + b"\x01"]
    deepest, trailing, unused, *deep = through_godot(
        project, [b"\x91" * 64 + b"\x01", b"\x01\x01", b"\xc1", *too_deep]
    )
    assert_agrees(*deepest)
    assert "more bytes" in trailing[1]["error"]
    assert "0xC1" in unused[1]["error"]
    assert all("64 levels" in outcome["error"] for _, outcome in deep)


def test_godots_own_types_are_encoded_or_refused_by_name(project):
    run = project.run("codec.gd", "encode_godot_types")
    assert msgpack.unpackb(bytes.fromhex(run["packed"])) == [
        *("name", "Village/Mara", {"key": 1}, ["a"], ["a", "b"], [1, -300], [[1, 2]]),
        *([1, 2, 3], [1, 0.5, 0, 1]),
    ]
    causes = ["at[1] is of type Node", "key of type Vector2", "contains itself", "type Callable"]
    for (size, error), cause in zip(run["errors"], causes, strict=True):
        assert size == 0
        assert cause in error
