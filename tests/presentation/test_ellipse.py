"""The geometry of the view `ellipse`, against direct solves, and the edits that it makes."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation import linear_edits
from bandit_explorer.presentation.charts.ellipse.framing import Framing
from bandit_explorer.presentation.charts.ellipse.picture import level_line, picture_of
from bandit_explorer.presentation.charts.ellipse.words import Method, PlaneMark, meaning
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.simulation.run import play
from tests.support.linear_bandits import ellipse_at, linear_coins, ring, solved

FIRST = [0, 1]


def norms(points, design):
    return np.sqrt(np.einsum("ni,ij,nj->n", points, design, points))


def test_the_ellipse_is_the_confidence_set_and_touches_only_the_chosen_arms_line():
    run = play(ring(7, be.LinUcb(alpha=1.5)))
    for round in (3, 10, 45):
        snapshot = ellipse_at(run, round)
        picture = picture_of(snapshot, FIRST)
        design, estimate = solved(run, round - 1)
        outline = picture.ellipses[0].outline(2000)
        assert picture.estimates[0] == pytest.approx(estimate)
        assert norms(outline - estimate, design) == pytest.approx(1.5)
        best_on_outline = (outline @ picture.vectors.T).max(axis=0)
        assert picture.scores == pytest.approx(best_on_outline, abs=1e-4)
        assert picture.scores == pytest.approx(snapshot.state.indices)
        assert norms(picture.hopes - estimate, design) == pytest.approx(1.5)
        assert picture.leader == snapshot.chosen == best_on_outline.argmax()
        truth_is_outside = norms(picture.truths - estimate, design)[0] > 1.5
        assert picture.misses == truth_is_outside


def test_the_update_keeps_the_ellipse_from_before_the_pull():
    run = play(ring(5, be.LinUcb(alpha=2)))
    picture = picture_of(ellipse_at(run, 9, Phase.UPDATE), FIRST)
    assert picture.former.shape == pytest.approx(4 * np.linalg.inv(solved(run, 8)[0]))
    assert picture.ellipses[0].shape == pytest.approx(4 * np.linalg.inv(solved(run, 9)[0]))


def test_with_more_features_it_is_the_shadow_of_the_ellipsoid_and_not_a_slice():
    run = play(ring(6, be.LinUcb(alpha=2), more=2))
    design, estimate = solved(run, 29)
    (shadow,) = picture_of(ellipse_at(run, 30), [3, 0]).ellipses
    # The point of the ellipsoid that lies furthest in a direction of the plane casts the rim.
    for angle in np.linspace(0, 6, 7):
        direction = np.zeros(4)
        direction[[3, 0]] = np.cos(angle), np.sin(angle)
        furthest = direction @ estimate + 2 * np.sqrt(
            direction @ np.linalg.solve(design, direction)
        )
        assert (shadow.outline(2000) @ direction[[3, 0]]).max() == pytest.approx(furthest, abs=1e-4)


def test_thompsons_ellipse_holds_95_percent_of_its_draws_and_the_draw_makes_the_choice():
    run = play(ring(5, be.LinThompson(), horizon=300))
    inside = 0
    for round in range(1, 301):
        snapshot = ellipse_at(run, round)
        picture = picture_of(snapshot, FIRST)
        inside += picture.ellipses[0].holds(picture.hopes[0])
        assert (picture.vectors @ picture.hopes[0]).argmax() == snapshot.chosen
    assert inside / 300 == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / 300))


def test_with_a_context_each_arm_has_its_own_ellipse():
    arms = [be.Gaussian(weights=each, sd=0.3) for each in ([0.5, 0.4], [0.6, 0], [0.4, -0.5])]
    context = be.Context(draw=[1, "uniform(-1, 1)"])
    run = play(be.Scenario(arms=arms, context=context, policies=[be.LinUcb()], horizon=30))
    snapshot = ellipse_at(run, 20)
    picture = picture_of(snapshot, FIRST)
    reaches = [(each.outline(2000) @ snapshot.context_vector).max() for each in picture.ellipses]
    assert reaches == pytest.approx(snapshot.state.indices, abs=1e-4)


def test_an_arm_would_pay_the_level_anywhere_on_its_line():
    ends = level_line(np.array([3.0, 4.0]), 10, reach=5)
    assert ends == pytest.approx(np.array([[5.2, -1.4], [-2.8, 4.6]]))
    assert level_line(np.zeros(2), 10, reach=5) is None


def test_the_axes_only_close_in_and_hold_the_first_and_the_last_ellipse():
    run = play(ring(12, horizon=1000))
    framing = Framing.of(ellipse_at(run, 1), FIRST)
    widths = [framing.at(round).x.length for round in range(1, 1001)]
    assert widths == sorted(widths, reverse=True)
    assert 2 <= len(set(widths)) <= 6
    for round in (1, 1000):
        outline = picture_of(ellipse_at(run, round), FIRST).ellipses[0].outline(100)
        for values, span in zip(outline.T, framing.at(round), strict=True):
            assert span.padded(0.02).low < values.min() < values.max() < span.padded(0.02).high


def test_nothing_tells_of_a_hidden_theta_or_of_a_choice_still_to_be_predicted():
    policy = be.LinUcb(alpha=1)
    runs = [play(ring(5, policy, theta=theta)) for theta in ((0.9, 0.3), (-30, 4))]
    first, second = (ellipse_at(run, 1, Phase.COMPARE, means_hidden=True) for run in runs)
    assert list(chart_of(first).table()) == list(chart_of(second).table())
    assert Framing.of(first, FIRST).at(1) == Framing.of(second, FIRST).at(1)
    asked = ellipse_at(play(ring(5, be.LinThompson())), 9, Phase.COMPARE, activity=Quiz())
    assert "scored_at" not in {row[0] for row in chart_of(asked).table()}


@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        (example(), "arms with features"),
        (linear_edits.without_last_feature(ring()), "at least two features"),
    ],
)
def test_it_says_why_it_is_empty(scenario, reason):
    assert reason in chart_of(ellipse_at(play(scenario), 1)).notice


def test_a_drag_keeps_coins_valid_and_goes_as_far_as_they_allow():
    chance = np.random.default_rng(0)
    scenario = linear_coins()
    for step, to in enumerate(chance.uniform(-2, 2, (120, 2)).round(2).tolist()):
        if step % 2:
            wanted = scenario.environment.arm_features @ to
            scenario = linear_edits.with_theta_moved(scenario, FIRST, to)
            reached, means = scenario.theta, scenario.environment.means
        else:
            wanted = np.array([np.dot(to, scenario.theta)])
            scenario = linear_edits.with_arm_moved(scenario, step % 3, FIRST, to)
            reached, means = (
                scenario.arms[step % 3].features,
                scenario.environment.means[[step % 3]],
            )
        if ((wanted >= 0) & (wanted <= 1)).all():
            assert list(reached) == to
        else:
            assert np.minimum(means, 1 - means).min() < 0.02
        if not any(scenario.theta):
            scenario = linear_coins()


def test_an_arm_that_meets_its_limit_slides_along_it():
    scenario = replace(linear_coins(), theta=[1, 0])
    assert linear_edits.with_arm_moved(scenario, 0, FIRST, (1.7, -0.5)).arms[0].features == (
        1,
        -0.5,
    )


def test_setting_a_mean_moves_that_arm_along_theta_and_no_other():
    scenario = replace(linear_coins(), theta=[0.8, 0.6])
    edited = linear_edits.with_mean(scenario, 0, 0.1)  # It was 0.6, and θ has length 1.
    assert edited.arms[0].features == pytest.approx((0.3 - 0.5 * 0.8, 0.6 - 0.5 * 0.6))
    assert (edited.theta, edited.arms[1:]) == (scenario.theta, scenario.arms[1:])
    with pytest.raises(be.BanditError, match="While θ is 0"):
        linear_edits.with_mean(replace(scenario, theta=[0, 0]), 0, 0.1)


def test_plain_arms_become_linear_and_plain_again_with_the_same_means():
    linear = linear_edits.with_linear_means(example())
    assert linear.environment.means.tolist() == [0.3, 0.75, 0.5]
    assert np.linalg.matrix_rank(linear.environment.arm_features) == 2
    assert linear_edits.with_plain_arms(linear) == example()


def test_the_context_is_explained_with_all_its_coordinates_and_not_the_planes_two():
    scenario = be.Scenario(
        arms=[be.Gaussian(weights=[0, 1, 0]), be.Gaussian(weights=[0, 0, 1])],
        context=be.Context(rows=[[1, 2, 3], [4, 5, 6]], order="as-given"),
        policies=[be.LinUcb()],
        horizon=4,
    )
    snapshot = ellipse_at(play(scenario), 2)
    picture = picture_of(snapshot, FIRST)
    text = meaning(PlaneMark.VECTOR, 0, snapshot, picture, Method.OPTIMISM)
    assert text == "This round's context, (4, 5, 6)."
