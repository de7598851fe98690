"""How a character came by a memory, and what hearing one does."""

import hashlib
from typing import Annotated, Literal, NamedTuple, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.feelings import FEELING_MAX, Effects
from folkmind_protocol.values import Flag, Fraction, Integer, Label, Name

# Bounds a link's size. So many voices have long since settled the matter.
MAX_SOURCES = 32
_BELIEF_LOST_TO_DISTRUST = 0.9
_DOUBT_LIFTED_BY_TRUST = 0.5

Origin = Literal["witnessed", "authored", "lore", "lied"]
Outcome = Literal["learned", "confirmed", "known", "refuted"]
# Who, when they learned it, and their confidence. Stored as a list.
Step = tuple[Name, Annotated[int, Field(strict=True, ge=-(10**15), le=10**15)], Fraction]


class Deed(TypedDict):
    """What knowing of an event does to feelings toward its actor."""

    actor: Name
    effects: Effects


class Felt(TypedDict):
    """The `share` of a deed's effects that a character has felt, and the `changes` that did it.

    `blame` is the change of its trust in the story's origin, once it has refuted the story.
    """

    share: Fraction
    changes: list[Integer]
    blame: NotRequired[tuple[Name, Integer]]
    forgiven: NotRequired[Flag]


class Link(TypedDict):
    """One character's tie to one memory. It has none of the text, and outlives the memory.

    `chain` runs from the origin to this character. It is a copy, so nothing that the others in it
    do later can break it. `story` tells an edited version from another memory with the same id.
    `sources` are the origins whose word has gone into the confidence, directly or not. `secret`
    stands in for the memory's own mark where there is no memory: once forgotten, and for a liar.
    `refuted` does the same. A link of format 1 may have a `deed` that was felt, and no `felt`.
    """

    origin: Origin
    chain: Annotated[list[Step], Field(min_length=1)]
    story: Name
    sources: list[Label]
    group: NotRequired[Name]
    deed: NotRequired[Deed]
    felt: NotRequired[Felt]
    forgotten: NotRequired[Flag]
    refuted: NotRequired[Flag]
    secret: NotRequired[Flag]


class Account(NamedTuple):
    """A memory as one character has it."""

    memory: Memory
    link: Link


def story_of(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=6).hexdigest()


def originating(agent: str, memory: Memory, origin: Origin, deed: Deed | None = None) -> Account:
    link = Link(
        origin=origin,
        chain=[(agent, memory.timestamp, memory.confidence)],
        story=story_of(memory.content),
        sources=[memory.source or agent],
    )
    if origin == "lied" and memory.secret:
        link["secret"] = True
    return Account(memory, {**link, "deed": deed} if deed else link)


def is_own(link: Link | None, origin: Origin) -> bool:
    """Whether the link's character is itself an origin of this kind."""
    return link is not None and link["origin"] == origin and len(link["chain"]) == 1


def account(agent: str, memory: Memory, link: Link | None) -> Account:
    """A memory that no link explains was given by the game, which makes its holder the origin."""
    if link is None:
        return originating(agent, memory, "authored")
    # A liar's link, like that of a forgotten memory, was there before this memory was added.
    is_older = link.get("forgotten") or is_own(link, "lied")
    if is_older and link["story"] != story_of(memory.content):
        return originating(agent, memory, "authored")
    if link.get("forgotten"):
        return originating(agent, memory, "authored", link.get("deed"))
    return Account(memory, link)


def is_same_story(first: Account, second: Account) -> bool:
    # The addon keeps an authored text's template there, which is the same in every language.
    template = first.memory.metadata.get("folkmind")
    return (
        first.link["story"] == second.link["story"]
        or first.memory.content == second.memory.content
        or (template is not None and template == second.memory.metadata.get("folkmind"))
    )


def belief(hop_confidence: float, trust: float) -> float:
    """The share of a teller's confidence that reaches a listener with this trust in them."""
    share = trust / FEELING_MAX
    if share < 0:
        return hop_confidence * (1 + _BELIEF_LOST_TO_DISTRUST * share)
    return hop_confidence + (1 - hop_confidence) * _DOUBT_LIFTED_BY_TRUST * share


def hearsay(told: Account, listener: str, believed: float, now: float) -> Account:
    """The copy that a listener would make. Nothing in its memory depends on the origin."""
    memory, link = told
    *earlier, (speaker, learned_at, _) = link["chain"]
    confidence = memory.confidence * believed
    steps = [(speaker, learned_at, memory.confidence), (listener, int(now // 1), confidence)]
    copy = memory._replace(
        source=speaker, confidence=confidence, pinned=False, active=True, summary_id=""
    )
    heard: Link = {**link, "chain": earlier + steps}
    heard.pop("secret", None)
    heard.pop("felt", None)
    return Account(copy, heard)


def heard_again(held: Account, heard: Account) -> Account:
    """What a listener has after hearing a story that it knows. `held` itself if nothing changes."""
    *tellers, (listener, _, offered) = heard.link["chain"]
    own, other = held.link["sources"], heard.link["sources"]
    sources = list(dict.fromkeys(own + other))
    if len(sources) > MAX_SOURCES or any(step[0] == listener for step in tellers):
        return held
    before = held.memory.confidence
    if set(own).isdisjoint(other):
        confidence, source, link = before + (1 - before) * offered, held.memory.source, held.link
    elif len(heard.link["chain"]) < len(held.link["chain"]):
        # No new evidence, but from nearer the origin: it replaces the old word, and does not add.
        confidence, source, link = offered, heard.memory.source, heard.link
    else:
        return held
    if confidence <= before:
        return held
    chain = [*link["chain"][:-1], (listener, link["chain"][-1][1], confidence)]
    memory = held.memory._replace(confidence=confidence, source=source)
    return Account(memory, {**link, "chain": chain, "sources": sources})


def is_newer_sighting(told: Memory, held: Memory) -> bool:
    """Whether the same facts have been seen again since the listener learned them."""
    return bool(told.facts) and told.timestamp > held.timestamp and told.facts == held.facts


def origin_of(holder: str, account: Account) -> str:
    """Whose word a memory goes back to. Empty if that is the holder's own."""
    chain = account.link["chain"]
    origin = chain[0][0] if len(chain) > 1 else account.memory.source
    return "" if origin == holder else origin


def shifted(link: Link, seconds: int) -> Link:
    return {**link, "chain": [(name, at + seconds, sure) for name, at, sure in link["chain"]]}
