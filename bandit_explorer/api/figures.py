"""The public functions that draw. Qt is loaded only once their arguments have been checked."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bandit_explorer.api import display, functions, notices
from bandit_explorer.api.arguments import checked, path_or
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import PathLike, check_writable, write_atomically
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.io import figure_numbers, format_limits, round_series
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.printing import last_beat, printed
from bandit_explorer.lessons.words import Words
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions, figure_request, ignored_choices
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of, notice_for, request_for
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.figure_spec import TABLES, FigureSpec, format_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot

Drawable = Scenario | Scene | Comparison | SweepResult | PathLike

_SUBJECT = path_or(
    Scenario | Scene | Comparison | SweepResult,
    "a Scenario, a result of compare or sweep, a file or a built-in name",
)
_NOTEBOOK_SIZE = (1280, 720)
_OF_A_DECK = (
    "size",
    "dpi",
    "text_size",
    "theme",
    "notation",
    "transparent",
    "title",
    "legend",
    "metadata",
)


def _prepare(
    subject: Drawable,
    format: str,
    choices: dict[str, Any],
    progress: functions.Progress | None,
    allow_code: bool,
) -> tuple[Snapshot, FigureSpec, Sequence[int] | None]:
    base, results = _base(subject, allow_code)
    needs = {SweepResult: "sweep", Comparison: "comparison"}.get(type(results))
    usual = {"sweep": "sweep", "comparison": "mean-regret"}.get(needs or "")
    scene, spec = figure_request.request(base, choices, usual or base.view.layout, format)
    if CHARTS[scene.view.chart].needs == "sweep" and isinstance(subject, Scenario):
        functions.with_sweep(subject)  # refuses one that has none
    environment = scene.scenario.environment
    rounds = round_series.read(choices["rounds"], environment) if "rounds" in choices else None
    format_limits.check(format, spec, rounds and len(rounds), environment.arm_count)  # type: ignore[arg-type]
    if format not in TABLES:
        display.application(needs_screen=False)  # so that its failure comes before any long work
    request = request_for(scene.scenario, scene.view)
    is_given = CHARTS[scene.view.chart].needs == needs
    snapshot = snapshot_of(scene, progress, {request: results} if request and is_given else None)
    if spec.view in CHARTS and (notice := notice_for(snapshot)):
        raise BanditError(notice, "view")
    notices.warn_of_assumptions(_broken_assumptions(snapshot, spec.view))
    return snapshot, spec, rounds


def _broken_assumptions(snapshot: Snapshot, view: str) -> list[str]:
    """The sentences on the assumptions that are broken in what a view shows."""
    snapshot = snapshot.laid_out(view)
    sentences = []
    if view not in CHARTS:
        sentences += assumptions.broken(snapshot.scenario, [each.policy for each in snapshot.pair])
    if view != "arms":
        sentences += chart_of(snapshot).broken_assumptions(snapshot)
    return sentences


def _base(subject: Drawable, allow_code: bool) -> tuple[Scene, object]:
    if isinstance(subject, Comparison | SweepResult):
        return figure_request.usual_scene(subject.scenario), subject
    read = (
        subject
        if isinstance(subject, Scenario | Scene)
        else functions.read(subject, allow_code=allow_code)
    )
    if not isinstance(read, Scenario | Scene):
        raise BanditError("is a lesson; save_deck prints it or one of its pages", file=str(subject))
    return (read if isinstance(read, Scene) else figure_request.usual_scene(read)), None


@checked(scenario=_SUBJECT)
def save_figure(
    scenario: Drawable,
    path: PathLike,
    *,
    allow_code: bool = False,
    progress: functions.Progress | None = None,
    **choices: Any,
) -> None:
    """Write a figure, an animation or a table, as the suffix says. It needs no display.

    It draws a scenario, a result of `compare` or `sweep`, or a file, even an earlier figure.
    An experiment that the view needs and is not given is run first. The choices are the options of
    the `export` command; `size` is a pair or a preset's name, and `rounds` text or the rounds.
    """

    format = format_of(path)
    check_writable(path)
    snapshot, spec, rounds = _prepare(
        scenario, format, figure_request.given(choices), progress, allow_code
    )
    if format in TABLES:
        figure_numbers.write(snapshot, spec, rounds, path, progress)
        return
    phase = snapshot.cursor.phase if choices.get("phase") else Phase.DRAW
    with display.drawing():
        from bandit_explorer.render.export import figure, series

        series.write(
            figure.FigureContent(snapshot, spec.view, phase=phase), spec, rounds, path, progress
        )


class Figure:
    """A drawn figure, as `figure` returns it. Public: `png`, its bytes. A notebook shows it."""

    def __init__(self, png: bytes) -> None:
        self.png = png

    def _repr_png_(self) -> bytes:
        return self.png


@checked(scenario=_SUBJECT)
def figure(scenario: Drawable, *, allow_code: bool = False, **choices: Any) -> Figure:
    """Draw one moment as `save_figure` does, but in memory; by default at 1280 × 720."""
    given = {"size": _NOTEBOOK_SIZE} | figure_request.given(choices)
    if "rounds" in given:
        raise BanditError("are for save_figure; here, choose one round", "rounds")
    snapshot, spec, _ = _prepare(scenario, "png", given, None, allow_code)
    with display.drawing():
        from bandit_explorer.render.export import encoding, figure

        return Figure(encoding.encode(figure.FigureContent(snapshot, spec.view), spec, "png"))


@checked(lesson=path_or(Lesson, "a lesson's file or built-in name"))
def save_deck(
    lesson: Lesson | PathLike,
    path: PathLike,
    *,
    page: int | None = None,
    beats: bool = False,
    notes: bool = False,
    allow_code: bool = False,
    progress: functions.Progress | None = None,
    **choices: Any,
) -> None:
    """Print a lesson, given by its file or its built-in name, as a PDF deck; or one `page` of it.

    Each page stands as it does after its last beat or, with `beats`, once for every beat. `notes`
    prints the speaker's notes under it. One page may also be a PNG, an SVG or a CSV.
    Of the choices of `save_figure`, it takes those of size and style.
    """

    format = format_of(path)
    given = figure_request.given(choices)
    read = lesson if isinstance(lesson, Lesson) else functions.read(lesson, allow_code=allow_code)
    if others := [key for key in given if key not in _OF_A_DECK]:
        flag = others[0].replace("_", "-")
        raise BanditError(f"--{flag} is for a scenario; a lesson's pages set their own")
    spec = figure_request.form_for(given, "dashboard")
    if not isinstance(read, Lesson):
        raise BanditError("is a scenario, not a lesson", file=str(lesson))
    _check_deck_format(path, page, beats=beats, notes=notes)
    format_limits.check(format, spec, None, 1)
    ignored_choices.refuse_for_format(given, format)
    if page is not None and format in TABLES:
        _check_page_table(read.page(page), given, format)
    check_writable(path)
    read = replace(read, notation=given.get("notation", read.notation))
    broken: list[str] = []

    def note_assumptions(snapshot: Snapshot, words: Words) -> None:
        if words.page.has_plot:
            broken.extend(_broken_assumptions(snapshot, snapshot.view.layout))

    with display.drawing():
        from bandit_explorer.render.export import deck, encoding

        last = 0 if page is None else last_beat(read.page(page))
        if page is None or format == "pdf":
            deck.write_deck(
                read,
                spec,
                path,
                progress,
                beats=beats,
                notes=notes,
                page=page,
                watch=note_assumptions,
            )
        else:
            snapshot, words = printed(read, int(page) - 1, last, progress)
            note_assumptions(snapshot, words)
            drawn = deck.page_figure(snapshot, words, notes=notes)
            if format in TABLES:
                figure_numbers.write(snapshot, replace(spec, view=drawn.view), None, path)
            else:
                write_atomically(path, encoding.encode(drawn, spec, format))
    notices.warn_of_assumptions(broken)


def _check_deck_format(path: PathLike, page: int | None, *, beats: bool, notes: bool) -> None:
    format = format_of(path)
    with inside(file=os.fspath(path)):
        if beats and format != "pdf":
            raise BanditError("must end in .pdf to hold every beat")
        if page is None and format != "pdf":
            raise BanditError("must end in .pdf for a whole lesson; or choose a page")
        if notes and format in TABLES:
            raise BanditError("must be a picture to hold the notes")


def _check_page_table(page: Page, choices: dict[str, Any], format: str) -> None:
    if not page.has_plot:
        raise BanditError("has words alone, and so no numbers", "page")
    scene = page.scene(last_beat(page))
    spec = FigureSpec(view=scene.view.layout)
    ignored_choices.refuse_for_scene(choices, scene.view, scene, spec, format)
