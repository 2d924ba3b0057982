"""The dialogs for writing and printing a lesson, importing means and tables, and grading."""
