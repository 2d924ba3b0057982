"""The values among which a slider moves, called its stops: in the setup panel, and on the strip."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import rounded_up, to_digits
from bandit_explorer.experiments.sweep_parameters import usual_sweep
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.axes.ranges import around_means

COARSE_STEPS = 40  # Keys can go through so many steps.
FINE_STEPS = 100  # A drag can tell so many steps apart.

_DELTAS = (1e-8, 1e-6, 1e-4, 0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
_LOG_STOPS = [float(f"{n}e{power}") for power in range(-4, 8) for n in (1, 2, 5)]
_SHORTEST_HORIZON = 10
_LONGEST_HORIZON = 10**5  # A longer run cannot keep up with a slider, so its horizon is typed.
_RARE_MEAN = 0.1  # Means that are all below this would crowd at one end of [0, 1].
_MOST_SLACK = 4  # The means' sliders keep a range up to so many times as long as they need.


def stops_of(scenario: Scenario, path: str, number: Number, value: Any) -> list[Any]:
    """The stops for the number at a path: its `value`, and round ones that show what it does.

    Args:
        scenario: The scenario that holds the number.
        path: Where the number is in it, such as "horizon" or "policies.1.delta".
        number: The number's declaration, which gives its limits.
        value: Its present value: a number, None for "automatic", or the text of a formula.
    """
    candidates: Sequence[float]
    if path == "horizon":
        candidates = [round(n) for n in _LOG_STOPS if _SHORTEST_HORIZON <= n <= _LONGEST_HORIZON]
    elif path.endswith(".delta") and _is_probability(number, value):
        candidates = _DELTAS
    else:
        candidates = _across_usual_sweep(scenario, path)
    return with_present_value(candidates, number, value)


def _is_probability(delta: Number, value: Any) -> bool:
    """Whether a parameter named delta is a probability."""
    if delta.high == 1:
        return True  # This is a built-in policy's δ, whose value may be None.
    # A user's own constant may have that name and any meaning, so only its value can tell.
    return bool(0 < value < 1)


def with_present_value(candidates: Iterable[float], number: Number, value: Any) -> list[Any]:
    """The candidates that a number allows, and its present value, in order.

    The stops that are no numbers come first: None for "automatic", and a formula that was typed.
    """
    numbers = set(candidates)
    if isinstance(value, int | float):
        numbers.add(value)
    stops: list[Any] = []
    if number.automatic:
        stops.append(None)
    if isinstance(value, str):
        stops.append(value)
    return stops + sorted(filter(number.allows, numbers))


def even_stops(low: float, high: float, most_steps: int) -> list[float]:
    """Evenly spaced round numbers that cover a range in about `most_steps` steps, or fewer."""
    length = high - low if high != low else 1
    step = rounded_up(length / most_steps)
    multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [to_digits(multiple * step, 12) for multiple in multiples]


def mean_stops(environment: Environment, means: list[float], former: list[float]) -> list[float]:
    """The stops that the sliders of all these means share, so that their knobs can be compared.

    The `former` stops are kept while they serve, so that moving one mean moves no other knob.
    """
    lowest, highest = min(means), max(means)
    if not all(arm.is_bounded for arm in environment.arms):
        low, high = around_means(environment, (lowest, highest))
        former_reach_down = bool(former) and former[0] < lowest
    elif 0 < highest < _RARE_MEAN:
        low, high = 0, 2 * highest
        former_reach_down = bool(former) and former[0] == 0
    else:
        return even_stops(0, 1, FINE_STEPS)
    if former_reach_down and highest < former[-1] <= former[0] + _MOST_SLACK * (high - low):
        return former
    return even_stops(low, high, FINE_STEPS)


def _across_usual_sweep(scenario: Scenario, path: str) -> Sequence[float]:
    sweep = usual_sweep(scenario, path)
    if sweep.values:
        return sweep.values
    low = 0 if sweep.start is None else sweep.start
    high = 0 if sweep.stop is None else sweep.stop
    if sweep.spacing == "log":
        return [value for value in _LOG_STOPS if low <= value <= high]
    return even_stops(low, high, COARSE_STEPS)
