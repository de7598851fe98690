"""How rumours travel in a world."""

from typing import Any

from folkmind.world.records import SETUP, Kind
from folkmind.world.state import WorldState
from folkmind_protocol.operations.knowledge import GossipSettings

GOSSIP_SETTINGS: Kind[dict[str, Any]] = Kind("gossip_settings", SETUP, GossipSettings)

_DEFAULTS = {name: field.default for name, field in GossipSettings.model_fields.items()}


def gossip_settings(state: WorldState) -> dict[str, float]:
    return _DEFAULTS | (state.records.get(GOSSIP_SETTINGS) or {})
