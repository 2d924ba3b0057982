"""A plain sentence on what each mark of the view `lines` is."""

import math

from bandit_explorer.presentation.charts.lines.chart import Lines
from bandit_explorer.presentation.charts.lines.dots import Dots
from bandit_explorer.presentation.charts.lines.grid import GridCells, RowGrid
from bandit_explorer.presentation.charts.lines.slices import POSTERIOR_SDS, Slice
from bandit_explorer.presentation.view.context_words import context_phrase, coordinate_at
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted

BEST_STRIP = "This strip has the colour of the arm whose true mean is highest at each context."
PICKS_STRIP = (
    "This strip has the colour of the arm that the policy now ranks first at each context."
)


def _at(chart: Lines, x: float) -> str:
    return f"at {coordinate_at(chart.x_axis.title, x, in_sd=False)}"


def of_context(snapshot: Snapshot) -> str:
    return f"This round's context, {context_phrase(snapshot)}. The arms' plot is the slice here."


def of_dot(chart: Lines, snapshot: Snapshot, dots: Dots, dot: int) -> str:
    name = snapshot.scenario.arm_labels[dots.arms[dot]]
    reward = f"{name} paid {snapshot.number(dots.rewards[dot])} {_at(chart, dots.x[dot])}"
    sample = f"At most {chart.sample.slots} of each arm's rewards are shown, picked at random."
    return f"A reward: in round {dots.rounds[dot]:,}, {reward}. {sample}"


def of_truth(chart: Lines, snapshot: Snapshot, point: Slice, arm: int) -> str:
    """What a true line is, at the one x of a slice."""
    name = snapshot.scenario.arm_labels[arm]
    value = f"{snapshot.number(point.truth[arm, 0])} {_at(chart, point.x[0])}"
    if snapshot.scenario.arms[arm].means:
        return f"The line that best fits the true means of {name}, which are given by row: {value}."
    return f"The true mean of {name}, which no policy sees: {value}."


def of_estimate(chart: Lines, snapshot: Snapshot, point: Slice, arm: int) -> str:
    name = snapshot.scenario.arm_labels[arm]
    value = f"{snapshot.number(point.estimates[arm, 0])} {_at(chart, point.x[0])}"
    pulls = counted(int(snapshot.state.pulls[arm]), "pull")
    return f"What the mean of {name} seems to be after {pulls}: {value}."


def of_draw(chart: Lines, snapshot: Snapshot, point: Slice, arm: int) -> str:
    name = snapshot.scenario.arm_labels[arm]
    value = f"{snapshot.number(point.draws[arm, 0])} {_at(chart, point.x[0])}"
    return f"This round's random line from the posterior of {name}: {value}."


def of_band(chart: Lines, snapshot: Snapshot, point: Slice, arm: int) -> str:
    name = snapshot.scenario.arm_labels[arm]
    lower, upper = snapshot.number(point.lower[arm, 0]), snapshot.number(point.upper[arm, 0])
    ends = f"from {lower} to {upper} {_at(chart, point.x[0])}"
    fit = snapshot.linear_fit
    if fit and fit.radius is None:
        return f"The posterior of {name}, to {POSTERIOR_SDS} standard deviations: {ends}."
    return f"Where the true mean of {name} could still be: {ends}."


def of_cell(chart: RowGrid, snapshot: Snapshot, cells: GridCells, line: int, arm: int) -> str:
    name = snapshot.scenario.arm_labels[arm]
    place = f"the rows where {chart.labels[line]}" if chart.is_gathered else chart.labels[line]
    sentences = [f"{name} has had {counted(int(cells.pulls[line, arm]), 'pull')} in {place}."]
    if math.isfinite(cells.values[line, arm]):
        value = snapshot.number(cells.values[line, arm])
        sentences.append(f"Its {chart.value_word} there is {value}.")
    if math.isfinite(chart.means[line, arm]):
        verb = "averages" if chart.is_gathered else "is"
        sentences.append(f"Its true mean {verb} {snapshot.number(chart.means[line, arm])}.")
    if chart.is_best[line, arm]:
        sentences.append("It is the best arm there.")
    return " ".join(sentences)
