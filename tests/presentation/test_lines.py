"""The numbers of the view `lines`, against a direct solve and a plain count."""

from dataclasses import replace

import numpy as np
import pytest

from bandit_explorer import BanditError, Uniform
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.model.policies.linear.lin_thompson import LinThompson
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.charts.lines.chart import Lines
from bandit_explorer.presentation.charts.lines.grid import RowGrid
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.contexts.parts import without_coordinate
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from tests.support.context_scenarios import MEANS, WEIGHTS, labelled_table, three_lines, three_rows


def at(scenario, round, phase=Phase.DRAW, **view):
    return snapshot_of(Scene(scenario, Cursor(round, phase), ViewState(chart="lines", **view)))


def lines_of(snapshot):
    chart = chart_of(snapshot)
    return chart.slice_at(snapshot, chart.x_span())


def history(snapshot):
    """The contexts, arms and rewards of the completed rounds."""
    count, trace = snapshot.cursor.completed, snapshot.trace
    contexts = trace.contexts_in(np.arange(1, count + 1))
    return contexts, trace.choices[:count], trace.rewards[:count]


@pytest.mark.parametrize(("scenario", "coordinate"), [(three_lines(), 2), (labelled_table(), 4)])
@pytest.mark.parametrize("phase", [Phase.CONTEXT, Phase.UPDATE])
def test_lines_and_bands_are_each_arms_ridge_regression(scenario, coordinate, phase):
    snapshot = at(scenario, 50, phase, coordinate=coordinate)
    lines = lines_of(snapshot)
    contexts, arms, rewards = history(snapshot)
    along = np.tile(snapshot.context_vector, (len(lines.x), 1))
    along[:, coordinate - 1] = lines.x
    for arm in range(3):
        own = contexts[arms == arm]
        gram = np.eye(own.shape[1]) + own.T @ own
        fitted = along @ np.linalg.solve(gram, own.T @ rewards[arms == arm])
        widths = np.sqrt([x @ np.linalg.solve(gram, x) for x in along])
        assert lines.estimates[arm] == pytest.approx(fitted)
        assert lines.upper[arm] == pytest.approx(fitted + widths)
        assert lines.lower[arm] == pytest.approx(fitted - widths)


def test_the_table_has_the_true_lines_unless_they_are_hidden():
    heading, *rows = chart_of(at(three_lines(), 50)).table()
    assert heading[:4] == ["arm", "name", "x", "true_mean"]
    assert [rows[0][2], rows[-1][2]] == pytest.approx([-1, 1])
    for arm, _, x, mean, *_ in rows:
        assert mean == pytest.approx(np.dot(WEIGHTS[arm - 1], [1, x]))
    _, *rows = chart_of(at(three_lines(), 50, means_hidden=True)).table()
    assert not any(row[3] for row in rows)


def test_a_policy_that_ignores_the_context_has_flat_lines_at_its_averages():
    snapshot = at(three_lines(), 50, policy=1)
    _, arms, rewards = history(snapshot)
    for arm, line in enumerate(lines_of(snapshot).estimates):
        assert line == pytest.approx(rewards[arms == arm].mean())
    assert "ignores the context" in chart_of(snapshot).note


def test_thompsons_lines_pass_through_its_samples_and_wait_for_the_comparison():
    snapshot = at(three_lines(policies=[LinThompson()]), 20)
    lines = lines_of(snapshot)
    samples = [np.interp(snapshot.context_vector[1], lines.x, draw) for draw in lines.draws]
    assert samples == pytest.approx(snapshot.state.indices)
    assert np.isnan(lines_of(snapshot.at(Cursor(20, Phase.CONTEXT))).draws).all()


def test_a_question_hides_all_that_would_answer_it():
    lines = lines_of(at(three_lines(), 20, Phase.COMPARE, activity=Quiz()))
    assert np.isnan([lines.lower, lines.upper, lines.draws, lines.scores]).all()
    assert np.isfinite(lines.estimates).all()


