"""Algorithm 5 of chapter 8: estimate + σ sqrt(2 ln f(t) / N)."""

from dataclasses import dataclass

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import inside
from bandit_explorer.base.expression import plain_text
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.explanation import RoundExplainer
from bandit_explorer.model.policy_base.exploration import DEFAULT_F, Exploration
from bandit_explorer.model.policy_base.families.optimism import Formula, index_formula
from bandit_explorer.model.policy_base.families.sigma import SIGMA, SigmaUcb
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import EXPLORATION_FUNCTION, all_warnings


@dataclass(frozen=True)
class UcbAnytime(SigmaUcb, looks_ahead=True):
    kind = "ucb-anytime"
    title = "Anytime UCB"
    summary = "Intervals that widen with ln f(t), so that no horizon is needed."

    f: str = EXPLORATION_FUNCTION.field(DEFAULT_F)
    sigma: float | None = SIGMA.field(None)

    def exploration(self, problem: Size) -> Exploration:
        return Exploration.of(self.f, problem)

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """2σ² ln f(t), the squared bonus of an arm with one pull. The problem tells it σ."""
        sigma: float = problem.known
        return 2 * sigma**2 * self.exploration(problem).log(rounds)

    def formula(self, problem: Size) -> Formula:
        return index_formula(
            r"\sigma \sqrt{\frac{2 \ln f(t)}{N}}", r"<sigma> \cdot \sqrt{\frac{2 \ln <f>}{<pulls>}}"
        )

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        f = self.exploration(explainer.problem).shown(explainer.state.round)
        return explainer.numbers(arm, sigma=explainer.problem.known) | {"f": f}

    def check(self, environment: Environment) -> None:
        """Refuse an f that is not finite and positive after the first pulls, as `shape` does."""
        with inside("f"):
            self.exploration(environment).shape()

    def as_formula(self, environment: Environment) -> tuple[str, dict[str, float]]:
        """The index as one would type it, with its constants. An f below 1 counts as 1."""
        f = plain_text(self.f)
        if self.exploration(environment).shape().is_floored:
            f = f"max({f}, 1)"
        return f"mean + sigma*sqrt(2*log({f})/N)", {"sigma": self.sigma_in(environment)}

    def warning(self, environment: Environment) -> str:
        shape = self.exploration(environment).shape()
        return all_warnings(super().warning(environment), shape.warning)
