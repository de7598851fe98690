"""What all the features declare, joined."""

from typing import Any

from folkmind.features import FEATURES
from folkmind.runtime.ledger import CLIENT, EPOCH
from folkmind.runtime.revocations import REVOKED
from folkmind.world.kinds import SHARED_KINDS
from folkmind.world.records import Kind

KINDS: dict[str, Kind[Any]] = {
    kind.name: kind
    for kinds in (SHARED_KINDS, (REVOKED, CLIENT, EPOCH), *(feature.kinds for feature in FEATURES))
    for kind in kinds
}
HANDLERS = {op: run for feature in FEATURES for op, run in feature.handlers.items()}
PREPARATIONS = {op: run for feature in FEATURES for op, run in feature.preparations.items()}
