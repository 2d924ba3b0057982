"""Policies that serve an exercise or a proof."""
