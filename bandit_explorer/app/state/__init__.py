"""What the window holds: session, undo, playback, documents, recovery, lesson, preferences."""
