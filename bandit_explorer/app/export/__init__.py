"""Exporting from the window: the dialog, its settings and its commands."""
