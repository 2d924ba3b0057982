"""The charts of wrong choices, and the fixed arm that is their usual baseline."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.experiments.sweep_parameters import usual_sweep
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.charts.notes import setting_phrases
from bandit_explorer.presentation.charts.registry import on_opening
from bandit_explorer.presentation.view.context_words import context_phrase
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.run import play
from tests.support.linear_bandits import ellipse_at
from tests.support.samples import alone, coins
from tests.support.tables import as_text, imported, patients

pytestmark = pytest.mark.filterwarnings("ignore::bandit_explorer.AssumptionWarning")
LABELLED = imported(as_text(patients(40)), label="dose").scenario
PLAIN = alone(be.Ucb1(), coins(0.3, 0.6, 0.6), 40)


def wrong_shares(scenario, run):
    """A row for each policy. On a labelled table a wrong choice pays 0; else it is arm 1."""
    traces = be.simulate(scenario, run=run)
    wrong = [trace.rewards == 0 if scenario.context else trace.arms == 1 for trace in traces]
    return np.cumsum(wrong, axis=1) / np.arange(1, 41)


def table_of(scenario, view, path):
    be.save_figure(scenario, path, view=view)
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize("scenario", [LABELLED, PLAIN])
def test_one_run(scenario, tmp_path):
    header, *rows = table_of(scenario, "wrong-choices", tmp_path / "a.csv")
    assert header == ["round", *scenario.policy_headings]
    assert pytest.approx(wrong_shares(scenario, 1)) == np.array(rows, float)[:, 1:].T


@pytest.mark.parametrize("runs", [2, 24])
@pytest.mark.parametrize("scenario", [LABELLED, PLAIN])
def test_many_runs(scenario, runs, tmp_path):
    many = replace(scenario, runs=runs)
    header, *rows = table_of(many, "mean-wrong-choices", tmp_path / "a.csv")
    assert header == ["policy", "round", "value", "se"]
    shares = np.array([wrong_shares(scenario, run) for run in range(1, runs + 1)])
    values, errors = np.array([row[2:] for row in rows], float).T
    assert values == pytest.approx(shares.mean(axis=0).ravel())
    assert errors == pytest.approx(shares.std(axis=0, ddof=1).ravel() / np.sqrt(runs))


def test_only_a_labelled_table_opens_on_it():
    def opening_chart(scenario, chart):
        return on_opening(scenario, ViewState(chart=chart)).chart

    assert opening_chart(LABELLED, "pulls") == "wrong-choices"
    assert opening_chart(PLAIN, "mean-wrong-choices") == "regret"
    replayed = imported("A,B\n1,0\n0,1\n", replay=True).scenario
    assert opening_chart(replayed, "pulls") == "lines"


def test_a_figure_names_only_the_settings_that_tell_something():
    assert setting_phrases(LABELLED, drawn={0, 1})[1:] == ["LinUCB: Radius α = 0.5"]


def test_a_figure_names_the_table_and_does_not_warn_that_labels_are_not_linear():
    assert setting_phrases(LABELLED, drawn={0})[0].startswith(LABELLED.title)
    assert (LABELLED.environment.is_linear, assumptions.broken(LABELLED)) == (False, [])


def test_an_imported_number_is_said_to_be_standardised():
    scenario = imported("dose,age\nlow,30\nhigh,50\n", label="dose").scenario
    phrases = {context_phrase(ellipse_at(play(scenario), round)) for round in (1, 2)}
    assert {" ".join(phrase.split()) for phrase in phrases} == {
        "Row 1 (age = mean − 1 sd)",
        "Row 2 (age = mean + 1 sd)",
    }


def test_a_fixed_arm_is_swept_over_the_arms():
    assert usual_sweep(LABELLED, "policies.2.arm").values == (1, 2, 3)


def test_a_fixed_arm_keeps_to_its_arm_when_another_is_removed():
    arms = [be.Bernoulli(0.5, name=name) for name in "ABC"]
    scenario = be.Scenario(arms=arms, policies=[be.FixedArm(2), be.FixedArm(3)], horizon=5)
    assert [set(trace.arms) for trace in be.simulate(scenario)] == [{2}, {3}]
    assert scenario.without("arms", 0).policy_labels == ("Always B", "Always C")
    assert [policy.arm for policy in scenario.without("arms", 2).policies] == [2, 2]
    with pytest.raises(be.BanditError, match=r"policies\.1\.arm: must be one of the 3 arms, not 4"):
        replace(scenario, policies=[be.FixedArm(4)])
