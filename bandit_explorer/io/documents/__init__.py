"""Scenarios and lessons in files: their keys, the versions of the format, and saving them."""
