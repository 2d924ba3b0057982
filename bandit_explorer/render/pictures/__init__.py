"""Painting a page's slide or picture."""
