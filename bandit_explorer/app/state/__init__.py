"""What the window holds: the session, undo, playback, the lesson player and preferences."""
