"""The numbers of a scenario that a sweep can vary, by their paths: `horizon`, `arms.1.p`, ..."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.parameters import ANY_NUMBER, Number, Part
from bandit_explorer.base.typed_numbers import rounded_up, to_digits
from bandit_explorer.model import paths
from bandit_explorer.model.bandit.arm_count import ARM_COUNT, arms_of_count, why_count_is_fixed
from bandit_explorer.model.policy_base.constants import Constant, slider_range
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.model.sweep import OWN, Sweep
from bandit_explorer.model.vector_entries import entry_at, entry_paths

STUDY = "each policy's own parameter"
_GAP = Number("gap Δ", "", 0, step=0.05)
_GAP_SHARES = (0.01, 0.02, 0.04, 0.07, 0.1, 0.2, 0.3, 0.5, 0.7, 1)  # These are of the widest gap.
_GAP_DIGITS = 14  # A difference of two means has rounding error beyond so many digits.
_SAME_GAP = 1e-12  # Gaps that differ by less than this are one gap.
_MOST_LISTED_ENTRIES = 200  # Further numbers of θ, features and the like are found by their paths.

# These shape the usual sweeps.
_GRID_DIGITS = 12
_MOST_GAP_STEPS = 24
_EVEN_STEPS = 20
_ARM_COUNTS = (2, 3, 5, 10, 20, 30, 50)
_DISCOUNTS = (0.9, 0.95, 0.98, 0.99, 0.995, 0.998, 0.999, 1)
_STUDY_RANGE = (1 / 128, 4)


class SweepParameter(NamedTuple):
    """A number of a scenario, and how to set it."""

    path: str
    title: str
    number: Number
    value: float | str | None  # It is None if automatic, or if the arms have several gaps.
    with_value: Callable[[float], Scenario]
    idle: bool = False  # It changes nothing on these arms, or is not in use there.
    # A parameter study sets a number of several policies at once. This has them by position.
    shared: Mapping[int, Number] = {}

    def suits(self, policy: int, value: float) -> bool:
        """Whether a policy has a point at a value. A study leaves out what a range excludes."""
        return policy not in self.shared or self.shared[policy].allows(value)


def _has_no_gap_to_set(scenario: Scenario) -> bool:
    return not scenario.environment.allows_changes or _means_vary(scenario)


def _means_vary(scenario: Scenario) -> bool:
    return any(arm.changes or arm.mean_from or arm.drift for arm in scenario.arms)


def with_gap(scenario: Scenario, gap: float) -> Scenario:
    """A copy in which the first best arm stays, and every other arm lies `gap` below it."""
    _GAP.clean(gap)
    if not scenario.environment.allows_changes:
        raise BanditError("the gap cannot be set where theta or a context gives the means")
    if _means_vary(scenario):
        raise BanditError("the gap can be set only for means that never change, nor are drawn")
    widest = _widest_possible_gap(scenario)
    if gap > widest:
        raise BanditError(f"the gap can be at most {widest:g}, or an arm's mean leaves its range")
    best = int(scenario.environment.means.argmax())
    mean = to_digits(scenario.arms[best].mean - gap, _GAP_DIGITS)
    arms = [
        arm if position == best else arm.with_mean(max(mean, arm.mean_range[0]))
        for position, arm in enumerate(scenario.arms)
    ]
    return replace(scenario, arms=arms)


def _widest_possible_gap(scenario: Scenario) -> float:
    """The widest gap at which every other arm's mean is still within its range."""
    means = scenario.environment.means
    others = (arm for position, arm in enumerate(scenario.arms) if position != means.argmax())
    lowest_mean = max(arm.mean_range[0] for arm in others)
    return to_digits(means.max() - lowest_mean, _GAP_DIGITS)


def _widest_usual_gap(scenario: Scenario) -> float:
    """The widest gap that is worth sweeping: twice the noise, or 1 where there is no noise."""
    scale = scenario.environment.scale
    return min(_widest_possible_gap(scenario), 2 * scale if scale else 1)


def _with_horizon(scenario: Scenario, horizon: float) -> Scenario:
    return replace(scenario, horizon=horizon)  # type: ignore[arg-type]


