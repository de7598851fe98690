"""The rules of one character's memories: holding, filtering, ranking, consolidating."""
