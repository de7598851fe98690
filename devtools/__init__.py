"""The parts of dev.py. They run before anything is installed, so on the standard library alone."""
