"""A labelled table, and a table to replay, through the table dialog."""

import csv

from PySide6.QtCore import QPoint

from bandit_explorer import load
from tests.app.test_tables import preview, set_to
from tests.support.exports import fill, save_as
from tests.support.lecturer import click, dialogs, pick, press, type_text
from tests.support.tables import as_text, imported, patients


def click_tick(ticks, row):
    box = ticks.visualItemRect(ticks.item(row))
    click(ticks.viewport(), QPoint(box.left() + box.height() // 2, box.center().y()))


def test_from_a_labelled_table_to_its_wrong_choices(user, tmp_path):
    header, *rows = patients(60)
    text = as_text([["id", *header[:3], "class"], *([7 * n, *row] for n, row in enumerate(rows))])
    (path := tmp_path / "data.csv").write_text(text)

    def choose_features(dialog):
        ticks = dialog.form.features.list
        assert dialog.form.kind == "labelled"
        assert ticks.ticked() == (2, 3, 4)
        click(dialog.form.features.untick)
        assert not dialog.ok.isEnabled()
        assert "Tick the columns" in dialog.message.text()
        click_tick(ticks, 2)
        assert "which makes 2 features" in dialog.notices.text()
        click(dialog.ok)

    with dialogs(choose_features):
        user.drop(path)
    expected = imported(text, label="class", features=("weight",)).scenario
    assert (user.scenario.context, user.scenario.arms) == (expected.context, expected.arms)
    assert {"Wrong choices", "LinUCB", expected.policy_labels[1]} <= set(user.texts(user.chart))

    def export(dialog):
        fill(dialog, view="Wrong choices", format="CSV (numbers)")
        save_as(dialog, tmp_path / "wrong.csv")

    with dialogs(export):
        press("Ctrl+E")
    lines = (tmp_path / "wrong.csv").read_text(encoding="utf-8-sig").splitlines()
    assert next(csv.reader(lines)) == ["round", *expected.policy_headings]
    with dialogs(pick(tmp_path / "kept")):
        press("Ctrl+S")
    assert load(tmp_path / "kept.toml") == user.scenario


def test_an_amount_is_cut_before_enter_accepts(user, tmp_path):
    header, *rows = patients(60)
    (path := tmp_path / "data.csv").write_text(as_text([header, *rows]))
    light = sum(row[1] < 70 for row in rows)

    def cut(dialog):
        set_to(dialog, "layout", "A row for each case")
        set_to(dialog, "label", "weight")
        assert "give numbers at which to cut it" in dialog.message.text()
        click(dialog.form.cuts)
        type_text("70")
        press("Return")
        assert dialog.isVisible()
        assert preview(dialog)[0] == f"under 70 {light} {light / 60:.3f}"
        press("Return")

    with dialogs(cut):
        user.drop(path)
    assert user.scenario.arm_labels == ("under 70", "70 or more")


def test_a_replay_asks_about_an_empty_cell(user, tmp_path):
    (path := tmp_path / "data.csv").write_text("A,B\n0.5,2\n3,\n5,6.5\n")

    def replay(dialog):
        set_to(dialog, "layout", "A column for each arm, replayed")
        assert "Row 3, 'B' is empty" in dialog.message.text()
        set_to(dialog, "empty", "Leave")
        click(dialog.ok)

    with dialogs(replay):
        user.drop(path)
    assert [list(arm.means) for arm in user.scenario.arms] == [[0.5, 5], [2, 6.5]]
    assert user.scenario.horizon == 2
