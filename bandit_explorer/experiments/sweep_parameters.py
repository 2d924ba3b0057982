"""The numbers of a scenario that a sweep can vary, by their paths: `horizon`, `arms.1.p`, ..."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.model import paths
from bandit_explorer.model.bandit.arms import Arm
from bandit_explorer.model.policy_base.constants import Constant, slider_range
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.model.sweep import OWN, Sweep

STUDY = "each policy's own parameter"
_GAP = Number("gap Δ", "", 0, step=0.05)
_GAP_SHARES = (0.01, 0.02, 0.04, 0.07, 0.1, 0.2, 0.3, 0.5, 0.7, 1)  # of the widest


class SweepParameter(NamedTuple):
    path: str
    title: str
    number: Number
    value: float | str | None  # as it stands; None if automatic, or if the arms have several gaps
    with_value: Callable[[float], Scenario]
    idle: bool = False  # it changes nothing on these arms, or is not in use there
    # In a parameter study, the number that it is for each policy that has one, by position.
    shared: Mapping[int, Number] = {}

    def suits(self, policy: int, value: float) -> bool:
        """Whether a policy has a point at a value. A study leaves out what a range excludes."""
        return policy not in self.shared or self.shared[policy].allows(value)


def _means_vary(scenario: Scenario) -> bool:
    return any(arm.changes or arm.mean_from or arm.drift for arm in scenario.arms)


def with_gap(scenario: Scenario, gap: float) -> Scenario:
    """A copy in which the first best arm stays, and every other arm lies `gap` below it."""
    _GAP.clean(gap)
    if _means_vary(scenario):
        raise BanditError("the gap can be set only for means that never change, nor are drawn")
    best = int(scenario.environment.means.argmax())
    mean, arms = float(f"{scenario.arms[best].mean - gap:.14g}"), list(scenario.arms)
    if gap > (most := _widest_gap(scenario, bounded_only=True)):
        raise BanditError(f"the gap can be at most {most:g}, or an arm's mean leaves its range")
    for position, arm in enumerate(arms):
        arms[position] = arm if position == best else arm.with_mean(max(mean, arm.mean_range[0]))
    return replace(scenario, arms=arms)


def _widest_gap(scenario: Scenario, *, bounded_only: bool = False) -> float:
    means = scenario.environment.means
    lowest = max(arm.mean_range[0] for k, arm in enumerate(scenario.arms) if k != means.argmax())
    most = float(f"{means.max() - lowest:.14g}")
    return most if bounded_only else min(most, 2 * scenario.environment.scale or 1)


def _with_horizon(scenario: Scenario, horizon: float) -> Scenario:
    return replace(scenario, horizon=horizon)  # type: ignore[arg-type]


def _with_arm(scenario: Scenario, position: int, key: str, value: float) -> Scenario:
    arm = scenario.arms[position]
    with inside(f"arms.{position + 1}"):
        arm = arm.with_setting(key, value)
    return scenario.with_arm(position, arm)


def _with_policy(scenario: Scenario, position: int, key: str, value: float) -> Scenario:
    with inside(f"policies.{position + 1}"):
        policy = scenario.policies[position].with_setting(key, value)
    return scenario.with_policy(position, policy)


def sweep_parameters(scenario: Scenario) -> dict[str, SweepParameter]:
    horizon = Scenario.parameters()["horizon"]
    assert isinstance(horizon, Number)
    gaps = sorted(scenario.environment.gaps.tolist())[1:]
    gap = gaps[0] if gaps[-1] - gaps[0] < 1e-12 else None
    found = [
        SweepParameter(
            "horizon", "horizon T", horizon, scenario.horizon, partial(_with_horizon, scenario)
        ),
        SweepParameter(
            "gap", _GAP.label, _GAP, gap, partial(with_gap, scenario), _means_vary(scenario)
        ),
    ]
    titles = [policy.one_line_name or policy.own_title for policy in scenario.policies]
    for group, parts, labels, turn in (
        ("policies", scenario.policies, titles, _with_policy),
        ("arms", scenario.arms, scenario.arm_labels, _with_arm),
    ):
        for position, (part, label) in enumerate(zip(parts, labels, strict=True)):
            numbers = {
                k: pair for k, pair in part.settings().items() if isinstance(pair[0], Number)
            }
            if isinstance(part, Arm) and "mean" not in numbers:
                numbers["mean"] = Number("Mean", "", *part.mean_range, step=0.05), part.mean
            idle = part.idle_fields(scenario.environment) if isinstance(part, Policy) else ()
            idle = ("drift",) if isinstance(part, Arm) and not part.drift else idle
            automatic = {}
            if isinstance(part, Policy):
                automatic = part.automatic_values(scenario.environment)
            owner = label + f" #{position + 1}" * (labels.count(label) > 1)
            for key, (number, value) in numbers.items():
                assert isinstance(number, Number)
                if key in automatic:
                    number = replace(number, automatic=f"{automatic[key]:.6g} ({number.automatic})")
                path, title = f"{group}.{position + 1}.{key}", f"{word_for(number)} of {owner}"
                with_value = partial(turn, scenario, position, key)
                found.append(SweepParameter(path, title, number, value, with_value, key in idle))
    return {parameter.path: parameter for parameter in found}


def word_for(number: Number) -> str:
    """A number's label, as it stands inside a sentence. A constant keeps its letter case."""
    return (
        number.label if isinstance(number, Constant) else number.label[0].lower() + number.label[1:]
    )


