"""The commands that put slides and pictures into a lesson, and gather its files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QTimer, Signal
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.dialogs.picture_field import (
    NOT_ADDED,
    file_of,
    pictures_in,
)
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.documents.file_filters import PDF_FILTER, PICTURE_FILTER
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io import library
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import literal
from bandit_explorer.widgets.messages import Button

_MOST_PROBLEMS_LISTED = 8
_HOW_TO_MEND_FILES = "A page shows its file as soon as that is mended. If it has moved, locate it."


class PictureCommands(QObject):
    """The commands under "Slides and pictures", and pictures that are pasted or dropped.

    Args:
        window: The parent of the dialogs.
        player: What holds the open lesson.
        documents: What knows the lesson's file.
        commands: The window's actions by key.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(
        self,
        window: QWidget,
        player: LessonPlayer,
        documents: Documents,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__(window)
        self._window = window
        self._player = player
        self._documents = documents
        self._commands = commands
        player.changed.connect(self._enable)
        # The report waits, since at launch no window is on show yet.
        documents.lesson_opened.connect(lambda: QTimer.singleShot(0, self, self._report_problems))
        self._enable()

    def handlers(self) -> dict[str, Callable[..., object]]:
        return {
            "add-picture": self._choose_picture,
            "add-slides": self._add_slides,
            "replace-file": lambda: self._replace_file(self._player.page),
            "gather": self._gather,
        }

    def _enable(self) -> None:
        is_open = self._player.lesson is not None
        for key in self.handlers():
            self._commands[key].setEnabled(is_open)
        self._commands["replace-file"].setEnabled(is_open and bool(self._player.page.file))

    @property
    def _lesson(self) -> Lesson:
        assert self._player.lesson is not None
        return self._player.lesson

    def takes(self, data: QMimeData | None) -> bool:
        """Whether a lesson is open, and pictures were dragged or copied."""
        return self._player.lesson is not None and bool(pictures_in(data))

    def take(self, data: QMimeData | None) -> bool:
        """Put the pictures that were dragged or copied into the lesson, if it `takes` them."""
        if not self.takes(data):
            return False
        # This waits, or the program dragged from would hang on any message.
        QTimer.singleShot(0, self, partial(self.add, pictures_in(data)))
        return True

    def _ask_for_file(self, title: str, kind: str) -> Path | None:
        folder = self._documents.proposed_path().parent
        return messages.choose_file(self._window, title, folder, kind, saving=False)

    def _choose_picture(self) -> None:
        if path := self._ask_for_file("Add a picture", PICTURE_FILTER):
            self.add([path])

    def add(self, pictures: Sequence[Path | QImage]) -> None:
        """Give each picture a new page after this one. A page of words takes the first itself."""
        page = self._player.page
        pages = list(self._lesson.pages)
        place = self._player.place
        try:
            files = [file_of(picture, self._documents.pasted_folder) for picture in pictures]
            if page.layout == "text" and not page.file:
                pages[place] = replace(page, image=files.pop(0))
            pages[place + 1 : place + 1] = [Page(image=file, layout="text") for file in files]
            lesson = replace(self._lesson, pages=pages)
        except BanditError as error:
            messages.complain(self._window, NOT_ADDED, error)
            return
        self._player.rewrite(lesson, place + len(files))
        self.said.emit("Picture added. F2 puts words beside it")

    def _add_slides(self) -> None:
        path = self._ask_for_file("Add the slides of a PDF", PDF_FILTER)
        if path is None:
            return
        try:
            slides = lesson_pictures.from_pdf(_checked_name(path)).pages
            # If the lesson shows this PDF already, its pages must first suit the same version.
            lesson = lesson_pictures.up_to_date(self._lesson)
            place = min(self._player.place + 1, len(lesson.pages))
            pages = [*lesson.pages[:place], *slides, *lesson.pages[place:]]
            lesson = lesson_pictures.up_to_date(replace(lesson, pages=pages))
        except BanditError as error:
            messages.complain(self._window, "The slides were not added.", error)
            return
        self._player.rewrite(lesson, place)

    def _report_problems(self) -> None:
        """Name the files that cannot be shown, and offer to locate each in turn."""
        located = set()
        while lesson := self._player.lesson:
            pages = (page for page in lesson.pages if page.file not in located)
            page = next(filter(lesson_pictures.problem_of, pages), None)
            if page is None or not self._wants_to_locate(page):
                return
            file = self._replace_file(page)
            if file is None:
                return
            located.add(file)

    def _wants_to_locate(self, page: Page) -> bool:
        problems = "\n".join(lesson_pictures.problems(self._lesson)[:_MOST_PROBLEMS_LISTED])
        answer = messages.ask(
            self._window,
            "Some slides or pictures cannot be shown. The rest of the lesson works.",
            f"{problems}\n\n{_HOW_TO_MEND_FILES}",
            Button.Open | Button.Ok,
            {Button.Open: f"&Locate {literal(Path(page.file).name)}…"},
            default=Button.Ok,
            escape=Button.Ok,
            icon=messages.Icon.Information,
        )
        return answer == Button.Open

    def _replace_file(self, page: Page) -> str | None:
        """Ask for another file for all the pages that show this page's. Slides then follow it.

        Returns the new file, or None if nothing was replaced.
        """
        title = f"Choose a file in place of {Path(page.file).name}"
        path = self._ask_for_file(title, PDF_FILTER if page.pdf else PICTURE_FILTER)
        if path is None:
            return None
        try:
            if page.pdf:
                file = lesson_pictures.checked_path(_checked_name(path))
                # The page numbers of the two would be taken for those of one version.
                if file != page.pdf and file in self._lesson.files:
                    raise BanditError("is in the lesson already; choose a copy of it", file=file)
            else:
                file = file_of(path, self._documents.pasted_folder)
        except BanditError as error:
            messages.complain(self._window, "The file was not replaced.", error)
            return None
        lesson = lesson_pictures.relocated(self._lesson, {page.file: file})
        self._player.rewrite(lesson, self._player.place)
        return file

    def _gather(self) -> None:
        from bandit_explorer.io.pictures.gathering import gather

        lesson_file = self._documents.proposed_path()
        title = f"Choose where to make the folder “{lesson_file.stem}”"
        parent_folder = messages.choose_folder(self._window, title, lesson_file.parent)
        if parent_folder is None:
            return
        folder = parent_folder / lesson_file.stem
        try:
            gathered = gather(self._lesson, folder, self._documents.file_text)
        except BanditError as error:
            messages.complain(self._window, "The lesson was not gathered.", error)
            return
        self.said.emit(f"A copy of the lesson and its files is in {gathered.parent}")


def _checked_name(path: Path) -> Path:
    if not library.is_pdf(path):
        raise BanditError("is not a PDF file", file=str(path))
    return path
