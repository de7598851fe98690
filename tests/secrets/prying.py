"""Calls to every operation, each aimed at the village's secrets if it can be."""

from tests.secrets.village import GUESS, IN_THE_BARN
from tests.sidecars import WEEK

MARA = {"agent": "Mara"}
ON_TOM = MARA | {"other": "Tom"}
PAIR = {"agent1": "Mara", "agent2": "Tom"}
ALL = {"count": 100}
IDS = ("hush-seen", "hush-lie", "hush-gone", "hush-lore", "summary-1-secret-1", "fair", "fib")
FILTERS = (
    {},
    {"include_consolidated": True},
    {"category": "summary"},
    {"category": "insight"},
    {"summary_id": "summary-1-secret-1"},
    {"tags": ["canarytag"]},
    {"location": "canaryplace"},
    {"participant": "Canaryname"},
    {"secret": True, "include_consolidated": True},
    {"secret": False, "heard": True},
)
# Besides words that the secrets have, a misspelt name and a period.
QUERIES = ("treasure", "wolf river bell", "What did Canarynme do with the mill?", "barn today")


def _reads():
    for conditions in FILTERS:
        yield "count_memories", MARA | {"filter": conditions}
        for op in ("get_memories", "get_memory_page"):
            yield op, MARA | ALL | {"filter": conditions}
        for op in ("search_memories", "explain_search"):
            yield op, MARA | ALL | {"query": "treasure", "filter": conditions}
    for query in QUERIES:
        yield "explain_search", MARA | ALL | {"query": query}
        yield "build_prompt", MARA | {"context": {"other_agent": "Tom", "query": query}}
        yield "call_tool", MARA | {"name": "archival_memory_search", "arguments": {"query": query}}
    for memory_id in IDS:
        yield "who_knows", {"id": memory_id}
        for op in ("knows", "get_memory", "trace_memory", "is_lie"):
            for agent in ("Mara", "Bram"):
                yield op, {"agent": agent, "id": memory_id}
    yield "get_memory_page", MARA | {"count": 3, "newest_first": True}
    yield "get_recent_memories", MARA | ALL
    yield "get_memories_since", MARA | {"hours_ago": 1e6}
    yield "get_memories_with_agent", MARA | ALL | {"other_agent": "Tom"}
    yield "format_memories_for_prompt", MARA | {"context": {"other_agent": "Tom"}}
    yield "get_relationship_history", PAIR
    yield "get_relationship_score", PAIR
    yield "get_feelings", ON_TOM
    yield "get_feeling_history", ON_TOM
    yield "get_feeling", ON_TOM | {"axis": "trust"}
    yield "get_reputation", {"group": "Guild", "other": "Tom"}
    for claim in (IN_THE_BARN, {"subject": "Tom", "attribute": "owes", "value": "canarydebt"}):
        yield "who_believes", claim
        for agent in ("Mara", "Bram"):
            yield "believes", claim | {"agent": agent}
    for agent, other in (("Mara", ""), ("Bram", ""), ("Bram", "Mara"), ("Mara", "Wren")):
        yield "list_beliefs", {"agent": agent, "filter": {"in_mind_of": other}}
        topic = {"subject": "treasure", "attribute": "place"}
        yield "get_belief", topic | {"agent": agent, "in_mind_of": other}
    yield "list_agents", {}


READS = list(_reads())


