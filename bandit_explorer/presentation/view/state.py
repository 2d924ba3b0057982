"""The view state: all that the lecturer has chosen to see. None of it changes a run.

A field declared with an `Option` gets from it its checks, its key in a lesson's page and in a
figure's metadata, its flag of `export` and keyword of `save_figure`, and its tick in the menus.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_CONTROLS
from bandit_explorer.base.parameters import Choice, Flag, Number, Parameter, Text
from bandit_explorer.model import paths
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.activity import Activity, Game, Quiz
from bandit_explorer.presentation.view.difference import differences, has_same_parts
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.simulation.run import RUN_NUMBER

LAYOUTS = {"dashboard": "Dashboard", "arms": "Arms"}  # what a figure may hold besides one chart
# How much surrounds the marks, from the least. Each level adds to the one before.
DETAILS = {"picture": "The picture", "numbers": "With its numbers", "formula": "With the formula"}


@dataclass(frozen=True)
class Position(Parameter):
    """A parameter that names an arm or a policy. People count from 1, and the state from 0."""

    group: Literal["arms", "policies"]


@dataclass(frozen=True)
class _Paths(Parameter):
    def clean(self, value: object) -> tuple[str, ...]:
        if not isinstance(value, list | tuple):
            raise BanditError(f'must be a list such as ["horizon", "seed"], not {quoted(value)}')
        if len(value) > MAX_CONTROLS:
            raise BanditError(f"must be at most {MAX_CONTROLS}, not {len(value):,}")
        return tuple(dict.fromkeys(paths.tidied(Text("", "").clean(path)) for path in value))


CURVE_NUMBER = Number("Curve", "Of the chart's curves, and then its bounds.", 1, 999, whole=True)
COLUMN_NUMBER = Number("Column", "Of the coverage chart, or a proof's bars.", 1, 4, whole=True)


@dataclass(frozen=True)
class Option:
    parameter: Parameter
    key: str = ""  # in a page
    flag: str = ""  # of `export`, without its dashes
    negated: bool = False  # the flag says the opposite of the field
    shortcut: str | None = None  # unless None, the menus have a tick with the parameter's label
    glyph: str = ""

    def field(self, default: object) -> Any:
        return field(default=default, metadata={"option": self})

    @property
    def keyword(self) -> str:
        """The flag as a keyword of `save_figure`, and as argparse stores it."""
        return self.flag.replace("-", "_")

    def read(self, value: object, scenario: Scenario) -> Any:
        """The field's value for what a person wrote, or a `BanditError`."""
        if isinstance(self.parameter, Position):
            count = len(getattr(scenario, self.parameter.group))
            return int(Number("", "", 1, count, whole=True).clean(value) or 1) - 1
        return self.parameter.clean(value)

    def written(self, value: Any) -> object:
        return value + 1 if isinstance(self.parameter, Position) else value


