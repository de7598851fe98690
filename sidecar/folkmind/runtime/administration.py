"""What the operator of a shared world can see and undo."""

from collections.abc import Iterable

from pydantic_core import to_json

from folkmind.features import FEATURES
from folkmind.runtime.revocations import REVOKED
from folkmind.world.callers import ConnectedCaller
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations import administration as messages
from folkmind_protocol.validation import quoted, suggestion

_DEFINITIONS = {sort: kinds for each in FEATURES for sort, kinds in each.definitions.items()}


class AdministrationHandlers:
    def __init__(self, callers: Iterable[ConnectedCaller]) -> None:
        self._callers = callers

    @handler
    def get_settings(self, state: WorldState, request: messages.GetSettings) -> dict[str, object]:
        return {name: read(state) for each in FEATURES for name, read in each.settings.items()}

    @handler
    def list_definitions(
        self, state: WorldState, request: messages.ListDefinitions
    ) -> list[messages.Definition]:
        sizes: dict[tuple[str, str], int] = {}
        for sort, kinds in _DEFINITIONS.items():
            for name, value in (item for kind in kinds for item in state.records.items(kind)):
                sizes[sort, name] = sizes.get((sort, name), 0) + len(to_json(value))
        return [
            messages.Definition(kind=sort, name=name, size_bytes=size)
            for (sort, name), size in sorted(sizes.items())
        ]

    @handler
    def withdraw_definition(self, state: WorldState, request: messages.WithdrawDefinition) -> None:
        kinds = _DEFINITIONS.get(request.kind, ())
        if all(state.records.get(kind, request.name) is None for kind in kinds):
            raise FolkmindError(
                ErrorCode.NOT_FOUND,
                f"There is no definition of the kind {quoted(request.kind)}"
                f"{'' if kinds else suggestion(request.kind, _DEFINITIONS)} with the name"
                f" {quoted(request.name)}. list_definitions shows them.",
            )
        for kind in kinds:
            state.records.put(kind, request.name, None)

    @handler
    def revoke_tokens(self, state: WorldState, request: messages.RevokeTokens) -> None:
        state.records.put(REVOKED, request.subject, state.services.wall_clock())
        for caller in list(self._callers):
            if caller is not state.caller and caller.subject == request.subject:
                caller.dismiss()
