"""Blocks and tools."""
