"""Slow work that runs beside the event loop."""
