"""The numbers that "what if?" can change, by their paths: `horizon`, `policies.1.delta`, `seed`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from bandit_explorer.base.parameters import Number, Parameter
from bandit_explorer.base.typed_numbers import as_typed, rounded_up
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.experiments.sweep_parameters import (
    SweepParameter,
    sweep_parameters,
    usual_sweep,
)
from bandit_explorer.model import paths
from bandit_explorer.model.policy_base.constants import Constant
from bandit_explorer.model.policy_base.exploration import DEFAULT_F
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS, subject_of
from bandit_explorer.presentation.view.ranges import around_means
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS

FROM_NOW = "from_now"
_USUAL_KEYS = ("delta", "f")  # offered whichever policy has them
_MOST_CONSTANTS = 3  # of a typed index, which are offered in their place
_DELTAS = (1e-8, 1e-6, 1e-4, 0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
_FORMULAS = ("2", "t", DEFAULT_F, "t^2", "t^4")
_LADDER = [float(f"{n}e{power}") for power in range(-4, 8) for n in (1, 2, 5)]
_LONGEST_SLID = 10**5  # a longer horizon is typed, since its run no longer follows a slider


class Control(NamedTuple):
    path: str
    label: str
    parameter: Parameter
    value: Any  # as it stands; None if it is automatic
    stops: Sequence[Any]  # of a slider, in order; empty for the seed
    with_value: Callable[[Any], Scene]

    @property
    def text(self) -> str:
        if isinstance(self.parameter, Number) and not isinstance(self.value, str):
            return self.parameter.automatic if self.value is None else as_typed(self.value)
        return str(self.value)

    def read(self, text: str) -> Any:
        """The value for what was typed, or a `BanditError`."""
        return self.parameter.read(text)

    @property
    def policy(self) -> int | None:
        """The position of the policy whose number this is."""
        return paths.owner(self.path, "policies")

    def title(self, scene: Scene) -> str:
        """The label, with the name of the policy whose number this is."""
        owner = "" if self.policy is None else f" of {scene.scenario.policy_labels[self.policy]}"
        return self.label + owner

    @property
    def tells_means(self) -> bool:
        return self.path.startswith(("arms.", "gap"))


def controls(scene: Scene) -> dict[str, Control]:
    """Every control of a scene, by its path."""
    scenario, subject = scene.scenario, subject_of(scene.scenario, scene.view)

    def editing(edit: Callable[[Any], Scenario]) -> Callable[[Any], Scene]:
        return lambda value: _edited(scene, edit(value))

    found = [
        Control(
            path, _label(scene, swept), swept.number, swept.value, (), editing(swept.with_value)
        )
        for path, swept in sweep_parameters(scenario).items()
        if not swept.idle
    ]
    for position, policy in enumerate(scenario.policies):
        if parameter := policy.parameters().get("f"):
            path, edit = f"policies.{position + 1}.f", partial(_with_f, scenario, position)
            found.append(
                Control(path, "f(t)", parameter, vars(policy)["f"], _FORMULAS, editing(edit))
            )
    for position, arm in enumerate(scenario.arms):
        if arm.can_vary:
            found.append(_from_now(scene, position))
    seed, reseed = Scenario.parameters()["seed"], editing(lambda seed: replace(scenario, seed=seed))
    found.append(Control("seed", "new luck", seed, scenario.seed, (), reseed))
    if "epsilon" in CHARTS[scene.view.chart].takes:
        stops, number = [subject.epsilon_at(n) for n in range(1, EPSILON_STEPS)], OPTIONS["epsilon"]
        with_epsilon = partial(_with_epsilon, scene)
        found.append(
            Control("epsilon", "ε", number.parameter, subject.epsilon, stops, with_epsilon)
        )
    return {each.path: each for each in found}


def _from_now(scene: Scene, position: int) -> Control:
    """The control of an arm's mean from the round on show, which leaves the past as it was."""
    scenario, round = scene.scenario, scene.cursor.round
    arm, label = scenario.arms[position], f"{scenario.arm_labels[position]} from now"
    unchanged = arm.without_change(round) if arm.change_at(round).round == round else arm
    since, former = unchanged.change_at(round)
    is_known = not arm.drift and bool(since or not arm.mean_from)  # else each run has its own

    def with_value(mean: float | None) -> Scene:
        stays = mean is None or (is_known and mean == former)
        new = unchanged if stays else arm.with_change(round, mean or 0)
        return _edited(scene, scenario.with_arm(position, new))

    number = Number("Mean", "", *arm.mean_range, automatic="" if is_known else "as it is")
    value = arm.change_at(round).mean if is_known or arm is not unchanged else None
    return Control(f"arms.{position + 1}.{FROM_NOW}", label, number, value, (), with_value)


