"""Grading every submission in a folder, on all the cores."""

from collections.abc import Callable

from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike
from bandit_explorer.experiments.grading.gradebook import Grade, Gradebook
from bandit_explorer.model.scenario import Scenario

USUAL_RUNS = 100


def grade_folder(
    scenario: Scenario,
    folder: PathLike,
    *,
    policy: int | None = None,
    runs: int | None = None,
    time_limit: float | None = None,
    progress: Progress = ignore_progress,
    on_grade: Callable[[Grade], None] | None = None,
) -> Gradebook:
    """Grade a folder. Every process that this starts has ended when it returns or raises."""
    raise NotImplementedError
