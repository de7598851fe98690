"""For small models: several short questions about a line, in place of tool calls.

Such a model does well only at one thing at a time, and only if the question comes last. All that
never changes comes first, so that a server can cache it. No schema holds a player's text, since
servers fail on odd characters in one.
"""
