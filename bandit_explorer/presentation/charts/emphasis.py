"""What any chart can be given after it is made: a ghost of its earlier curves, and a highlight.

A ghost is a pale copy of a curve from before an edit. Its label says what a setting was, its column
is its heading in a table, and its caption, written on the plot, says what the setting is now.
A chart's `numbered` marks are its curves and then its bounds, which a lesson names by number. Its
`unlisted` marks are drawn, but never named in the legend.
"""

from dataclasses import replace

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Role
from bandit_explorer.presentation.view.difference import Difference, differences, in_short
from bandit_explorer.presentation.wording import joined

# A mark with one of these roles belongs to a policy or an arm, and fades with its owner.
_OWNED_ROLES = (Role.POLICY, Role.FIT, Role.ARM, Role.INTERVAL_TOP, Role.INTERVAL, Role.TRUTH)
_MOST_POLICY_GHOSTS = 2  # If an edit moves more curves, only the selected policy's has a ghost.


def add_ghost(chart: Chart, scenario: Scenario, earlier: Chart, earlier_scenario: Scenario) -> None:
    """Give a chart the curves that it had before an edit, and one label that says what changed.

    Args:
        chart: The chart on show, which is changed in place.
        scenario: Its scenario.
        earlier: The same kind of chart, made before the edit.
        earlier_scenario: That chart's scenario.
    """
    moved = _moved_curves(chart, scenario, earlier, earlier_scenario)
    if not moved:
        return
    # One label serves all the ghosts. It goes to the selected policy's, if that has one.
    named, change = min(moved, key=lambda pair: pair[0].position != chart.view.policy)
    is_of_arms = chart.ghost_role == Role.ARM
    if is_of_arms:
        # On one arm's curve, these words would seem to be about that arm alone.
        chart.note = joined(". ", f"Pale curves are from {change.label}", chart.note)
    for mark, difference in moved:
        label = change.label if mark is named and not is_of_arms else ""
        column = "" if is_of_arms else difference.column
        ghost = chart.ghost_of(mark, earlier)
        chart.ghosts.append(
            replace(ghost, label=label, column=column, caption=change.now, is_ghost=True)
        )


def _moved_curves(
    chart: Chart, scenario: Scenario, earlier: Chart, earlier_scenario: Scenario
) -> list[tuple[Mark, Difference]]:
    """The earlier curves that get a ghost, each with what the edit changed for it."""
    view = chart.view
    is_of_arms = chart.ghost_role == Role.ARM
    moved = []
    for mark in earlier.curves:
        if mark.role != chart.ghost_role:
            continue
        policy = view.policy if is_of_arms else mark.position
        changes = differences(earlier_scenario, scenario, policy, means_hidden=view.means_hidden)
        if changes:
            moved.append((mark, in_short(changes)))
    if not is_of_arms and len(moved) > _MOST_POLICY_GHOSTS:
        return [(mark, change) for mark, change in moved if mark.position == view.policy]
    return moved


def add_highlight(chart: Chart) -> None:
    """Fade all of a chart's marks but the highlighted curve or arm, and those that go with it."""
    view = chart.view
    highlighted = []
    for number, mark in enumerate(chart.numbered, 1):
        is_the_arm = mark.role == Role.ARM and mark.position == view.highlight_arm
        if number == view.highlight_curve or is_the_arm:
            highlighted.append(mark)
    if not highlighted:
        return
    owners = {mark.position for mark in highlighted if mark.role in (Role.ARM, Role.POLICY)}

    def faded_unless_highlighted(mark: Mark) -> Mark:
        return replace(mark, is_faded=mark not in highlighted)

    def faded_with_its_owner(mark: Mark) -> Mark:
        return replace(mark, is_faded=mark.role in _OWNED_ROLES and mark.position not in owners)

    chart.curves = [faded_unless_highlighted(mark) for mark in chart.curves]
    chart.bounds = [faded_unless_highlighted(mark) for mark in chart.bounds]
    chart.unlisted = [faded_with_its_owner(mark) for mark in chart.unlisted]
    chart.ghosts = [faded_with_its_owner(mark) for mark in chart.ghosts]
