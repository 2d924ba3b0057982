"""Arms from a table of observed rewards."""
