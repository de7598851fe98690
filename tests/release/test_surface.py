"""Nothing that was released goes or changes."""

import pytest

from tests.release.releases import CHECKOUT, RELEASES, unpack
from tests.release.surface import explain, godot_facts, lost, python_facts, recorded_facts

PROTOCOL = "protocol/folkmind_protocol/"
ADDON = "godot_addon/addons/folkmind/"


@pytest.fixture(scope="module")
def present(tmp_path_factory):
    return python_facts(CHECKOUT) + godot_facts(CHECKOUT, tmp_path_factory.mktemp("surface"))


@pytest.mark.parametrize("version", RELEASES)
def test_the_released_surface_is_still_there(version, present):
    released = recorded_facts(version)
    if gone := lost(released, present):
        pytest.fail(explain(gone, lost(present, released)), pytrace=False)


def facts_after(edits, folder):
    """Edits the first release's code, which stays the same however today's is laid out."""
    code = unpack("0.1.0", folder / "code")
    for file, old, new, *_ in edits:
        text = (code / file).read_text(encoding="utf-8")
        assert old in text, (file, old)
        (code / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    return python_facts(code) + godot_facts(code, folder)


CLOCK = PROTOCOL + "operations/clock.py"
MEMORIES = PROTOCOL + "memories.py"
SERVE = "sidecar/folkmind/cli/serve.py"
CLIENT = "sidecar/folkmind/client/blocking.py"
MANAGER = ADDON + "memory_manager.gd"
ROW_END = '    active: bool = True\n    summary_id: str = ""\n'
# fmt: off
BREAKS = [
    (CLOCK, "class GetTime", "class ReadTime", "operation get_time has"),
    (CLOCK, "Flag = False", "Flag = True", "operation set_time.shift_memories defaults"),
    (CLOCK, "seconds: Duration", "seconds: Duration\n    why: str", "advance_time requires"),
    (CLOCK, "seconds: Seconds", "calm: Flag = False\n    seconds: Seconds", "set_time argument 0"),
    (CLOCK, "scope=Scope.WRITE", "scope=Scope.ADMIN", "operation set_time has"),
    (CLOCK, "seconds: float", "day: int\n    seconds: float", "event time_changed field 0"),
    (MEMORIES, ROW_END, '    summary_id: str = ""\n    active: bool = True\n', "Memory field 14"),
    (MEMORIES, "heard: Flag", "told: Flag", "operation search_memories.filter.heard"),
    (PROTOCOL + "operations/worlds.py", "pending_jobs:", "jobs:", "result.pending_jobs"),
    (PROTOCOL + "errors.py", '"busy",', '"occupied",', "error BUSY"),
    (PROTOCOL + "limits.py", "MAX_NESTING = 32", "MAX_NESTING = 16", "limit MAX_NESTING"),
    (PROTOCOL + "settings.py", "le=10)", "le=5)", "world settings.recency_weight is"),
    (PROTOCOL + "settings.py", '"tamil", ', "", "world settings.language may be 'tamil'"),
    ("sidecar/folkmind/__init__.py", '    "launch",\n', "", "python launch is in __all__"),
    (CLIENT, "None = (),", "None = None,", "python connect keyword is events"),
    (CLIENT, "def take_events(self)", "def take_events(self, n)", "python World.take_events"),
    (SERVE, "    world_slots:", "    slots:", "command folkmind serve --world-slots"),
    (SERVE, '"FOLKMIND_PORT"', '"PORT"', "command folkmind serve --port reads"),
    ("sidecar/folkmind/cli/config.py", 'key.replace("-", "_")', "key", "tls-key sets --tls-key"),
    (MANAGER, "func save_relationships", "func save_scores", "MemoryManager.save_relationships"),
    (MANAGER, 'world := ""', 'world := "main"', "MemoryManager.use_server argument 2"),
    (MANAGER, "const RELATIONSHIP_MIN", "const LOWEST", "const RELATIONSHIP_MIN"),
    (MANAGER, "var agent_memories", "var memories", "MemoryManager var agent_memories"),
    (MANAGER, "needed(world: String)", "needed(world: String, n: int)", "signal token_needed"),
    (ADDON + "generated/async_calls.gd", "func get_time", "func time", "async.get_time"),
    (ADDON + "generated/memory_fields.gd", "float = 0.5", "float = 0.4", "Entry var importance"),
    (ADDON + "compat/microverse.gd", "HIGH = 5", "HIGH = 6", "MemoryImportance const HIGH"),
    (ADDON + "settings.gd", "[250,", "[100,", "godot setting folkmind/deadlines/read_ms"),
]
ADDITIONS = [
    (CLOCK, "seconds: Duration", "seconds: Duration\n    why: str = ''"),
    (CLOCK, "@dataclass", "class GetDay(Operation, scope=Scope.READ): ...\n@dataclass"),
    (CLOCK, "seconds: float", "seconds: float\n    day: int"),
    (CLOCK, "Moves the game time forward.", "Other words."),
    (MEMORIES, ROW_END, ROW_END + "    mood: str = ''\n"),
    (PROTOCOL + "settings.py", '"tamil", ', '"tamil", "polish", '),
    (CLIENT, "def take_events(self)", "def take_events(self, count=0)"),
    (SERVE, "    data: DataOption = None,", "    calm: int = 0,\n    data: DataOption = None,"),
    (MANAGER, "func save_relationships()", "func save_relationships(_now := true)"),
]
# fmt: on


def test_each_kind_of_break_is_noticed(tmp_path):
    gone = lost(recorded_facts("0.1.0"), facts_after(BREAKS, tmp_path))
    assert [sign for *_, sign in BREAKS if not any(sign in fact for fact in gone)] == []


def test_additions_and_new_wording_are_allowed(tmp_path):
    released, present = recorded_facts("0.1.0"), facts_after(ADDITIONS, tmp_path)
    assert lost(released, present) == []
    assert "operation advance_time argument 1 is why" in lost(present, released)
