"""The UCB of Janson and Kakade's slides: estimate + sqrt(ln(2KT/δ) / 2N)."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.parameters import Choice
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.explanation import RoundExplainer
from bandit_explorer.model.policy_base.families.optimism import Formula, Ucb, index_formula
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import delta_parameter, range_warning

# For each kind of union bound, the product of these symbols counts the events that it covers.
_EVENTS = {"all": "KT", "horizon": "T", "round": "t", "none": ""}
UNION = Choice(
    "Log term",
    "The logarithm in the bonus. The more rounds and arms that a union bound covers, the larger.",
    {union: f"ln(2{events}/δ)" for union, events in _EVENTS.items()},
)


def log_term(delta: float, union: str, rounds: Floats, problem: Size) -> Floats:
    """L = ln(2 × events / δ), as a difference so that the tiniest δ stays finite."""
    sizes: dict[str, float | Floats] = {
        "K": problem.arm_count,
        "T": problem.horizon,
        "t": rounds,
    }
    events = math.prod(sizes[symbol] for symbol in _EVENTS[union])
    return np.broadcast_to(np.log(2.0 * events) - math.log(delta), rounds.shape)


def log_latex(union: str) -> str:
    """The `log_term` in symbols."""
    return rf"\ln(2{_EVENTS[union]}/\delta)"


def bonus_latex(union: str) -> tuple[str, str]:
    """The bonus in LaTeX: in symbols, and with placeholders for its numbers."""
    product = "".join(rf" \cdot <{symbol}>" for symbol in _EVENTS[union])
    return (
        rf"\sqrt{{\frac{{{log_latex(union)}}}{{2N}}}}",
        rf"\sqrt{{\frac{{\ln(2{product}/<delta>)}}{{2 \cdot <pulls>}}}}",
    )


@dataclass(frozen=True)
class UcbHoeffding(Ucb, looks_ahead=True):
    kind = "ucb-hoeffding"
    title = "Hoeffding UCB"
    summary = "Hoeffding's interval with a union bound, for rewards in [0, 1]. Needs the horizon."

    delta: float = delta_parameter().field(0.05)
    union: str = UNION.field("all")

    def log_term(self, rounds: Floats, problem: Size) -> Floats:
        return log_term(self.delta, self.union, rounds, problem)

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """L/2, the squared bonus of an arm with one pull. With N pulls it is sqrt(L / 2N)."""
        return self.log_term(rounds, problem) / 2

    def formula(self, problem: Size) -> Formula:
        return index_formula(*bonus_latex(self.union))

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        return explainer.numbers(arm, delta=self.delta)

    def as_formula(self, environment: Environment) -> tuple[str, dict[str, float]]:
        """The index as one would type it into a formula policy, with its constants."""
        events = "*".join(["2", *_EVENTS[self.union]])
        return f"mean + sqrt(log({events}/delta)/(2*N))", {"delta": self.delta}

    def warning(self, environment: Environment) -> str:
        return range_warning(environment)

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return self.union != "none" and super().is_consistent(environment)
