"""The chart's panel: its controls, a sweep's settings and the list of bounds."""
