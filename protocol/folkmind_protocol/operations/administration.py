"""Administration"""

from typing import Any

from typing_extensions import TypedDict

from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.values import Label, Name


class Definition(TypedDict):
    """Something that a `define_` call has stored, and that a load or a new game keeps.

    `kind` is "memories", "blocks", "group", "shared_block", "feeling_axes", "attributes" or
    "actions". `name` is the character, group or label. It is empty for the last three kinds.
    """

    kind: str
    name: str
    size_bytes: int


class GetSettings(Operation, scope=Scope.ADMIN, writes=False, returns=dict[str, dict[str, Any]]):
    """Returns all the settings of the world, also those that have their default value.

    The keys are "world", "gossip", "blocks", "archive", "prompts" and "conversation", as in the
    `configure_` calls, and "feeling_axes" and "attributes".
    """


class ListDefinitions(
    Operation, scope=Scope.ADMIN, writes=False, returns=list[Definition], bulk=True
):
    """Returns the world's definitions, sorted by kind and name."""


class WithdrawDefinition(Operation, scope=Scope.ADMIN, quota_exempt=True):
    """Removes a definition that `list_definitions` shows.

    Memories that it has already given stay in this playthrough, but a new game does not get them.
    Axes and attributes go back to their defaults.
    """

    kind: Name
    name: Label = ""


class RevokeTokens(Operation, scope=Scope.ADMIN, quota_exempt=True, any_epoch=True):
    """Ends the connections of a token's `subject`, and refuses all its present tokens from now on.

    A token that you make after this call works. It affects only this world.
    """

    subject: Name


class DeleteWorld(Operation, scope=Scope.ADMIN, bulk=True, replacing=True):
    """Deletes this world with all its slots, settings and definitions. This cannot be undone.

    Clients that are still connected see an empty world. It leaves `list_worlds` when the last of
    them has gone, unless one of them has written to it.
    """
