"""The rules of the campaign archive."""