def test_with_hidden_means_the_axis_owes_nothing_to_an_arm_that_has_not_been_pulled():
    scenario = three_lines(policies=three_lines().policies[1:])  # UCB1 pulls arm 3 in round 3.
    other = scenario.with_arm(2, replace(scenario.arms[2], weights=(40, 9)))
    frames = [chart_of(at(each, 2, means_hidden=True)).frame() for each in (scenario, other)]
    assert frames[0] == frames[1]


def test_the_dots_are_a_bounded_and_even_sample_of_past_rewards():
    snapshot = at(three_lines(horizon=12_000, policies=[Uniform()]), 1)
    trace, sample = snapshot.trace, chart_of(snapshot).sample
    assert sample.after(100).rounds.tolist() == list(range(1, 101))
    for completed in (3000, 12_000):
        dots = sample.after(completed)
        assert np.bincount(dots.arms).tolist() == [80, 80, 80]
        assert dots.rounds.max() <= completed
        assert abs(dots.rounds.mean() / completed - 0.5) < 0.1  # That is three standard errors.
        assert (dots.rewards == trace.rewards[dots.rounds - 1]).all()
        assert (dots.x == trace.contexts_in(dots.rounds)[:, 1]).all()
    assert len(set(sample.after(3000).rounds) - set(sample.after(2999).rounds)) <= 1


def test_the_grid_counts_each_rows_pulls_and_has_each_rows_estimates():
    snapshot = at(three_rows(), 90)
    grid = chart_of(snapshot)
    cells = grid.cells(snapshot)
    indicators, arms, rewards = history(snapshot)
    pulls = indicators.T @ np.eye(3)[arms]
    totals = indicators.T @ (np.eye(3)[arms] * rewards[:, None])
    assert (cells.pulls == pulls).all()
    assert cells.values == pytest.approx(totals / (pulls + 1))  # The ridge is 1.
    assert cells.current == snapshot.context_row
    assert (grid.means == np.transpose(MEANS)).all()
    assert (grid.is_best == np.eye(3)).all()


def test_many_rows_are_gathered_by_their_best_arm():
    snapshot = at(labelled_table(), 100, coordinate="rows")
    contexts, arms, _ = history(snapshot)
    best = np.digitize(contexts[:, 1], [-0.5, 0.5])
    assert (chart_of(snapshot).cells(snapshot).pulls == np.eye(3)[best].T @ np.eye(3)[arms]).all()
    assert "hidden" in chart_of(snapshot.viewed(means_hidden=True)).notice


def test_a_few_rows_get_the_grid_and_many_get_lines():
    assert isinstance(chart_of(at(labelled_table(rows=12), 5)), RowGrid)
    assert isinstance(chart_of(at(labelled_table(rows=12), 5, coordinate=2)), Lines)
    assert chart_of(at(labelled_table(rows=13), 5)).coordinate == 1
    table = labelled_table()
    named = replace(table.context, names=["constant", "sex = f", "age", "a", "b"])
    assert chart_of(at(replace(table, context=named), 5)).x_axis.title == "age"
    assert "no context" in chart_of(at(example(), 5)).notice


@pytest.mark.parametrize(
    ("scenario", "choice", "problem"),
    [
        (three_lines(), 3, "from 1 to 2"),
        (three_lines(), "height", "such as 'age'"),
        (three_lines(), "rows", "only for a context that has rows"),
        (three_rows(), 1, "no coordinates"),
        (example(), 1, "needs a scenario that has a context"),
    ],
)
def test_a_coordinate_that_the_context_lacks_is_refused(scenario, choice, problem):
    with pytest.raises(BanditError, match=f"coordinate: .*{problem}"):
        Page.read(scenario, view="lines", coordinate=choice)


def test_a_coordinate_may_be_named_and_is_forgotten_with_its_removal():
    view = Page.read(three_lines(), view="lines", coordinate="age").opening.view
    assert view.coordinate == 2
    assert view.following(three_lines(), without_coordinate(three_lines(), 1)).coordinate == "auto"
