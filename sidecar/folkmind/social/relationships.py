"""The score that two characters share, and the memories that its changes leave."""

from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.relationships import RELATIONSHIP_MAX, RELATIONSHIP_MIN
from folkmind_protocol.validation import quoted

MEMORABLE_CHANGE = 5
_UNFORGETTABLE_CHANGE = 20
_CHANGE_TAGS = (("relationship", "improved"), ("relationship", "worsened"))
_STATUSES = (
    (90, "best friend"),
    (75, "close friend"),
    (60, "friend"),
    (45, "acquaintance"),
    (30, "neutral"),
    (15, "unfriendly"),
)


def require_two(agent1: str, agent2: str) -> None:
    if agent1 == agent2:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"agent1 and agent2 are both {quoted(agent1)}. A relationship needs two characters.",
        )


def moved(score: int, change: int) -> int:
    return max(RELATIONSHIP_MIN, min(RELATIONSHIP_MAX, score + change))


def status(score: int) -> str:
    return next((name for lowest, name in _STATUSES if score >= lowest), "hostile")


def is_change_memory(memory: Memory) -> bool:
    return memory.category == "relationship" and memory.tags in _CHANGE_TAGS


def change_memory(
    memory_id: str, now: float, pair: tuple[str, str], change: int, new_score: int
) -> Memory:
    direction = "improved" if change > 0 else "worsened"
    return Memory(
        id=memory_id,
        timestamp=int(now // 1),
        category="relationship",
        participants=pair,
        content=f"Relationship {direction} by {abs(change)} points (now {new_score})",
        importance=min(abs(change) / _UNFORGETTABLE_CHANGE, 1.0),
        tags=("relationship", direction),
    )
