"""Constant arms and a bonus of exactly 1/sqrt(N) make every sentence checkable by hand."""

import math

import pytest

from bandit_explorer import UcbDelta
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import play
from tests.support.samples import alone, gaussians


def sentence_at(means, round, phase):
    run = play(alone(UcbDelta(math.exp(-0.5)), gaussians(*means, sd=0), horizon=10))
    return sentence(Snapshot(run, Cursor(round, phase))).replace("\N{NO-BREAK SPACE}", " ")


@pytest.mark.parametrize(
    ("round", "phase", "expected"),
    [
        (1, Phase.COMPARE, "Arm 1 and Arm 2 are untried, so their indices are unbounded."),
        (1, Phase.CHOOSE, "they go in order, starting with Arm 1."),
        (
            2,
            Phase.DRAW,
            "Arm 2 is untried, so its index is unbounded: it is pulled and pays 0.750.",
        ),
        (2, Phase.UPDATE, "a first estimate, 0.750, and a bonus of 1.000."),
        (3, Phase.COMPARE, "Arm 2 has the highest index, 1.750, ahead of Arm 1 at 1.500."),
        (3, Phase.CHOOSE, "1.750, and no arm has a better estimate: it is chosen."),
        (
            3,
            Phase.UPDATE,
            "stays at 0.750; with one more pull its bonus falls from 1.000 to 0.707.",
        ),
        (4, Phase.DRAW, "Arm 1 has a worse estimate than Arm 2, but its bonus gives it the high"),
    ],
)
def test_the_sentence_says_what_happens_and_why(round, phase, expected):
    assert expected in sentence_at((0.5, 0.75), round, phase)


def test_a_tie_is_named_and_not_settled_before_the_choice():
    assert (
        sentence_at((1, 1, 0), 4, Phase.COMPARE)
        == "Arm 1 and Arm 2 tie for the highest index, 2.000."
    )
    assert "a random draw picks Arm" in sentence_at((1, 1, 0), 4, Phase.CHOOSE)
    assert sentence_at((1,) * 5, 6, Phase.COMPARE).startswith("5 arms tie")


def test_a_near_tie_gets_the_digits_that_decide_it():
    assert "2.00001, ahead of Arm 1 at 2.00000" in sentence_at((1, 1.00001, 0), 4, Phase.COMPARE)


def test_a_small_change_is_not_called_none():
    run = play(alone(UcbDelta(math.exp(-0.5)), gaussians(1, -9, sd=0), horizon=1001))
    text = sentence(Snapshot(run, Cursor(1001, Phase.UPDATE)))
    assert "bonus falls from 0.03164 to 0.03162" in text  # 999 pulls, then 1000
