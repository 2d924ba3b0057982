"""Hosts that serve one class each, under limits of time and memory. They are no sandbox."""
