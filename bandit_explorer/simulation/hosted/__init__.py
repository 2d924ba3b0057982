"""What runs inside the process that hosts users' classes. No other process may call it."""