@dataclass(frozen=True, kw_only=True)
class ViewState:
    run: int = Option(RUN_NUMBER, "run", "run").field(1)
    policy: int = Option(
        Position("Policy", "Whose arms and bounds are shown.", "policies"), "policy", "policy"
    ).field(0)
    beside: int | None = Option(
        Position("Beside", "A second policy, whose arms are shown.", "policies"), "beside", "beside"
    ).field(None)
    same_history: bool = Option(
        Flag(
            "Same history", "Beside a Python class, show a policy's numbers on the class's pulls."
        ),
        *("same_history", "same-history"),
    ).field(False)
    arm: int | None = Option(
        Position("Arm", "The arm that a proof is about.", "arms"), "arm", "arm"
    ).field(None)
    epsilon: float | None = Option(
        Number("ε", "The ε of chapter 8's proofs.", 0, above_low=True), "epsilon", "epsilon"
    ).field(None)
    notation: str = Option(
        Choice("Notation", "The symbols of the formulas.", NOTATIONS), flag="notation"
    ).field("short")
    means_hidden: bool = Option(
        Flag("&Hide true means", "Show or hide the true means."),
        *("means_hidden", "means"),
        negated=True,
        shortcut="H",
        glyph="eye-off-outline",
    ).field(False)
    realised: bool = Option(Flag("With realised", ""), "realised").field(False)
    widen: bool = Option(Flag("&Widen the axis for early rounds", ""), "widen", shortcut="").field(
        True
    )
    follow: bool = Option(
        Flag("&Chart follows the cursor", "End the chart's axis near the round."),
        *("follow", "follow"),
        shortcut="C",
        glyph="ray-start-arrow",
    ).field(False)
    spread: bool = Option(
        Flag("Show the sp&read of runs", "Many runs' band, quantile, one run and further bounds."),
        *("spread", "spread"),
        shortcut="Shift+X",
    ).field(False)
    # "auto" is the picture in a lecture, and elsewhere as much as there is room for.
    detail: str = Option(
        Choice("Detail", "How much surrounds the marks.", {"auto": "The usual", **DETAILS}),
        *("detail", "detail"),
    ).field("auto")
    highlight_arm: int | None = Option(
        Position("Arm", "The arm that stands out.", "arms"), "highlight_arm"
    ).field(None)
    highlight_curve: int | None = Option(CURVE_NUMBER, "highlight_curve").field(None)
    highlight_column: int | None = Option(COLUMN_NUMBER, "highlight_column").field(None)
    strip: bool = Option(
        Flag("What &if…", "A strip of the scenario's main numbers."), "strip", shortcut="I"
    ).field(False)
    # The paths of the strip's controls; empty for the usual ones.
    what_if: tuple[str, ...] = Option(_Paths("What if", ""), "what_if").field(())
    pinned: bool = Option(
        Flag("Pin the &earlier curve", "Further edits leave the ghost as it is."),
        "pinned",
        shortcut="Shift+U",
    ).field(False)

    # The keys of these depend on one another, so `lessons.page_keys` reads and writes them.
    chart: str = "regret"  # a key of `CHARTS`
    enlarged: bool = False  # the chart takes the place of the arms
    arms_alone: bool = False  # the arms leave no room for the chart
    ghost: Scenario | None = None  # from before an edit; the chart keeps its curves
    # In a game that a page describes, `means_hidden` turns false once the game is revealed.
    activity: Activity | None = None
    question_open: bool = False  # A page asks something that the rounds to come may answer.
    # Scales other than a chart's first, by `Chart.scale_group`.
    scales: Mapping[str, str] = field(default_factory=dict, hash=False)
    # Bounds ticked or unticked by hand, by (policy kind, bound id).
    ticks: Mapping[tuple[str, str], bool] = field(default_factory=dict, hash=False)
    # Axis ranges other than the usual: "reward" of the arms; "x" and "y" of the chart.
    ranges: Mapping[str, Span] = field(default_factory=dict, hash=False)

    @property
    def quiz(self) -> Quiz | None:
        """The activity, if it is a quiz."""
        return self.activity if isinstance(self.activity, Quiz) else None

    @property
    def game(self) -> Game | None:
        """The activity, if it is a game."""
        return self.activity if isinstance(self.activity, Game) else None

    @property
    def pointed(self) -> int | None:
        """The arm that a clicker would pick, if there is an activity."""
        return self.activity.pointed if self.activity else None

    @property
    def guesses(self) -> Mapping[int, int] | None:
        """The former name, which stays until its last user has gone."""
        return self.quiz.guesses if self.quiz else None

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
        return self.chart if self.enlarged else "arms" if self.arms_alone else "dashboard"

    def laid_out(self, layout: str) -> Self:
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
        if self.beside == self.policy:
            raise BanditError("must be another policy than the one selected", "beside")

    @property
    def positions(self) -> dict[str, Any]:
        """The fields that refer to an arm or a policy."""
        return {name: getattr(self, name) for name in _GROUPS}

    def following(self, old: Scenario, new: Scenario) -> Self:
        """This view state, about the same arms and policies once an edit adds or removes some."""
        moved = {
            name: _moved(position, getattr(old, _GROUPS[name]), getattr(new, _GROUPS[name]))
            for name, position in self.positions.items()
        }
        if self.pointed is not None and self.pointed >= len(new.arms):
            return self.pointing_at(None).following(old, new)
        if moved == self.positions:
            return self
        if moved["policy"] is None:
            moved["policy"] = min(self.policy, len(new.policies) - 1)
        moved["beside"] = None if moved["beside"] == moved["policy"] else moved["beside"]
        return replace(self, **moved)


def _accept_former_keywords() -> None:
    """Let `guesses=` and `pointed=` work until their last user has gone."""
    plain = ViewState.__init__

    def init(self: ViewState, **keys: Any) -> None:
        activity = keys.pop("activity", None)
        if "guesses" in keys:
            guesses = keys.pop("guesses")
            if guesses is not None:
                quiz = activity if isinstance(activity, Quiz) else Quiz()
                activity = replace(quiz, guesses=dict(guesses))
            elif isinstance(activity, Quiz):
                activity = None
        keys.pop("pointed", None)
        plain(self, activity=activity, **keys)

    ViewState.__init__ = init  # type: ignore[method-assign]


_accept_former_keywords()

OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(ViewState) if f.metadata}
# The options that the menus offer, by the id of their command.
TICKS = {k.replace("_", "-"): k for k, option in OPTIONS.items() if option.shortcut is not None}
_GROUPS = {k: o.parameter.group for k, o in OPTIONS.items() if isinstance(o.parameter, Position)}


def _moved(position: int | None, old: Sequence[object], new: Sequence[object]) -> Any:
    """Where an arm or a policy stands in the new list; None if it has gone."""
    if position is None or len(old) == len(new):
        return position
    short, long = sorted((old, new), key=len)
    places = [k for k in range(len(long)) if (*long[:k], *long[k + 1 :]) == tuple(short)]
    if not places:  # several came or went
        return position if position < len(new) else None
    # Of equal neighbours, the one that came or went is the object that the shorter list lacks.
    place = next((k for k in places if not any(long[k] is part for part in short)), places[-1])
    if long is new:
        return position + (position >= place)
    return None if position == place else position - (position > place)
