"""The chart of a leaderboard. Its numbers are in the view state, so it needs no experiment."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import HIDDEN, UNIT_FRAME, Chart
from bandit_explorer.presentation.charts.digits import MeasuredMean, shared_decimals
from bandit_explorer.presentation.charts.marks import Stop, Target
from bandit_explorer.presentation.charts.traits import ChartData, Timing
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.leaderboard import Entry, Score
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.presentation.wording import counted, joined

MATCHES_SIGN = "✓"
VARIANT_SIGN = "≈"
DEPARTS_SIGN = "≠"

_OUTLIER_RATIO = 2.5  # A regret over this many times the median runs off the end of the axis.
_ROOM_AT_END = 0.04  # This is a share of the axis.


class Line(NamedTuple):
    """A line of the chart: a submission's `Entry`, or a reference policy's `Score`.

    Attributes:
        position: Its position among the leaderboard's entries, or among its references.
        matches: The policy that the submissions had to match, if any.
    """

    score: Score
    position: int
    matches: str = ""

    @property
    def entry(self) -> Entry | None:
        return self.score if isinstance(self.score, Entry) else None

    @property
    def name(self) -> str:
        return " ".join(self.score.name.split())

    @property
    def sign(self) -> str:
        """The sign that says how it compares with the policy to match; empty if it has none."""
        if self.entry is None:
            return ""
        if self.entry.status == "departs":
            return VARIANT_SIGN if self.entry.is_variant else DEPARTS_SIGN
        return MATCHES_SIGN if self.matches and self.entry.status == "ok" else ""

    @property
    def note(self) -> str:
        """A few words on how a submission fared, if there is anything to say."""
        if self.sign == MATCHES_SIGN:
            return f"matches {self.matches}"
        return self.entry.note if self.entry else ""

    @property
    def label(self) -> str:
        """The words before its bar: its name, or else its note if it has a bar and no name."""
        if self.entry and not self.name and self.score.regret is not None:
            return self.note
        return self.name


class LeaderboardChart(Chart):
    """The submissions of a graded folder by their mean regret, among the reference policies.

    Attributes:
        board: The leaderboard, which has no names while they are hidden.
        lines: The lines of the sheet on show, from the top. Each is a stop.
    """

    key = "leaderboard"
    name = "Leaderboard"
    title = "Leaderboard"
    needs = ChartData.GRADES
    timing = Timing.STILL
    replaces_arms = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        board = self.view.shown_leaderboard
        assert board is not None
        self.board = board
        sheet = min(self.view.sheet, len(board.sheets))
        self._positions = board.sheets[sheet - 1] if sheet else range(len(board.entries))
        lines = [Line(score, position) for position, score in enumerate(board.references)]
        self._entry_lines = [
            Line(entry, position, board.matches) for position, entry in enumerate(board.entries)
        ]
        lines += [self._entry_lines[position] for position in self._positions]
        self.lines = sorted(lines, key=_place_of)
        self.stops = np.arange(len(self.lines))
        self.note = self._note()
        self._decimals = shared_decimals(
            each.regret for each in (*board.references, *board.entries)
        )

    @classmethod
    def suits(cls, scenario: Scenario) -> bool:
        return False

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if view.leaderboard is None:
            return "There is no leaderboard until a folder has been graded"
        return HIDDEN if view.means_hidden else ""

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        return {"names", "sheet"}

    @property
    def setting(self) -> list[str]:
        return []  # The scenario may have been edited since it was graded.

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        return []

    def _note(self) -> str:
        board = self.board
        quantity = "Mean regret ± standard error" if board.runs > 1 else "Regret"
        sentences = [f"{quantity}; lower is better"]
        if board.references:
            sentences.append("Dashed: reference policies")
        return ". ".join([*sentences, *self._key_to_signs()])

    def _key_to_signs(self) -> list[str]:
        """What each sign means, with how many of the whole class have it."""
        counts = Counter(line.sign for line in self._entry_lines if line.sign)
        meanings = {}
        if self.board.matches and counts:
            verb = "matches" if counts[MATCHES_SIGN] == 1 else "match"
            share = f"{counts[MATCHES_SIGN]:,} of {counts.total():,}"
            meanings[MATCHES_SIGN] = f"{share} that ran {verb} {self.board.matches}"
        if counts[VARIANT_SIGN]:
            meanings[VARIANT_SIGN] = f"{counts[VARIANT_SIGN]:,} more if t counts the pulls so far"
        if counts[DEPARTS_SIGN]:
            meanings[DEPARTS_SIGN] = "makes a wrong pull, so no rank"
        return [f"{sign}\N{NO-BREAK SPACE}{words}" for sign, words in meanings.items()]

    def x_span(self) -> Span:
        """The axis of regret. A few very high regrets must not squeeze all the others."""
        scores = [line.score for line in self.lines]
        bars = [(each.regret, each.se or 0) for each in scores if each.regret is not None]
        if not bars:
            return UNIT_FRAME.x
        median = statistics.median_high(regret for regret, _ in bars)
        limit = _OUTLIER_RATIO * median if median > 0 else math.inf
        low = min((regret - error for regret, error in bars if regret < 0), default=0)
        high = max(0, *(regret + error for regret, error in bars if regret <= limit))
        if high == low:
            return UNIT_FRAME.x
        return Span(low, high + _ROOM_AT_END * (high - low))

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), UNIT_FRAME.y)

    def subtitle(self, stop: Stop) -> str:
        if stop is not None:
            return self.in_words(self.lines[stop])
        board = self.board
        who = counted(len(board.entries), "submission")
        if len(self._positions) < len(board.entries):
            who = f"{self._positions.start + 1:,} to {self._positions.stop:,} of {who}"
        return f"{who}, {counted(board.runs, 'run')} of {counted(board.horizon, 'round')}"

    def regret_text(self, score: Score, *, with_error: bool = True) -> str:
        """A regret, such as "57.6 ± 0.3"; empty if there is none. All have the same decimals."""
        if score.regret is None:
            return ""
        error = score.se if with_error and score.se is not None else math.nan
        return MeasuredMean(score.regret, error).text_at(self._decimals)

    def in_words(self, line: Line) -> str:
        """All that a line says."""
        regret = "" if line.score.regret is None else f"regret {self.regret_text(line.score)}"
        if line.entry is None:
            return f"{line.name}: reference, {regret}"
        rank = f"rank {line.entry.rank:,}" if line.entry.rank else ""
        return joined(": ", line.name, joined(", ", rank, regret, line.note))

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        line = self.lines[stop]
        return Target(self.view.policy, entry=line.position) if line.entry else None

    def table(self) -> Iterator[tables.Row]:
        yield ["rank", "name", "status", "regret_mean", "regret_se", "note"]
        for line in self.lines:
            score, entry = line.score, line.entry
            name = tables.inert(line.name)
            if entry is None:
                yield [None, name, "reference", score.regret, score.se, ""]
            else:
                note = tables.inert(entry.note)
                yield [entry.rank, name, entry.status, score.regret, score.se, note]


def _place_of(line: Line) -> tuple[bool, float]:
    """A key that sorts by regret, with wrong code and then the failures at the end.

    The regret is rounded, so that a reference stands before its equals.
    """
    regret = line.score.regret
    if regret is None:
        return True, math.inf
    return line.sign == DEPARTS_SIGN, float(f"{regret:.10g}")
