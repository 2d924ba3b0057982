"""A lesson and its pages. Like a scenario, each is checked when made and never changes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_PAGES, MAX_PROSE
from bandit_explorer.base.parameters import Choice, Number, Record, Text
from bandit_explorer.lessons.beats import Beat, Beats
from bandit_explorer.lessons.markup import lines_of
from bandit_explorer.lessons.page_keys import SCENE_KEYS, read_scene, scene_table
from bandit_explorer.model import paths
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS

POLICY_COLOURS = 8  # in a theme's palette
WORDS = ("title", "caption", "question", "answer")
LAYOUTS = {
    "plot": "Words and plot",
    "wide": "Wide words and plot",
    "text": "Words alone",
    "title": "Title page",
}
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


@dataclass(frozen=True, kw_only=True)
class Page(Record):
    """A scene with words, and the beats that go on from it."""

    opening: Scene
    title: str = _Prose("Title", _MATHS).field("")
    caption: str = _Prose("Caption", _MATHS, MAX_PROSE).field("")
    question: str = _Prose("Question", "For the class. " + _MATHS, MAX_PROSE).field("")
    answer: str = _Prose("Answer", "Hidden until a beat reveals it.", MAX_PROSE).field("")
    notes: str = _Prose("Notes", "For the speaker alone.", MAX_PROSE).field("")
    layout: str = Choice("Layout", "How the words share the page.", LAYOUTS).field("plot")
    beats: Sequence[Beat] = Beats("Beats", "").field(())

    def __post_init__(self) -> None:
        super().__post_init__()
        with inside("beats"):
            self.scene(len(self.steps))
            if (asked := self.hidden_lines(0)) > len(lines_of(self.caption)):
                lines = len(lines_of(self.caption))
                raise BanditError(f"reveal {asked} lines, but the caption has {lines}")
        with inside("what_if"):
            for path in self.opening.view.what_if:
                what_if.control(self.opening, path)
        if self.answer and not self.question:
            raise BanditError("needs a question", "answer")

    @classmethod
    def read(cls, scenario: Scenario, **keys: Any) -> "Page":
        """The page with these keys, as a file has them."""
        words = {key: value for key, value in keys.items() if key not in SCENE_KEYS}
        return cls(opening=read_scene(scenario, keys), **words)

    @classmethod
    def of(cls, scene: Scene, **words: Any) -> "Page":
        """The page that opens on as much of a scene as a file can hold."""
        known = what_if.controls(scene) if scene.view.what_if else {}
        scene = scene.viewed(
            what_if=tuple(path for path in scene.view.what_if if paths.among(path, known))
        )
        scene = scene.viewed(ghost=scene.view.ghost and scene.view.ghost.as_saved)
        return cls.read(scene.scenario.as_saved, **scene_table(scene), **words)

    @property
    def scenario(self) -> Scenario:
        return self.opening.scenario

    @cached_property
    def steps(self) -> tuple[Beat, ...]:
        """The page's beats, and any that it needs to end with nothing asked about still hidden."""
        owed = {"reveal means": self.opening.view.game, "reveal answer": bool(self.answer)}
        missing = (Beat(kind) for kind, due in owed.items() if due and not _count(kind, self.beats))
        return (*self.beats, *missing)

    @cached_property
    def stops(self) -> list[int]:
        """How many beats are taken before any click, and after each."""
        steps = self.steps
        return [n for n in range(len(steps) + 1) if n in (0, len(steps)) or not steps[n].is_joined]

    @property
    def has_plot(self) -> bool:
        return self.layout in ("plot", "wide")

    def hidden_lines(self, beats: int) -> int:
        """How many of the caption's last lines are still to be revealed after so many beats."""
        return _count("next line", self.steps[beats:])

    def shows_answer(self, beats: int) -> bool:
        return _count("reveal answer", self.steps[:beats]) > 0

    def _is_asking(self, beats: int) -> bool:
        """Whether the page has a question that is still to be answered after so many beats.

        A question with no written answer is taken to be answered by the last beat.
        """
        if self.answer:
            return not self.shows_answer(beats)
        return bool(self.question) and beats < len(self.steps)

    def scene(self, beats: int = 0) -> Scene:
        """The scene as written, after so many beats."""
        return self._scenes[min(beats, len(self.steps))]

    @cached_property
    def _scenes(self) -> list[Scene]:
        scenes = list(
            accumulate(self.steps, lambda scene, beat: beat.after(scene), initial=self.opening)
        )
        scenes = [
            scene.viewed(question_open=self._is_asking(beats)) for beats, scene in enumerate(scenes)
        ]
        if self.opening.view.quiz is None:
            return scenes
        return [scene.viewed(activity=Quiz(last_round=scenes[-1].cursor.round)) for scene in scenes]


@dataclass(frozen=True, kw_only=True)
class Lesson(Record):
    """A lesson: pages in order, with the title, credit and notation that they share."""

    pages: Sequence[Page]
    title: str = Text("Lesson", "The lesson's title.").field("")
    credit: str = Text("Credit", "Shown under a page's words, where they stand at the side.").field(
        ""
    )
    notation: str = OPTIONS["notation"].parameter.field("short")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "pages", tuple(self.pages))
        check_page_count(len(self.pages))

    def policy_slots(self, place: int) -> tuple[int, ...]:
        """Each of a page's policies' place in the palette, which it keeps through the lesson."""
        return tuple(self._slots[key] for key in _identities(self.pages[place].scenario))

    @cached_property
    def _slots(self) -> dict[tuple[str, int], int]:
        """Each policy takes the least used slot that none of those it shares a page with has."""
        groups = dict.fromkeys(_identities(page.scenario) for page in self.pages)
        slots: dict[tuple[str, int], int] = {}
        for key in dict.fromkeys(key for group in groups for key in group):
            taken = {slots.get(other) for group in groups if key in group for other in group}
            uses, free = Counter(slots.values()), set(range(len(slots) + 1)) - taken
            slots[key] = min(free, key=lambda slot: (slot // POLICY_COLOURS, uses[slot], slot))
        return slots

    def page(self, number: int) -> Page:
        """The page with this number, counted from 1."""
        with inside("page"):
            Number("", "", 1, len(self.pages), whole=True).clean(number)
        return self.pages[int(number) - 1]


def _count(kind: str, beats: Sequence[Beat]) -> int:
    return sum(beat.kind == kind for beat in beats)


def _identities(scenario: Scenario) -> tuple[tuple[str, int], ...]:
    """What makes a policy the same one on another page: its kind, and its place among that kind."""
    kinds = [policy.kind for policy in scenario.policies]
    return tuple((kind, kinds[:place].count(kind)) for place, kind in enumerate(kinds))


def check_page_count(count: int) -> None:
    if not 1 <= count <= MAX_PAGES:
        raise BanditError(f"a lesson needs 1 to {MAX_PAGES} pages, not {count:,}", "pages")
