"""What a game can set for a world."""

from typing import Annotated, Literal

from pydantic import Field

from folkmind_protocol.values import WHOLE, Flag, Fraction, Message, Number, Seconds

Language = Literal[
    "none", "arabic", "armenian", "basque", "catalan", "danish", "dutch", "english", "finnish",
    "french", "german", "greek", "hindi", "hungarian", "indonesian", "irish", "italian",
    "lithuanian", "nepali", "norwegian", "portuguese", "romanian", "russian", "serbian", "spanish",
    "swedish", "tamil", "turkish", "yiddish",
]  # fmt: skip
_Weight = Annotated[Number, Field(ge=0, le=10)]


class WorldSettings(Message):
    """Settings belong to the game and not to a playthrough, so loading a slot keeps them."""

    memory_limit: Annotated[int, Field(strict=True, ge=1, le=1_000_000), WHOLE] = Field(
        default=1000, description="The size of each character's active set."
    )
    game_time: Flag = Field(
        default=False,
        description="Start new worlds and new games on game time, not on the wall clock.",
    )
    start_time: Seconds = Field(
        default=0.0, description="The game time at which `game_time` starts."
    )
    language: Language = Field(
        default="english", description="The language whose word endings search ignores."
    )
    half_life_hours: Annotated[Number, Field(ge=0.001, le=1e9)] = Field(
        default=168.0, description="The age at which a memory counts as half as recent."
    )
    recency_weight: _Weight = Field(
        default=0.1,
        description="How much more a new memory scores in a search than a very old one.",
    )
    importance_weight: _Weight = Field(
        default=0.2, description="How much more importance 1 scores in a search than importance 0."
    )
    semantic_weight: Fraction = Field(
        default=0.6, description="The share of meaning in a search, when the sidecar has a model."
    )
