"""The numbers that "what if?" can change, by their paths: `horizon`, `policies.1.delta`, `seed`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bandit_explorer.base.parameters import Number, Parameter
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.experiments.sweep_parameters import SweepParameter, sweep_parameters
from bandit_explorer.model import paths
from bandit_explorer.model.policy_base.constants import Constant
from bandit_explorer.model.policy_base.exploration import DEFAULT_F
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS, subject_of
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.slider_stops import (
    COARSE_STEPS,
    even_stops,
    stops_of,
    with_present_value,
)
from bandit_explorer.presentation.view.axes.ranges import around_means
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS

FROM_NOW = "from_now"

_USUAL_KEYS = ("delta", "f")  # These are offered whichever policy has them.
# If the selected policy's typed index has constants, up to so many are offered instead of δ and f.
_MOST_CONSTANTS = 3
_FORMULAS = ("2", "t", DEFAULT_F, "t^2", "t^4")


class Control(NamedTuple):
    """One thing that "what if?" can change.

    Attributes:
        path: Its name in lessons and files.
        label: Its name on screen.
        parameter: What checks and reads its values.
        value: Its value now, which is None if it is automatic.
        with_value: It takes a new value, and gives the scene that has it.
        stops: The values of its slider, in order. The seed has none.
    """

    path: str
    label: str
    parameter: Parameter
    value: Any
    with_value: Callable[[Any], Scene]
    stops: Sequence[Any] = ()

    @property
    def text(self) -> str:
        """The value as a user would type it."""
        if not isinstance(self.parameter, Number) or isinstance(self.value, str):
            return str(self.value)
        return self.parameter.automatic if self.value is None else as_typed(self.value)

    def read(self, text: str) -> Any:
        """The value for what was typed, or a `BanditError`."""
        return self.parameter.read(text)

    @property
    def policy(self) -> int | None:
        """The position of the policy whose number this is, if it is a policy's."""
        return paths.owner(self.path, "policies")

    def title(self, scene: Scene) -> str:
        """The label, with the name of the policy whose number this is."""
        if self.policy is None:
            return self.label
        return f"{self.label} of {scene.scenario.policy_labels[self.policy]}"

    @property
    def tells_means(self) -> bool:
        """Whether showing the control would give hidden means away."""
        return self.path.startswith(("arms.", "gap", "theta."))


def controls(scene: Scene, wanted: Sequence[str] = ()) -> dict[str, Control]:
    """The controls of a scene, by their paths. An idle number, which changes nothing, has none.

    Of a long list, such as θ, only the first numbers have one, and those that are named by the
    scene or `wanted`.
    """
    scenario = scene.scenario
    found = []
    for path, swept in sweep_parameters(scenario, [*scene.view.what_if, *wanted]).items():
        if not swept.idle:
            with_value = _editing(scene, swept.with_value)
            found.append(Control(path, _label(scene, swept), swept.number, swept.value, with_value))
    for position, policy in enumerate(scenario.policies):
        if "f" in policy.parameters():
            found.append(_f_control(scene, position))
    for position, arm in enumerate(scenario.arms):
        if arm.can_change and scenario.environment.allows_changes:
            found.append(_from_now_control(scene, position))
    with_seed = _editing(scene, lambda seed: replace(scenario, seed=seed))
    found.append(
        Control("seed", "new luck", Scenario.parameters()["seed"], scenario.seed, with_seed)
    )
    if ChartInput.EPSILON in CHARTS[scene.view.chart].takes:
        found.append(_epsilon_control(scene))
    return {each.path: each for each in found}


def control(scene: Scene, path: str) -> Control:
    """The scene's control with this path, or a `BanditError`."""
    known = controls(scene, wanted=[path])
    return known[paths.find(path, known)]


def offered(scene: Scene) -> list[Control]:
    """The controls to show in the what-if strip, with their sliders' stops.

    They are those that the lesson's page names, or else the usual ones. Any that would give hidden
    means away are left out.
    """
    known = controls(scene)
    wanted = scene.view.what_if if scene.view.what_if else _usual_paths(scene, known)
    matches = [paths.among(path, known) for path in wanted]
    chosen = [known[path] for path in matches if path]
    if scene.view.means_hidden:
        chosen = [each for each in chosen if not each.tells_means]
    if not chosen:
        chosen = [known["seed"]]
    return [each._replace(stops=_stops(each, scene.scenario)) for each in chosen]


def arm_to_change(scene: Scene) -> int:
    """The arm whose mean is offered for a change: the highlighted one, or the best until now."""
    if scene.view.highlight_arm is not None:
        return scene.view.highlight_arm
    last_round = max(scene.cursor.round - 1, 1)
    means = [arm.change_at(last_round).mean for arm in scene.scenario.arms]
    return means.index(max(means))


def _editing(scene: Scene, edit: Callable[[Any], Scenario]) -> Callable[[Any], Scene]:
    """A control's `with_value`, from an edit of the scenario. The old one becomes the ghost."""

    def with_value(value: Any) -> Scene:
        scenario = edit(value)
        view = scene.view.following(scene.scenario, scenario).with_ghost(scene.scenario, scenario)
        return Scene(scenario, scene.cursor.within(scenario.horizon), view)

    return with_value


def _label(scene: Scene, swept: SweepParameter) -> str:
    if swept.path == "arms":
        return "K"
    if swept.path == "horizon":
        return "n" if scene.view.notation == "book" else "T"
    return swept.number.label if swept.path.startswith("policies.") else swept.title