def _writes():
    for guess in ({"id": "key", "content": GUESS}, {"id": "key", "content": GUESS, "secret": True}):
        deed = {"memory": guess, "actor": "Tom", "effects": {"respect": 5}}
        yield "add_memory", MARA | {"memory": guess}
        yield "add_memories", MARA | {"memories": [guess]}
        yield "record_event", deed | {"witnesses": ["Mara"]}
        yield "tell_lie", deed | {"speaker": "Pip", "listener": "Mara"}
        yield "define_memories", MARA | {"memories": [guess]}
    yield "add_memory", {"agent": "Ada", "memory": {"id": "key", "content": GUESS}}
    yield "tell", {"speaker": "Ada", "listener": "Mara", "id": "key"}
    yield "gossip", {"speaker": "Ada", "listener": "Mara"}
    yield "gossip", {"speaker": "Mara", "listener": "Odo"} | ALL
    yield "gossip_many", {"pairs": [["Mara", "Ivy"], ["Bram", "Ivy"]]} | ALL
    for op in ("refute", "forgive"):
        for memory_id in ("hush-lie", "hush-gone", "fib"):
            yield op, MARA | {"id": memory_id}
    yield "add_memory", MARA | {"memory": {"content": "In the barn", "facts": [IN_THE_BARN]}}
    yield "add_temporary_agent", {"agent": "Bandit", "memories": [{"content": GUESS}]}
    yield "add_temporary_agent", MARA
    yield "forget_temporary_agents", {}
    yield "rename_agent", {"old": "Ivy", "new": "Iva"}
    yield "tell", {"speaker": "Mara", "listener": "Eve", "id": "hush-seen"}
    yield "tell", {"speaker": "Bram", "listener": "Eve", "id": "hush-lie"}
    yield "adjust_feeling", ON_TOM | {"axis": "fear", "change": 1, "memory_id": "hush-seen"}
    yield "update_memory", MARA | {"id": "hush-talk1", "changes": {"secret": False}}
    yield "forget_memory", MARA | {"id": "hush-talk2"}
    reworded = {"content": "Nothing to see"}
    yield "define_memories", MARA | {"memories": [reworded | {"id": "hush-authored"}]}
    yield "define_memories", MARA | {"memories": [], "replace": True}
    yield "define_group", {"group": "Guild", "lore": [reworded | {"id": "hush-lore"}]}
    yield "define_group", {"group": "Guild", "lore": [], "replace": True}
    yield "join_group", {"agent": "Eve", "group": "Guild"}
    yield "leave_group", {"agent": "Eve", "group": "Guild"}
    yield "converse", MARA | {"speaker": "Tom", "text": "Any treasure?", "id": "own"}
    yield "wait_for_reply", {"id": "own"}
    yield (
        "record_dialogue",
        MARA | {"speaker": "Tom", "text": "Hi", "options": {"listeners": ["Eve"]}},
    )
    yield "wait_for_reply", {"id": "private"}
    yield "cancel_turn", {"id": "private"}
    yield "import_files", {"files": {"past.csv": f"agent,id,content\nMara,key,{GUESS}".encode()}}
    yield "export_world", {}
    yield "set_time", {"seconds": 20 * WEEK, "shift_memories": True}
    yield "advance_time", {"seconds": 2 * WEEK}
    yield "consolidate_old_memories", MARA
    yield "configure_world", {"settings": {"memory_limit": 5}}


def _unrelated():
    for area in ("archive", "blocks", "conversation", "gossip", "prompts"):
        yield f"configure_{area}", {"settings": {}}
    yield "record_turn", {"turn_number": 1, "full_state": {}}
    for op in ("get_archived_turn", "get_context_adaptive", "get_context_for_prompt"):
        yield op, {"turn_number": 1}
    yield "get_archived_events", {}
    yield "inject_archive_to_prompt", {"turn_number": 1, "prompt": "Go on."}
    yield "compact_archive", {"max_size_bytes": 10_000}
    yield "archive_from_dict", {"data": {}}
    for op in ("define_block", "set_block"):
        yield op, MARA | {"label": "mood", "value": op}
    for op in ("get_block_history", "undo_block_edit", "delete_block"):
        yield op, MARA | {"label": "mood"}
    yield "get_model_info", {}
    yield "define_actions", {"actions": {"wave": {"description": "Wave."}}}
    for op in (
        *("get_blocks", "get_system_prompt_addition", "get_token_use", "reset_token_use"),
        *("list_groups", "list_feelings"),
    ):
        yield op, MARA
    yield "set_token_limit", MARA | {"limit": 0}
    yield "update_relationship", PAIR | {"change": 10}
    yield "record_relationship_event", PAIR | {"change": 10, "new_score": 70}
    yield "get_relationship_status", {"score": 70}
    yield "define_feeling_axes", {"axes": {"trust": {}, "fear": {}, "respect": {}}}
    yield "define_attributes", {"attributes": {"place": {}, "owes": {}}}
    yield "get_settings", {}
    yield "list_definitions", {}
    yield "withdraw_definition", {"kind": "attributes"}
    yield "revoke_tokens", {"subject": "nobody"}
    yield "list_group_members", {"group": "Guild"}
    yield "summarize_memories_by_week", {"memories": [{"content": "Ate lunch"}]}
    yield "format_timestamp", {"timestamp": 0}
    yield "count_tokens", {"text": "Hello"}
    for op in ("preload_agents", "watch_agents", "unwatch_agents"):
        yield op, {"names": ["Mara"]}
    for op in (
        *("get_archive_info", "get_archive_size", "archive_to_dict", "get_tools_definitions"),
        *("get_prompt_wording", "list_relationships", "get_time", "get_world_info", "flush"),
    ):
        yield op, {}


def _saves():
    """Ends in the saved world, and reads it while its characters are cold."""
    yield "save_slot", {"name": "one"}
    yield "list_slots", {}
    yield "forget_agent", MARA
    yield "new_game", {}
    yield "get_memories", MARA
    yield "import_world", {"data": "not an export"}
    for first in (
        ("who_knows", {"id": "hush-seen"}),
        ("who_believes", IN_THE_BARN),
        ("count_memories", MARA),
        ("list_agents", {}),
    ):
        yield "load_slot", {"name": "one"}
        yield first
    yield "delete_slot", {"name": "one"}


EVERYTHING = [*READS, *_writes(), *_unrelated(), *_saves(), *READS]
