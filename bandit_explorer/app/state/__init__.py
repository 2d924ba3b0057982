"""What the window holds: the session, its undo history, its file and its preferences."""
