"""Every proof on scenarios that it was not made for."""

import re
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import START, Cursor
from bandit_explorer.presentation import narration
from bandit_explorer.presentation.charts.contract import Overlay
from bandit_explorer.presentation.charts.proofs.coverage import Coverage
from bandit_explorer.presentation.charts.proofs.reward_tape import RewardTape
from bandit_explorer.presentation.charts.registry import PROOFS, chart_of, notice_for, overlay_of
from tests.support.samples import EVERY_KIND, alone, coins, csv_of, each, gaussians, shown, suiting

USUAL = be.Scenario(
    arms=coins(0.3, 0.6, 0.5), policies=[be.UcbHoeffding(), be.UcbAnytime()], horizon=20, runs=5
)
AWKWARD = {
    "one round": {"horizon": 1},
    "fewer rounds than arms": {"horizon": 2},
    "equal means": {"arms": coins(0.5, 0.5)},
    "no noise": {"arms": gaussians(1, 0, sd=0)},
    "sure coins": {"arms": coins(0, 1)},
    "huge": {"arms": gaussians(1e9, -1e9, sd=1e9)},
    "huge means": {"arms": gaussians(1e9, 1e9 - 1)},
    "tiny gap": {"arms": gaussians(1e-9, 0)},
    "tiny noise": {"arms": gaussians(1, 0, sd=1e-200)},
    "tiny δ, f below 1": {"policies": [be.UcbHoeffding(5e-324), be.UcbAnytime("0.5")]},
    "huge f and σ": {"policies": [be.UcbHoeffding(), be.UcbAnytime("1e300", 1e9)]},
    "many arms": {"arms": coins(*np.linspace(0.1, 0.9, 30))},
}
UNSUITED = {("counts", "equal means"), ("tail", "no noise"), ("tail", "sure coins")}


def words_of(snapshot):
    """All that is written beside the view, once its ranges have been found to be finite."""
    chart, words = snapshot.view.chart, [narration.sentence(snapshot)]
    if chart == "tape":
        numbers = [[strip.means, strip.widths] for strip in RewardTape(snapshot).strips]
    elif chart == "coverage":
        numbers = [c[1:3] for c in Coverage(snapshot).columns]
    elif chart == "ledger":
        listing, working = chart_of(snapshot), overlay_of(snapshot).formula
        numbers = listing.frame()
        words += [w for c in listing.curves for w in listing.readout(c, snapshot.cursor.completed)]
        words += working.numbers.values() if working else []
    else:
        listing = chart_of(snapshot)
        numbers = listing.frame()
        for stop in (None, 0):
            words += [w for curve in listing.curves for w in listing.readout(curve, stop)]
            words.append(listing.subtitle(stop))
    assert np.isfinite(numbers).all()
    return " ".join([*words, csv_of(snapshot, chart).decode()])


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("chart", PROOFS)
def test_an_awkward_scenario_gives_numbers_or_a_reason(chart, case):
    scenario = replace(USUAL, **AWKWARD[case])
    if (chart, case) in UNSUITED:
        with pytest.raises(be.BanditError, match=r"every arm is best|pays a constant"):
            be.save_figure(scenario, "never-written.csv", view=chart)
        return
    snapshot = shown(scenario, chart)
    for cursor in (START, Cursor(scenario.horizon), snapshot.cursor):
        assert not re.search(r"\bnan\b", words_of(snapshot.at(cursor)), re.IGNORECASE)


@pytest.mark.parametrize("epsilon", [1e-110, 1e9])
@pytest.mark.parametrize("sd", [1e-200, 1, 1e9])
@pytest.mark.parametrize("chart", ["tail", "kappa"])
def test_epsilon_may_be_at_either_of_its_limits(chart, sd, epsilon):
    snapshot = shown(replace(USUAL, arms=gaussians(1, 0, sd=sd)), chart, epsilon=epsilon)
    assert "nan" not in words_of(snapshot)


@each(EVERY_KIND)
def test_a_proof_takes_any_policy_or_names_the_one_that_it_is_about(policy):
    scenario = replace(alone(policy, suiting(policy, coins(0.4, 0.6)), 12), runs=4)
    own = {"ledger": be.UcbHoeffding} | dict.fromkeys(["counts", "kappa", "sum-f"], be.UcbAnytime)
    for chart in PROOFS:
        snapshot = shown(scenario, chart)
        if isinstance(policy, kind := own.get(chart, object)):
            assert (notice_for(snapshot), "nan" in words_of(snapshot)) == ("", False)
        else:
            assert notice_for(snapshot).startswith(f"This proof is about {kind.title}.")


@pytest.mark.parametrize("chart", PROOFS)
def test_no_proof_gives_hidden_means_away(chart):
    snapshot = shown(USUAL, chart, means_hidden=True).at(Cursor(10))
    assert "give the true means away" in notice_for(snapshot)
    assert type(overlay_of(snapshot)) is Overlay
