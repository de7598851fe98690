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
    """A world's settings. They belong to the game, so loading a slot does not change them."""

    memory_limit: Annotated[int, Field(strict=True, ge=1, le=1_000_000), WHOLE] = Field(
        default=1000, description="How many memories each character's active set can hold."
    )
    game_time: Flag = Field(
        default=False,
        description="Start new worlds and new games on game time, not on real time.",
    )
    start_time: Seconds = Field(
        default=0.0, description="The game time at which `game_time` starts."
    )
    language: Language = Field(
        default="english", description="The language for search. Search ignores its word endings."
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
        default=0.6,
        description="How much meaning counts in a search, if the sidecar has an embedding model.",
    )
    day_length: Annotated[Seconds, Field(ge=0)] = Field(
        default=0.0,
        description='How many seconds of the clock make a day. If you set it, "today" and'
        ' "yesterday" change at midnight. With 0, they go by the time that has passed.',
    )
    midnight: Seconds = Field(
        default=0.0, description="With `day_length`, any time on the clock at which a day begins."
    )
    ram_megabytes: Annotated[Number, Field(ge=0.001, le=1_000_000)] = Field(
        default=105.0,
        description="About how much RAM the loaded characters may use. Unused ones then leave.",
    )