def arm_to_change(scene: Scene) -> int:
    """The arm whose mean is offered for a change: the highlighted one, or the best until now."""
    if scene.view.highlight_arm is not None:
        return scene.view.highlight_arm
    means = [arm.change_at(max(scene.cursor.round - 1, 1)).mean for arm in scene.scenario.arms]
    return means.index(max(means))


def control(scene: Scene, path: str) -> Control:
    known = controls(scene)
    return known[paths.find(path, known)]


def offered(scene: Scene) -> list[Control]:
    """The strip's controls: the page's own or the usual ones, less any that tell hidden means."""
    known = controls(scene)
    wanted = (paths.among(path, known) for path in scene.view.what_if or _usual(scene, known))
    chosen = [known[path] for path in wanted if path]
    chosen = [each for each in chosen if not (scene.view.means_hidden and each.tells_means)]
    return [each._replace(stops=_stops(each, scene.scenario)) for each in chosen or [known["seed"]]]


def _usual(scene: Scene, known: dict[str, Control]) -> list[str]:
    scenario, view = scene.scenario, scene.view
    own = [path for path, each in known.items() if each.policy == view.policy]
    usual = [path for path in own if isinstance(known[path].parameter, Constant)][:_MOST_CONSTANTS]
    for key in () if usual else _USUAL_KEYS:
        usual += [path for path in (*own, *known) if path.endswith(f".{key}")][:1]
    if not set(own) & set(usual):
        main = f"policies.{view.policy + 1}.{scenario.policies[view.policy].main_setting}"
        usual.insert(0, main if main in own else next(iter(own), ""))
    arm = next(k for k in (view.highlight_arm, view.arm, len(scenario.arms) - 1) if k is not None)
    mean = [] if scenario.arms[arm].mean_from else [f"arms.{arm + 1}.mean"]
    is_of_a_run = CHARTS[view.chart].needs == "run" and len(usual) < _MOST_CONSTANTS
    change = [f"arms.{arm_to_change(scene) + 1}.{FROM_NOW}"] if is_of_a_run else []
    return ["epsilon", *usual, "horizon", *mean, *change, "seed"]


def _label(scene: Scene, swept: SweepParameter) -> str:
    if swept.path == "horizon":
        return "n" if scene.view.notation == "book" else "T"
    return swept.number.label if swept.path.startswith("policies.") else swept.title


def _stops(control: Control, scenario: Scenario) -> Sequence[Any]:
    """A slider's stops: round values in a range that shows what the number does, and its own."""
    number, value = control.parameter, control.value
    if control.path == "seed":
        return ()
    if not isinstance(number, Number):
        return list(dict.fromkeys([*control.stops, value]))
    if control.stops:
        stops = list(control.stops)
    elif control.path == "horizon":
        stops = [round(rounds) for rounds in _LADDER if 10 <= rounds <= _LONGEST_SLID]
    elif control.path.endswith(".delta") and (number.high == 1 or 0 < value < 1):
        stops = list(_DELTAS)
    else:
        stops = _round_values(control, scenario)
    numbers = (stop for stop in (*stops, value) if isinstance(stop, int | float))
    allowed = sorted({stop for stop in numbers if number.allows(stop)})
    return [None] * bool(number.automatic) + [value] * isinstance(value, str) + allowed


def _round_values(control: Control, scenario: Scenario) -> list[float]:
    if control.path.endswith((".mean", f".{FROM_NOW}")) and control.tells_means:
        low, high = around_means(scenario.environment)
    else:
        sweep = usual_sweep(scenario, control.path)
        if sweep.values:
            return list(sweep.values)
        low, high = sweep.start or 0, sweep.stop or 0
        if sweep.spacing == "log":
            return [value for value in _LADDER if low <= value <= high]
    step = rounded_up((high - low or 1) / 40)
    places = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [float(f"{place * step:.12g}") for place in places]


def _edited(scene: Scene, scenario: Scenario) -> Scene:
    view = scene.view.with_ghost(scene.scenario, scenario)
    return Scene(scenario, scene.cursor.within(scenario.horizon), view)


def _with_f(scenario: Scenario, position: int, f: str) -> Scenario:
    return scenario.with_policy(position, scenario.policies[position].with_setting("f", f))


def _with_epsilon(scene: Scene, epsilon: float) -> Scene:
    changed = scene.viewed(epsilon=epsilon)
    subject_of(changed.scenario, changed.view).check_epsilon()
    return changed
