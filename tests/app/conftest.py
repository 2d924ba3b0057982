from tests.support.window_fixtures import (
    _nothing_leaks,
    _spare_window,
    launch,
    looking_ahead,
    new_windows,
    repainting,
    user,
)

__all__ = [
    "_nothing_leaks",
    "_spare_window",
    "launch",
    "looking_ahead",
    "new_windows",
    "repainting",
    "user",
]