def _f_control(scene: Scene, position: int) -> Control:
    """The control of the exploration function f(t) of the policy at a position."""
    policy = scene.scenario.policies[position]

    def with_f(f: str) -> Scenario:
        return scene.scenario.with_policy(position, policy.with_setting("f", f))

    return Control(
        path=f"policies.{position + 1}.f",
        label="f(t)",
        parameter=policy.parameters()["f"],
        value=vars(policy)["f"],
        with_value=_editing(scene, with_f),
        stops=_FORMULAS,
    )


def _from_now_control(scene: Scene, position: int) -> Control:
    """The control of an arm's mean from the round on show, which leaves the past as it was."""
    scenario, round = scene.scenario, scene.cursor.round
    arm = scenario.arms[position]
    changes_now = arm.change_at(round).round == round
    unchanged = arm.without_change(round) if changes_now else arm
    last_change = unchanged.change_at(round)
    # Each run has a mean of its own if that drifts, or was drawn and has not been set since.
    is_as_drawn = bool(last_change.mean_from if last_change.round else arm.mean_from)
    has_one_mean = not arm.drift and not is_as_drawn

    def with_mean(mean: float | None) -> Scenario:
        if mean is None or (has_one_mean and mean == last_change.mean):
            return scenario.with_arm(position, unchanged)
        return scenario.with_arm(position, arm.with_change(round, mean))

    in_force = arm.change_at(round)
    has_value = (has_one_mean or changes_now) and not in_force.mean_from
    automatic = "" if has_one_mean and has_value else "as it is"
    return Control(
        path=f"arms.{position + 1}.{FROM_NOW}",
        label=f"{scenario.arm_labels[position]} from now",
        parameter=Number("Mean", "", *arm.mean_range, automatic=automatic),
        value=in_force.mean if has_value else None,
        with_value=_editing(scene, with_mean),
    )


def _epsilon_control(scene: Scene) -> Control:
    """The control of a proof's ε, which changes the view and not the scenario."""
    subject = subject_of(scene.scenario, scene.view)

    def with_epsilon(epsilon: float) -> Scene:
        changed = scene.viewed(epsilon=epsilon)
        subject_of(changed.scenario, changed.view).check_epsilon()
        return changed

    stops = [subject.epsilon_at(step) for step in range(1, EPSILON_STEPS)]
    parameter = OPTIONS["epsilon"].parameter
    return Control("epsilon", "ε", parameter, subject.epsilon, with_epsilon, stops)


def _usual_paths(scene: Scene, known: dict[str, Control]) -> list[str]:
    """The paths to offer where a page names none. Some of them may have no control."""
    scenario, view = scene.scenario, scene.view
    policy_paths = _usual_policy_paths(scene, known)
    usual = ["epsilon", *policy_paths, "horizon"]
    if view.highlight_arm is not None:
        arm = view.highlight_arm
    elif view.arm is not None:
        arm = view.arm
    else:
        arm = len(scenario.arms) - 1
    if scenario.environment.gives_mean_of(arm):
        usual.append(_usual_entry_path(scenario, arm))
    elif not scenario.arms[arm].mean_from:
        usual.append(f"arms.{arm + 1}.mean")
    has_room = len(policy_paths) < _MOST_CONSTANTS
    if has_room and not CHARTS[view.chart].needs_experiment():
        usual.append(f"arms.{arm_to_change(scene) + 1}.{FROM_NOW}")
    return [*usual, "seed"]


def _usual_entry_path(scenario: Scenario, position: int) -> str:
    """The path of the last number of θ, or of an arm's weights or means."""
    arm = scenario.arms[position]
    if scenario.theta:
        return f"theta.{len(scenario.theta)}"
    key = "weights" if arm.weights else "means"
    return f"arms.{position + 1}.{key}.{len(getattr(arm, key))}"


def _usual_policy_paths(scene: Scene, known: dict[str, Control]) -> list[str]:
    """The selected policy's constants; or else a δ, an f, and at least one number of its own."""
    position = scene.view.policy
    selected = [path for path, each in known.items() if each.policy == position]
    constants = [path for path in selected if isinstance(known[path].parameter, Constant)]
    if constants:
        return constants[:_MOST_CONSTANTS]
    usual = []
    for key in _USUAL_KEYS:
        candidates = [path for path in (*selected, *known) if path.endswith(f".{key}")]
        if candidates:
            usual.append(candidates[0])
    if any(path in selected for path in usual):
        return usual
    main = f"policies.{position + 1}.{scene.scenario.policies[position].main_setting}"
    if selected and main not in selected:
        main = selected[0]
    return [main, *usual]


def _stops(control: Control, scenario: Scenario) -> Sequence[Any]:
    """The stops of a control's slider, among which is its present value."""
    number, value = control.parameter, control.value
    if control.path == "seed":
        return ()
    if not isinstance(number, Number):
        return list(dict.fromkeys([*control.stops, value]))
    if control.stops:
        return with_present_value(control.stops, number, value)
    if control.path.endswith((".mean", f".{FROM_NOW}")) and control.tells_means:
        means = even_stops(*around_means(scenario.environment), COARSE_STEPS)
        return with_present_value(means, number, value)
    return stops_of(scenario, control.path, number, value)
