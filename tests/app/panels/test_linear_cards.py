"""The cards of the linear policies, and the tick for a copy per context."""

from dataclasses import replace

from PySide6.QtCore import QPoint

import bandit_explorer as be
from tests.support.contexts import FORMS, LINEAR
from tests.support.lecturer import click


def visible_keys(user):
    fields = user.window.setup.policies.cards[-1].form.fields
    return [key for key, field in fields.items() if field.editor.isVisible()]


def test_the_tick_gives_each_row_a_copy_and_survives_as_a_formula(launch):
    user = launch(replace(FORMS["three rows"], policies=[be.Ucb1()]))
    card = user.window.setup.policies.cards[0]
    assert visible_keys(user) == ["per_context"]
    tick = card.form.fields["per_context"].editor
    click(tick, QPoint(8, tick.height() // 2))
    user.settle()
    assert user.scenario.policies == (be.Ucb1(per_context=True),)
    arms = user.arms.snapshot.trace.arms.tolist()
    click(card.more_button)
    click(card.formula_button)
    user.settle()
    assert user.scenario.policies[0].kind == "index"
    assert user.arms.snapshot.trace.arms.tolist() == arms


def test_linucbs_card_shows_only_what_counts_and_keeps_a_hidden_norm(launch):
    user = launch(LINEAR)
    click(user.window.setup.policies.cards[0].more_button)
    assert "per_context" not in visible_keys(user)
    user.add_policy("LinUCB")
    assert visible_keys(user) == ["delta"]
    summary = user.window.setup.policies.cards[1].summary
    assert "told the true ‖θ‖" in summary.text()
    norm = user.field("norm", 1)
    assert norm.line.placeholderText() == "0.559017 (true ‖θ‖)"
    user.press("H")
    assert norm.line.placeholderText() == "true ‖θ‖"
    user.enter(user.field("alpha", 1), "0.5")
    assert user.scenario.policies[1] == be.LinUcb(alpha=0.5)
    assert "delta" not in visible_keys(user)
    assert "‖θ‖" not in summary.text()


def test_features_are_rounded_until_they_are_edited(launch):
    user = launch(replace(be.load("circle"), horizon=20))
    arms = user.window.setup.arms
    arms.show_details(2)
    click(arms.features.add_button)
    line = arms.details.form.fields["features"].line
    assert line.text() == "0.5  0.866  0"
    before = user.scenario
    click(line)
    assert line.text() == "0.5  0.866025403784  0"
    user.press("Return")
    assert (line.text(), user.scenario) == ("0.5  0.866  0", before)


def test_undoing_an_added_arm_leaves_no_gap(launch):
    user = launch()
    arms = user.window.setup.arms
    height = arms.list.sizeHint().height()
    click(arms.add_button)
    user.settle()
    assert arms.list.sizeHint().height() > height
    user.press("Ctrl+Z")
    assert arms.list.sizeHint().height() == height


def test_many_runs_are_unsaved_work_only_if_there_is_a_file(launch, tmp_path):
    user = launch(replace(LINEAR, horizon=20))
    documents = user.window.documents
    user.press("M")
    assert (user.scenario.runs > 1, documents.modified) == (True, False)
    click(user.window.setup.arms.add_button)
    assert documents.modified
    user.press("Ctrl+Z")
    documents.settle(tmp_path / "mine.toml")
    user.press("M")
    assert documents.modified
