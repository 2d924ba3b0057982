"""Grading a folder in the window, and going from its leaderboard to a submission and back."""

from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QPushButton, QWidget

from bandit_explorer import simulate
from bandit_explorer.experiments.grading import grader
from bandit_explorer.io.documents import figure_metadata
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.leaderboard.from_grades import scene_of
from bandit_explorer.widgets.messages import Button
from tests.support.leaderboards import LAB, gradebook_of, mixed_gradebook
from tests.support.lecturer import answer, choose, click, dialogs, enter, pick, press
from tests.support.submissions import UCB1, notebook, ucb1_that, write_folder, zipped

FILES = {
    "Ximena.zip": zipped(
        {
            "Ximena/Ximena.py": "import course, tools\n"
            + ucb1_that("course.X + tools.X").replace("Ucb", "XimenasUcb"),
            "Ximena/tools.py": "X = 1",
        }
    ),
    "Oyelaran.ipynb": notebook("%time 1", ucb1_that("return 0", 2).replace("Ucb", "OyelaransUcb")),
    "Thackeray.py": ucb1_that("raise ValueError('Thackeray was here')"),
}
NAMES = [Path(file).stem for file in FILES]


def agree(dialog):
    assert "no sandbox" in words_in(dialog)
    assert not any(name in words_in(dialog) for name in NAMES)
    enter(dialog.runs.editor, "3")
    enter(dialog.arguments.editor, "c = 2")
    enter(dialog.class_name.editor, "Ucb ")
    choose(dialog.policy, "UCB1")
    assert dialog.either_t.isEnabled()
    dialog.either_t.click()
    click(dialog.run_button)


def words_in(window):
    """All that a window's widgets say or would say, whether or not they are on show."""
    texts = [window.windowTitle()]
    for widget in window.findChildren(QWidget):
        texts += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
        if isinstance(widget, QLabel | QLineEdit | QAbstractButton):
            texts.append(widget.text())
        if isinstance(widget, QComboBox):
            texts += [widget.itemText(row) for row in range(widget.count())]
    return " ".join(texts)


def point_of(user, is_wanted):
    """The middle of the first line of the leaderboard whose entry is wanted."""
    chart = user.window.regret.chart
    lines = chart.drawing.chart.lines
    number = next(at for at, line in enumerate(lines) if line.entry and is_wanted(line.entry))
    return chart.places.columns.rect(number).center().toPoint()


def open_line(user, status):
    click(user.window.regret.chart, point_of(user, lambda entry: entry.status == status))
    user.settle()


def ximenas_arms(user):
    """The first run of the submission that came in a zip, as it was graded."""
    (policy,) = (each.policy for each in user.window.grading.book if each.submission == "Ximena")
    return simulate(replace(LAB, policies=[policy]))[0].arms.tolist()


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("class") / "lab", FILES)
    write_folder(folder.parent, {"course.py": "X = 1"})
    with patch.object(grader, "cores", lambda: 1):  # A second core would load the package again.
        return grader.grade_folder(LAB, folder, policy=1, runs=3)


@pytest.fixture
def graded(launch, book, monkeypatch):
    """The user of a window on which the folder has been dropped. It is graded only once."""

    def grade_folder(scenario, folder, progress, on_grade, arguments, names, **choices):
        assert (arguments, names) == ({"c": 2}, {"class_name": "Ucb"})
        assert (scenario, str(folder)) == (LAB, book.folder)
        assert choices == {"policy": 1, "runs": 3, "time_limit": None, "either_t": True}
        return book

    monkeypatch.setattr(grader, "grade_folder", grade_folder)
    user = launch(LAB)
    with dialogs(agree):
        user.drop(book.folder)
    return user


def test_nothing_runs_unless_the_lecturer_agrees_and_cancel_stops_it(launch, tmp_path):
    sign = tmp_path / "ran"
    endless = ucb1_that(f"open({str(sign)!r}, 'w').close(); __import__('time').sleep(600)")
    folder = write_folder(tmp_path / "lab", {"a.py": endless, "b.py": "no Python"})
    user = launch(LAB)
    with dialogs(lambda dialog: press("Return", "Esc")):
        user.drop(folder)
    assert not sign.exists()
    said = []

    def cancel(progress):
        said.append(progress.labelText())
        progress.findChild(QPushButton).click()

    def cancel_once_running(progress):
        timer = QTimer(progress, interval=10)
        timer.timeout.connect(lambda: sign.exists() and cancel(progress))
        timer.start()

    with dialogs(agree, on_progress=cancel_once_running):
        user.drop(folder)
    assert sign.exists()
    assert "1 submission left.\nThe time limit will stop" in said[-1]
    assert (user.window.grading.book, user.window.grading.bar) == (None, None)


def test_a_click_opens_the_wrong_pull_and_esc_leads_back(graded):
    session = graded.session
    assert "≠ Oyelaran" in graded.read(graded.window.regret.chart)
    open_line(graded, "departs")
    theirs, right = sorted(session.snapshot.pair, key=lambda side: -side.policy)
    assert theirs.scenario.policy_labels == ("UCB1", "Oyelaran")
    assert (theirs.cursor.round, theirs.chosen, right.leader) == (2, 0, 1)
    explained = theirs.trace.policy.explain(theirs.sentence_explainer)
    assert explained.reason == "Oyelaran's class picks Arm 1"
    graded.press("L", "Esc")
    assert (session.view.layout, session.scenario) == ("leaderboard", LAB)
    assert session.history.count() == 0
    assert not graded.window.isWindowModified()
    open_line(graded, "ok")
    assert graded.scenario.policy_labels[session.view.policy] == "Ximena"
    assert session.snapshot.run.traces[1].arms.tolist() == ximenas_arms(graded)
    remark = graded.window.grading.bar.one_run
    assert remark.isVisible()
    assert "mean of 3 runs" in remark.text()
    click(graded.window.grading.bar.back)
    assert session.view.layout == "leaderboard"


