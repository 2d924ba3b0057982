"""Parameters that several policies have, and the assumptions that go with them."""

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.exploration import Expression

SIGMA = Number(
    "σ",
    "The noise scale that the policy assumes: a Gaussian's sd, or half a bounded arm's range.",
    0,
    above_low=True,
    step=0.1,
)
F = Expression("f(t)", "A formula in the round t, the horizon T and the number of arms K.")

FAR = 10**30  # a horizon at which to judge what a policy does in the limit


def delta_parameter(automatic: str = "") -> Number:
    help = "The chance of failure that the intervals allow. Smaller means wider intervals."
    return Number("δ", help, 0, 1, above_low=True, below_high=True, automatic=automatic)


def sigma_warning(sigma: float, environment: Environment) -> str:
    if sigma >= environment.scale * (1 - 1e-12):
        return ""
    return f"assumes σ = {sigma:g}, but the noisiest arm needs {environment.scale:g}"


def range_warning(environment: Environment) -> str:
    broken = "assumes rewards in [0, 1], but an arm can pay outside that"
    return "" if environment.in_unit_interval else broken


def require_fixed_means(title: str, told: str, environment: Environment) -> None:
    """Refuse changing means, for a policy that is told something which would change with them."""
    if not environment.has_fixed_means:
        raise BanditError(f"{title} is told {told}, so it needs means that never change")
