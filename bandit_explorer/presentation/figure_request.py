"""From a script's or a command's choices to a figure's scene and form."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypedDict

from bandit_explorer.base import cursor
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.parameters import Choice, Flag, Number
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.figure_spec import PRESETS, FigureSpec, pane_count
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import CHARTS, USUAL_RUNS, Options
from bandit_explorer.simulation.run import RUN_NUMBER


class Choices(TypedDict, total=False):
    """The options of `export`. One that is absent or None is the figure's own, or the usual."""

    view: str | None
    round: int | None
    rounds: str | Iterable[int] | None
    phase: str | None
    follow: bool | None
    exercise: bool | None
    run: int | None
    policy: int | None
    beside: int | None
    arm: int | None
    epsilon: float | None
    notation: str | None
    means: bool | None
    size: tuple[int, int] | str | None  # or a preset's name
    dpi: int | None
    text_size: float | None
    theme: str | None
    fps: float | None
    title: bool | None
    legend: bool | None
    transparent: bool | None
    metadata: bool | None


def given(choices: Choices) -> dict[str, Any]:
    if unknown := set(choices) - set(Choices.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return {key: value for key, value in choices.items() if value is not None}


def usual_scene(scenario: Scenario) -> Scene:
    options = Options(chart=Options().chart_for(scenario.runs))
    return Scene(scenario, cursor.end(scenario.horizon), options)


def view_of(options: Options) -> str:
    return options.chart if options.enlarged else "arms" if options.arms_alone else "dashboard"


def form_for(choices: dict[str, Any], view: str, paired: bool = False) -> FigureSpec:
    own = {key: value for key, value in choices.items() if key in FigureSpec.parameters()}
    usual: dict[str, Any] = {"view": view, "metadata": choices.get("means") is not False}
    spec = FigureSpec(**usual | own)
    size = choices.get("size", (spec.width, spec.height))
    if not isinstance(size, str):
        return replace(spec, width=size[0], height=size[1])
    with inside("size"):
        spec = spec.sized(size, pane_count(spec.view, paired), choices.get("dpi"))
    return replace(
        spec, text_size=choices.get("text_size", PRESETS[size.strip().lower()].text_size)
    )


def scene_for(base: Scene, choices: dict[str, Any], view: str) -> Scene:
    scenario, options = base.scenario, base.options
    policies = Number("", "", 1, len(scenario.policies), whole=True)
    allowed = {
        "run": RUN_NUMBER,
        "policy": policies,
        "beside": policies,
        "arm": Number("", "", 1, len(scenario.arms), whole=True),
        "epsilon": proof_subject.EPSILON,
        "notation": Choice("", "", NOTATIONS),
        "means": Flag("", ""),
        "follow": Flag("", ""),
        "phase": Choice("", "", {phase.name.lower(): "" for phase in cursor.Phase}),
    }
    clean: dict[str, Any] = {}
    for key in (key for key in allowed if key in choices):
        with inside(key):
            clean[key] = allowed[key].clean(choices[key])
    changes: dict[str, Any] = {
        key: clean[key] for key in ("epsilon", "notation", "follow") if key in clean
    }
    changes |= {key: clean[key] - 1 for key in ("beside", "arm") if key in clean}
    if "means" in clean:
        changes["means_hidden"] = not clean["means"]
    if view == "arms" and options.chart not in ("ledger", "counts"):
        changes["chart"] = "regret"  # so that no experiment is run for nothing
    if view in CHARTS:
        changes["chart"] = view
    options = replace(options, **changes)
    policy = clean.get("policy", base.policy + 1) - 1
    if clean.get("beside") == policy + 1:
        raise BanditError("must be another policy than the one drawn", "beside")
    if options.chart == "counts" and "epsilon" in clean:
        with inside("epsilon"):
            gap = proof_subject.epsilon_range(scenario.environment, options)
            Number("", "", 0, gap, above_low=True, below_high=True).clean(clean["epsilon"])
    if options.needs == "comparison" and scenario.runs == 1:
        scenario = replace(scenario, runs=USUAL_RUNS)
    if "round" in choices and "rounds" in choices:
        raise BanditError("cannot go with a single round", "rounds")
    moment = base.cursor
    if "round" in choices:
        moment = cursor.Cursor(scenario.environment.check_round(choices["round"]))
    if "phase" in clean:
        moment = cursor.Cursor(moment.round, cursor.Phase[clean["phase"].upper()])
    # A chart's range is in that chart's own units.
    ranges = {
        k: span
        for k, span in base.ranges.items()
        if k == "reward" or options.chart == base.options.chart
    }
    policy = proof_subject.policy(scenario, options.chart, policy)
    return Scene(scenario, moment, options, policy, clean.get("run", base.run), ranges=ranges)