def test_a_failed_submission_is_explained_and_not_run_again(graded):
    def read(box):
        said.append(box.text())
        answer(Button.Ok)(box)

    said = []
    for _ in range(2):
        with dialogs(read):
            open_line(graded, "error")
        graded.press("Shift+I")
    assert "Thackeray was here" in said[0]
    assert "raised ValueError" in said[1]
    assert "Thackeray" not in said[1]
    assert graded.scenario == LAB


def test_hidden_names_are_nowhere_in_the_window(graded):
    window, chart = graded.window, graded.window.regret.chart

    def names_to_be_found():
        snapshot = graded.session.snapshot
        plots = [plot for plot in window.plot_layout.plots if plot.isVisible()]
        metadata = figure_metadata.text_of(snapshot, snapshot.view.layout)
        text = " ".join([words_in(window), metadata, *map(graded.read, plots)])
        return {name for name in NAMES if name in text}

    graded.hover(chart, point_of(graded, lambda entry: entry.status == "error"))
    assert "Thackeray was here" in chart.toolTip().replace("\n", " ")
    assert names_to_be_found() == set(NAMES)
    graded.press("Shift+I")
    assert names_to_be_found() == set()
    graded.hover(chart, point_of(graded, lambda entry: entry.status == "error") + QPoint(1, 0))
    assert names_to_be_found() == set()
    graded.press("Shift+I")
    open_line(graded, "departs")
    choices = graded.session.snapshot.run.traces[1].choices.tolist()
    assert names_to_be_found() == {"Oyelaran"}
    graded.press("Shift+I")
    assert graded.session.snapshot.run.traces[1].choices.tolist() == choices
    assert names_to_be_found() == set()
    graded.press("Ctrl+Z", "Ctrl+Z")
    assert graded.session.view.layout == "leaderboard"
    assert names_to_be_found() == set()
    open_line(graded, "ok")
    assert graded.session.snapshot.run.traces[1].arms.tolist() == ximenas_arms(graded)
    assert names_to_be_found() == set()


def test_the_gradebook_and_the_reports_are_saved(graded, tmp_path):
    bar = graded.window.grading.bar
    with dialogs(pick(tmp_path / "grades.csv")):
        click(bar.gradebook)
    assert "Oyelaran,departs," in (tmp_path / "grades.csv").read_text(encoding="utf-8-sig")
    with dialogs(pick(tmp_path)):
        click(bar.reports)
    assert {path.stem for path in (tmp_path / "lab-reports").iterdir()} == set(NAMES)


def test_grading_again_and_closing_ask_about_an_unsaved_gradebook(
    graded, book, monkeypatch, tmp_path
):
    monkeypatch.setattr(grader, "grade_folder", lambda *_, **__: pytest.fail("It graded again."))
    with dialogs(agree, answer(Button.Cancel)):
        graded.drop(book.folder)
    assert graded.window.grading.book is book

    with dialogs(answer(Button.Cancel)):
        assert not graded.window.close()
    with dialogs(answer(Button.Save), pick(tmp_path / "grades.csv")):
        assert graded.window.close()
    assert (tmp_path / "grades.csv").exists()


def test_the_files_left_out_are_named_unless_the_names_are_hidden(launch, tmp_path):
    def read(dialog):
        assert "Left out: Dan Moss.pdf." in words_in(dialog)
        dialog.names.click()
        assert "Dan Moss" not in words_in(dialog)
        assert "Left out: 1 other file." in words_in(dialog)
        press("Esc")

    user = launch(LAB)
    with dialogs(read):
        user.drop(write_folder(tmp_path / "lab", {"a.py": UCB1, "Dan Moss.pdf": ""}))


def test_arguments_that_cannot_be_read_keep_the_dialog_open(launch, book):
    def mistype(dialog):
        enter(dialog.arguments.editor, "c 2")
        click(dialog.run_button)
        assert dialog.isVisible()
        assert "must be written like" in dialog.arguments.message.text()
        dialog.reject()

    with dialogs(mistype):
        launch(LAB).drop(book.folder)


def test_the_arrows_turn_the_sheets_of_a_large_class(launch):
    user = launch(scene_of(gradebook_of(70)), halfway=False)
    user.press("Right", "Right", "Right", "Right", "Left")
    assert "31 to 60 of 70 submissions" in user.read(user.window.regret.chart)
    assert user.window.grading.bar.sheets.currentText() == "31 to 60"


def test_a_stored_leaderboard_runs_nothing_and_its_names_stay_hidden(launch):
    user = launch(Lesson(pages=[Page.of(scene_of(mixed_gradebook()))] * 2), halfway=False)
    assert "Ximena" in user.read(user.window.regret.chart)
    open_line(user, "ok")
    assert "keeps only numbers" in user.window.toast.text()
    assert user.scenario == LAB
    user.press("Shift+I", "PgDown")
    assert user.window.lesson_player.place == 1
    assert "Ximena" not in user.read(user.window.regret.chart)
