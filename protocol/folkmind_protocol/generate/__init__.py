"""Writes the files that follow from the protocol: the calls of both clients, and the reference."""
