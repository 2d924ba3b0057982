"""The numbers of a scenario that a sweep can vary, by their paths: `horizon`, `arms.1.p`, ..."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.model.sweep import Sweep

_GAP = Number("gap Δ", "", 0, step=0.05)
_GAP_SHARES = (0.01, 0.02, 0.04, 0.07, 0.1, 0.2, 0.3, 0.5, 0.7, 1)  # of the widest


class SweepParameter(NamedTuple):
    path: str
    title: str
    number: Number
    value: float | None  # as it stands; None if automatic, or if the arms have several gaps
    with_value: Callable[[float], Scenario]
    idle: bool = False  # it changes nothing on these arms, or does not suit them


def _has_changes(scenario: Scenario) -> bool:
    return any(arm.changes for arm in scenario.arms)


def with_gap(scenario: Scenario, gap: float) -> Scenario:
    """A copy in which the first best arm stays, and every other arm lies `gap` below it."""
    _GAP.clean(gap)
    if _has_changes(scenario):
        raise BanditError("the gap can be set only for means that never change")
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
        arm = arm.with_mean(value) if key == "mean" else replace(arm, **{key: value})  # type: ignore[arg-type]
    return scenario.with_arm(position, arm)


def _with_policy(scenario: Scenario, position: int, key: str, value: float) -> Scenario:
    with inside(f"policies.{position + 1}"):
        policy = replace(scenario.policies[position], **{key: value})  # type: ignore[arg-type]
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
            "gap", _GAP.label, _GAP, gap, partial(with_gap, scenario), _has_changes(scenario)
        ),
    ]
    titles = [policy.one_line_name or policy.title for policy in scenario.policies]
    for group, parts, labels, turn in (
        ("policies", scenario.policies, titles, _with_policy),
        ("arms", scenario.arms, scenario.arm_labels, _with_arm),
    ):
        for position, (part, label) in enumerate(zip(parts, labels, strict=True)):
            numbers = {k: p for k, p in part.parameters().items() if isinstance(p, Number)}
            if group == "arms" and "mean" not in numbers:
                numbers["mean"] = Number("Mean", "", *scenario.arms[position].mean_range, step=0.05)
            idle = part.idle_fields(scenario.environment) if isinstance(part, Policy) else ()
            owner = label + f" #{position + 1}" * (labels.count(label) > 1)
            for key, number in numbers.items():
                path, word = f"{group}.{position + 1}.{key}", number.label
                title = f"{word[0].lower()}{word[1:]} of {owner}"
                with_value = partial(turn, scenario, position, key)
                found.append(
                    SweepParameter(path, title, number, getattr(part, key), with_value, key in idle)
                )
    return {parameter.path: parameter for parameter in found}


def sweep_parameter(scenario: Scenario, path: str) -> SweepParameter:
    known = sweep_parameters(scenario)
    if path not in known:
        near = [other for other in known if other.startswith(path.rpartition(".")[0] + ".")]
        remedy = suggestion(path, near or known, most=8)
        raise BanditError(f"{quoted(path)} is no number of this scenario; {remedy}", "vary")
    return known[path]


def usual_sweep(scenario: Scenario, path: str) -> Sweep:
    """A sweep over a range that shows what the parameter at `path` does."""
    _, _, number, value, *_ = sweep_parameter(scenario, path)
    sweep, scale = partial(Sweep, vary=path), scenario.environment.scale or 1
    if path == "horizon":
        return sweep(start=100, stop=10_000, points=5, spacing="log")
    if path == "gap":
        widest = _widest_gap(scenario) or 1
        step = rounded_up(widest / 24)
        steps = math.floor(widest / step + 1e-9)
        return sweep(start=0, stop=float(f"{steps * step:.12g}"), points=steps + 1)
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
    start, stop = max((value or 0) - reach, number.low), min((value or 0) + reach, number.high)
    return sweep(start=start, stop=stop, points=21)


def with_some_sweep(scenario: Scenario) -> Scenario:
    """The scenario with its own sweep, else one over the gap (the horizon, if means change)."""
    path = "horizon" if _has_changes(scenario) else "gap"
    return scenario if scenario.sweep else replace(scenario, sweep=usual_sweep(scenario, path))


def usual_gaps(scenario: Scenario) -> list[float]:
    widest = _widest_gap(scenario)
    return [min(float(f"{widest * share:.2g}"), widest) for share in _GAP_SHARES]
