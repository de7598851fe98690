"""What features share: a world's state, its characters and records, and `Feature` itself."""
