"""A lesson and its pages. Like a scenario, each is checked when made and never changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_PAGES, MAX_PROSE
from bandit_explorer.base.parameters import Number, Record, Text
from bandit_explorer.lessons.beats import Beat, Beats
from bandit_explorer.lessons.page_keys import SCENE_KEYS, read_scene, scene_table
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS

WORDS = ("title", "caption", "question", "answer")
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
    beats: Sequence[Beat] = Beats("Beats", "").field(())

    def __post_init__(self) -> None:
        super().__post_init__()
        with inside("beats"):
            for beat in self.beats:
                beat.check(self.opening)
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
        return cls.read(scene.scenario, **scene_table(scene), **words)

    @property
    def scenario(self) -> Scenario:
        return self.opening.scenario

    @cached_property
    def steps(self) -> tuple[Beat, ...]:
        """The page's beats, and any that it needs to end with nothing asked about still hidden."""
        owed = {"reveal means": self.opening.view.game, "reveal answer": bool(self.answer)}
        missing = (Beat(kind) for kind, due in owed.items() if due and Beat(kind) not in self.beats)
        return (*self.beats, *missing)

    def shows_answer(self, beats: int) -> bool:
        return Beat("reveal answer") in self.steps[:beats]

    def scene(self, beats: int = 0) -> Scene:
        """The scene as written, after so many beats."""
        return reduce(lambda scene, beat: beat.after(scene), self.steps[:beats], self.opening)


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

    def page(self, number: int) -> Page:
        """The page with this number, counted from 1."""
        with inside("page"):
            Number("", "", 1, len(self.pages), whole=True).clean(number)
        return self.pages[int(number) - 1]


def check_page_count(count: int) -> None:
    if not 1 <= count <= MAX_PAGES:
        raise BanditError(f"a lesson needs 1 to {MAX_PAGES} pages, not {count:,}", "pages")
