"""The public functions, which the top package offers by name."""
