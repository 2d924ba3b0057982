"""What is known of a user's class without running it: its files, its name and its arguments."""
