"""The titles, notes and marks that several charts of regret have in common."""

from collections.abc import Container

import numpy as np

from bandit_explorer.base.typed_numbers import in_full, so_many_runs
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.marks import Form, Mark, Role
from bandit_explorer.presentation.view.axes.scales import Scale
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.presentation.wording import counted, joined

ALL_FORCED = "First pulls forced"
NONE_FORCED = "No forced first pulls"

# These are titles of an axis.
PSEUDO_REGRET = "pseudo-regret (mean reward lost)"
PLAIN_REGRET = "regret (mean reward lost)"

_MOST_CHANGES = 20  # More lines than this would hide the curves.
_MOST_NAMED_POLICIES = 2
_MOST_LISTED_MEANS = 6
_ALWAYS_MAIN = ("arm", "delta", "f", "index")


def unfinished_runs(done: int, wanted: int) -> str:
    """The notice that an experiment has `done` only some of its runs; empty once it has all."""
    if done >= wanted:
        return ""
    return f"Unfinished: {so_many_runs(done, wanted)}"


def regret_title(regret: str, scenario: Scenario) -> str:
    """An axis's title, which explains pseudo-regret, or what counts as best if that can change.

    Args:
        regret: The quantity on the axis, such as "pseudo-regret" or "mean regret".
        scenario: The scenario whose regret it is.
    """
    environment = scenario.environment
    if not environment.is_stationary:
        benchmark = "best fixed arm" if environment.best_fixed else "each round's best"
        return f"{regret} to {benchmark}"
    if regret == "pseudo-regret":
        return PSEUDO_REGRET
    return regret


def regret_note(scenario: Scenario, scale: Scale) -> str:
    """The note on a chart of regret: whose first pulls are forced, and what its axis leaves out."""
    note = first_pulls_note(scenario)
    may_be_negative = scenario.environment.best_fixed and not scenario.environment.is_stationary
    if may_be_negative and scale.log_y:
        return joined(". ", note, "A log axis leaves out regret below 0")
    return note


def first_pulls_note(scenario: Scenario) -> str:
    """The note on whose first pulls are forced; empty unless textbooks differ on some policy's."""
    textbooks_differ = False
    forced = []
    for label, policy in zip(scenario.policy_labels, scenario.policies, strict=True):
        problem = policy.problem(scenario.environment)
        if policy.convention(problem):
            textbooks_differ = True
        if policy.initial_pulls(problem):
            forced.append(label)
    if not textbooks_differ:
        return ""
    if not forced:
        return NONE_FORCED
    if len(forced) == len(scenario.policies):
        return ALL_FORCED
    if len(forced) <= _MOST_NAMED_POLICIES:
        return f"First pulls forced only for {' and '.join(forced)}"
    return f"First pulls forced for {len(forced)} policies"


def setting_phrases(scenario: Scenario, drawn: Container[int]) -> list[str]:
    """The arms and the horizon in one phrase, and then one for each `drawn` policy's settings."""
    environment = scenario.environment
    arms = counted(len(scenario.arms), "arm")
    if environment.is_labelled_table and scenario.title:  # It names the table and its label.
        arms = f"{' '.join(scenario.title.split())} ({arms})"
    elif environment.has_context:
        arms += " whose means depend on a context"
    elif environment.means_move:
        arms += " whose means change"
    elif environment.varies_by_run:
        arms += " whose means are drawn for each run"
    elif len(scenario.arms) <= _MOST_LISTED_MEANS:
        arms = f"Means {', '.join(map(in_full, environment.means))}"
    phrases = [f"{arms}; T = {scenario.horizon:,}"]
    for position, policy in enumerate(scenario.policies):
        label = scenario.policy_labels[position]
        settings = [each for each in _telling_settings(policy, environment) if each not in label]
        is_told_by_label = label == policy.title_among(scenario.arm_labels)
        if settings and position in drawn and not is_told_by_label:
            phrases.append(f"{label}: {', '.join(settings)}")
    return phrases


def main_settings(policy: Policy) -> set[str]:
    """The keys of the settings that most lectures change. σ is not one: it follows the arms."""
    return {*_ALWAYS_MAIN, policy.main_setting} - {"sigma"}


def _telling_settings(policy: Policy, environment: Environment) -> list[str]:
    """In words, a built-in policy's main settings and any other that is not the usual."""
    if policy.is_user_written:
        return []
    usual = type(policy)().settings()
    main_keys = main_settings(policy)
    idle_keys = policy.idle_fields(environment)
    return [
        policy.setting_label(key)
        for key, (_, value) in policy.settings().items()
        if value is not None
        and key not in idle_keys
        and (key in main_keys or value != usual[key][1])
    ]


def change_marks(scenario: Scenario, view: ViewState) -> list[Mark]:
    """An upright line at each round in which means change, unless they are hidden or too many."""
    if view.means_hidden or sum(len(arm.changes) for arm in scenario.arms) > _MOST_CHANGES:
        return []
    changes_by_round: dict[int, list[str]] = {}
    for label, arm in zip(scenario.arm_labels, scenario.arms, strict=True):
        for change in arm.changes:
            event = "is drawn anew" if change.mean_from else f"becomes {in_full(change.mean)}"
            changes_by_round.setdefault(change.round, []).append(f"{label} {event}")
    return [
        Mark("", Role.CHANGE, 0, form=Form.UPRIGHT, x=np.array([round]), caption=", ".join(changes))
        for round, changes in sorted(changes_by_round.items())
    ]
