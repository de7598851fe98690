"""Runs any world: calls, commits, loading, jobs and slots. It names no feature."""
