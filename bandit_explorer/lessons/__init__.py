"""Lessons: pages with words and beats, and the built-in ones as TOML."""
