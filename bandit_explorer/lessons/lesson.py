"""A lesson and its pages. Like a scenario, each is checked when made and never changes."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_MACROS, MAX_PAGES, MAX_PATH, MAX_PROSE
from bandit_explorer.base.parameters import Choice, Number, Record, Text
from bandit_explorer.lessons.beat_base import Beat
from bandit_explorer.lessons.beat_kinds import NextLine, RevealAnswer, RevealMeans
from bandit_explorer.lessons.beat_parsing import Beats
from bandit_explorer.lessons.decks import Deck
from bandit_explorer.lessons.formulas import has_lost_backslash
from bandit_explorer.lessons.markup import lines_of, without_escapes
from bandit_explorer.lessons.page_keys import SCENE_KEYS, read_scene, scene_table
from bandit_explorer.model import paths
from bandit_explorer.model.scenario import Scenario, example
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS

POLICY_COLOURS = 8  # A theme's palette has so many.
# These fields of a page are projected.
WORDS = ("title", "caption", "question", "answer")
LAYOUTS = {
    "plot": "Words and plot",
    "wide": "Wide words and plot",
    "text": "Words alone",
    "title": "Title page",
}
PLOT_LAYOUTS = ("plot", "wide")
FILE_KEYS = ("image", "pdf")  # These fields of a page hold the path of a file that it shows.
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
_MATHS = "Maths goes between dollar signs, in LaTeX."
_MACROS = r"LaTeX definitions for every page, such as \newcommand{\E}{\mathbb{E}}."
_CREDIT = "Shown under a page's words, where they stand at the side."

# A policy counts as the same one on another page if it has the same kind, and if as many
# policies of that kind stand before it.
_PolicyIdentity = tuple[str, int]


@dataclass(frozen=True)
class _Prose(Text):
    """The parameter for words that may hold LaTeX between dollar signs."""

    def clean(self, value: object) -> str:
        # Escapes do not count towards the length, so an old text that gains some still fits.
        super().clean(without_escapes(value) if isinstance(value, str) else value)
        text = textwrap.dedent(str(value).replace("\r\n", "\n")).strip()
        if has_lost_backslash(text):
            raise BanditError("has lost a backslash; put text that holds LaTeX in 'single quotes'")
        return text


@dataclass(frozen=True, kw_only=True)
class _File(Text):
    """The parameter for the path of a file, which must have one of some suffixes."""

    suffixes: tuple[str, ...]
    longest: int = MAX_PATH

    def clean(self, value: object) -> str:
        path = super().clean(value)
        if any(character < " " for character in path):
            raise BanditError("has lost a backslash; write the path with / between its folders")
        if path and PurePath(path).suffix.lower() not in self.suffixes:
            raise BanditError(f"must name a file that ends in {' or '.join(self.suffixes)}")
        return path


@dataclass(frozen=True, kw_only=True)
class Page(Record):
    """Words, a figure, and the beats that go on from them.

    The figure is the scene that the page opens on. A page of words alone needs none, but may have
    one for its live numbers. A page may also show a picture, or a slide from a PDF.
    """

    figure: Scene | None = None
    title: str = _Prose("Title", _MATHS).field("")
    caption: str = _Prose("Caption", _MATHS, MAX_PROSE).field("")
    question: str = _Prose("Question", "For the class. " + _MATHS, MAX_PROSE).field("")
    answer: str = _Prose("Answer", "Hidden until a beat reveals it.", MAX_PROSE).field("")
    notes: str = _Prose("Notes", "For the speaker alone.", MAX_PROSE).field("")
    layout: str = Choice("Layout", "How the words share the page.", LAYOUTS).field("plot")
    beats: Sequence[Beat] = Beats("Beats", "").field(())
    image: str = _File("Picture", "A PNG, JPEG or SVG file.", suffixes=IMAGE_SUFFIXES).field("")
    pdf: str = _File("PDF", "A file of slides.", suffixes=(".pdf",)).field("")
    pdf_page: int | None = Number("Slide", "", 1, MAX_PAGES, whole=True, optional=True).field(None)
    alt: str = Text("Description", "For those who cannot see it.", MAX_PROSE).field("")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_file()
        if self.has_plot and self.figure is None:
            raise BanditError("is missing, and a page with a plot needs one", "figure")
        with inside("beats"):
            self._check_beats()
        with inside("what_if"):
            for path in self.opening.view.what_if:
                what_if.control(self.opening, path)  # It raises if there is no such number.
        if self.answer and not self.question:
            raise BanditError("needs a question", "answer")

    def _check_file(self) -> None:
        if self.image and self.pdf:
            raise BanditError(
                "cannot share a page with a slide; give it a page of its own", "image"
            )
        if self.pdf_page and not self.pdf:
            raise BanditError('needs its file, as in: pdf = "slides.pdf"', "pdf_page")
        if self.alt and not self.file:
            raise BanditError("needs a picture or a slide to describe", "alt")

    def _check_beats(self) -> None:
        self.scene(len(self.steps))  # It raises for a beat that does not suit the scene before it.
        revealed = self.hidden_lines(0)
        if not revealed:  # Opening such a page need not wait for its words to be read.
            return
        lines = len(lines_of(self.caption))
        if revealed > lines:
            raise BanditError(f"reveal {revealed} lines, but the caption has {lines}")

    @classmethod
    def read(cls, scenario: Scenario | None, **keys: Any) -> "Page":
        """The page with these keys, as a file has them. A page of words needs no scenario."""
        words = {key: value for key, value in keys.items() if key not in SCENE_KEYS}
        if scenario is None:
            if len(words) == len(keys):
                return cls(**words)
            scenario = _backdrop().scenario  # Keys such as `round` need a scene to be kept in.
        return cls(figure=read_scene(scenario, keys), **words)

    @classmethod
    def of(cls, scene: Scene, **words: Any) -> "Page":
        """The page that opens on as much of a scene as a file can hold."""
        view = scene.view
        if view.what_if:
            controls = what_if.controls(scene)
            existing = tuple(path for path in view.what_if if paths.among(path, controls))
            scene = scene.viewed(what_if=existing)
        if view.ghost:
            scene = scene.viewed(ghost=view.ghost.as_saved)
        # A file must hold no student's name that its page does not show.
        if view.chart == LeaderboardChart.key and not view.arms_alone:
            scene = scene.viewed(leaderboard=view.shown_leaderboard)
        elif view.leaderboard:
            scene = scene.viewed(leaderboard=None, names_hidden=False, sheet=0)
        return cls.read(scene.scenario.as_saved, **scene_table(scene), **words)

    @classmethod
    def of_slide(cls, pdf: str, number: int) -> "Page":
        """The page that is filled by a PDF's page with this number, from 1."""
        return cls(pdf=pdf, pdf_page=number, layout="text")

    @property
    def file(self) -> str:
        """The path of the page's PDF or picture; empty if it has neither."""
        return self.pdf if self.pdf else self.image

    @property
    def slide_number(self) -> int:
        return 1 if self.pdf_page is None else self.pdf_page

    @property
    def has_words(self) -> bool:
        """Whether any words are projected. A slide has its own title, which alone is shown."""
        return bool(self.caption or self.question or (self.title and not self.pdf))

    @property
    def is_whole_slide(self) -> bool:
        """Whether the page is a slide with nothing beside it."""
        return bool(self.pdf) and not self.has_words and not self.has_plot

    @property
    def opening(self) -> Scene:
        """What the window holds as the page opens: its figure, or else an unseen scene."""
        return _backdrop() if self.figure is None else self.figure

    def revised(self, opening: Scene, **fields: Any) -> "Page":
        """This page with another opening and other fields. It gains a figure only if it must."""
        has_plot = fields.get("layout", self.layout) in PLOT_LAYOUTS
        if self.figure is None and opening == self.opening and not has_plot:
            return replace(self, **fields)
        return replace(self, figure=opening, **fields)

    def with_scenario(self, scenario: Scenario) -> "Page":
        """This page with another scenario. It raises if one of its keys or beats does not suit."""
        return self.read(scenario, **scene_table(self.opening), **self.declared_fields)

    @property
    def scenario(self) -> Scenario:
        return self.opening.scenario

    @property
    def declared_fields(self) -> dict[str, Any]:
        """The page's words, layout, beats and picture, by their keys."""
        return {key: getattr(self, key) for key in self.parameters()}

    @property
    def has_plot(self) -> bool:
        return self.layout in PLOT_LAYOUTS

    @cached_property
    def steps(self) -> tuple[Beat, ...]:
        """The page's beats, and any more that it needs to reveal its game and its answer."""
        steps = list(self.beats)
        if self.opening.view.game and not _count(RevealMeans, steps):
            steps.append(RevealMeans())
        if self.answer and not _count(RevealAnswer, steps):
            steps.append(RevealAnswer())
        return tuple(steps)

    @cached_property
    def stops(self) -> list[int]:
        """How many beats have been taken before any click, and after each click."""
        if not self.steps:
            return [0]
        between = [taken for taken in range(1, len(self.steps)) if not self.steps[taken].is_joined]
        return [0, *between, len(self.steps)]

    def hidden_lines(self, beats: int) -> int:
        """How many of the caption's last lines are still to be revealed after so many beats."""
        return _count(NextLine, self.steps[beats:])

    def line_revealed_by(self, position: int) -> str:
        """The caption's line that the beat at a position reveals. It is empty if there is none."""
        if not isinstance(self.steps[position], NextLine):
            return ""
        return lines_of(self.caption)[-self.hidden_lines(position)]

    def shows_answer(self, beats: int) -> bool:
        return _count(RevealAnswer, self.steps[:beats]) > 0

    def _is_asking(self, beats: int) -> bool:
        """Whether the page has a question that is still to be answered after so many beats.

        A question with no written answer is taken to be answered by the last beat.
        """
        if self.answer:
            return not self.shows_answer(beats)
        return bool(self.question) and beats < len(self.steps)

    def scene(self, beats: int = 0) -> Scene:
        """The scene as written, after so many beats."""
        return self.scenes[min(beats, len(self.steps))]

    @cached_property
    def scenes(self) -> tuple[Scene, ...]:
        """The scene as written before any beat, and after each."""
        scenes = [self.opening]
        for beat in self.steps:
            scenes.append(beat.after(scenes[-1]))
        if self.opening.view.quiz:  # The quiz ends in the round where the beats end.
            quiz = Quiz(last_round=scenes[-1].cursor.round)
            scenes = [scene.viewed(activity=quiz) for scene in scenes]
        return tuple(
            scene.viewed(question_open=self._is_asking(beats)) for beats, scene in enumerate(scenes)
        )


