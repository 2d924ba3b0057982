"""Making a problem set from the export dialog."""

import pytest
from PySide6.QtWidgets import QDialog, QMessageBox

import bandit_explorer as be
from tests.support.exports import remember_a_small_size, unfold
from tests.support.lecturer import answer, choose, click, dialogs, pick, press, type_text
from tests.support.samples import alone, coins

SCENARIO = alone(be.Ucb1(), coins(0.3, 0.5, 0.6), horizon=60)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def in_the_dialog(work):
    def open_it(export_dialog):
        assert not export_dialog.choices.problem_set_button.isVisible()
        unfold(export_dialog)
        with dialogs(work, within=export_dialog):
            click(export_dialog.choices.problem_set_button)
        export_dialog.reject()

    remember_a_small_size()
    with dialogs(open_it):
        press("Ctrl+E")


def test_the_dialog_saves_what_the_function_does_and_asks_before_it_replaces_a_key(launch, out):
    launch(SCENARIO)
    (out / "week-key.tex").write_text("old")

    def save(dialog):
        fields = dialog.form.fields
        choose(fields["format"].box, "LaTeX")
        click(fields["one_per_page"].box)
        click(fields["count"].editor)
        type_text("4")
        with dialogs(pick(out / "week"), answer(QMessageBox.StandardButton.Cancel), within=dialog):
            click(dialog.save_button)
        assert [file.read_text() for file in out.iterdir()] == ["old"]
        # The export dialog is in front again until this handler returns.
        replace = answer(QMessageBox.StandardButton.Yes)
        with dialogs(pick(out / "week"), replace, QDialog.reject, within=dialog):
            click(dialog.save_button)

    in_the_dialog(save)
    be.exercises(SCENARIO, out / "a.tex", key=out / "a-key.tex", variants=4, one_per_page=True)
    assert (out / "week.tex").read_text() == (out / "a.tex").read_text()
    assert (out / "week-key.tex").read_text() == (out / "a-key.tex").read_text()


def test_a_policy_with_no_bonus_is_refused_in_the_dialog(launch, qtbot):
    launch(alone(be.FollowTheLeader(), SCENARIO.arms, horizon=60))

    def read(dialog):
        qtbot.waitUntil(lambda: "it has no bonus" in dialog.refusal.text())
        assert not dialog.save_button.isEnabled()
        press("Escape")

    in_the_dialog(read)
