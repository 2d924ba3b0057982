"""The window: session, playback, editors and actions."""
