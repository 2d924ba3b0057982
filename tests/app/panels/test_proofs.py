"""The proofs' views in the window. Their numbers are checked against slow versions in the core."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from bandit_explorer import Peeker, UcbAnytime, UcbHoeffding, load
from bandit_explorer.presentation.charts.registry import PROOFS
from bandit_explorer.render.theme import LIGHT
from tests.app.export.test_dialog import export, words
from tests.oracles import plain
from tests.support.lecturer import choose
from tests.support.samples import COURSE_EXAMPLE, alone, coins, gaussians

COURSE = load(COURSE_EXAMPLE)
TITLES = {chart.title or chart.name for chart in PROOFS.values()} | {"The proof's sums"}
HALF = replace(alone(UcbAnytime(), gaussians(0.5, 0)), runs=100)


def test_the_tape_marks_what_has_been_read_and_follows_the_cursor(user):
    user.menu("Charts", "Proofs", "Reward tape")
    user.press("G", "9", "Return")
    step = plain.play(COURSE, COURSE.policies[0])[8]
    said = user.read(user.chart)
    for name, pulls, total in zip(COURSE.arm_labels, step.pulls, step.totals, strict=True):
        assert f"{pulls} read, mean {total / pulls:.3f}" in said, name
    cells = [plain.uniform(184, 1, plain.REWARDS, 2, n) > 0.2 for n in (1, 2, 3, 4)]
    assert f"{cells[0]:d} n = 1 {cells[1]:d}" in said


def test_the_peeker_breaks_the_naive_interval_alone(launch):
    user = launch(replace(alone(Peeker(), coins(0.5, 0.5)), runs=2000))
    user.menu("Charts", "Proofs", "Coverage")
    user.press("End")
    said = user.texts(user.chart)
    assert (said.count("above δ = 5%"), said.count("within δ = 5%")) == (1, 3)
    assert "×" in said
    user.press("G", "3", "Return")
    assert "at t = 3," in user.read(user.chart)
    assert "×" not in user.texts(user.chart)


def test_the_three_inequalities_are_drawn_with_this_rounds_numbers(user):
    user.press("P")  # the proof goes back to the policy that it is about
    user.menu("Charts", "Proofs", "Proof of the K√t")
    user.go_to(61)
    step = plain.play(COURSE, COURSE.policies[0])[60]
    width = 2 * plain.bonus_in_round(COURSE.policies[0], 61, 3, 1000)(step.pulls[2])
    terms = (0.4, step.indices[1] - 0.4, step.indices[2] - 0.4, width)
    assert step.arm == 3
    assert " ".join(f"{term:.3f}" for term in terms) in user.read(user.arms)
    user.press("End")
    assert {"530", "918"} <= set(user.texts(user.chart))
    assert "no interval has missed" in user.read(user.chart)


def test_a_round_without_coverage_is_marked(launch):
    user = launch(alone(UcbHoeffding(0.99, "none"), gaussians(0.5, 0.4, sd=5), 100))
    user.menu("Charts", "Proofs", "Proof of the K√t")
    assert "an interval missed in" in user.read(user.chart)
    axes, image = user.chart.places.axes, user.chart.grab().toImage()
    marks = [image.pixelColor(x, round(axes.bottom) - 4).name() for x in range(user.chart.width())]
    assert LIGHT.alert in marks


def test_the_slider_moves_the_line_and_the_counts(launch):
    user = launch(HALF)
    user.menu("Charts", "Proofs", "Why a worse arm")
    user.press("End")
    assert user.has_colour_near(user.arms, 0.5, 0.25, LIGHT.highlight)
    assert "80" in user.texts(user.chart)  # 5 / 0.25²
    slider = user.window.regret.controls.proof.epsilon
    middle = QPoint(slider.width() // 2, slider.height() // 2)
    user.drag(slider, middle, QPoint(slider.width(), middle.y()))
    assert "ε = 0.49" in user.read(user.chart)
    assert user.has_colour_near(user.arms, 0.5, 0.01, LIGHT.highlight)
    user.press("Down")
    assert "ε = 0.48" in user.read(user.chart)
    user.click_at(user.chart, 0.1, 1)
    assert "500" in user.texts(user.chart)
    # This is the published bound, 248.5, divided by the gap.
    assert "least 497, at 0.171" in user.texts(user.chart)


def test_the_arm_is_chosen_among_the_suboptimal(launch):
    user = launch(replace(HALF, arms=gaussians(0, 1, 0.5), horizon=100))
    user.menu("Charts", "Proofs", "Why a worse arm")
    assert "rounds, for Arm 3" in user.texts(user.chart)
    choose(user.window.regret.controls.proof.arms, "Arm 1")
    assert "rounds, for Arm 1" in user.texts(user.chart)
    user.press("K")
    assert "rounds, for Arm 3" in user.texts(user.chart)


def test_a_proof_about_another_policy_says_so(launch):
    user = launch(HALF)
    user.menu("Charts", "Proofs", "Proof of the K√t")
    assert "is about Hoeffding UCB" in user.read(user.chart)


@pytest.mark.parametrize("chart", PROOFS.values(), ids=PROOFS)
@pytest.mark.usefixtures("repainting")
def test_every_proof_exports_survives_edits_and_keeps_hidden_means(launch, chart, tmp_path):
    user = launch(replace(COURSE, horizon=60, runs=50))
    user.menu("Charts", "Proofs", chart.name)
    title = next(text for text in user.texts(user.chart) if text in TITLES)
    export(tmp_path / "figure", view=chart.name, format="PDF")
    assert title in words(tmp_path / "figure.pdf")
    export(tmp_path / "numbers", format="CSV (numbers)")
    assert len((tmp_path / "numbers.csv").read_text(encoding="utf-8").splitlines()) > 5
    for text in ("1", "200"):
        user.enter(user.field("horizon"), text)
        user.press("Home", "F", "End")
        assert not any("nan" in text or "inf" in text for text in user.texts(user.chart))
    user.press("H")
    assert user.read(user.chart) == "This would give the true means away"
