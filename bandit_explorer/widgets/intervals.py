"""How long the widgets wait.

A widget reads `INTERVALS` each time that it starts to wait. So a test can set a shorter interval
at any moment, even for a window that is already open.
"""

from dataclasses import dataclass


@dataclass
class Intervals:
    typing_pause_ms: int = 700  # Typed text is applied this long after the last key.
    glide_ms: int = 450  # An axis takes this long to glide to a new range.
    bars_ms: int = 80  # While the cursor races, the bounds' bars change only this often.
    dialog_poll_ms: int = 250  # What waits for a dialog to close looks this often.
    progress_delay_s: float = 0.3  # Work that is quicker than this shows no progress dialog.
    progress_refresh_s: float = 0.02  # Slower work lets the window handle events this often.


INTERVALS = Intervals()
