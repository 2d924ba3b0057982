"""The arms' axis fits their marks and holds still; a stored page keeps the axis that it had."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file, figure_metadata
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.arms_axis import ArmsAxis
from tests.render.painted_arms import snapshot_at
from tests.support.samples import DATA, alone, coins, each, gaussians

COINS = coins(0.3, 0.75, 0.5)
UCBS = [be.UcbHoeffding(), be.UcbHoeffding(delta=0.9), be.UcbAnytime(), be.UcbAnytime("t^2")]

# The last release drew the pages of stored_axes.toml with these ranges.
RELEASED_RANGES = [
    (-2.58229, 4.07791),
    (-0.134164, 1.357771),
    (-0.134164, 1.357771),
    (-0.134164, 1.357771),
    (-0.134164, 1.357771),
    (-0.134164, 1.357771),
    (-2.56144, 2.2652),
    (-1.4476, 1.0276),
    (-0.006766, 0.119534),
]


def axis_of(scene):
    return ArmsAxis(snapshot_of(scene)).at(scene.cursor)


def test_a_stored_page_keeps_its_axis_even_when_it_is_saved_again():
    stored = library.read(DATA / "stored_axes.toml")
    saved_again = document_file.from_text(document_file.text_of(stored), DATA)
    for lesson in (stored, saved_again):
        ranges = [axis_of(page.opening) for page in lesson.pages]
        np.testing.assert_allclose(ranges, RELEASED_RANGES, atol=1e-6)


@pytest.mark.parametrize("fit_axes", [True, False])
def test_a_figure_reopens_with_its_axis(fit_axes, tmp_path):
    snapshot = snapshot_at(alone(be.UcbHoeffding(), COINS), 400, fit_axes=fit_axes)
    svg = figure_metadata.into_svg(
        b"<svg><defs></defs></svg>", figure_metadata.text_of(snapshot, "arms")
    )
    (tmp_path / "figure.svg").write_bytes(svg)
    reopened = axis_of(figure_metadata.read(tmp_path / "figure.svg"))
    assert reopened.high == pytest.approx(1.08 if fit_axes else 1.4)


@pytest.mark.parametrize("hidden", [False, True], ids=["shown", "hidden"])
@pytest.mark.parametrize("arms", [COINS, coins(0.1, 0.2), gaussians(0.2, 1, 0.5)])
@each(UCBS)
def test_the_indices_are_in_view_and_reach_the_top_third(policy, arms, hidden):
    snapshot = snapshot_at(alone(policy, arms), 1, means_hidden=hidden)
    axis = ArmsAxis(snapshot)
    for round in (4, 12, 40, 400, 1000):
        state = snapshot.at(Cursor(round)).state
        low, high = axis.at(Cursor(round))
        assert low < state.estimates.min()
        assert state.indices.max() < high
        # Until hidden coins have shown that they seldom pay, the axis holds all that they can pay.
        is_unit_axis = hidden and round < 100 and 1 < high < 1.12
        assert is_unit_axis or state.indices.max() > low + 2 / 3 * (high - low)


@each(UCBS)
def test_the_axis_only_closes_in_and_does_so_in_a_few_steps_between_rounds(policy):
    snapshot = snapshot_at(alone(policy, COINS), 1)
    axis = ArmsAxis(snapshot)
    spans = [axis.at(Cursor(round)) for round in range(1, 1001)]
    assert spans == [axis.at(Cursor(round, Phase.UPDATE)) for round in range(1, 1001)]
    steps = [span for span, _ in groupby(spans)]
    assert len(steps) <= 5
    assert all(wide.low <= narrow.low < narrow.high < wide.high for wide, narrow in pairwise(steps))
    assert spans[399] == spans[-1]
    for round, span in enumerate(spans[3:], 4):
        assert snapshot.trace.at(round).indices.max() < span.high


@pytest.mark.parametrize("hidden", [False, True], ids=["shown", "hidden"])
def test_thompson_sampling_on_coins_stays_on_the_unit_interval(hidden):
    axis = ArmsAxis(snapshot_at(alone(be.Thompson(), COINS), 1, means_hidden=hidden))
    ((low, high),) = {axis.at(Cursor(round)) for round in range(1, 1001)}
    assert -0.12 < low < 0
    assert 1 < high < 1.12


def test_a_slider_moves_the_marks_and_seldom_the_axis():
    axis = None
    kept, fresh = set(), set()
    for mean in np.linspace(0.3, 0.7, 21):
        snapshot = snapshot_at(alone(be.UcbAnytime(), gaussians(0.2, 1, mean), 500), 400)
        axis = ArmsAxis(snapshot, axis)
        kept.add(span := axis.at(snapshot.cursor))
        fresh.add(ArmsAxis(snapshot).at(snapshot.cursor))
        assert snapshot.state.indices.max() < span.high
    assert len(kept) <= 2 < len(fresh)


def test_without_widening_the_axis_never_moves():
    axis = ArmsAxis(snapshot_at(alone(be.UcbHoeffding(), COINS), 1, widen=False))
    ((_, high),) = {axis.at(Cursor(round)) for round in range(1, 1001)}
    assert high == pytest.approx(1.08)


@pytest.mark.parametrize("arms", [coins(0.1, 0.2, 0.3), gaussians(0, 1, 2)])
def test_a_hidden_mean_shows_in_the_axis_only_once_its_arm_has_paid(arms):
    def ranges(last_mean):
        scenario = alone(be.UcbAnytime(), [*arms[:2], replace(arms[2], mean=last_mean)])
        shown = ArmsAxis(snapshot_at(scenario, 1))
        hidden = ArmsAxis(snapshot_at(scenario, 1, means_hidden=True), previous=shown)
        before_its_pull = [Cursor(1), Cursor(2, Phase.UPDATE), Cursor(3, Phase.CHOOSE)]
        return [hidden.at(cursor) for cursor in before_its_pull]

    assert ranges(0.01) == ranges(0.99)
