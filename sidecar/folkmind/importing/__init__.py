"""Reads the files that people bring: spreadsheets, character cards, lorebooks and old saves."""