def _with_arm(scenario: Scenario, position: int, key: str, value: float) -> Scenario:
    with inside(f"arms.{position + 1}"):
        arm = scenario.arms[position].with_setting(key, value)
    return scenario.with_arm(position, arm)


def _with_policy(scenario: Scenario, position: int, key: str, value: float) -> Scenario:
    with inside(f"policies.{position + 1}"):
        policy = scenario.policies[position].with_setting(key, value)
    return scenario.with_policy(position, policy)


def sweep_parameters(scenario: Scenario, wanted: Sequence[str] = ()) -> dict[str, SweepParameter]:
    """The numbers of the scenario that a sweep can vary, by their paths.

    Lists such as θ may hold very many. So this has only the first of those, the one that the
    scenario's sweep varies, and any whose paths are `wanted`.
    """
    parameters = [
        _horizon_parameter(scenario),
        _gap_parameter(scenario),
        _arm_count_parameter(scenario),
        *_policy_parameters(scenario),
        *_arm_parameters(scenario),
        *_entry_parameters(scenario, wanted),
    ]
    return {parameter.path: parameter for parameter in parameters}


def _horizon_parameter(scenario: Scenario) -> SweepParameter:
    number = Scenario.parameters()["horizon"]
    assert isinstance(number, Number)
    with_value = partial(_with_horizon, scenario)
    return SweepParameter("horizon", "horizon T", number, scenario.horizon, with_value)


def _gap_parameter(scenario: Scenario) -> SweepParameter:
    gaps = sorted(scenario.environment.gaps.tolist())[1:]  # The best arm's own is left out.
    common_gap = gaps[0] if gaps[-1] - gaps[0] < _SAME_GAP else None
    with_value = partial(with_gap, scenario)
    idle = _has_no_gap_to_set(scenario)
    return SweepParameter("gap", _GAP.label, _GAP, common_gap, with_value, idle)


def _arm_count_parameter(scenario: Scenario) -> SweepParameter:
    def with_value(count: float) -> Scenario:
        return replace(scenario, arms=arms_of_count(scenario.environment, count))

    idle = bool(why_count_is_fixed(scenario.environment))
    return SweepParameter("arms", ARM_COUNT.label, ARM_COUNT, len(scenario.arms), with_value, idle)


def _policy_parameters(scenario: Scenario) -> Iterator[SweepParameter]:
    labels = [policy.one_line_name or policy.own_title for policy in scenario.policies]
    for position, policy in enumerate(scenario.policies):
        idle_fields = policy.idle_fields(scenario.environment)
        automatic = policy.automatic_values(scenario.environment)
        for key, (number, value) in _numbers_of(policy).items():
            if key in automatic:
                number = replace(number, automatic=f"{automatic[key]:.6g} ({number.automatic})")
            yield SweepParameter(
                path=f"policies.{position + 1}.{key}",
                title=_title(number, labels, position),
                number=number,
                value=value,
                with_value=partial(_with_policy, scenario, position, key),
                idle=key in idle_fields,
            )


def _arm_parameters(scenario: Scenario) -> Iterator[SweepParameter]:
    for position, arm in enumerate(scenario.arms):
        numbers = _numbers_of(arm)
        if "mean" not in numbers:  # It follows from the arm's fields, but can be set all the same.
            numbers["mean"] = Number("Mean", "", *arm.mean_range, step=0.05), arm.mean
        if scenario.environment.gives_mean_of(position):
            del numbers["mean"]
        for key, (number, value) in numbers.items():
            yield SweepParameter(
                path=f"arms.{position + 1}.{key}",
                title=_title(number, scenario.arm_labels, position),
                number=number,
                value=value,
                with_value=partial(_with_arm, scenario, position, key),
                idle=key == "drift" and not arm.drift,
            )


def _entry_parameters(scenario: Scenario, wanted: Sequence[str]) -> Iterator[SweepParameter]:
    varied = [scenario.sweep.vary] if scenario.sweep else []
    for path in (*islice(entry_paths(scenario), _MOST_LISTED_ENTRIES), *varied, *wanted):
        if entry := entry_at(scenario, paths.tidied(path)):
            yield SweepParameter(paths.tidied(path), *entry)


