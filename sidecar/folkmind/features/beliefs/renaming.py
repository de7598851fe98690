"""Renames a character in what is kept of beliefs."""

import json
from typing import Any

from folkmind.features.beliefs.other_minds import AUDIENCE, EXCHANGE, LIE
from folkmind.features.beliefs.promises import AWAITED
from folkmind.features.beliefs.records import STANDING, Conclusion, Standing
from folkmind.world.character import Character
from folkmind.world.records import pair_key
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    mention = renaming.mention

    def topic(key: str) -> str:
        subject, attribute = json.loads(key)
        return pair_key(mention(subject), attribute)

    def conclusions(listed: list[Conclusion]) -> list[Conclusion]:
        return [
            {**each, "value": mention(each["value"]), "source": mention(each["source"])}
            for each in listed
        ]

    def standing(old: Standing) -> Standing:
        """Enough to settle ties. The rest follows from the renamed memories."""
        new: Standing = {**old, "conclusions": conclusions(old["conclusions"])}
        if "public" in old:
            new["public"] = conclusions(old["public"])
        return new

    def promise(key: str) -> str:
        agent, about = json.loads(key)
        return pair_key(mention(agent), topic(about))

    def lie(old: dict[str, Any]) -> dict[str, Any]:
        return old | {"facts": list(map(renaming.fact, old["facts"]))}

    renaming.rewrite(state.records, AUDIENCE, value=lambda names: sorted(map(mention, names)))
    renaming.rewrite(state.records, AWAITED, promise, conclusions)
    for records in (character.records for character in characters):
        renaming.rewrite(records, STANDING, topic, standing)
        renaming.rewrite(records, EXCHANGE, renaming.first_of_pair)
        renaming.rewrite(records, LIE, value=lie)
