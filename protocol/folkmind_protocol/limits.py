"""Limits that the sidecar enforces and that clients respect."""

MIB = 1024 * 1024

MAX_FRAME_BYTES = MIB
MAX_REQUEST_BYTES = 8 * MIB
MAX_BULK_BYTES = 256 * MIB
MAX_PLAYER_BYTES = 16 * MIB
MAX_BACKLOG_BYTES = 16 * MIB
MAX_UNANSWERED_WRITES = 1024
MAX_CONNECTIONS = 256
HANDSHAKE_SECONDS = 5
STALL_SECONDS = 5
MAX_NESTING = 32
MAX_NAME_LENGTH = 256
MAX_TEXT_LENGTH = 32_768
MAX_LABELS = 256
MAX_FACTS = 32
MAX_METADATA_BYTES = 65_536
MAX_COUNT = 10_000
MAX_SECONDS = 10**13

DESCRIPTIONS = {
    "MAX_FRAME_BYTES": "One WebSocket message. Anything larger is sent in parts.",
    "MAX_REQUEST_BYTES": "One request, with all its parts.",
    "MAX_BULK_BYTES": "One request to a bulk operation.",
    "MAX_PLAYER_BYTES": "The same, without the scope `admin`. More closes the connection.",
    "MAX_BACKLOG_BYTES": "A client's unread messages, except the largest. More disconnects it.",
    "MAX_UNANSWERED_WRITES": "Writes that a client has sent and that have no answer yet.",
    "MAX_CONNECTIONS": "Connections to a sidecar that is not hosted.",
    "HANDSHAKE_SECONDS": "Time for a new connection to say hello.",
    "STALL_SECONDS": "How long a client may send requests while it leaves megabytes unread.",
    "MAX_NESTING": "Depth of a free-form value, such as `metadata`.",
    "MAX_NAME_LENGTH": "Characters in a name, id, tag, category or location.",
    "MAX_TEXT_LENGTH": "Characters in a content, summary or query.",
    "MAX_LABELS": "Participants, or tags, of one memory.",
    "MAX_FACTS": "The number of facts in one memory.",
    "MAX_METADATA_BYTES": "One memory's `metadata`, as JSON.",
    "MAX_COUNT": "Memories, or names, in one batch.",
    "MAX_SECONDS": "How far a time may be above or below 0.",
}
