"""Python classes in the window: the starter, permission, reloading, stopping and checking."""

import json
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

import bandit_explorer as be
from bandit_explorer.app.jobs import background
from bandit_explorer.io.class_file import STARTER
from bandit_explorer.simulation import class_host
from tests.support.lecturer import activate, answer, click, dialogs, pick, press
from tests.support.samples import alone, gaussians

pytestmark = pytest.mark.usefixtures("shared_class_host")

BUTTON = QMessageBox.StandardButton
ARMS = alone(be.Ucb1(), gaussians(0.3, 0.6, 0.5), 120)
UPDATE = "        self.pulls[arm] += 1\n"


def card(user):
    return user.window.setup.policies.cards[-1]


def at_round_30(line):
    return STARTER.replace(
        UPDATE, f"{UPDATE}        if sum(self.pulls) == 30:\n            {line}\n"
    )


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine.py"


@pytest.fixture
def user(launch, mine):
    user = launch(ARMS)
    with dialogs(pick(mine)):
        user.add_policy("Write a Python class…")
    user.settle()
    return user


def save(user, path, text):
    with user.qtbot.waitSignal(user.session.code.reloaded, timeout=20_000):
        path.write_text(text)


def test_the_starter_is_drawn_as_ucb1_and_a_save_replays_the_run_and_leaves_a_ghost(user, mine):
    assert mine.read_text() == STARTER
    built_in, own = user.arms.snapshot.run.traces
    assert user.arms.snapshot.policy == 1
    assert np.array_equal(own.arms, built_in.arms)
    assert user.arms.pose().indices == pytest.approx(built_in.at(60).indices)

    save(user, mine, STARTER.replace("indices.index(max(indices))", "2"))
    user.settle()
    assert set(user.arms.snapshot.trace.arms) == {3}
    assert user.arms.snapshot.ghost is not None


FAULTS = [
    ("1 / 0", "mine.py, line 27, round 30: ZeroDivisionError"),
    ("raise SystemExit(3)", "mine.py, line 27, round 30: SystemExit"),
    ("import os; os._exit(1)", "round 30"),
]


def test_a_fault_is_placed_and_loses_nothing(user, mine):
    before = user.arms.snapshot.trace.arms
    for line, words in FAULTS:
        save(user, mine, at_round_30(line))
        user.settle()
        assert words in card(user).fault.text()
        assert np.array_equal(user.arms.snapshot.trace.arms, before), line
        save(user, mine, STARTER + "\n")
        user.settle()
        assert card(user).fault.text() == "", line


def test_esc_stops_an_endless_loop_and_a_save_starts_the_class_again(user, mine, qtbot):
    save(user, mine, at_round_30("while True: pass"))
    qtbot.waitUntil(lambda: "round 30" in user.window.toast.text(), timeout=20_000)
    with (
        patch.object(class_host, "_PATIENCE_S", 0.05),  # The loop spins for as long as this.
        patch.object(background, "_MOST_SLOWDOWN", 1000),  # So only Esc can end the wait in time.
    ):
        press("Esc")
        assert "Mine was stopped in round 30" in user.read(user.arms)
    save(user, mine, STARTER)
    assert "highest index" in user.read(user.arms)


def find_bug(user):
    menu = card(user).check_button.menu()
    menu.popup(card(user).check_button.mapToGlobal(card(user).check_button.rect().center()))
    click(menu, menu.actionGeometry(menu.actions()[1]).center())
    activate(user.window)
    user.settle()


def test_find_the_bug_tells_no_bug_and_another_count_of_t_from_a_bug_in_some_round(user, mine):
    said = []
    with dialogs(lambda box: (said.append(box.text()), answer(BUTTON.Ok)(box))):
        find_bug(user)
    assert said[0].startswith("No bug was found.")

    save(user, mine, STARTER.replace("sum(self.pulls) + 1", "max(sum(self.pulls), 1)"))
    with dialogs(lambda box: (said.append(box.text()), answer(BUTTON.Ok)(box))):
        find_bug(user)
    assert said[1].startswith("It differs only in how it counts t.")

    save(user, mine, STARTER.replace("2 * math.log", "math.log"))
    with dialogs():
        find_bug(user)
    run = user.arms.snapshot.run.number
    right, wrong = be.simulate(
        replace(ARMS, policies=[be.Ucb1(), be.PythonPolicy(f"{mine}:Mine")]), run=run
    )
    round = int((right.arms != wrong.arms).argmax()) + 1
    assert user.cursor[0] == round
    could, did = right.arms[round - 1], wrong.arms[round - 1]
    assert f"it picks Arm {could}, but Mine pulled Arm {did}" in user.read(user.arms)


