"""What any chart can be given after it is made: a ghost of its earlier curves, and a highlight."""

from dataclasses import replace

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.view.difference import differences, in_short
from bandit_explorer.presentation.view.snapshot import Snapshot

_OWNED = ("policy", "fit", "arm", "end", "interval", "truth")  # by a policy or an arm
_MOST_POLICY_GHOSTS = 2  # if an edit moves more, only the selected policy's stays


def add_ghost(chart: Chart, snapshot: Snapshot, earlier: Chart, before: Scenario) -> None:
    """Give a chart the curves that it had before an edit, labelled by what the edit changed."""
    view, of_arms = chart.view, chart.ghost_role == "arm"
    changed = {}
    for mark in (mark for mark in earlier.curves if mark.role == chart.ghost_role):
        policy = view.policy if of_arms else mark.position
        if found := differences(before, snapshot.scenario, policy, means_hidden=view.means_hidden):
            changed[mark.position] = mark, in_short(found)
    if not of_arms and len(changed) > _MOST_POLICY_GHOSTS:
        changed = {k: own for k, own in changed.items() if k == view.policy}
    for mark, (was, now) in changed.values():
        is_first = not chart.ghosts
        ghost = chart.ghost_of(mark, earlier)
        chart.ghosts.append(replace(ghost, label=was * (not of_arms), is_ghost=True))
        if of_arms and is_first:  # on one arm's curve, the words would seem to be about that arm
            chart.note = ". ".join(filter(None, (f"Pale curves: {was}; full: {now}", chart.note)))
        elif is_first:
            own = (mark.role, mark.position)
            chart.curves = [
                replace(m, tag=now) if (m.role, m.position) == own and now != m.label else m
                for m in chart.curves
            ]


def add_highlight(chart: Chart) -> None:
    """Fade all but the highlighted curve or arm, and the marks that go with it."""
    view, marks = chart.view, chart.numbered
    lit = marks[view.highlight_curve - 1 :][:1] if view.highlight_curve else []
    lit += [mark for mark in marks if (mark.role, mark.position) == ("arm", view.highlight_arm)]
    if not lit:
        return
    own = {mark.position for mark in lit if mark.role in ("arm", "policy")}
    chart.curves, chart.bounds = (
        [replace(mark, is_faded=mark not in lit) for mark in group]
        for group in (chart.curves, chart.bounds)
    )
    chart.unlisted, chart.ghosts = (
        [replace(m, is_faded=m.position not in own and m.role in _OWNED) for m in group]
        for group in (chart.unlisted, chart.ghosts)
    )
