"""Setting one arm's mean, whether that is its own, or follows from θ or from a context."""

from bandit_explorer.base.typed_numbers import to_digits
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import linear_edits
from bandit_explorer.presentation.contexts import dragging
from bandit_explorer.simulation.run import Run

_DIGITS = 6  # The first mean of a drifting arm is worked out to so many digits.


def with_mean(scenario: Scenario, position: int, mean: float, round: int = 0) -> Scenario:
    """The scenario in which an arm has another mean, or a `BanditError`.

    Args:
        scenario: The scenario before the edit.
        position: The arm's position, from 0.
        mean: Its new mean. Of an arm that follows a context, this is the average.
        round: The mean that holds in this round is set. With 0, that is the one before any change.
    """
    arm = scenario.arms[position]
    if scenario.context and arm.follows_context:
        return scenario.with_arm(position, dragging.with_average(scenario.context, arm, mean))
    if scenario.theta:
        return linear_edits.with_mean(scenario, position, mean)
    return scenario.with_arm(position, arm.with_mean_at(round, mean))


def with_mean_in_run(
    scenario: Scenario, position: int, mean: float, run: Run, round: int
) -> Scenario:
    """The scenario in which an arm has this mean in one round of a run, or a `BanditError`.

    The run may be of an earlier scenario. If that had other contexts, nothing changes.
    """
    if scenario.arms[position].follows_context:
        if run.scenario.context != scenario.context:
            return scenario
        return dragging.with_mean_in(scenario, position, mean, run.traces[0], round)
    # A mean that drifts must start elsewhere, to arrive at this value in the round.
    start = run.tape.means.start_for(position, round, mean)
    if start != mean:
        start = to_digits(start, _DIGITS)
    return with_mean(scenario, position, start, round)


def have_same_arms(one: Scenario, other: Scenario) -> bool:
    """Whether two scenarios' arms agree in what a drag of a mean leaves alone: name and range."""
    return _names_and_ranges(one) == _names_and_ranges(other)


def _names_and_ranges(scenario: Scenario) -> list[object]:
    return [(arm.name, arm.mean_range) for arm in scenario.arms]
