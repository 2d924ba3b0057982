"""Figures, animations and decks as files."""
