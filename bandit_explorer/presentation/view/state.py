"""The view state: all that the lecturer has chosen to see. None of it changes a run.

A field declared with an `Option` gets from it its checks, its key in a lesson's page and in a
figure's metadata, its flag of `export` and keyword of `save_figure`, and its tick in the menus.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_SUBMISSIONS
from bandit_explorer.base.parameters import Choice, Flag, Number
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.activity import Activity, Game, Quiz
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.difference import differences, has_same_parts
from bandit_explorer.presentation.view.leaderboard import (
    Leaderboard,
    LeaderboardParameter,
)
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.options.coordinate import (
    AUTOMATIC,
    CoordinateParameter,
    choice_after,
)
from bandit_explorer.presentation.view.options.option import Option, Paths, Position
from bandit_explorer.presentation.view.options.plane import (
    FIRST_PLANE,
    PlaneParameter,
    is_plane_of,
)
from bandit_explorer.presentation.view.options.smoothing import SmoothingParameter
from bandit_explorer.presentation.view.positions import position_after, slots_after
from bandit_explorer.simulation.run import RUN_NUMBER

# A figure holds one of these, or else one chart.
LAYOUTS = {"dashboard": "Dashboard", "arms": "Arms"}
# These levels say how much surrounds the marks. Each adds to the one before.
DETAILS = {"picture": "The picture", "numbers": "With its numbers", "formula": "With the formula"}


CURVE_NUMBER = Number("Curve", "Of the chart's curves, and then its bounds.", 1, 999, whole=True)
COLUMN_NUMBER = Number("Column", "Of the coverage chart, or a proof's bars.", 1, 4, whole=True)


@dataclass(frozen=True, kw_only=True)
class ViewState:
    run: int = Option(RUN_NUMBER, key="run", flag="run").field(1)
    policy: int = Option(
        Position("Policy", "Whose arms and bounds are shown.", "policies"),
        key="policy",
        flag="policy",
    ).field(0)
    beside: int | None = Option(
        Position("Beside", "A second policy, whose arms are shown.", "policies"),
        key="beside",
        flag="beside",
    ).field(None)
    same_history: bool = Option(
        Flag(
            "Same history", "Beside a Python class, show a policy's numbers on the class's pulls."
        ),
        key="same_history",
        flag="same-history",
    ).field(False)
    arm: int | None = Option(
        Position("Arm", "The arm that a proof is about.", "arms"), key="arm", flag="arm"
    ).field(None)
    epsilon: float | None = Option(
        Number("ε", "The ε of chapter 8's proofs.", 0, above_low=True),
        key="epsilon",
        flag="epsilon",
    ).field(None)
    notation: str = Option(
        Choice("Notation", "The symbols of the formulas.", NOTATIONS), flag="notation"
    ).field("short")
    means_hidden: bool = Option(
        Flag("&Hide true means", "Show or hide the true means."),
        key="means_hidden",
        flag="means",
        negated=True,
        shortcut="H",
        glyph="eye-off-outline",
    ).field(False)
    violins: bool = Option(
        Flag("Reward distri&butions", "Draw each arm's distribution behind its true mean."),
        key="violins",
        flag="violins",
        shortcut="",
    ).field(False)
    realised: bool = Option(Flag("With realised", ""), key="realised").field(False)
    widen: bool = Option(
        Flag("&Widen the axis for early rounds", ""), key="widen", shortcut=""
    ).field(True)
    fit_axes: bool = Option(
        Flag("Fit the axes", "Fit the arms' axis closely, and let many runs follow the cursor."),
        key="fit_axes",
    ).field(True)
    follow: bool = Option(
        Flag("&Chart follows the cursor", "End the chart's axis near the round."),
        key="follow",
        flag="follow",
        shortcut="C",
        glyph="ray-start-arrow",
    ).field(True)
    tightest: bool = Option(
        Flag("Tightest bounds", "Draw the tightest bounds, in place of the textbook's main ones."),
        key="tightest",
    ).field(True)
    spread: bool = Option(
        Flag("Show the sp&read of runs", "Many runs' band, quantile, one run and further bounds."),
        key="spread",
        flag="spread",
        shortcut="Shift+X",
    ).field(False)
    smooth: int | Literal["auto"] = Option(
        SmoothingParameter("Smoothing", "Show each round as the mean of the last N rounds."),
        key="smooth",
        flag="smooth",
    ).field("auto")
    all_policies: bool = Option(
        Flag("All policies", "Pulls per arm of every policy, or of the selected one alone."),
        key="all_policies",
        flag="all-policies",
    ).field(True)
    coordinate: int | str = Option(
        CoordinateParameter(
            "Against", 'The coordinate of the view lines, by number or name; or "rows" for a grid.'
        ),
        key="coordinate",
        flag="coordinate",
    ).field(AUTOMATIC)
    plane: tuple[int, int] = Option(
        PlaneParameter("Plane", "The two features on the axes of the view ellipse, such as 1,3."),
        key="plane",
        flag="plane",
    ).field(FIRST_PLANE)
    # "auto" is the picture in a lecture, and elsewhere as much as there is room for.
    detail: str = Option(
        Choice("Detail", "How much surrounds the marks.", {"auto": "The usual", **DETAILS}),
        key="detail",
        flag="detail",
    ).field("auto")
    highlight_arm: int | None = Option(
        Position("Arm", "The arm that stands out.", "arms"), key="highlight_arm"
    ).field(None)
    highlight_curve: int | None = Option(CURVE_NUMBER, key="highlight_curve").field(None)
    highlight_column: int | None = Option(COLUMN_NUMBER, key="highlight_column").field(None)
    strip: bool = Option(
        Flag("What &if…", "A strip of the scenario's main numbers."), key="strip", shortcut="I"
    ).field(False)
    # These are the paths of the strip's controls. With none, it has the usual ones.
    what_if: tuple[str, ...] = Option(Paths("What if", ""), key="what_if").field(())
    pinned: bool = Option(
        Flag("Pin the &earlier curve", "Further edits leave the ghost as it is."),
        key="pinned",
        shortcut="Shift+U",
    ).field(False)
    names_hidden: bool = Option(
        Flag("Hide the &names", "Show or hide the students' names on a leaderboard."),
        key="names_hidden",
        flag="names",
        negated=True,
    ).field(False)
    sheet: int = Option(
        Number(
            "Sheet", "Which thirty of a leaderboard, or 0 for all.", 0, MAX_SUBMISSIONS, whole=True
        ),
        key="sheet",
        flag="sheet",
    ).field(0)
    leaderboard: Leaderboard | None = Option(  # noqa: RUF009
        LeaderboardParameter("Leaderboard", ""), key="leaderboard"
    ).field(None)

    # The keys of the fields below depend on one another, so `lessons.page_keys` handles them.
    chart: str = "regret"  # This is a key of `CHARTS`.
    enlarged: bool = False  # The chart takes the place of the arms.
    arms_alone: bool = False  # The arms leave no room for the chart.
    ghost: Scenario | None = (
        None  # The chart keeps the curves of this scenario from before an edit.
    )
    # On a page that has a game, the game is revealed once `means_hidden` turns false.
    activity: Activity | None = None
    question_open: bool = False  # A page asks something that the rounds to come may answer.
    # Scales other than a chart's first are kept by `Chart.scale_group`.
    scales: Mapping[str, str] = field(default_factory=dict, hash=False)
    # Bounds that were ticked or unticked by hand are kept by (policy kind, bound id).
    ticks: Mapping[tuple[str, str], bool] = field(default_factory=dict, hash=False)
    # Ranges other than the usual are kept by axis: "reward" of the arms, "x" and "y" of the chart.
    ranges: Mapping[str, Span] = field(default_factory=dict, hash=False)
    # Each policy's slot in the palette, once a removal has made that differ from its position.
    policy_slots: tuple[int, ...] = ()

    @property
    def quiz(self) -> Quiz | None:
        """The activity, if it is a quiz."""
        return self.activity if isinstance(self.activity, Quiz) else None

    @property
    def shows_violins(self) -> bool:
        """Whether the arms' distributions are drawn. They would give hidden means away."""
        return self.violins and not self.means_hidden

    @property
    def shown_leaderboard(self) -> Leaderboard | None:
        """The leaderboard, without its names while they are hidden."""
        if self.leaderboard and self.names_hidden:
            return self.leaderboard.without_names()
        return self.leaderboard

    @property
    def hides_future(self) -> bool:
        """Whether the rounds to come would give something away."""
        return self.means_hidden or self.activity is not None or self.question_open

    @property
    def game(self) -> Game | None:
        """The activity, if it is a game."""
        return self.activity if isinstance(self.activity, Game) else None

    @property
    def pointed(self) -> int | None:
        """The arm that a clicker would pick, if there is an activity."""
        return self.activity.pointed if self.activity else None

    def pointing_at(self, arm: int | None) -> Self:
        if self.activity is None:
            return self
        return replace(self, activity=replace(self.activity, pointed=arm))

    def playing(self, game: Game) -> Self:
        """This view state of a page, with a game that is revealed if the page shows the means."""
        return replace(self, activity=replace(game, is_revealed=not self.means_hidden))

    def without_game(self) -> Self:
        return replace(self, activity=None) if self.game else self

    def without_quiz(self) -> Self:
        return replace(self, activity=None) if self.quiz else self

    def without_guesses(self) -> Self:
        return replace(self, activity=self.quiz.without_guesses()) if self.quiz else self

    def for_another_run(self) -> Self:
        """This view state without the class's game or guesses, which were about the last run."""
        return self.without_game().without_guesses()

    @property
    def layout(self) -> str:
        """What is in front, as a figure names it: a key of `LAYOUTS`, or the chart's."""
        if self.enlarged:
            return self.chart
        return "arms" if self.arms_alone else "dashboard"

    def laid_out(self, layout: str) -> Self:
        """This view state with another `layout`."""
        if layout in LAYOUTS:
            return replace(self, enlarged=False, arms_alone=layout == "arms")
        return replace(self, chart=layout, enlarged=True, arms_alone=False)

    def selecting(self, policy: int) -> Self:
        """This view state with another policy selected. If that stood beside, the two swap."""
        if policy == self.policy:
            return self
        beside = self.policy if policy == self.beside else self.beside
        return replace(self, policy=policy, beside=beside).without_guesses()

    def with_ghost(self, old: Scenario, new: Scenario) -> Self:
        """This view state after an edit: the old scenario is the ghost, unless one is pinned."""
        if self.pinned and self.ghost:
            return self
        if not has_same_parts(old, new):
            return replace(self, ghost=None)
        return replace(self, ghost=old) if differences(old, new) else self

    def check_beside(self) -> None:
        """Raise a `BanditError` if a policy is to stand beside itself."""
        if self.beside == self.policy:
            raise BanditError("must be another policy than the one selected", "beside")

    @property
    def positions(self) -> dict[str, Any]:
        """The fields that refer to an arm or a policy."""
        return {name: getattr(self, name) for name in _GROUPS}

    def following(self, old: Scenario, new: Scenario) -> Self:
        """This view state, about the same arms and policies once an edit adds or removes some."""
        moved = {
            name: position_after(getattr(self, name), getattr(old, group), getattr(new, group))
            for name, group in _GROUPS.items()
        }
        if self.pointed is not None and self.pointed >= len(new.arms):
            return self.pointing_at(None).following(old, new)
        if choice_after(self.coordinate, old.context, new.context) != self.coordinate:
            return replace(self, coordinate=AUTOMATIC).following(old, new)
        if not is_plane_of(self.plane, new):
            return replace(self, plane=FIRST_PLANE).following(old, new)
        slots = slots_after(self.policy_slots, old.policies, new.policies)
        if moved == self.positions and slots == self.policy_slots:
            return self
        if moved["policy"] is None:  # Its neighbour is selected in its place.
            moved["policy"] = min(self.policy, len(new.policies) - 1)
        if moved["beside"] == moved["policy"]:
            moved["beside"] = None
        return replace(self, policy_slots=slots, **moved)


# These are the declared options, by the names of their fields.
OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(ViewState) if each.metadata
}
# These are the names of the options that the menus offer, by the ids of their commands.
TICKS = {
    name.replace("_", "-"): name for name, option in OPTIONS.items() if option.shortcut is not None
}
# This says of each field that is a position whether it counts "arms" or "policies".
_GROUPS = {
    name: option.parameter.group
    for name, option in OPTIONS.items()
    if isinstance(option.parameter, Position)
}
