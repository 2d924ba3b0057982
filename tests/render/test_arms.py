"""The marks and the numbers of the arms view."""

import math

import pytest
from PySide6.QtCore import QSize

from bandit_explorer import SwUcb, Ucb1, UcbAnytime, UcbDelta, UcbHoeffding, load
from bandit_explorer.base.cursor import Phase
from bandit_explorer.render.theme import BONUS_TINT, DARK, LIGHT, LOWER_TINT
from bandit_explorer.render.typeset import TypesetFormula
from tests.oracles import plain
from tests.render.painted_arms import EM, PaintedArms, snapshot_at
from tests.support.samples import COURSE_EXAMPLE, alone, coins, gaussians

COURSE = load(COURSE_EXAMPLE)
BESIDE_DOT = 20  # This many pixels from an arm's centre is off its dot but within its box.


@pytest.mark.parametrize(
    ("policy", "calculator"),
    [
        (UcbHoeffding(), lambda m, k, t, d, n: m + math.sqrt(math.log(2 * k * t / d) / (2 * n))),
        (
            UcbHoeffding(union="round"),
            lambda m, t, d, n: m + math.sqrt(math.log(2 * t / d) / 2 / n),
        ),
        (UcbAnytime(sigma=0.5), lambda m, s, f, n: m + s * math.sqrt(2 * math.log(f) / n)),
        (UcbDelta(), lambda m, s, t, n: m + s * math.sqrt(2 * math.log(t**2) / n)),
        (UcbDelta(0.01), lambda m, s, d, n: m + s * math.sqrt(2 * math.log(1 / d) / n)),
        (Ucb1(), lambda m, t, n: m + math.sqrt(2 * math.log(t) / n)),
    ],
)
def test_the_formulas_numbers_give_its_result_for_the_hovered_arm(policy, calculator):
    scenario = alone(policy, coins(0.4, 0.6, 0.5))
    snapshot = snapshot_at(scenario, 500)
    step = plain.play(scenario, policy)[499]
    for arm in range(3):
        texts = PaintedArms(snapshot, hovered=arm).texts
        caption, *numbers = texts[texts.index(policy.title) + 1 :]
        *inputs, index = map(float, numbers)
        assert caption.endswith(f"Arm {arm + 1}")
        assert inputs[-1] == step.pulls[arm]
        assert calculator(*inputs) == pytest.approx(index, abs=0.00056)
        assert index == pytest.approx(step.indices[arm], abs=0.0005)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=lambda theme: theme.name)
def test_the_index_is_painted_as_estimate_plus_bonus(theme):
    scenario = alone(UcbDelta(math.exp(-0.5), sigma=0.3), [*gaussians(0.2, 0.7, sd=0), *coins(0)])
    # In round 4 each arm has one pull, so arm 2 stands at 0.7 ± 0.3.
    arms = PaintedArms(snapshot_at(scenario, 4), theme)
    colour = theme.arm(1)
    assert arms.colour(1, 0.9, BESIDE_DOT) == theme.tint(colour, BONUS_TINT)
    assert arms.colour(1, 0.5, BESIDE_DOT) == theme.tint(colour, LOWER_TINT)
    assert arms.colour(1, 0.3, BESIDE_DOT) == theme.paper
    assert arms.colour(1, 0.7) == colour  # the estimate's dot
    assert arms.has_colour_near(1, 0.7, theme.ink, 2 * BESIDE_DOT + 10)  # the true mean
    top_line = {arms.colour(0.5, 1.0, shift) for shift in range(12)}
    assert len(top_line) > 1  # dashed
    assert top_line != {arms.colour(0.5, 0.9, shift) for shift in range(12)}


def test_a_narrow_view_gives_the_formula_two_rows_so_that_it_is_not_tiny(monkeypatch):
    sizes = []
    monkeypatch.setattr(TypesetFormula, "draw", lambda *arguments: sizes.append(arguments[4]))
    snapshot = snapshot_at(alone(UcbHoeffding(), coins(0.3, 0.75, 0.5)), 423)
    PaintedArms(snapshot, size=QSize(32 * EM, 46 * EM))
    assert len(sizes) == 2
    assert min(sizes) > 0.9 * EM
    PaintedArms(snapshot, size=QSize(40 * EM, 46 * EM))
    assert len(sizes) == 3


def test_an_unpulled_arm_fills_the_axis():
    arms = PaintedArms(snapshot_at(COURSE, 1, Phase.COMPARE))
    low, high = arms.layout.axes.frame.y
    for reward in (low + 0.3, high - 0.3):
        assert arms.colour(2, reward, 30) == LIGHT.tint(LIGHT.arm(2), LOWER_TINT)
    assert arms.texts.count("∞") == 6  # an index and a bonus for each arm


def test_a_miss_by_hundreds_is_written_without_an_exponent():
    scenario = alone(UcbDelta(0.5, sigma=1), gaussians(5000, 6000, sd=400))
    snapshot = snapshot_at(scenario, 3)
    state = snapshot.state
    distances = abs(state.estimates - snapshot.true_means) - state.bonuses
    assert 100 < distances.max() < 995
    assert f"miss, by {round(distances.max(), -1):.0f}" in PaintedArms(snapshot).texts


def test_a_miss_is_flagged_unless_the_means_are_hidden():
    # One pull of a fair coin gives 0 or 1, and this bonus is far less than a half.
    snapshot = snapshot_at(alone(UcbDelta(0.5, sigma=0.01), coins(0.5, 1)), 3)
    shown = PaintedArms(snapshot)
    assert shown.prose.count("miss") == 1
    assert shown.has_colour_near(0, 0.5, LIGHT.alert, BESIDE_DOT)
    hidden = PaintedArms(snapshot.viewed(means_hidden=True))
    assert "miss" not in hidden.prose
    assert hidden.colour(0, 0.5, BESIDE_DOT) == LIGHT.paper


def test_an_arm_that_has_left_the_window_is_forgotten():
    prose = PaintedArms(snapshot_at(alone(SwUcb(5, 0.01), coins(0, 1), 20), 7)).prose
    assert "Arm 1 has no pull left in the window" in prose
    assert all(words in prose for words in ("∞", "0 of 1"))
