"""Grading a folder of students' policies, each in a process of its own."""
