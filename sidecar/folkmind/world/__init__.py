"""One world's state, clock and change sets. It composes the rules."""
