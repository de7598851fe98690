"""One game that uses every released operation and event, and the check of how it went.

play.py and play.gd make the calls. The check allows more fields than it expects.
"""

from contextlib import contextmanager
from unittest.mock import ANY

import pytest

from tests.llm.model_servers import Fails, ModelServer, Says


class Has(str):
    """Matches any text that contains this."""


LANTERN = {"id": "lantern", "content": "Wren returned my lantern", "participants": ["Wren"]}
RAIN = {"id": "rain", "content": "下雨了 🌧", "tags": ["sky"], "metadata": {"wet": [True, "yes"]}}
THEFT = {"id": "theft", "content": "Wren stole a loaf", "importance": 0.9}
OLD = [{"id": f"day{i}", "content": f"Baked batch {i}", "timestamp": i} for i in range(12)]
# More than one frame holds, in both directions.
LONG = [{"id": f"page{i}", "content": f"{i} " + "word " * 6000 + "end"} for i in range(40)]
SHEET = "agent,content,importance\nOdile,I grew up at the café,80%\n"
STATE = {"world": {"threat_level": 2.5}}
TALL = {"label": "human", "text_to_append": "Tall"}
GREETING = "Good day to you."

# Each is an operation, its arguments and its result. None is a result that differs by client.
# "$name" stands for the last result of the operation `name`.
# fmt: off
STEPS = [
    ("set_time", [1000], None),
    ("advance_time", [60], None),
    ("get_time", [], 1060),
    ("configure_world", [{"half_life_hours": 100}], None),
    ("add_memory", ["Mara", LANTERN], "lantern"),
    ("add_memories", ["Mara", [RAIN]], ["rain"]),
    ("update_memory", ["Mara", "lantern", {"importance": 0.75}], None),
    ("get_memory", ["Mara", "rain"], RAIN | {"timestamp": 1060, "pinned": False, "source": ""}),
    ("get_memory", ["Mara", "lantern"], LANTERN | {"importance": 0.75, "location": "unknown"}),
    ("get_memories", ["Mara", 5, {"tags": ["sky"]}], [RAIN]),
    ("get_recent_memories", ["Mara", 1], [RAIN]),
    ("get_memories_since", ["Mara", 1], [ANY, ANY]),
    ("get_memories_with_agent", ["Mara", "Wren"], [LANTERN]),
    ("get_memory_page", ["Mara"], {"memories": [LANTERN, RAIN], "cursor": ""}),
    ("search_memories", ["Mara", "who found the lanterns?", 1], [LANTERN]),
    ("explain_search", ["Mara", "lantern", 1], [{"memory": LANTERN}]),
    ("forget_memory", ["Mara", "rain"], None),
    ("count_memories", ["Mara"], 1),
    ("define_memories", ["Tom", [{"id": "bridge", "content": "I let the bridge rot"}]], None),
    ("preload_agents", [["Tom"]], None),
    ("list_agents", [], ["Mara", "Tom"]),
    ("record_event", [THEFT, ["Tom"], "Wren", {"trust": -30}], "theft"),
    ("tell", ["Tom", "Mara", "theft"], None),
    ("get_feelings", ["Mara", "Wren"], {"reasons": [{"reason": "Wren stole a loaf"}]}),
    ("gossip", ["Tom", "Bram"], None),
    ("knows", ["Bram", "theft"], True),
    ("who_knows", ["theft"], ["Bram", "Mara", "Tom"]),
    ("trace_memory", ["Mara", "theft"], [{"agent": "Mara"}, {"agent": "Tom"}]),
    ("tell_lie", ["Wren", "Bram", {"id": "lie", "content": "Tom took it"}], "lie"),
    ("is_lie", ["Bram", "lie"], True),
    ("configure_gossip", [{"hop_confidence": 0.5}], None),
    ("define_group", ["guild", [{"id": "oath", "content": "We share flour"}], ["Tom"]], None),
    ("join_group", ["Bram", "guild"], None),
    ("leave_group", ["Tom", "guild"], None),
    ("list_groups", ["Bram"], ["guild"]),
    ("list_group_members", ["guild"], ["Bram"]),
    ("define_feeling_axes", [{"trust": {}, "awe": {}}], None),
    ("adjust_feeling", ["Odile", "Tom", "awe", 10, "He swam the river"], None),
    ("list_feelings", ["Odile"], {"Tom": {"awe": 10}}),
    ("get_feeling_history", ["Odile", "Tom"], [{"axis": "awe", "reason": "He swam the river"}]),
    ("update_relationship", ["Mara", "Tom", 15], None),
    ("get_relationship_score", ["Tom", "Mara"], 65),
    ("record_relationship_event", ["Mara", "Tom", 15, 65], None),
    ("get_relationship_status", [10], "hostile"),
    ("get_relationship_history", ["Mara", "Tom"], {"current_score": 65}),
    ("list_relationships", [], [{"score": 65}]),
    ("configure_blocks", [{"max_blocks": 10}], None),
    ("define_block", ["Mara", "goal", "Find flour"], None),
    ("set_block", ["Mara", "goal", "Bake bread"], None),
    ("get_system_prompt_addition", ["Mara"], Has("Bake bread")),
    ("get_block_history", ["Mara", "goal"], [ANY]),
    ("undo_block_edit", ["Mara", "goal"], True),
    ("delete_block", ["Mara", "goal", True], None),
    ("get_tools_definitions", [], ANY),
    ("call_tool", ["Mara", "core_memory_append", TALL], ANY),
    ("get_blocks", ["Mara"], [{"label": "persona"}, {"value": "Tall"}, {"value": ""}]),
    ("configure_prompts", [{}], None),
    ("get_prompt_wording", [], {"templates": ANY, "words": ANY}),
    ("build_prompt", ["Mara", {"other_agent": "Wren"}], {"text": Has("Wren returned my lantern")}),
    ("format_memories_for_prompt", ["Mara"], Has("Wren stole a loaf")),
    ("format_timestamp", [940], "Today"),
    ("count_tokens", [""], 0),
    ("configure_archive", [{"event_paths": ["delta.log"], "summary_interval": 1}], None),
    ("record_turn", [1, STATE, {"log": ["Wolves attacked"]}], None),
    ("get_archived_turn", [1], {"full_state": STATE}),
    ("get_archived_events", [], [{"text": "Wolves attacked"}]),
    ("get_context_for_prompt", [1], Has("Wolves attacked")),
    ("get_context_adaptive", [1], Has("Wolves attacked")),
    ("inject_archive_to_prompt", [10, "Go on."], Has("Go on.")),
    ("get_archive_info", [], ANY),
    ("get_archive_size", [], ANY),
    ("archive_to_dict", [], ANY),
    ("compact_archive", [1], ANY),
    ("archive_from_dict", ["$archive_to_dict"], None),
    ("get_archived_turn", [1], {"full_state": STATE}),
    ("get_model_info", [], {"name": "stand-in"}),
    ("configure_conversation", [{"reflect_after": 0, "model_summaries": False}], None),
    ("converse", ["Mara", "Wren", "Hello", {}, "first"], "first"),
    ("wait_for_reply", ["first"], {"text": GREETING}),
    ("get_token_use", ["Mara"], {"output_tokens": 10}),
    ("converse", ["Mara", "Wren", "Again", {}, "second"], "second"),
    ("wait_for_reply", ["second"], {"error": "model_refused"}),
    ("cancel_turn", ["second"], None),
    ("set_token_limit", ["Mara", 500], None),
    ("reset_token_use", ["Mara"], None),
    ("import_files", [{"cast.csv": SHEET}], None),
    ("get_memories", ["Odile"], [{"content": "I grew up at the café", "importance": 0.8}]),
    ("save_slot", ["day 1"], None),
    ("export_world", [], ANY),
    ("forget_agent", ["Mara"], None),
    ("count_memories", ["Mara", {"participant": "Wren"}], 0),
    ("load_slot", ["day 1"], None),
    ("knows", ["Mara", "lantern"], True),
    ("list_slots", [], [{"name": "day 1"}]),
    ("delete_slot", ["day 1"], None),
    ("new_game", [], None),
    ("knows", ["Mara", "lantern"], False),
    ("import_world", ["$export_world"], None),
    ("knows", ["Mara", "lantern"], True),
    ("add_memories", ["Scribe", LONG], [memory["id"] for memory in LONG]),
    ("get_memory_page", ["Scribe"], {"memories": LONG}),
    ("summarize_memories_by_week", [OLD], [{"content": Has("Baked")}]),
    ("advance_time", [3_000_000], None),
    ("configure_world", [{"memory_limit": 10}], None),
    ("add_memories", ["Baker", OLD], ANY),
    ("consolidate_old_memories", ["Baker"], None),
    ("get_memories", ["Mara", 1, {"colour": "red"}], {"error": "invalid_argument"}),
    ("get_world_info", [], {"settings": {"memory_limit": 10}}),
    ("list_worlds", [], ["default"]),
    ("flush", [], None),
]
# Some event of each name has these fields.
EVENTS = {
    "time_changed": {"seconds": 1060},
    "settings_changed": {"settings": {"half_life_hours": 100}},
    "memory_added": {"agent": "Mara", "memory": LANTERN},
    "memory_updated": {"agent": "Mara", "memory": {"importance": 0.75}},
    "memory_retrieved": {"agent": "Mara", "memories": [RAIN]},
    "memory_forgotten": {"agent": "Mara", "id": "rain"},
    "memories_consolidated": {"agent": "Baker", "summaries": [{"content": Has("Baked")}]},
    "agent_forgotten": {"agent": "Mara"},
    "event_recorded": {"memory": THEFT, "witnesses": ["Tom"]},
    "memory_told": {"speaker": "Tom", "listener": "Mara", "memory": {"source": "Tom"}},
    "feeling_changed": {"agent": "Odile", "other": "Tom", "axis": "awe", "change": 10},
    "group_joined": {"agent": "Bram", "group": "guild"},
    "group_left": {"agent": "Tom", "group": "guild"},
    "relationship_updated": {"agent1": "Mara", "agent2": "Tom", "score": 65},
    "block_changed": {"agent": "Mara", "label": "goal", "value": "Bake bread"},
    "block_deleted": {"agent": "Mara", "label": "goal"},
    "archive_compressed": {"turn_number": 1},
    "reply_streamed": {"id": "first", "agent": "Mara", "text": GREETING},
    "reply_finished": {"id": "first", "agent": "Mara", "reply": {"text": GREETING}},
    "reply_failed": {"id": "second", "agent": "Mara", "error": {"code": "model_refused"}},
    "files_imported": {"report": {"memories": 1}},
    "slot_saved": {"slot": "day 1"},
    "slot_deleted": {"slot": "day 1"},
    "world_loaded": {"slot": "day 1"},
}
# fmt: on


