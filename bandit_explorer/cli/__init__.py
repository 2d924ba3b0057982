"""The command line. The installed commands start at these two functions."""

from bandit_explorer.cli.entry import main, main_without_console

__all__ = ["main", "main_without_console"]
