"""Telling, after a lesson is exported, what in its words did not come out as meant."""

from PySide6.QtWidgets import QWidget

from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.render.word_problems import lesson_problems
from bandit_explorer.widgets import messages

_MOST_SHOWN = 5


def warn_of_words(parent: QWidget, lesson: Lesson, *, notes: bool) -> None:
    """Show the first few problems of a lesson's words, and of its `notes` if asked; if any."""
    problems = list(lesson_problems(lesson, range(len(lesson.pages)), notes=notes))
    if not problems:
        return
    shown = problems[:_MOST_SHOWN]
    if len(problems) > _MOST_SHOWN:
        shown.append(f"And {len(problems) - _MOST_SHOWN:,} more.")
    messages.inform(parent, "Saved, but some words could not be typeset.", "\n\n".join(shown))