def _numbers_of(part: Part) -> dict[str, tuple[Number, Any]]:
    """Those settings of an arm or a policy that are numbers."""
    return {
        key: (parameter, value)
        for key, (parameter, value) in part.settings().items()
        if isinstance(parameter, Number)
    }


def _title(number: Number, labels: Sequence[str], position: int) -> str:
    """A title such as "mean of A". An owner that shares its label with another is numbered."""
    owner = labels[position]
    if labels.count(owner) > 1:
        owner += f" #{position + 1}"
    return f"{word_for(number)} of {owner}"


def word_for(number: Number) -> str:
    """A number's label, as it stands inside a sentence. A constant keeps its letter case."""
    if isinstance(number, Constant):
        return number.label
    return number.label[0].lower() + number.label[1:]


def sweep_parameter(scenario: Scenario, vary: str) -> SweepParameter:
    """The parameter that a sweep's `vary` names: one path, a list of paths, or `OWN`."""
    known = sweep_parameters(scenario, wanted=[vary])
    with inside("vary"):
        if vary == OWN:
            return _study(scenario, vary, [known[path] for path in own_paths(scenario)])
        found = [known[paths.find(path, known)] for path in vary.split(", ")]
        return found[0] if len(found) == 1 else _study(scenario, vary, found)


def own_paths(scenario: Scenario) -> list[str]:
    """The path of each policy's main number, where it has one that counts on these arms."""
    found = []
    for position, policy in enumerate(scenario.policies):
        key = policy.main_setting
        if key and key not in policy.idle_fields(scenario.environment):
            found.append(f"policies.{position + 1}.{key}")
    return found


def _study(scenario: Scenario, vary: str, members: list[SweepParameter]) -> SweepParameter:
    """The parameter that gives one value to a number of each of several policies."""
    if not members:
        raise BanditError("no policy here has a parameter of its own")
    by_policy: dict[int, SweepParameter] = {}
    for member in members:
        position = paths.owner(member.path, "policies")
        if position is None or position in by_policy:
            raise BanditError("may list only numbers of policies, and one for each at most")
        by_policy[position] = member

    def with_value(value: float) -> Scenario:
        point = scenario
        for position, member in by_policy.items():
            if member.number.allows(value):
                _, _, key = member.path.split(".", 2)
                point = _with_policy(point, position, key, value)
        return point

    shared = {position: member.number for position, member in by_policy.items()}
    return SweepParameter(vary, STUDY, ANY_NUMBER, None, with_value, shared=shared)


