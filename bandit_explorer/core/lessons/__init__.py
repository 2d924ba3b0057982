"""Lessons: pages of moments with words and beats, and their files."""
