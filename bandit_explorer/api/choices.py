"""The keywords of the functions that draw. Each is the option of `export` of the same name.

A keyword that is None counts as not given. Rounds, runs, arms and policies count from 1.
"""

from collections.abc import Iterable, Sequence
from typing import TypedDict


class StyleChoices(TypedDict, total=False):
    """The keywords for size and style, which a lesson's deck takes as well as a figure.

    Attributes:
        size: The width and the height in pixels, or "slide", "slide-4:3" or "column".
        dpi: Pixels to the inch, which fixes the size on paper.
        text_size: The size of the text, from 0.5 to 1.5. The usual is 1.
        theme: "light", "dark", "projector" or "print".
        notation: The symbols of the formulas: "short", "slides" or "book".
        transparent: Whether to leave out the background.
        title: Whether to draw the heading and the round's sentence.
        legend: Whether to draw the names of the curves and of the arms' marks.
        ghost: Whether to keep the curves from before an edit, if a page or a figure has any.
        metadata: Whether a PNG or SVG holds its whole scenario, so that it can be reopened.
    """

    size: Sequence[int] | str | None
    dpi: int | None
    text_size: float | None
    theme: str | None
    notation: str | None
    transparent: bool | None
    title: bool | None
    legend: bool | None
    ghost: bool | None
    metadata: bool | None


class FigureChoices(StyleChoices, total=False):
    """All the keywords of `save_figure` and `figure`: those of `StyleChoices`, and these.

    Attributes:
        view: "dashboard", "arms", or the key of one chart, such as "regret".
        round: The round to show. By default it is the finished run.
        rounds: The rounds of an animation, a series or a table, as a list or as text such as
            "1:50", "1:1000:10" or "1:1000:log40".
        phase: The step within the round: "compare", "choose", "draw" or "update". In a scenario
            with a context, "context" comes first.
        run: Which run of the scenario is shown.
        policy: The policy whose arms and bounds are shown.
        beside: A second policy, whose arms are shown beside those of the first.
        same_history: Whether a policy beside a Python class is shown on that class's pulls.
        arm: The arm that a proof is about.
        epsilon: The ε of chapter 8's proofs.
        means: Whether to show the true means.
        violins: Whether to draw each arm's distribution of rewards behind its true mean.
        detail: How much surrounds the marks: "auto", "picture", "numbers" or "formula".
        scale: The chart's scale, such as "log".
        bounds: The ids of the bounds to draw, as a list or as text with commas; or "none".
        spread: Whether a chart of many runs shows their spread.
        smooth: A curve of single rounds shows the mean of so many last rounds. With "auto", a
            picture is smoothed if it would be noisy, and a table is not.
        all_policies: Whether the chart of pulls per arm has every policy, or the selected one.
        coordinate: What the view "lines" is drawn against: the number or the name of a coordinate
            of the context, or "rows" for the grid of rows by arms.
        plane: The two features on the axes of the view "ellipse", such as (1, 3).
        names: Whether a leaderboard shows the students' names.
        sheet: Which thirty submissions a leaderboard shows, from 1. With 0, it shows all.
        follow: Whether the chart's axis ends near the round.
        cursor: Whether the chart has a line at the round.
        exercise: Whether a table leaves its last round for a student to complete.
        answers: Whether a table is the answer key of that exercise.
        fps: The frames a second of a GIF or an MP4.
    """

    view: str | None
    round: int | None
    rounds: Iterable[int] | str | None
    phase: str | None
    run: int | None
    policy: int | None
    beside: int | None
    same_history: bool | None
    arm: int | None
    epsilon: float | None
    means: bool | None
    violins: bool | None
    detail: str | None
    scale: str | None
    bounds: Sequence[str] | str | None
    spread: bool | None
    smooth: int | str | None
    all_policies: bool | None
    coordinate: int | str | None
    plane: Sequence[int] | str | None
    names: bool | None
    sheet: int | None
    follow: bool | None
    cursor: bool | None
    exercise: bool | None
    answers: bool | None
    fps: float | None
