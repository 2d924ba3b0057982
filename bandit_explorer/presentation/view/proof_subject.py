"""The arm, the ε and the policy that a proof is about, when the lecturer has not said."""

import numpy as np

from bandit_explorer.base.parameters import Number
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies import Policy, UcbAnytime, UcbHoeffding
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.state import Options

EPSILON = Number("ε", "", 0, above_low=True, optional=True)
NEEDS: dict[str, type[Policy]] = {
    "ledger": UcbHoeffding,
    "counts": UcbAnytime,
    "kappa": UcbAnytime,
    "sum-f": UcbAnytime,
}


def arms(environment: Environment, chart: str) -> list[int]:
    """Those that it can be about, the usual one first."""
    if chart != "counts" or not environment.gaps.any():
        return list(range(environment.arm_count))
    return [
        arm for arm in np.argsort(environment.gaps, kind="stable").tolist() if environment.gaps[arm]
    ]


def arm(environment: Environment, options: Options) -> int:
    allowed = arms(environment, options.chart)
    return options.arm if options.arm is not None and options.arm in allowed else allowed[0]


def epsilon_range(environment: Environment, options: Options) -> float:
    own = arm(environment, options)
    reach = environment.gaps[own] if options.chart == "counts" else 2 * environment.arms[own].scale
    return float(reach) if reach > 1e-100 else 1.0


def epsilon_step(environment: Environment, options: Options) -> int:
    if options.epsilon is None:
        return EPSILON_STEPS // 2 if options.chart == "counts" else EPSILON_STEPS // 5
    step = round(options.epsilon / epsilon_range(environment, options) * EPSILON_STEPS)
    return min(max(step, 1), EPSILON_STEPS - 1)


def epsilon(environment: Environment, options: Options, step: int | None = None) -> float:
    """That of a step; else the chosen one, or for the counts the nearest that is measured."""
    if step is None and options.epsilon is not None and options.chart != "counts":
        return max(options.epsilon, 1e-110)  # its square must not vanish
    step = epsilon_step(environment, options) if step is None else step
    return float(f"{step * epsilon_range(environment, options) / EPSILON_STEPS:.12g}")


def policy(scenario: Scenario, chart: str, selected: int) -> int:
    """The selected policy, unless the proof is about another kind, and the scenario has one."""
    positions = [selected, *range(len(scenario.policies))]
    kind = NEEDS.get(chart, Policy)
    return next((k for k in positions if isinstance(scenario.policies[k], kind)), selected)
