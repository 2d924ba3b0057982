"""Grading a folder in the window, and opening a submission from its leaderboard."""
