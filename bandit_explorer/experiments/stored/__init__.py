"""The part of the result cache that is on disk, and so outlasts the window."""
