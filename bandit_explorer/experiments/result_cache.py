"""What earlier experiments found, so that an undo or an edit of one policy repeats no work."""

from collections.abc import Iterable

from bandit_explorer.experiments.spec import ExperimentSpec, Found

# The limit is on bytes and not on results, since a sweep has thousands of tiny results, while one
# result of a million runs takes 16 MB.
_MOST_BYTES = 64 * 2**20


class ResultCache:
    """A cache of results by spec, which drops what has gone unused longest.

    An unfinished spec's result is kept too, as far as it got.
    """

    def __init__(self) -> None:
        self._results: Found = {}  # The one that has gone unused longest comes first.

    def recall(self, specs: Iterable[ExperimentSpec]) -> Found:
        """The results that are kept for any of the specs. They now count as the latest used."""
        found = {}
        for spec in specs:
            if spec in self._results:
                found[spec] = self._results.pop(spec)
        self._results |= found
        return found

    def keep(self, found: Found) -> None:
        """Keep these results, and drop old ones until all fit."""
        self._results |= found
        size = sum(map(_result_bytes, self._results))
        while size > _MOST_BYTES:
            oldest = next(iter(self._results))
            del self._results[oldest]
            size -= _result_bytes(oldest)


def _result_bytes(spec: ExperimentSpec) -> int:
    return spec.measure.result_bytes(spec.environment, spec.runs)
