"""From a gradebook to its leaderboard."""

import math

from bandit_explorer.base.cursor import end
from bandit_explorer.experiments.grading.gradebook import Grade, Gradebook, Status
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.view.leaderboard import VARIANT_NOTE, Entry, Leaderboard, Score
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState

_LONGEST_LABEL = 200


def in_order(book: Gradebook) -> list[Grade]:
    """The grades in the order of the leaderboard's entries.

    Names order only the lines that look alike without them, so the order gives no name away.
    """

    def key(grade: Grade) -> tuple[float, float, str]:
        return book.places.get(grade.submission, math.inf), grade.rank or math.inf, note_of(grade)

    return sorted(book, key=key)


def leaderboard_of(book: Gradebook) -> Leaderboard:
    scenario = book.scenario
    references = [
        Score(name=label[:_LONGEST_LABEL], regret=mean, se=_known(se))
        for label, mean, se in book.references
    ]
    return Leaderboard(
        runs=scenario.runs,
        horizon=scenario.horizon,
        matches=references[book.policy - 1].name if book.policy else "",
        references=references,
        entries=[_entry_of(book, grade) for grade in in_order(book)],
    )


def scene_of(book: Gradebook) -> Scene:
    """The scene that shows a gradebook's leaderboard."""
    view = ViewState(leaderboard=leaderboard_of(book)).laid_out(LeaderboardChart.key)
    return Scene(book.scenario, end(book.scenario.horizon), view)


def note_of(grade: Grade) -> str:
    """What went wrong, if anything, in a few words. No word of it is the student's own."""
    if grade.is_variant:
        return VARIANT_NOTE
    if grade.departure:
        return f"wrong in round {grade.departure.round:,}"
    if grade.status is Status.OK:
        return ""
    if grade.failure:
        return grade.failure
    return "stopped with an error" if grade.policy else "could not be read"


def _entry_of(book: Gradebook, grade: Grade) -> Entry:
    return Entry(
        name=book.student_of(grade),
        regret=grade.regret_mean,
        se=_known(grade.regret_se),
        rank=book.places.get(grade.submission),
        status=grade.status.value,
        note=note_of(grade),
        message=grade.message,
    )


def _known(error: float | None) -> float | None:
    """A standard error; None for a single run, which has none."""
    return None if error is None or math.isnan(error) else error
