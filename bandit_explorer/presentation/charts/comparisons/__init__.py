"""The charts of a comparison, which is many runs of every policy."""
