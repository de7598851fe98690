"""The one source of Folkmind's wire format: messages, error codes and limits."""

VERSION = "0.1.0"
PROTOCOL_VERSION = 1
