"""Gathers what `folkmind inspect` shows, as values that JSON can hold."""

from difflib import get_close_matches
from typing import Any

from folkmind.client.blocking import World
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.relationships import RELATIONSHIP_DEFAULT
from folkmind_protocol.validation import quoted

Report = dict[str, Any]

_ALL = {"include_consolidated": True}


def about_world(world: World) -> Report:
    info = world.get_world_info()
    return {"world": info["name"], "clock": info["clock"], "time": world.get_time()}


def overview(world: World) -> Report:
    characters = [
        {
            "name": name,
            "active": world.count_memories(name),
            "total": world.count_memories(name, _ALL),
        }
        for name in world.list_agents()
    ]
    return {"characters": characters, "relationships": world.list_relationships()}


def require_known(world: World, name: str) -> None:
    """Any name can be asked about, so a slip would otherwise look like an empty mind."""
    names = world.list_agents()
    if name in names or _ties(world, name) or any(b["value"] for b in world.get_blocks(name)):
        return
    folded = {each.casefold(): each for each in names}
    close = [folded[each] for each in get_close_matches(name.casefold(), folded, 1)]
    hint = f"Is it {quoted(close[0])}?" if close else "Leave the name out to list the characters."
    raise FolkmindError(ErrorCode.NOT_FOUND, f"Nothing is stored for {quoted(name)}. {hint}")


def character(world: World, name: str, cursor: str, count: int) -> Report:
    page = world.get_memory_page(name, cursor, count, _ALL, newest_first=True)
    return {
        "total": world.count_memories(name, _ALL),
        "memories": [memory._asdict() for memory in page["memories"]],
        "cursor": page["cursor"],
        "beliefs": world.list_beliefs(name),
        "ties": _ties(world, name),
        "blocks": world.get_blocks(name),
    }


def search(world: World, name: str, query: str, count: int) -> Report:
    results = world.explain_search(name, query, count)
    return {"results": [{**each, "memory": each["memory"]._asdict()} for each in results]}


def prompt(world: World, name: str, other: str, said: str, budget: int) -> Report:
    built = world.build_prompt(name, {"other_agent": other, "query": said}, budget)
    return {"prompt": {**built, "budget": budget}}


def _ties(world: World, name: str) -> list[Report]:
    scores = {
        pair["agent2"] if pair["agent1"] == name else pair["agent1"]: pair["score"]
        for pair in world.list_relationships()
        if name in (pair["agent1"], pair["agent2"])
    }
    felt = world.list_feelings(name)
    return [
        {
            "other": other,
            "score": scores.get(other, RELATIONSHIP_DEFAULT),
            **(world.get_feelings(name, other) if other in felt else {"axes": {}, "reasons": []}),
        }
        for other in sorted(scores.keys() | felt.keys())
    ]
