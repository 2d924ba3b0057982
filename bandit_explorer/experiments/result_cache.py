"""What earlier experiments found, so that an undo or an edit of one policy repeats no work."""

from collections.abc import Iterable

from bandit_explorer.experiments.schedule import Found
from bandit_explorer.experiments.summary import ExperimentSpec

_MOST_BYTES = 64 * 2**20


class ResultCache:
    """A cache of results by spec, which drops what has gone unused longest.

    An unfinished spec's result is kept too, as far as it got.
    """

    def __init__(self) -> None:
        self._known: Found = {}

    def recall(self, specs: Iterable[ExperimentSpec]) -> Found:
        found = {
            spec: self._known.pop(spec) for spec in dict.fromkeys(specs) if spec in self._known
        }
        self._known |= found
        return found

    def keep(self, found: Found) -> None:
        self._known |= found
        excess = sum(map(_size, self._known)) - _MOST_BYTES
        while excess > 0:
            excess -= _size(oldest := next(iter(self._known)))
            del self._known[oldest]


def _size(spec: ExperimentSpec) -> int:
    """A result's size in bytes, generously: an hour of small edits should not fill the memory."""
    curves = 2**18 + 16 * spec.runs + 16_000 * spec.environment.arm_count
    return 2**21 if spec.probe else 2000 + curves * spec.detailed
