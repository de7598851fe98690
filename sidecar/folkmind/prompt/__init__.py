"""The rules of prompt text."""
