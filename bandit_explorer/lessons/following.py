"""Bringing a lesson up to date with a PDF that has been compiled again.

A page that is no slide of that PDF, such as a live page, stays behind the slide that it follows.
"""

from dataclasses import dataclass, field, replace

from bandit_explorer.base.limits import MAX_PAGES, MAX_PROSE
from bandit_explorer.lessons.decks import Deck, match_slides
from bandit_explorer.lessons.lesson import Lesson, Page

_REMOVED = "This slide has been removed"


@dataclass
class _Group:
    """A slide, and the pages that follow it up to the next slide."""

    number: int  # This is the slide's page in the PDF. It is 0 for the pages before any slide.
    slide: Page | None = None
    followers: list[Page] = field(default_factory=list)


def followed(lesson: Lesson, deck: Deck) -> Lesson:
    """The lesson with its slides renumbered, moved, added and removed to suit a PDF's new version.

    A slide that the lecturer has taken out of the lesson stays out. A lesson that only borrows a
    few slides gains none, and one that has put them in an order of its own keeps that order.
    """
    old = lesson.deck_of(deck.pdf)
    if old == deck:
        return lesson
    decks = sorted([deck, *(other for other in lesson.decks if other is not old)])
    if old is None or old.slides == deck.slides:
        return replace(lesson, decks=decks)

    numbers = match_slides(old.slides, deck.slides)
    shown = [page.slide_number for page in lesson.pages if page.pdf == deck.pdf]
    groups = _renumbered_groups(lesson, old, numbers)
    if shown == sorted(shown):
        groups.sort(key=lambda group: group.number)
    if 2 * len(set(shown)) > len(old.slides):
        known = {*numbers.values(), *(group.number for group in groups)}
        added = [number for number in range(1, len(deck.slides) + 1) if number not in known]
        room = MAX_PAGES - len(_pages_of(groups))
        for number in added[:room]:
            _add_slide(groups, deck, number)
    pages = _pages_of(groups)
    if not pages:
        pages = [Page.of_slide(deck.pdf, 1)]
    return replace(lesson, pages=pages, decks=decks)


def _pages_of(groups: list[_Group]) -> list[Page]:
    return [page for group in groups for page in (group.slide, *group.followers) if page]


def _renumbered_groups(lesson: Lesson, old: Deck, numbers: dict[int, int]) -> list[_Group]:
    """The lesson's pages in groups, with the slides' new `numbers`, and without those now gone."""
    groups = [_Group(0)]
    for page in lesson.pages:
        if page.pdf != old.pdf:
            groups[-1].followers.append(page)
        elif page.slide_number in numbers:
            number = numbers[page.slide_number]
            groups.append(_Group(number, replace(page, pdf_page=number)))
        elif page.slide_number > len(old.slides):  # The earlier version did not have it either.
            groups.append(_Group(page.slide_number, page))
        else:
            _keep_own_work(page, groups[-1])
    return groups


def _keep_own_work(removed: Page, before: _Group) -> None:
    """Keep what the lecturer added to a slide that is gone.

    If that is only notes, they join those of the slide before. Otherwise the page stays, without
    its slide.
    """
    if removed.is_whole_slide and not removed.notes:
        return
    if removed.is_whole_slide and before.slide:
        notes = f"{before.slide.notes}\nFrom a slide that has been removed:\n{removed.notes}"
        if len(notes) <= MAX_PROSE:
            before.slide = replace(before.slide, notes=notes)
            return
    title = removed.title if removed.title else _REMOVED
    before.followers.append(replace(removed, title=title, pdf="", pdf_page=None, alt=""))


def _add_slide(groups: list[_Group], deck: Deck, number: int) -> None:
    """Put a new slide after the group of the slide that comes before it in the PDF.

    If it continues that slide, under the same heading, it takes over the pages that follow it.
    """
    earlier = [place for place, group in enumerate(groups) if group.number < number]
    place = max(earlier, key=lambda place: (groups[place].number, place))
    before = groups[place]
    group = _Group(number, Page.of_slide(deck.pdf, number))
    heading = deck.slides[number - 1].heading
    if heading and before.slide and deck.slides[before.number - 1].heading == heading:
        group.followers = before.followers
        before.followers = []
    groups.insert(place + 1, group)


def new_place(old: Lesson, place: int, new: Lesson) -> int | None:
    """Where the page at a position stands once its lesson has followed a PDF; None if nowhere."""
    page = old.pages[place]
    before = old.deck_of(page.pdf)
    after = new.deck_of(page.pdf)
    if before and after:
        number = match_slides(before.slides, after.slides).get(page.slide_number)
        found = [
            position
            for position, other in enumerate(new.pages)
            if other.pdf == page.pdf and other.slide_number == number
        ]
    else:
        found = [position for position, other in enumerate(new.pages) if other == page]
    return min(found, key=lambda position: abs(position - place), default=None)
