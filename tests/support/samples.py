"""Scenarios that several test files use."""

from pathlib import Path

import pytest

from bandit_explorer import Bernoulli, Gaussian, Scenario, TwoPoint, simulate
from bandit_explorer.base.cursor import end
from bandit_explorer.io.documents import scenario_file
from bandit_explorer.io.exports import figure_numbers
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.presentation.charts.registry import on_its_policy
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState

DATA = Path(__file__).parent.parent / "data"
COURSE_EXAMPLE = DATA / "course-example.toml"

EVERY_KIND = [kind.usual() for key, kind in POLICY_KINDS.items() if key != "python"]
_ABOUT_ONE_ARM = ("one-armed-ucb", "peeker", "fixed-arm")
SYMMETRIC = [policy for policy in EVERY_KIND if policy.kind not in _ABOUT_ONE_ARM]


def label(policy):
    values = (str(getattr(policy, key)) for key in policy.parameters() if key != "name")
    return " ".join([policy.kind, *values])


def each(policies):
    return pytest.mark.parametrize("policy", policies, ids=label)


def each_pair(pairs):
    """Parametrize by pairs of a policy and the name of its arms. A repeated pair is taken once."""
    cases = [
        pytest.param(policy, arms, id=f"{label(policy)}-{arms}")
        for policy, arms in dict.fromkeys(pairs)
    ]
    return pytest.mark.parametrize(("policy", "arms"), cases)


def suiting(policy, arms):
    """The arms; or, for the policy that takes no others, the first and a constant."""
    return [arms[0], Gaussian(arms[1].mean, 0)] if policy.kind == "one-armed-ucb" else arms


def one_armed(p):
    return [TwoPoint(-1, 1, p), Gaussian(0, 0)]


def coins(*means):
    return [Bernoulli(mean) for mean in means]


def gaussians(*means, sd=1):
    return [Gaussian(mean, sd) for mean in means]


def alone(policy, arms, horizon=1000, seed=0):
    return Scenario(arms=arms, policies=[policy], horizon=horizon, seed=seed)


def trace_of(policy, arms, horizon=1000, seed=0, run=1):
    return simulate(alone(policy, arms, horizon, seed), run=run)[0]


def shown(scenario, chart, run=1, **options):
    """The finished run beside a chart, with the policy that the chart is about selected."""
    view = on_its_policy(scenario, ViewState(chart=chart, run=run, **options))
    return snapshot_of(Scene(scenario, end(scenario.horizon), view))


def from_toml(text):
    return scenario_file.from_table(scenario_file.parse(text))


def csv_of(snapshot, view):
    return "".join(figure_numbers.lines(snapshot, FigureSpec(view), None, "csv")).encode()
