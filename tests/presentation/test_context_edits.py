"""The edits of a context keep a scenario valid, and change no more than they must."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from bandit_explorer import BanditError, Bernoulli, Context, load
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.contexts import forms, parts
from bandit_explorer.presentation.contexts.dragging import LineGrip, with_average
from bandit_explorer.presentation.contexts.forms import ContextForm
from bandit_explorer.presentation.view.axes.ranges import Span
from tests.support.context_scenarios import labelled_table, three_lines, three_rows
from tests.support.samples import DATA


def dragged(scenario, x, y):
    """The weights of the first arm, once its line is taken at x to the height y."""
    vector = np.array([1.0, x])[-scenario.context.dimension :]
    grip = LineGrip(0, len(vector) - 1, vector, Span(-1, 1), axis_length=2)
    return grip.moved(scenario, x, y).arms[0].weights


def test_the_middle_of_a_line_lifts_it_and_an_end_tilts_it_about_the_other():
    assert dragged(three_lines(), 0.25, 0.8) == (0.7, 0.4)
    assert dragged(three_lines(), 1, 1.3) == (0.7, 0.6)  # At −1 it is still 0.1.
    assert dragged(three_lines(), -1, 0.9) == (0.9, 0)


def test_a_coins_line_stops_where_its_mean_would_leave_the_unit_interval():
    coins = replace(three_lines(), arms=[Bernoulli(weights=(0.5, 0.2)), Bernoulli(0.5)])
    assert dragged(coins, 0, 5) == (0.8, 0.2)


def test_a_line_with_no_constant_tilts_about_zero():
    scenario = parts.without_coordinate(three_lines(), 0)
    assert dragged(scenario, -0.5, 0.5) == (-1,)
    with pytest.raises(BanditError, match="drag an end"):
        dragged(scenario, 0, 0.5)


def test_an_average_that_is_set_lifts_all_of_an_arms_means():
    lines, rows = three_lines(), three_rows()
    assert with_average(lines.context, lines.arms[0], 0.25).weights == (0.25, 0.4)
    assert list(with_average(rows.context, rows.arms[0], 0.5).means) == [0.8, 0.3, 0.4]


def test_a_context_that_is_given_and_taken_away_leaves_the_means():
    given = forms.with_context(example())
    ends = np.array([arm.weights for arm in given.arms]) @ [[1, 1], [-1, 1]]
    assert len(set(ends.argmax(axis=0))) == 2  # Another arm is best at each end.
    assert forms.without_context(given) == example()


def test_a_new_coordinate_changes_no_mean_and_a_lost_one_leaves_its_average():
    wider = parts.with_another_coordinate(three_lines())
    assert wider.arms[0].weights == (0.5, 0.4, 0)
    assert parts.without_coordinate(wider, 2) == three_lines()
    older = replace(three_lines(), context=Context(draw=[2, "uniform(0, 1)"]))
    assert parts.without_coordinate(older, 1).arms[0].weights == (0.6,)


def test_a_row_comes_and_goes_with_its_label_and_its_means():
    scenario = parts.without_row(parts.with_another_row(three_rows(), like=0), 1)
    assert scenario.context.labels == ("Sport", "<b>Music", "")
    assert list(scenario.arms[0].means) == [0.7, 0.3, 0.7]


def test_a_refused_context_names_the_arm():
    coins = forms.with_context(example())
    with pytest.raises(BanditError, match="The weights of A would give means from"):
        parts.with_other_context(coins, Context(draw=[1, "uniform(-9, 9)"]))


def possible_edits(scenario, chance):
    context = scenario.context
    if context is None:
        return [lambda: forms.with_context(scenario)]
    arm = chance.choice(scenario.arms)
    edits = [
        lambda: forms.without_context(scenario),
        *[lambda: forms.in_form(scenario, chance.choice(list(ContextForm)))] * 3,
    ]
    if arm.follows_context:
        edits.append(
            lambda: replace(scenario, arms=[*scenario.arms, parts.half_flattened(context, arm)])
        )
    if context.has_features:
        edits.append(lambda: parts.with_another_coordinate(scenario))
    if context.has_features and context.dimension > 1:
        edits.append(
            lambda: parts.without_coordinate(scenario, chance.randrange(context.dimension))
        )
    if context.row_count:
        edits.append(lambda: parts.with_another_row(scenario, 0))
    if context.row_count > 1:
        edits.append(lambda: parts.without_row(scenario, chance.randrange(context.row_count)))
    if context.table:
        edits.append(lambda: replace(scenario, arms=forms.by_weights(scenario, context)))
    return edits


@pytest.mark.parametrize("seed", range(10))
def test_no_series_of_edits_is_refused(seed):
    mixed = replace(load(DATA / "every-arm-kind.toml"), policies=three_rows().policies)
    starts = [example(), mixed, three_lines(), three_rows(), labelled_table(rows=15)]
    scenario, chance = starts[seed % len(starts)], Random(seed)
    for _ in range(40):
        scenario = chance.choice(possible_edits(scenario, chance))()
        assert np.isfinite([arm.mean for arm in scenario.arms]).all()
