import json
import random

import pytest

from folkmind.runtime import exports
from tests.sidecars import contents, everything, refused

STORED = {"content": "x", "timestamp": 0, "order": 0}


@pytest.fixture
def played(game):
    game.configure_world({"memory_limit": 30})
    game.define_memories("Mara", [{"content": "I bake"}])
    game.add_memory("李明", {"content": "桥塌了", "metadata": {"z": 0.1, "a": [2**62]}})
    game.update_relationship("Mara", "李明", 7)
    game.advance_time(5)
    return game


@pytest.fixture
def other(shared_sidecar, world_name):
    with shared_sidecar.connect(world_name + " elsewhere", events=None) as other:
        yield other


def readable(world):
    return json.loads("".join(exports.document_lines(exports.read(world.export_world()))))


def test_a_world_moves_whole_through_a_json_save(played, other):
    other.add_memory("Stranger", {"content": "replaced"})
    exported = played.export_world()
    assert exported.isascii()
    other.import_world(json.loads(json.dumps({"memory": exported}))["memory"])
    assert other.take_events()[-1].cause == "import_world"
    assert other.export_world() == exported
    assert everything(other, "李明") == everything(played, "李明")
    assert other.list_agents() == ["Mara", "李明"]
    other.new_game()
    assert contents(other.get_memories("Mara")) == ["I bake"]


def test_an_import_leaves_the_running_games_own_settings(played, other):
    other.configure_world({"memory_limit": 99})
    other.import_world(played.export_world())
    assert other.get_world_info()["settings"]["memory_limit"] == 99


def test_a_world_larger_than_any_ordinary_request_travels_in_parts(game, other):
    noise = random.Random(0)
    for _ in range(4):
        notes = [{"noise": noise.randbytes(30_000).hex()} for _ in range(60)]
        game.add_memories("A", [{"content": "x", "metadata": note} for note in notes])
    exported = game.export_world()
    assert len(exported) > 8 * 2**20
    other.import_world(exported)
    assert everything(other, "A") == everything(game, "A")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: text[:60] + text[60:80].swapcase() + text[80:], "changed"),
        (lambda text: "", "neither"),
        (lambda text: '{"records": []}', "format number"),
        (lambda text: "{" * 5000, "JSON"),
    ],
)
def test_a_spoilt_export_is_refused_and_changes_nothing(played, spoil, cause):
    before = played.export_world()
    with refused("invalid_import", cause):
        played.import_world(spoil(before))
    assert played.export_world() == before


def test_an_export_of_a_later_format_is_refused(played):
    with refused("newer_format", "format 99"):
        played.import_world(json.dumps(readable(played) | {"folkmind_world": 99}))


def test_an_edited_export_needs_its_checksum_removed_and_is_then_recounted(played):
    document = readable(played)
    document["records"] = [r for r in document["records"] if r["partition"] != "agent:Mara"]
    with refused("invalid_import", "checksum"):
        played.import_world(json.dumps(document))
    del document["checksum"]
    played.import_world(json.dumps(document))
    assert played.list_agents() == ["李明"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (("agent:A", "memory", "m", {"content": "x", "timestamp": 0}), "order"),
        (("agent:A", "memory", "m", STORED | {"content": 5}), "content"),
        (("agent:A", "memory", "m", STORED | {"summary_id": "s"}), "summary"),
        (("agent:\ud800", "memory", "m", STORED), "invalid"),
        (("world", "memory", "m", {}), "wrong partition"),
        (("world", "relationship", "A_B", 50), "A_B"),
        (("world", "relationship", '["A", "B"]', 500), "100"),
        (("world", "relationship", '["B", "A"]', 50), "sorted order"),
        (("world", "weather", "", 1), "does not know"),
        (("replay", "epoch", "", {}), "does not know"),
    ],
)
def test_a_bad_record_is_named(game, record, cause):
    fields = dict(zip(["partition", "kind", "key", "value"], record, strict=True))
    with refused("invalid_import", cause):
        game.import_world(json.dumps({"folkmind_world": 1, "records": [fields]}))
