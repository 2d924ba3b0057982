"""The public functions, and the list of names that the top package offers."""
