"""A lesson and its pages. Like a scenario, each is checked when made and never changes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from bandit_explorer.base.cursor import Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_PAGES, MAX_PROSE
from bandit_explorer.base.parameters import Choice, Flag, Number, Numbers, Parameter, Record, Text
from bandit_explorer.lessons.beats import Beat, Beats
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.figure_spec import VIEWS
from bandit_explorer.presentation.view import proof_subject, shown_bounds
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import CHARTS, Options
from bandit_explorer.simulation.run import RUN_NUMBER
from bandit_explorer.theory.bounds import BOUNDS

WORDS = ("title", "caption", "question", "answer")
_RANGES = ("reward", "x", "y")
_MATHS = "Maths goes between dollar signs, in LaTeX."


@dataclass(frozen=True)
class _Prose(Text):
    def clean(self, value: object) -> str:
        text = super().clean(value).replace("\r\n", "\n").strip()
        # In double quotes, TOML reads the \b of \beta and the \f of \frac as control characters.
        inside_maths = "".join(re.split(r"\$\$?", text)[1:-1:2])
        if set("\b\f\r") & set(text) or "\t" in inside_maths:
            raise BanditError("has lost a backslash; put text that holds LaTeX in 'single quotes'")
        return text


@dataclass(frozen=True)
class _BoundIds(Parameter):
    def clean(self, value: object) -> tuple[str, ...] | None:
        if value is not None and not isinstance(value, list | tuple):
            raise BanditError(f'must be a list such as ["slides"], not {quoted(value)}')
        known = Choice("", "", {bound.id: bound.title for bound in BOUNDS})
        return None if value is None else tuple(map(known.clean, value))


def _among(options: Mapping[str, object], default: str) -> Any:
    return Choice("", "", dict.fromkeys(options, "")).field(default)


def _position(default: int | None) -> Any:
    return Number("", "", 1, whole=True, optional=default is None).field(default)


@dataclass(frozen=True, kw_only=True)
class Page(Record):
    """Public: `scenario`, `title`, `caption`, `question` and `answer`."""

    scenario: Scenario
    title: str = _Prose("Title", _MATHS).field("")
    caption: str = _Prose("Caption", _MATHS, MAX_PROSE).field("")
    question: str = _Prose("Question", "For the class. " + _MATHS, MAX_PROSE).field("")
    answer: str = _Prose("Answer", "Hidden until a beat reveals it.", MAX_PROSE).field("")
    view: str = _among(VIEWS, "dashboard")
    chart: str = _among(CHARTS, "regret")  # where the view is no chart itself
    round: int | None = _position(None)  # None for the finished run
    phase: str = _among({phase.name.lower(): phase for phase in Phase}, "draw")
    run: int = RUN_NUMBER.field(1)
    policy: int = _position(1)
    beside: int | None = _position(None)
    arm: int | None = _position(None)
    epsilon: float | None = proof_subject.EPSILON.field(None)
    activity: str = _among({"none": 0, "predict": 0, "game": 0}, "none")
    means_hidden: bool = Flag("", "").field(False)
    realised: bool = Flag("", "").field(False)
    follow: bool = Flag("", "").field(False)
    spread: bool = Flag("", "").field(True)
    widen: bool = Flag("", "").field(True)
    scale: str = _among(SCALES, "auto")
    bounds: Sequence[str] | None = _BoundIds("", "").field(None)  # None for the usual ones
    reward_range: Sequence[float] = Numbers("", "").field(())
    x_range: Sequence[float] = Numbers("", "").field(())
    y_range: Sequence[float] = Numbers("", "").field(())
    beats: Sequence[Beat] = Beats("Beats", "").field(())

    def __post_init__(self) -> None:
        super().__post_init__()
        scenario = self.scenario
        for key, most in (
            ("round", scenario.horizon),
            ("policy", len(scenario.policies)),
            ("beside", len(scenario.policies)),
            ("arm", len(scenario.arms)),
        ):
            with inside(key):
                Number("", "", 1, most, whole=True, optional=True).clean(getattr(self, key))
        if self.beside == self.policy:
            raise BanditError("must be another policy than the one selected", "beside")
        if self.scale not in (scales := ("auto", *CHARTS[self._chart].scales)):
            raise BanditError(f"must be one of {', '.join(scales)} for this chart", "scale")
        if (
            CHARTS[self.view if self.view in CHARTS else "regret"].needs == "comparison"
            and scenario.runs < 2
        ):
            raise BanditError(
                "needs many runs; give the scenario a line such as: runs = 1000", "view"
            )
        for key in _RANGES:
            ends, log = getattr(self, f"{key}_range"), self._is_log(key)
            if ends and not (
                len(ends) == 2 and ends[1] - ends[0] > 1e-11 * max(map(abs, (*ends, 1e-80)))
            ):
                raise BanditError("must be two numbers, the lower first", f"{key}_range")
            if ends and log and max(map(abs, ends)) > 250:
                raise BanditError(
                    "is in powers of ten on a log axis, so at most 250", f"{key}_range"
                )
        with inside("beats"):
            for beat in self.beats:
                beat.check(self.scene())
        if self.answer and not self.question:
            raise BanditError("needs a question", "answer")

    def _is_log(self, axis: str) -> bool:
        scale = SCALES[self._options().chart_scale]
        return axis != "reward" and (scale.log_x or scale.log_y or self._chart == "sweep")

    @property
    def _chart(self) -> str:
        chart = self.view if self.view in CHARTS else self.chart
        return Options(chart=chart).chart_for(self.scenario.runs)

    @cached_property
    def steps(self) -> tuple[Beat, ...]:
        """Its beats, and those that it needs to end with nothing hidden that was asked about."""
        owed = {"reveal means": self.activity == "game", "reveal answer": bool(self.answer)}
        return (
            *self.beats,
            *(Beat(k) for k, due in owed.items() if due and Beat(k) not in self.beats),
        )

    def shows_answer(self, beats: int) -> bool:
        return Beat("reveal answer") in self.steps[:beats]

    def scene(self, beats: int = 0) -> Scene:
        """As written, after so many beats."""
        horizon, asking = self.scenario.horizon, self.activity == "predict"
        phase = Phase.COMPARE if asking else Phase[self.phase.upper()]
        ranges = {key: Span(*ends) for key in _RANGES if (ends := getattr(self, f"{key}_range"))}
        first = Scene(
            self.scenario,
            Cursor(self.round, phase) if self.round else end(horizon),
            self._options(),
            self.policy - 1,
            self.run,
            self.activity == "game",
            ranges,
        )
        *_, last = accumulate(
            self.steps[:beats], lambda scene, beat: beat.after(scene), initial=first
        )
        return last

    def _options(self) -> Options:
        kind, ticked = self.scenario.policies[self.policy - 1].kind, self.bounds
        options = Options(
            means_hidden=self.means_hidden or self.activity == "game",
            widen_at_first=self.widen,
            chart=self._chart,
            realised=self.realised,
            follow=self.follow,
            spread=self.spread,
            beside=self.beside and self.beside - 1,
            enlarged=self.view in CHARTS,
            arms_alone=self.view == "arms",
            arm=self.arm and self.arm - 1,
            epsilon=self.epsilon,
            guesses={} if self.activity == "predict" else None,
            ticks={} if ticked is None else {(kind, b.id): b.id in ticked for b in BOUNDS},
        )
        return options if self.scale == "auto" else replace(options, **options.rescaled(self.scale))  # type: ignore[arg-type]

    @classmethod
    def of(cls, scene: Scene, **words: Any) -> "Page":
        """The page that opens on a scene."""
        scenario, options, cursor = scene.scenario, scene.options, scene.cursor
        count, kind = len(scenario.policies), scenario.policies[scene.policy].kind
        drawn = [
            v.bound.id
            for v in shown_bounds.drawn_bounds(
                scenario, scene.policy, replace(options, means_hidden=False)
            )
        ]
        beside = None if options.beside is None or count < 2 else options.beside
        if beside is not None and not scene.policy != beside < count:
            beside = (scene.policy + 1) % count
        view = "arms" if options.arms_alone else "dashboard"
        finished = cursor == end(scenario.horizon)
        words |= {f"{key}_range": span for key, span in scene.ranges.items()}
        return cls(
            scenario=scenario,
            view=options.chart if options.enlarged else view,
            chart="regret" if options.enlarged else options.chart,
            round=None if finished else cursor.round,
            phase="draw" if finished else cursor.phase.name.lower(),
            run=scene.run,
            policy=scene.policy + 1,
            beside=None if beside is None else beside + 1,
            arm=options.arm + 1
            if options.arm is not None and options.arm < len(scenario.arms)
            else None,
            epsilon=options.epsilon,
            activity="game" if scene.game else "none" if options.guesses is None else "predict",
            means_hidden=options.means_hidden and not scene.game,
            realised=options.realised,
            follow=options.follow,
            spread=options.spread,
            widen=options.widen_at_first,
            scale="auto" if options.chart_scale == options.kind.scales[0] else options.chart_scale,
            bounds=drawn if any(key[0] == kind for key in options.ticks) else None,
            **words,
        )


@dataclass(frozen=True, kw_only=True)
class Lesson(Record):
    """Public: `title`, `credit` and `pages`."""

    pages: Sequence[Page]
    title: str = Text("Lesson", "The lesson's title.").field("")
    credit: str = Text("Credit", "Shown under a page's words, where they stand at the side.").field(
        ""
    )
    notation: str = _among(NOTATIONS, "short")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "pages", tuple(self.pages))
        check_page_count(len(self.pages))

    def page(self, number: int) -> Page:
        """By its number, from 1."""
        with inside("page"):
            Number("", "", 1, len(self.pages), whole=True).clean(number)
        return self.pages[int(number) - 1]


def check_page_count(count: int) -> None:
    if not 1 <= count <= MAX_PAGES:
        raise BanditError(f"a lesson needs 1 to {MAX_PAGES} pages, not {count:,}", "pages")
