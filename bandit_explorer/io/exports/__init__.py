"""Numbers as CSV and LaTeX, and the names, rounds and limits of exported files."""
