"""Parameters that several policies have, and the assumptions that go with them."""

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.exploration import Expression

EXPLORATION_FUNCTION = Expression(
    "f(t)", "A formula in the round t, the horizon T and the number of arms K."
)

FAR_HORIZON = 10**30  # What a policy does in the limit is judged at this horizon.
_ROUNDING_SLACK = 1e-9


def is_at_least(value: float, needed: float) -> bool:
    """Whether a value reaches a positive one that is needed, but for rounding."""
    return bool(value >= needed * (1 - _ROUNDING_SLACK))


def delta_parameter(automatic: str = "") -> Number:
    """The declaration of δ. If it may be left out, `automatic` says what it then is."""
    help = "The chance of failure that the intervals allow. Smaller means wider intervals."
    return Number("δ", help, 0, 1, above_low=True, below_high=True, automatic=automatic)


def range_warning(environment: Environment) -> str:
    """The warning of a policy that assumes rewards in [0, 1]; empty if the arms comply."""
    if environment.in_unit_interval:
        return ""
    return "assumes rewards in [0, 1], but an arm can pay outside that"


def all_warnings(*warnings: str) -> str:
    """The warnings that are not empty, joined so that they follow a policy's name together."""
    return ", and ".join(warning for warning in warnings if warning)


def require_fixed_means(title: str, told: str, environment: Environment) -> None:
    """Refuse changing means, for a policy that is told something which would change with them."""
    if environment.has_context:
        raise BanditError(f"{title} is told {told}, so it cannot play with a context")
    if not environment.has_fixed_means:
        raise BanditError(f"{title} is told {told}, so it needs means that never change")
