"""A page's words as they stand at one moment of the lesson."""

from typing import NamedTuple

from bandit_explorer.lessons.lesson import WORDS, Lesson, Page
from bandit_explorer.lessons.markup import LIVE, lines_of, parsed
from bandit_explorer.presentation.live_numbers import live_numbers
from bandit_explorer.presentation.view.snapshot import Snapshot


class Words(NamedTuple):
    page: Page
    notation: str
    beats: int  # So many of the page's beats have been taken.
    place: str = ""  # This is the page's position as it is shown, such as "3 / 20".
    foot: str = ""  # This is the lesson's credit, on a page that bears it.
    numbers: tuple[tuple[str, str], ...] = ()  # These are the live numbers' names and texts.
    policy_slots: tuple[int, ...] = ()  # These are the positions of the policies' palette colours.
    has_strayed: bool = False  # The scenario, run or chart on screen is no longer the page's.
    is_printed: bool = False  # On paper there are no dots for the beats, and no keys to press.
    macros: str = ""  # These are the lesson's LaTeX definitions.

    @classmethod
    def of(cls, lesson: Lesson, place: int, beats: int, snapshot: Snapshot) -> "Words":
        """The words of the page at position `place`, after so many beats, beside a snapshot."""
        words = cls(
            page=lesson.pages[place],
            notation=snapshot.view.notation,
            beats=beats,
            # Slides bear numbers of their own, with which the lesson's would clash.
            place="" if lesson.decks else f"{place + 1} / {len(lesson.pages)}",
            foot=lesson.credit if _bears_credit(lesson, place) else "",
            policy_slots=lesson.policy_slots(place),
            macros=lesson.macros,
        )
        return words.at(snapshot)

    def at(self, snapshot: Snapshot) -> "Words":
        """These words with a snapshot's live numbers."""
        texts = (getattr(self.page, key) for key in (*WORDS, "notes"))
        lines = (line for text in texts for line in parsed(text, self.macros))
        formulas = (span.maths for line in lines for span in line.spans if span.maths)
        names = (name for formula in formulas for name in LIVE.findall(formula.latex))
        return self._replace(numbers=tuple(live_numbers(snapshot, names).items()))

    @property
    def shows_run(self) -> bool:
        """Whether anything on the page comes from the run: a plot, or a live number."""
        return self.page.has_plot or bool(self.numbers)

    @property
    def notes(self) -> "Words":
        """The speaker's notes, as a page of words alone."""
        page = Page(caption=self.page.notes, layout="text")
        return Words(page, self.notation, beats=0, numbers=self.numbers, macros=self.macros)

    def shown_lines(self, key: str) -> list[str]:
        """The lines on show of one of the page's `WORDS`. The question waits for the caption."""
        lines = lines_of(getattr(self.page, key))
        hidden_lines = self.page.hidden_lines(self.beats)
        if key == "caption":
            return lines[: len(lines) - hidden_lines]
        if key == "question" and hidden_lines:
            return []
        if key == "answer" and not self.page.shows_answer(self.beats):
            return []
        return lines


def _bears_credit(lesson: Lesson, place: int) -> bool:
    """Whether the credit stands on a page. It opens and closes a lesson, and is on title pages."""
    return place in (0, len(lesson.pages) - 1) or lesson.pages[place].layout == "title"
