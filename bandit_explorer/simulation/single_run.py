"""The earlier place of two functions of `engines`."""

from bandit_explorer.simulation.engines import follow, play_alone

__all__ = ["follow", "play_alone"]
