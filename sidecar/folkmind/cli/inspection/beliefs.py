"""Gathers a character's beliefs, with the memories that support or contest each."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from folkmind.cli.inspection.reports import Report
from folkmind.client.blocking import World
from folkmind.social.beliefs import value_key
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.facts import IDENTITY
from folkmind_protocol.memories import Memory

_PAGE_SIZE = 500


def with_evidence(world: World, name: str, subject: str, other: str) -> Report:
    """With `other`, what the character thinks that this other one believes."""
    other = "" if other == name else other
    everything: list[Any] = world.list_beliefs(name, {"in_mind_of": other})
    real_names = {
        each["subject"]: each["value"]
        for each in everything
        if each["attribute"] == IDENTITY and each["status"] == "held" and not each["negated"]
    }

    def resolve(value: Any, attribute: str) -> Any:
        return value if attribute == IDENTITY else real_names.get(value, value)

    memories = {each.id: each for each in _read_all(world, name) if each.facts}
    # The sidecar names only the deciding memories of another's mind. A liar has none of its lie.
    claims = [(each["memory_id"], each) for each in everything]
    if not other:
        claims = [(each.id, fact) for each in memories.values() for fact in each.facts]
    by_topic = defaultdict(list)
    for memory_id, fact in claims:
        attribute = fact["attribute"]
        for about in {fact["subject"], resolve(fact["subject"], attribute)}:
            by_topic[about, attribute].append((memory_id, fact))
    held = defaultdict(list)
    for each in everything:
        if each["status"] == "held" and not each["negated"]:
            held[each["subject"], each["attribute"]].append(each)

    @cache
    def describe(memory_id: str) -> Report:
        memory = memories.get(memory_id)
        return {"memory": memory and memory._asdict(), "chain": _trace(world, name, memory_id)}

    def evidence(belief: Report) -> list[Report]:
        topic = belief["subject"], belief["attribute"]
        value = value_key(resolve(belief["value"], topic[1]))
        # Several values that are held together do not contest each other.
        has_rivals = len(held[topic]) < 2 and not belief["negated"]
        sides: dict[str, str] = {}
        for memory_id, fact in by_topic[topic]:
            if value_key(resolve(fact["value"], topic[1])) == value:
                sides[memory_id] = "for" if fact["negated"] == belief["negated"] else "against"
            elif has_rivals and not fact["negated"]:
                sides.setdefault(memory_id, "other value")
        ordered = sorted(sides, key=lambda each: (sides[each] != "for", sides[each]))
        return [{"side": sides[each], **describe(each)} for each in ordered]

    wanted = (each for each in everything if subject in ("", each["subject"]))
    beliefs = [each | {"evidence": evidence(each)} for each in wanted]
    return {"about": subject, "in_mind_of": other, "beliefs": beliefs}


def _read_all(world: World, name: str) -> Iterator[Memory]:
    """No filter selects memories by fact."""
    cursor = ""
    while True:
        page = world.get_memory_page(name, cursor, _PAGE_SIZE, {"include_consolidated": True})
        yield from page["memories"]
        if not (cursor := page["cursor"]):
            return


def _trace(world: World, name: str, memory_id: str) -> list[Any]:
    try:
        return world.trace_memory(name, memory_id)
    except FolkmindError as error:
        # A summary has no chain, and a running game may have just removed the memory.
        if error.code in (ErrorCode.NOT_FOUND, ErrorCode.INVALID_ARGUMENT):
            return []
        raise
