"""The setup panel's editor of a context, and of how the arms follow it."""
