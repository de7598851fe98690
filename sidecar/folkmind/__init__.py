"""Long-term memory for the characters of Godot 4 games."""