@dataclass(frozen=True, kw_only=True)
class Lesson(Record):
    """A lesson: pages in order, with the title, credit and notation that they share."""

    pages: Sequence[Page]
    decks: Sequence[Deck] = ()  # These are the versions of the PDFs that its slides come from.
    title: str = Text("Lesson", "The lesson's title.").field("")
    credit: str = Text("Credit", _CREDIT).field("")
    macros: str = _Prose("Macros", _MACROS, MAX_MACROS).field("")
    notation: str = OPTIONS["notation"].parameter.field("short")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "pages", tuple(self.pages))
        check_page_count(len(self.pages))
        shown = {page.pdf for page in self.pages}
        object.__setattr__(self, "decks", tuple(deck for deck in self.decks if deck.pdf in shown))

    @property
    def files(self) -> list[str]:
        """The paths of its PDFs and pictures, each of them once."""
        return list(dict.fromkeys(page.file for page in self.pages if page.file))

    def deck_of(self, pdf: str) -> Deck | None:
        return next((deck for deck in self.decks if deck.pdf == pdf), None)

    def picture_name(self, page: Page) -> str:
        """Plain words for a page's slide or picture, which name it if it has no title."""
        if not page.pdf:
            return page.alt if page.alt else PurePath(page.image).name
        deck = self.deck_of(page.pdf)
        marks = deck.slides if deck else ()
        if page.slide_number <= len(marks) and marks[page.slide_number - 1].heading:
            return marks[page.slide_number - 1].heading
        return f"Slide {page.slide_number}"

    def policy_slots(self, place: int) -> tuple[int, ...]:
        """The slot in the palette of each policy on the page at a position.

        A policy keeps its slot, and so its colour, through the lesson.
        """
        return tuple(self._slots[policy] for policy in _identities(self.pages[place].scenario))

    @cached_property
    def _slots(self) -> dict[_PolicyIdentity, int]:
        """Each policy takes the least used slot that no policy on a page with it has."""
        groups = dict.fromkeys(_identities(page.scenario) for page in self.pages)
        policies = dict.fromkeys(policy for group in groups for policy in group)
        slots: dict[_PolicyIdentity, int] = {}
        for policy in policies:
            neighbours = {other for group in groups if policy in group for other in group}
            taken = {slots[other] for other in neighbours if other in slots}
            free = set(range(len(slots) + 1)) - taken
            uses = Counter(slots.values())
            # Slots past the palette repeat its colours, so they are the last resort.
            slots[policy] = min(free, key=lambda slot: (slot // POLICY_COLOURS, uses[slot], slot))
        return slots

    def page(self, number: int) -> Page:
        """The page with this number, counted from 1."""
        with inside("page"):
            Number("", "", 1, len(self.pages), whole=True).clean(number)
        return self.pages[int(number) - 1]


@cache
def _backdrop() -> Scene:
    """The scene behind a page that has no figure, since the window always holds one."""
    return read_scene(example(), {})


def _count(kind: type[Beat], beats: Sequence[Beat]) -> int:
    return sum(isinstance(beat, kind) for beat in beats)


def _identities(scenario: Scenario) -> tuple[_PolicyIdentity, ...]:
    kinds = [policy.kind for policy in scenario.policies]
    return tuple((kind, kinds[:place].count(kind)) for place, kind in enumerate(kinds))


def check_page_count(count: int) -> None:
    if not 1 <= count <= MAX_PAGES:
        raise BanditError(f"a lesson needs 1 to {MAX_PAGES} pages, not {count:,}", "pages")
