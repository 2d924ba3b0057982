"""Macros are typed in the window, and an export says what could not be typeset."""

from PySide6.QtWidgets import QDialogButtonBox, QMessageBox

from bandit_explorer.lessons.lesson import Lesson, Page
from tests.support.lecturer import click, dialogs, pick, type_text

LESSON = Lesson(pages=[Page(layout="text", caption=r"$\E[Y]$")])
OK = QDialogButtonBox.StandardButton.Ok


def test_an_export_warns_of_a_command_until_it_is_defined(launch, tmp_path):
    user = launch(LESSON)
    panel = user.window.lesson_commands.panel
    warnings = []

    def read(box):
        warnings.append(box.text())
        click(box.button(QMessageBox.StandardButton.Ok))

    def define(dialog):
        type_text(r"\newcommand{\E}{\mathbb{E}")
        assert "a brace without its partner" in dialog.warning.text()
        type_text(r"\newcommand{\E}{\mathbb{E}}")
        assert dialog.warning.text() == ""
        click(dialog.buttons.button(OK))

    with dialogs(pick(tmp_path / "a.html"), read):
        user.menu("File", "Other exports", "Export a web page…")
    assert r"\E is no command" in warnings[0]

    click(panel.editing)
    with dialogs(define):
        click(panel.macros)
    assert user.window.lesson_player.lesson.macros == r"\newcommand{\E}{\mathbb{E}}"
    with dialogs(pick(tmp_path / "b.html")):
        user.menu("File", "Other exports", "Export a web page…")
    assert (tmp_path / "b.html").exists()
