"""What is on show and what is said about it, as plain data. Nothing here paints."""
