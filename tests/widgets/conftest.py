from tests.support.window_fixtures import _nothing_leaks, launch, looking_ahead, repainting, user

__all__ = ["_nothing_leaks", "launch", "looking_ahead", "repainting", "user"]
