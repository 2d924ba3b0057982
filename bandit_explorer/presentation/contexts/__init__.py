"""The edits of a scenario that has a context. Each returns a scenario that is valid."""
