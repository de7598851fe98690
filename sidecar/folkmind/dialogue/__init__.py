"""The rules of a turn with a language model, and of its summaries and reflections."""
