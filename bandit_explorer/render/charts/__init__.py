"""Painting a chart: its marks, labels and legend."""
