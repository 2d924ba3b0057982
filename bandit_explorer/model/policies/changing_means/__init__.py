"""Policies for means that change, which forget old rewards."""