def usual_sweep(scenario: Scenario, path: str) -> Sweep:
    """A sweep over a range that shows what the parameter at `path` does."""
    parameter = sweep_parameter(scenario, path)
    path, number = parameter.path, parameter.number
    value = parameter.value if isinstance(parameter.value, int | float) else 0
    scale = scenario.environment.scale or 1
    if path == "horizon":
        return _log_sweep(path, 100, 10_000, points=5)
    if path == "gap":
        return _gap_sweep(scenario)
    if path == "arms":
        return Sweep(vary=path, values=_ARM_COUNTS)
    if parameter.shared:
        return _log_sweep(path, *_STUDY_RANGE, points=10)
    if path.endswith(".discount") and not isinstance(number, Constant):
        return Sweep(vary=path, values=_DISCOUNTS)
    if path.endswith(".arm") and not isinstance(number, Constant):
        return Sweep(vary=path, values=tuple(range(1, len(scenario.arms) + 1)))
    if entry_at(scenario, path):
        return _entry_sweep(parameter, value)
    if number.usual:
        return _log_sweep(path, *number.usual, points=10)
    if isinstance(number, Constant):
        return _even_sweep(path, *slider_range(value))
    if path.endswith(".initial"):
        return _initial_estimate_sweep(scenario, path, scale)
    if number.whole:  # It counts pulls or rounds, so it goes up to an arm's share of the horizon.
        return _log_sweep(path, 1, max(scenario.horizon // len(scenario.arms), 2), points=15)
    if number.step is None:
        return _log_sweep(path, *_orders_of_magnitude(number), points=11)
    if number.high - number.low <= 4 * scale:  # Its whole range is narrow enough to show.
        return _even_sweep(path, number.low, number.high)
    if number.low == 0:  # It is a scale, such as σ, so it goes from below the noise to above it.
        return Sweep(vary=path, start=0.2 * scale, stop=3 * scale, points=15)
    reach = scale if path.endswith("mean") else 0.1 * scale
    return _even_sweep(path, max(value - reach, number.low), min(value + reach, number.high))


def _log_sweep(path: str, start: float, stop: float, points: int) -> Sweep:
    return Sweep(vary=path, start=start, stop=stop, points=points, spacing="log")


def _even_sweep(path: str, start: float, stop: float) -> Sweep:
    return Sweep(vary=path, start=start, stop=stop, points=_EVEN_STEPS + 1)


def _gap_sweep(scenario: Scenario) -> Sweep:
    """Gaps from 0 in round steps, up to the widest usual one."""
    widest = _widest_usual_gap(scenario) or 1
    step = rounded_up(widest / _MOST_GAP_STEPS)
    steps = math.floor(widest / step + 1e-9)  # A whole number of steps may round to just below it.
    return Sweep(vary="gap", start=0, stop=to_digits(steps * step, _GRID_DIGITS), points=steps + 1)


def _entry_sweep(parameter: SweepParameter, value: float) -> Sweep:
    """Round steps around a number of θ, of features or the like, as far as the arms allow them."""
    step = rounded_up(max(abs(value), 1) / (_EVEN_STEPS / 2))
    middle = round(value / step)
    multiples = range(middle - _EVEN_STEPS // 2, middle + _EVEN_STEPS // 2 + 1)
    grid = [to_digits(multiple * step, _GRID_DIGITS) for multiple in multiples]
    # Means are linear in the number, so the values that keep them in range lie together.
    start = next((each for each in grid if _is_allowed(parameter, each)), value)
    stop = next((each for each in reversed(grid) if _is_allowed(parameter, each)), value)
    if start == stop:
        return Sweep(vary=parameter.path, values=sorted({start, value}))
    points = round((stop - start) / step) + 1
    return Sweep(vary=parameter.path, start=start, stop=stop, points=points)


def _is_allowed(parameter: SweepParameter, value: float) -> bool:
    try:
        parameter.with_value(value)
    except BanditError:
        return False
    return True


def _initial_estimate_sweep(scenario: Scenario, path: str, scale: float) -> Sweep:
    """First estimates in round steps, from one `scale` below the means to about three above."""
    low, high = scenario.environment.mean_limits
    step = rounded_up((high - low + 4 * scale) / _EVEN_STEPS)
    start = math.floor((low - scale) / step) * step
    stop = start + _EVEN_STEPS * step
    return _even_sweep(path, to_digits(start, _GRID_DIGITS), to_digits(stop, _GRID_DIGITS))


def _orders_of_magnitude(number: Number) -> tuple[float, float]:
    """The usual range of a number that has no step, since only its order of magnitude matters."""
    if number.high == 1:  # It is a probability, such as δ.
        return 1e-6, 0.5
    if number.automatic:  # It is a learning rate, such as η.
        return 1e-4, 1
    return 1, 100


def with_some_sweep(scenario: Scenario) -> Scenario:
    """The scenario with its own sweep; else one over a typed constant, the gap or the horizon."""
    if scenario.sweep:
        return scenario
    parameters = sweep_parameters(scenario).values()
    constants = [each.path for each in parameters if isinstance(each.number, Constant)]
    if constants:
        path = constants[0]
    elif _has_no_gap_to_set(scenario):
        path = "horizon"
    else:
        path = "gap"
    return replace(scenario, sweep=usual_sweep(scenario, path))


def usual_gaps(scenario: Scenario) -> list[float]:
    """The gaps over which a sweep looks for the worst case, unless others are given."""
    widest = _widest_usual_gap(scenario)
    return [min(to_digits(widest * share, 2), widest) for share in _GAP_SHARES]
