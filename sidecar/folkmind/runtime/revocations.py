"""The subjects whose tokens a world refuses."""

from folkmind.world.records import SETUP, Kind
from folkmind.world.state import WorldState
from folkmind_protocol.values import Name, Number

# By subject, the Unix time of the revoking. With the set-up, so that no load takes it back.
REVOKED: Kind[float] = Kind("revoked", SETUP, Number, Name)


def is_revoked(state: WorldState, subject: str, issued_at: float) -> bool:
    revoked_at = state.records.get(REVOKED, subject)
    return revoked_at is not None and issued_at <= revoked_at
