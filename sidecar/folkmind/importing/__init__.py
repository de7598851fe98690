"""Reads the files that people bring: Microverse-style JSON and CSV backstories."""