def sweep_parameter(scenario: Scenario, vary: str) -> SweepParameter:
    known = sweep_parameters(scenario)
    with inside("vary"):
        if vary == OWN:
            return _study(scenario, vary, [known[path] for path in own_paths(scenario)])
        found = [known[paths.find(path, known)] for path in vary.split(", ")]
        return found[0] if len(found) == 1 else _study(scenario, vary, found)


def own_paths(scenario: Scenario) -> list[str]:
    """The path of each policy's main number, where it has one that counts on these arms."""
    return [
        f"policies.{number}.{policy.main_setting}"
        for number, policy in enumerate(scenario.policies, 1)
        if policy.main_setting not in ("", *policy.idle_fields(scenario.environment))
    ]


def _study(scenario: Scenario, vary: str, members: list[SweepParameter]) -> SweepParameter:
    """The parameter that gives one value to a number of each of several policies."""
    owners = [paths.owner(member.path, "policies") for member in members]
    if not members:
        raise BanditError("no policy here has a parameter of its own")
    if None in owners or len(set(owners)) < len(owners):
        raise BanditError("may list only numbers of policies, and one for each at most")
    shared = {int(owner or 0): member.number for owner, member in zip(owners, members, strict=True)}

    def with_value(value: float) -> Scenario:
        point = scenario
        for (position, number), member in zip(shared.items(), members, strict=True):
            if number.allows(value):
                point = _with_policy(point, position, member.path.split(".", 2)[2], value)
        return point

    return SweepParameter(vary, STUDY, Number("", ""), None, with_value, shared=shared)


def usual_sweep(scenario: Scenario, path: str) -> Sweep:
    """A sweep over a range that shows what the parameter at `path` does."""
    parameter = sweep_parameter(scenario, path)
    path, number = parameter.path, parameter.number
    value = parameter.value if isinstance(parameter.value, int | float) else 0
    sweep, scale = partial(Sweep, vary=path), scenario.environment.scale or 1
    if path == "horizon":
        return sweep(start=100, stop=10_000, points=5, spacing="log")
    if path == "gap":
        widest = _widest_gap(scenario) or 1
        step = rounded_up(widest / 24)
        steps = math.floor(widest / step + 1e-9)
        return sweep(start=0, stop=float(f"{steps * step:.12g}"), points=steps + 1)
    if path.endswith(".discount") and not (parameter.shared or isinstance(number, Constant)):
        return sweep(values=(0.9, 0.95, 0.98, 0.99, 0.995, 0.998, 0.999, 1))
    if number.usual or parameter.shared:
        start, stop = number.usual or (1 / 128, 4)
        return sweep(start=start, stop=stop, points=10, spacing="log")
    if isinstance(number, Constant):
        low, high = slider_range(value)
        return sweep(start=low, stop=high, points=21)
    if path.endswith(".initial"):
        low, high = scenario.environment.mean_limits
        step = rounded_up((high - low + 4 * scale) / 20)
        start = math.floor((low - scale) / step) * step
        return sweep(
            start=float(f"{start:.12g}"), stop=float(f"{start + 20 * step:.12g}"), points=21
        )
    if number.whole:
        most = max(scenario.horizon // len(scenario.arms), 2)
        return sweep(start=1, stop=most, points=15, spacing="log")
    if number.step is None:
        start, stop = (
            (1e-6, 0.5) if number.high == 1 else (1e-4, 1) if number.automatic else (1, 100)
        )
        return sweep(start=start, stop=stop, points=11, spacing="log")
    if number.high - number.low <= 4 * scale:
        return sweep(start=number.low, stop=number.high, points=21)
    if number.low == 0:
        return sweep(start=0.2 * scale, stop=3 * scale, points=15)
    reach = scale if path.endswith("mean") else 0.1 * scale
    start, stop = max(value - reach, number.low), min(value + reach, number.high)
    return sweep(start=start, stop=stop, points=21)


def with_some_sweep(scenario: Scenario) -> Scenario:
    """The scenario with its own sweep; else one over a typed constant, the gap or the horizon."""
    if scenario.sweep:
        return scenario
    known = sweep_parameters(scenario).items()
    constants = (path for path, each in known if isinstance(each.number, Constant))
    path = next(constants, "horizon" if _means_vary(scenario) else "gap")
    return replace(scenario, sweep=usual_sweep(scenario, path))


def usual_gaps(scenario: Scenario) -> list[float]:
    widest = _widest_gap(scenario)
    return [min(float(f"{widest * share:.2g}"), widest) for share in _GAP_SHARES]
