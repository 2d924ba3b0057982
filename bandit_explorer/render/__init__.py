"""Painting with QPainter, alike on screen and in a figure. No widgets."""
