"""The ranges and scales of the axes, chosen so that they hold still."""
