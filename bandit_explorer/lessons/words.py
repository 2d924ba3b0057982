"""A page's words as they stand at one moment of the lesson."""

from typing import NamedTuple

from bandit_explorer.lessons.lesson import WORDS, Lesson, Page
from bandit_explorer.lessons.markup import LIVE, lines_of
from bandit_explorer.presentation.live_numbers import live_numbers
from bandit_explorer.presentation.view.snapshot import Snapshot


class Words(NamedTuple):
    page: Page
    notation: str
    beats: int  # those taken
    place: str = ""  # such as "3 / 20"
    foot: str = ""
    numbers: tuple[tuple[str, str], ...] = ()  # the live ones, by name
    policy_slots: tuple[int, ...] = ()
    has_strayed: bool = False
    is_printed: bool = False  # On paper there are no dots for the beats, and no keys to press.

    @classmethod
    def of(cls, lesson: Lesson, place: int, beats: int, snapshot: Snapshot) -> "Words":
        where, slots = f"{place + 1} / {len(lesson.pages)}", lesson.policy_slots(place)
        words = cls(lesson.pages[place], snapshot.view.notation, beats, where, lesson.credit)
        return words._replace(policy_slots=slots).at(snapshot)

    def at(self, snapshot: Snapshot) -> "Words":
        """These words with a snapshot's live numbers."""
        names = (
            name for key in (*WORDS, "notes") for name in LIVE.findall(getattr(self.page, key))
        )
        return self._replace(numbers=tuple(live_numbers(snapshot, names).items()))

    @property
    def notes(self) -> "Words":
        """The speaker's notes, as a page of words alone."""
        page = Page(opening=self.page.opening, caption=self.page.notes, layout="text")
        return Words(page, self.notation, 0, numbers=self.numbers)

    def shown_lines(self, key: str) -> list[str]:
        """The lines on show of one of the page's `WORDS`. The question waits for the caption."""
        lines, hidden = lines_of(getattr(self.page, key)), self.page.hidden_lines(self.beats)
        if key == "caption":
            return lines[: len(lines) - hidden]
        is_out = (
            self.page.shows_answer(self.beats) if key == "answer" else key == "title" or not hidden
        )
        return lines if is_out else []
