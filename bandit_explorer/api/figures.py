"""The public functions that draw. Qt is loaded only once their arguments have been checked."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack

from bandit_explorer.api import display, experiments, files, notices
from bandit_explorer.api.arguments import checked, path_or
from bandit_explorer.api.choices import FigureChoices
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike, check_writable
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.grading.gradebook import Gradebook
from bandit_explorer.experiments.request import Ready
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.io.exports import figure_numbers, format_limits, round_series
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions, figure_request
from bandit_explorer.presentation.charts.leaderboard import from_grades
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of, notice_for, request_for
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.compute import KnownResults, snapshot_of
from bandit_explorer.presentation.figure_spec import TABLES, WEB_PAGE, FigureSpec, format_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot

Drawable = Scenario | Scene | Comparison | SweepResult | Gradebook | PathLike

_check_drawable = path_or(
    Scenario | Scene | Comparison | SweepResult | Gradebook,
    "a Scenario, a result of compare, sweep or grade, a file or a built-in name",
)
_NOTEBOOK_SIZE = (1280, 720)


@checked(scenario=_check_drawable)
def save_figure(
    scenario: Drawable,
    path: PathLike,
    *,
    allow_code: bool = False,
    progress: Progress | None = None,
    **choices: Unpack[FigureChoices],
) -> None:
    """Write a figure, an animation, a table or a web page. It needs no display.

    An experiment that the view needs and is not given is run first.

    Args:
        scenario: A scenario, a result of `compare`, `sweep` or `grade`, a built-in name, or a
            file, which may be an earlier figure.
        path: The file to write. Its suffix gives the format: .png, .svg, .pdf, .gif, .mp4, .csv,
            .tex or .html.
        allow_code: Whether the Python policies that a file names may run.
        progress: A function that is told the share done, and may raise to stop the work.
        **choices: The options of the `export` command. `FigureChoices` describes each.
    """
    format = format_of(path, or_web_page=True)
    check_writable(path)
    given = figure_request.given(choices)
    if format == WEB_PAGE:
        _save_web_page(scenario, path, given, progress, allow_code=allow_code)
        return
    snapshot, spec, rounds = _prepare(scenario, format, given, progress, allow_code=allow_code)
    if format in TABLES:
        figure_numbers.write(snapshot, spec, rounds, path, progress)
        return
    phase = snapshot.cursor.phase if "phase" in given else Phase.DRAW
    with display.drawing():
        from bandit_explorer.render.export import series
        from bandit_explorer.render.export.figure import FigureContent

        series.write(FigureContent(snapshot, spec.view, phase=phase), spec, rounds, path, progress)


def _save_web_page(
    subject: Drawable,
    path: PathLike,
    choices: dict[str, Any],
    progress: Progress | None,
    *,
    allow_code: bool,
) -> None:
    report = ignore_progress if progress is None else progress
    snapshot, spec, _ = _prepare(
        subject, WEB_PAGE, choices, lambda share: report(0), allow_code=allow_code
    )
    known: KnownResults = {}
    if isinstance(snapshot.result, Ready):
        known[snapshot.result.request] = snapshot.result.value
    with display.drawing():
        from bandit_explorer.render.export.web import document

        document.write_scene(snapshot.laid_out(spec.view).scene, spec, path, report, known)


class Figure:
    """A drawn figure, as `figure` returns it. A notebook shows it.

    Attributes:
        png: The bytes of its PNG file.
    """

    def __init__(self, png: bytes) -> None:
        self.png = png

    def _repr_png_(self) -> bytes:
        return self.png


@checked(scenario=_check_drawable)
def figure(
    scenario: Drawable, *, allow_code: bool = False, **choices: Unpack[FigureChoices]
) -> Figure:
    """Draw one moment as `save_figure` does, but in memory.

    Args:
        scenario: As for `save_figure`.
        allow_code: As for `save_figure`.
        **choices: As for `save_figure`, but without `rounds`. The size is 1280 × 720 by default.
    """
    given = {"size": _NOTEBOOK_SIZE} | figure_request.given(choices)
    if "rounds" in given:
        raise BanditError("are for save_figure; here, choose one round", "rounds")
    snapshot, spec, _ = _prepare(scenario, "png", given, None, allow_code=allow_code)
    with display.drawing():
        from bandit_explorer.render.export import encoding
        from bandit_explorer.render.export.figure import FigureContent

        return Figure(encoding.encode(FigureContent(snapshot, spec.view), spec, "png"))


def broken_assumptions(snapshot: Snapshot, view: str) -> list[str]:
    """A sentence for each assumption that is broken in what a view of the snapshot shows."""
    snapshot = snapshot.laid_out(view)
    sentences = []
    if view not in CHARTS:
        sentences += assumptions.broken(snapshot.scenario, [pane.policy for pane in snapshot.pair])
    if view != "arms":
        sentences += chart_of(snapshot).broken_assumptions(snapshot)
    return sentences


class _Prepared(NamedTuple):
    snapshot: Snapshot
    spec: FigureSpec
    rounds: Sequence[int] | None  # It is None for a single moment.


def _prepare(
    subject: Drawable,
    format: str,
    choices: dict[str, Any],
    progress: Progress | None,
    *,
    allow_code: bool,
) -> _Prepared:
    """Check the choices that were given, and then compute all that the figure shows."""
    base = _scene_of(subject, allow_code=allow_code)
    scene, spec = figure_request.request(base, choices, _usual_view(subject, base), format)
    if CHARTS[scene.view.chart].needs is ChartData.SWEEP and isinstance(subject, Scenario):
        experiments.with_sweep(subject, {})  # This refuses a scenario that has no sweep.

    environment = scene.scenario.environment
    rounds = round_series.read(choices["rounds"], environment) if "rounds" in choices else None
    frames = None if rounds is None else len(rounds)
    format_limits.check(format, spec, frames, environment.arm_count)
    if format not in TABLES:
        display.application(needs_screen=False)  # If Qt cannot start, say so before any long work.

    if format in TABLES and scene.view.smooth == "auto":  # A table is raw unless it is asked.
        scene = scene.viewed(smooth=1)
    request = request_for(scene.scenario, scene.view)
    # What `compare` returns has no moving means, so for those the runs are played again.
    if request and not request.windows and _is_result_for(subject, scene.view.chart):
        snapshot = snapshot_of(scene, progress, {request: subject})
    else:
        snapshot = snapshot_of(scene, progress)
    if spec.view in CHARTS and (notice := notice_for(snapshot)):
        raise BanditError(notice, "view")
    notices.warn_of_assumptions(broken_assumptions(snapshot, spec.view))
    return _Prepared(snapshot, spec, rounds)


def _scene_of(subject: Drawable, *, allow_code: bool) -> Scene:
    """The scene that the subject stands for, before any choice is applied."""
    if isinstance(subject, Scene):
        return subject
    if isinstance(subject, Scenario):
        return figure_request.usual_scene(subject)
    if isinstance(subject, Comparison | SweepResult):
        return figure_request.usual_scene(subject.scenario)
    if isinstance(subject, Gradebook):
        return from_grades.scene_of(subject)
    document = files.read(subject, allow_code=allow_code)
    if isinstance(document, Lesson):
        raise BanditError("is a lesson; save_deck prints it or one of its pages", file=str(subject))
    return _scene_of(document, allow_code=allow_code)


def _usual_view(subject: Drawable, scene: Scene) -> str:
    if isinstance(subject, SweepResult):
        return "sweep"
    if isinstance(subject, Comparison):
        return "mean-regret"
    return scene.view.layout


def _is_result_for(subject: Drawable, chart: str) -> bool:
    """Whether the subject is the result of the experiment that the chart needs."""
    if isinstance(subject, SweepResult):
        return CHARTS[chart].needs is ChartData.SWEEP
    if isinstance(subject, Comparison):
        return CHARTS[chart].needs is ChartData.COMPARISON
    return False
