"""Help with the commands: the search, the shortcut sheet and the About box."""
