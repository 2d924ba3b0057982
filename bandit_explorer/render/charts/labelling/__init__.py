"""Naming a chart's marks, with labels on the plot or with a legend."""