def calls_of(steps):
    return [[op, arguments] for op, arguments, _ in steps]


@contextmanager
def model_variables(provider="openai"):
    """The environment of a sidecar whose language model answers once, and then refuses."""
    with ModelServer() as server:
        server.script += [Says(GREETING), Fails(401, "Wrong key")]
        path = "/v1" if provider == "openai" else ""
        yield {
            "FOLKMIND_MODEL": "stand-in",
            "FOLKMIND_MODEL_URL": f"http://127.0.0.1:{server.server_port}{path}",
            "FOLKMIND_MODEL_PROVIDER": provider,
            "FOLKMIND_MODEL_MODE": "tools",
            "FOLKMIND_MODEL_KEY": "made-up",
        }


def matches(found, expected):
    match expected, found:
        case Has(), str():
            return expected in found
        case dict(), dict():
            return all(key in found and matches(found[key], expected[key]) for key in expected)
        case list(), list():
            return len(found) == len(expected) and all(map(matches, found, expected))
    return expected == found


def check(results, events, steps=STEPS, event_names=EVENTS):
    """A failed call's result is `{"error": code}`. An event is its name and its fields."""
    faults = []
    for (op, arguments, expected), found in zip(steps, results, strict=True):
        if expected is None or expected is ANY:
            is_right = not matches(found, {"error": ANY})
        else:
            is_right = matches(found, expected)
        if not is_right:
            faults.append(f"{op}{arguments!s:.80} gave {found!r:.400}, not {expected!r:.200}")
    for name in event_names:
        seen = [fields for event, fields in events if event == name]
        if not any(matches(fields, EVENTS[name]) for fields in seen):
            faults.append(f"No {name} has {EVENTS[name]}: {seen!r:.400}")
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
