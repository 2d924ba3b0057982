"""The commands that grade a folder, show its leaderboard, and save its gradebook and reports."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from bandit_explorer.app.controllers.grading.visit import Visits
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.grading.gradebook import Grade, Gradebook
from bandit_explorer.presentation.charts.leaderboard import from_grades
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.charts.marks import Target
from bandit_explorer.presentation.view.leaderboard import Leaderboard
from bandit_explorer.presentation.wording import counted
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button
from bandit_explorer.widgets.progress import run_with_progress

if TYPE_CHECKING:
    from bandit_explorer.app.dialogs.grade_dialog import GradeChoices
    from bandit_explorer.app.panels.grading_bar import GradingBar

Handlers = dict[str, Callable[..., object]]

# On a leaderboard, these commands turn so many sheets. A lesson keeps the clicker's two.
_SHEET_STEPS = {"forward": 1, "back": -1, "advance": 1, "retreat": -1}
_CLICKER_COMMANDS = ("advance", "retreat")


class GradingCommands(QObject):
    """The controller of grading. It keeps the last gradebook until the next folder is graded.

    Args:
        window: The parent of the dialogs, and of the bar that a leaderboard has.
        session: The session, whose scenario is graded and whose view state has the leaderboard.
        documents: What says when another document is opened.
        commands: The window's actions by key.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        documents: Documents,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._documents = documents
        self._commands = commands
        self.book: Gradebook | None = None
        self.bar: GradingBar | None = None  # It is made when a leaderboard is first shown.
        self._board: Leaderboard | None = None  # This is the leaderboard of `book`.
        self._is_saved = True  # This is false while `book` is in no file.
        self._hides_names = False  # The choice outlasts a page turn or another document.
        self._visits = Visits(session)
        documents.opened.connect(self._visits.forget)
        session.edited.connect(self._refresh)
        session.turned.connect(self._keep_names_hidden)
        commands["present"].toggled.connect(lambda _: self._refresh())
        self._refresh()

    def handlers(self) -> Handlers:
        return {
            "grade": self._choose_folder,
            "leaderboard": self.show_leaderboard,
            "names-hidden": self._hide_names,
            "save-gradebook": self._save_gradebook,
            "save-reports": self._save_reports,
        }

    def guarded(self, handlers: Handlers) -> Handlers:
        """The window's handlers, wrapped so that the keys which step also turn sheets."""
        return handlers | {key: partial(self._step, key, handlers[key]) for key in _SHEET_STEPS}

    def offer(self, folder: Path) -> None:
        """Grade a folder on the present scenario, if the lecturer wants its code run."""
        # These load the grader, which the launch should not wait for.
        from bandit_explorer.app.dialogs.grade_dialog import GradeDialog
        from bandit_explorer.experiments.grading.submissions import find_submissions

        try:
            contents = find_submissions(folder)
        except BanditError as error:
            messages.complain(self._window, "The folder cannot be graded.", error)
            return
        self._visits.leave()  # The submission on show must not become a reference.
        scenario = self._session.scenario
        dialog = GradeDialog(self._window, scenario, folder, contents, self._hides_names)
        is_accepted = dialog.exec()
        messages.dismiss(dialog)
        if is_accepted and self.may_discard():
            self._grade(folder, dialog.choices, len(contents.submissions))

    def show_leaderboard(self) -> None:
        """Show the leaderboard of the page or the figure that is open, or else the last graded."""
        self._visits.leave()
        if self._session.view.leaderboard:
            self._session.show_chart(LeaderboardChart.key)
        elif self._board:
            self._show(self._board)

    def is_in_submission(self) -> bool:
        """Whether a submission that was opened from the leaderboard is on show."""
        return self._visits.grade is not None

    def open_target(self, target: Target) -> None:
        """Open the submission that was clicked on, or say why it has no run."""
        if target.entry is None:
            return
        if self.book is None or not self._is_own(self._session.view.leaderboard):
            remark = "This leaderboard keeps only numbers. Grade the folder to open a run"
            self.said.emit(remark)
            return
        self._visits.leave()
        grade = from_grades.in_order(self.book)[target.entry]
        if grade.rank is None:
            self._explain_failure(grade)
        else:
            self._open(grade)

    def may_discard(self) -> bool:
        """Whether the grades may be lost. If they are not saved, the lecturer is asked."""
        if self._is_saved:
            return True
        answer = messages.ask(
            self._window,
            "Save the gradebook?",
            "The window keeps the grades only until you close it or grade again.",
            Button.Save | Button.Discard | Button.Cancel,
            default=Button.Save,
        )
        if answer == Button.Save:
            self._save_gradebook()
        return self._is_saved or answer == Button.Discard

    def close(self) -> None:
        self._visits.close()

    def _choose_folder(self) -> None:
        if folder := messages.choose_folder(self._window, "Grade a folder", self._documents.folder):
            self.offer(folder)

    def _grade(self, folder: Path, choices: "GradeChoices", count: int) -> None:
        """Grade a folder that has `count` submissions, and show its leaderboard."""
        from bandit_explorer.experiments.grading.grader import grade_folder

        scenario = self._session.scenario
        settled: list[Grade] = []

        def words() -> str:
            left = counted(max(count - len(settled), 0), "submission")
            return f"Grading… {left} left.\nThe time limit will stop any that never ends."

        def work(progress: Progress) -> None:
            self.book = grade_folder(
                scenario,
                folder,
                policy=choices.policy,
                runs=choices.runs,
                either_t=choices.either_t,
                time_limit=choices.time_limit,
                arguments=choices.arguments,
                names={"class_name": choices.class_name},
                progress=progress,
                on_grade=settled.append,
            )

        if run_with_progress(self._window, words, work, "The folder was not graded."):
            assert self.book is not None
            self._board = from_grades.leaderboard_of(self.book)
            self._is_saved = False
            self._hides_names = choices.hides_names
            self._show(self._board)

    def _show(self, board: Leaderboard) -> None:
        self._session.show_chart(
            LeaderboardChart.key,
            leaderboard=board,
            names_hidden=self._hides_names,
            sheet=0,
            activity=None,
        )

    def _is_own(self, board: Leaderboard | None) -> bool:
        """Whether a leaderboard is that of the gradebook at hand, with its names or without."""
        return self._board is not None and board in (self._board, self._board.without_names())

    def _open(self, grade: Grade) -> None:
        assert self.book is not None
        try:
            self._visits.open(self.book, grade)
        except BanditError as error:
            messages.complain(self._window, "The run was not opened.", error)

    def _keep_names_hidden(self) -> None:
        """Once the lecturer has hidden the names, no page turn or undo brings them back."""
        view = self._session.view
        if self._hides_names and view.leaderboard and not view.names_hidden:
            self._session.set_view(names_hidden=True)

    def _explain_failure(self, grade: Grade) -> None:
        """Say why a submission has no run. It is not run again, since the window sets no limits."""
        assert self.book is not None
        note = from_grades.note_of(grade)
        if self._session.view.names_hidden:
            detail = "The full message would name the student. Show the names to read it."
            messages.inform(self._window, f"This submission has no run: {note}.", detail)
        else:
            student = self.book.student_of(grade)
            messages.inform(self._window, f"{student} has no run.", grade.message)

    def _hide_names(self, on: bool) -> None:
        """Hide or show the names. A submission that is open is opened again, under its new name."""
        session = self._session
        board = session.view.leaderboard
        grade = self._visits.grade
        if not on and board and not board.has_names and not grade:
            session.edited.emit()  # This puts the command's tick back.
            self.said.emit("This leaderboard was stored without its names")
            return
        self._visits.leave()
        self._hides_names = on
        if on:  # A step that was undone may open a submission under its name.
            session.history.rewind_to(session.history.index())
            self.said.emit("The names are hidden")
        session.set_view(names_hidden=on)
        if grade:
            self._open(grade)

    def _step(self, key: str, usual: Callable[[], object]) -> None:
        session = self._session
        board = session.view.leaderboard
        is_for_lesson = key in _CLICKER_COMMANDS and session.bookmark is not None
        if board is None or not self._shows_board or is_for_lesson:
            usual()
        elif len(board.sheets) > 1:
            sheet = session.view.sheet + _SHEET_STEPS[key]
            session.set_view(sheet=min(max(sheet, 0), len(board.sheets)))

    def _save_gradebook(self) -> None:
        from bandit_explorer.app.controllers.grading.saving import save_gradebook

        assert self.book is not None
        if path := save_gradebook(self._window, self.book):
            self._is_saved = True
            self.said.emit(f"Saved {path.name} in {path.parent}")

    def _save_reports(self) -> None:
        from bandit_explorer.app.controllers.grading.saving import save_reports

        assert self.book is not None
        if folder := save_reports(self._window, self.book):
            reports = counted(len(self.book), "report")
            self.said.emit(f"Saved {reports} in {folder}")

    @property
    def _shows_board(self) -> bool:
        return self._session.view.layout == LeaderboardChart.key

    def _refresh(self) -> None:
        view, commands = self._session.view, self._commands
        commands["leaderboard"].setEnabled(bool(view.leaderboard or self._board))
        commands["names-hidden"].setEnabled(view.leaderboard is not None)
        commands["names-hidden"].setChecked(view.names_hidden)
        for key in ("save-gradebook", "save-reports"):
            commands[key].setEnabled(self.book is not None)
        is_visiting = self.is_in_submission()
        has_tools = self._shows_board and not commands["present"].isChecked()
        if self.bar is None and (is_visiting or has_tools):
            from bandit_explorer.app.panels.grading_bar import GradingBar

            self.bar = GradingBar(self._window, self._session, commands)
        if self.bar:
            self.bar.display(is_visiting=is_visiting, has_tools=has_tools)