def test_opening_a_file_runs_nothing_until_the_lecturer_asks(launch, tmp_path, mine):
    mark = tmp_path / "ran"
    path = tmp_path / "a.toml"
    said = []
    mine.write_text(f"open({str(mark)!r}, 'w').close()\n{STARTER}")
    be.save(replace(ARMS, policies=[be.PythonPolicy(f"{mine}:Mine")]), path)
    user = launch(ARMS)
    with dialogs(lambda box: (said.append(box.text()), answer(BUTTON.Cancel)(box))):
        user.drop(path)
    assert "mine.py" in said[0]
    assert "has not been allowed to run" in user.read(user.arms)
    user.press("M", "M", "L")
    assert not mark.exists()
    click(card(user).run_button)
    assert "highest index" in user.read(user.arms)
    assert mark.exists()
    user.press("Ctrl+S")
    assert be.load(path).policies[0].held_back


def open_class(user, path, text):
    path.write_text(text)
    with dialogs(pick(path)):
        user.add_policy("Open a Python class…")
    user.settle()


def test_saving_a_helper_replays_the_run(user, mine, tmp_path):
    (helper := tmp_path / "helper.py").write_text("ARM = 0")
    save(user, mine, STARTER.replace("indices.index(max(indices))", "__import__('helper').ARM"))
    save(user, helper, "ARM = 2")
    user.settle()
    assert set(user.arms.snapshot.trace.arms) == {3}
    assert set(user.arms.snapshot.ghost.run.traces[1].arms) == {1}


def test_a_class_that_fails_stops_no_other_in_one_run_or_in_many(user, tmp_path):
    open_class(user, tmp_path / "bad.py", at_round_30("1 / 0"))
    assert "ZeroDivisionError" in user.read(user.arms)
    open_class(user, tmp_path / "good.py", STARTER.replace("indices.index(max(indices))", "2"))
    assert (user.arms.snapshot.policy, set(user.arms.snapshot.trace.arms)) == (3, {3})
    user.session.edit("runs", replace(user.scenario, runs=4))
    user.settle()
    summaries = user.chart.snapshot.comparison.summaries
    assert {position: each.runs for position, each in summaries.items()} == {0: 4, 1: 4, 3: 4}
    assert summaries[3].regret_mean == pytest.approx(12)


TWO_WAYS = """
class TwoWays:
    def select_arm(self): return 0
    def pick(self): return 1
    def learn(self, arm, reward): pass
"""


def test_the_card_asks_which_method_chooses_and_then_says_what_it_recognised(launch, tmp_path):
    user = launch(ARMS)
    cells = [{"cell_type": "code", "source": TWO_WAYS}]
    open_class(user, tmp_path / "two.ipynb", json.dumps({"cells": cells}))
    assert card(user).fault.text() == "Which method of TwoWays chooses an arm?"
    offered = [button for button in card(user).answers.buttons if button.isVisible()]
    assert [button.text() for button in offered] == ["select_arm()", "pick()"]
    click(offered[1])
    user.settle()
    assert set(user.arms.snapshot.trace.arms) == {2}
    remarks = card(user).recognised
    assert remarks.words.text() == "pick() chooses, and learn() learns."
    assert remarks.fold_button.text() == "2 more notes"
    click(remarks.fold_button)
    assert "learns.\nOf the notebook, only" in remarks.words.text()
    assert (card(user).fault.text(), card(user).answers.isVisible()) == ("", False)


NEEDY = """
class Needy:
    def __init__(self, k, wait):
        self.arms = iter([0] * wait)
    def choose(self):
        return next(self.arms, 1)
    def update(self, arm, reward):
        pass
"""


def test_a_missing_argument_is_typed_on_the_card_and_then_has_a_slider(launch, tmp_path):
    def rounds_waited():
        user.settle()
        return (user.arms.snapshot.trace.arms == 1).sum()

    user = launch(ARMS)
    open_class(user, tmp_path / "needy.py", NEEDY)
    assert "needs a value for wait. Give it under Arguments" in card(user).fault.text()
    user.enter(card(user).arguments.field, "wait = 20")
    assert (rounds_waited(), card(user).fault.text()) == (20, "")
    card(user).arguments.sliders.fields["wait"].slider.setFocus()
    press("Right", "Right")
    assert (rounds_waited(), card(user).arguments.field.line.text()) == (21, "wait = 21")
