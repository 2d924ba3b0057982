"""Reusable Qt widgets. They draw what they are given and know no session."""
