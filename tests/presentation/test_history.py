"""Each arm over time, against a plain loop."""

import csv
import io
from math import log, sqrt

import numpy as np
import pytest

from bandit_explorer import Bernoulli, Thompson, UcbAnytime, UcbHoeffding
from bandit_explorer.presentation.charts.marks import Form, Role
from bandit_explorer.presentation.charts.registry import chart_of, notice_for
from bandit_explorer.presentation.view.activity import Quiz
from tests.oracles import plain
from tests.support.samples import EVERY_KIND, alone, coins, csv_of, each, shown, suiting


def rows_of(snapshot):
    return list(csv.DictReader(io.StringIO(csv_of(snapshot, "history").decode())))


def test_the_rows_are_the_arms_as_the_next_choice_finds_them():
    scenario = alone(UcbAnytime(f="t^2"), coins(0.2, 0.7, 0.5), 60)
    rows, rewards = iter(rows_of(shown(scenario, "history"))), {1: [], 2: [], 3: []}
    for t, step in enumerate(plain.play(scenario, scenario.policies[0]), 1):
        rewards[step.arm].append(step.reward)
        for (arm, own), mean in zip(rewards.items(), (0.2, 0.7, 0.5), strict=True):
            row = next(rows)
            assert [float(row[k]) for k in ("round", "arm", "pulls", "true_mean")] == [
                t,
                arm,
                len(own),
                mean,
            ]
            if own:
                estimate, bonus = sum(own) / len(own), sqrt(2 * log(min(t + 1, 60) ** 2) / len(own))
                found = [float(row[key]) for key in ("estimate", "lower", "upper", "bonus")]
                assert found == pytest.approx([estimate, estimate - bonus, estimate + bonus, bonus])
            else:
                assert (row["estimate"], row["upper"]) == ("", "")


def test_the_true_mean_follows_its_changes_and_is_absent_while_hidden():
    scenario = alone(UcbHoeffding(), [Bernoulli(0.8, changes=[(11, 0.1)]), Bernoulli(0.5)], 20)
    truth = next(m for m in chart_of(shown(scenario, "history")).unlisted if m.role == Role.TRUTH)
    assert truth.after(np.array([0, 10, 11, 20])).tolist() == [0.8, 0.8, 0.1, 0.1]
    hidden = shown(scenario, "history", means_hidden=True)
    assert Role.TRUTH not in [mark.role for mark in chart_of(hidden).unlisted]
    assert {row["true_mean"] for row in rows_of(hidden)} == {""}


def test_a_policy_with_no_bonus_says_so():
    assert "no bonus" in notice_for(shown(alone(Thompson(), coins(0.2, 0.7), 20), "bonuses"))


@each(EVERY_KIND)
def test_every_policy_has_a_history_that_agrees_with_its_arms(policy):
    snapshot = shown(alone(policy, suiting(policy, coins(0.2, 0.7, 0.5)), 40), "history")
    for row in rows_of(snapshot)[30:60]:
        state, arm = snapshot.trace.at(int(row["round"]) + 1), int(row["arm"]) - 1
        found = [float(row[key] or "nan") for key in ("estimate", "upper")]
        expected = [state.estimates[arm], state.upper[arm] if state.pulls[arm] else np.nan]
        assert found == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("chart", ["history", "bonuses"])
def test_it_does_not_tell_the_class_what_it_is_to_predict(chart):
    snapshot = shown(alone(UcbHoeffding(), coins(0.2, 0.7), 20), chart, activity=Quiz())
    assert "next choice" in notice_for(snapshot)


def test_a_mean_that_jumps_is_drawn_without_its_jumps_and_one_that_drifts_as_a_line():
    arms = [Bernoulli(0.8, changes=[(11, 0.1)]), Bernoulli(0.5, drift=0.01)]
    marks = chart_of(shown(alone(UcbHoeffding(), arms, 20), "history")).unlisted
    assert [mark.form for mark in marks if mark.role == Role.TRUTH] == [Form.LEVELS, Form.LINE]


def captions(snapshot):
    chart = chart_of(snapshot)
    assert chart.note == ""
    return [(mark.role, mark.position, mark.caption) for mark in chart.unlisted if mark.caption]


def test_each_kind_of_mark_is_named_once_on_the_plot():
    snapshot = shown(alone(UcbHoeffding(), coins(0.2, 0.7, 0.5), 200), "history", arm=1)
    named = [
        (Role.ARM, 0, "pulls, a row for each arm"),
        (Role.INTERVAL, 1, "interval of Arm 2"),
        (Role.INTERVAL_TOP, 1, "tops of the intervals"),
        (Role.TRUTH, 1, "true mean of Arm 2"),
    ]
    assert captions(snapshot) == named
    assert [mark.role for mark in chart_of(snapshot).unlisted].count(Role.TRUTH) == 1


def test_while_the_means_are_hidden_the_words_stand_in_the_note():
    snapshot = shown(alone(UcbHoeffding(), coins(0.2, 0.7), 20), "history", means_hidden=True)
    chart = chart_of(snapshot)
    assert not any(mark.caption for mark in chart.unlisted)
    assert "Shaded: interval of Arm 2. Thin: tops of the intervals" in chart.note


def test_among_many_arms_the_words_say_whose_mean_and_pulls_are_drawn():
    snapshot = shown(alone(Thompson(), coins(*[0.5] * 7), 20), "history", arm=2)
    assert captions(snapshot) == [
        (Role.ARM, 2, "pulls of Arm 3"),
        (Role.TRUTH, 2, "true mean of Arm 3"),
    ]


def test_with_no_intervals_the_axis_ends_at_the_rewards_unless_it_is_an_older_pages():
    scenario = alone(Thompson(), coins(0.2, 0.7), 20)
    assert 1 < chart_of(shown(scenario, "history")).frame().y.high < 1.05
    older = shown(scenario, "history", fit_axes=False)
    assert chart_of(older).frame().y.high == older.reward_span.high > 1.05


def test_rare_clicks_are_in_percent_unless_that_would_tell_of_hidden_means():
    scenario = alone(UcbHoeffding(), coins(0.02, 0.05), 2000)
    chart = chart_of(shown(scenario, "history"))
    estimate = chart.y_at(chart.curves[1], 2000)
    text, _ = chart.readout(chart.curves[1], None)
    assert (text[-1], float(text[:-1])) == ("%", pytest.approx(100 * estimate, abs=0.05))
    assert not chart_of(shown(scenario, "history", means_hidden=True)).y_axis.percent
