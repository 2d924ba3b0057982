"""A lesson's pages as figures, each as it stands after its last beat."""

from collections.abc import Iterable

from bandit_explorer.core.figures import FigureSpec
from bandit_explorer.core.lessons.lesson import Lesson
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.card import Words
from bandit_explorer.views.export import Figure, pdf


def page_figure(lesson: Lesson, number: int, picture: Picture) -> Figure:
    page = lesson.page(number)
    words = Words(
        page, picture.options.notation, True, f"{number} / {len(lesson.pages)}", foot=lesson.credit
    )
    view = picture.options.chart if picture.options.enlarged else page.view
    return Figure(picture, view, page.scene().ranges, words)


def encode_deck(lesson: Lesson, pictures: Iterable[Picture], spec: FigureSpec) -> bytes:
    pages = (page_figure(lesson, number, each) for number, each in enumerate(pictures, 1))
    return pdf(pages, spec, lesson.title)
