"""The line above the arms that gives a policy's broken assumption, privilege and convention."""

from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.painter import Painter

_SIZE = 0.9
_LEAST_SIZE = 0.68


def caveats(snapshot: Snapshot) -> str:
    """The text of the line, which is empty if there is nothing to say."""
    privilege = snapshot.trace.policy.privilege
    sentences = (_warning(snapshot), privilege, _copy(snapshot), _convention(snapshot))
    return " ".join(sentence for sentence in sentences if sentence)


def are_needed_on_page(snapshot: Snapshot) -> bool:
    """Whether the line says something that a lesson's own words cannot be relied on to say.

    How a policy starts is for the page to tell, unless it stands beside one that starts otherwise.
    """
    starts = {each.trace.initial_pulls > 0 for each in snapshot.pair}
    starts_differ = len(starts) > 1 and bool(_convention(snapshot))
    has_caution = bool(_warning(snapshot) or snapshot.trace.policy.privilege)
    return has_caution or snapshot.leader is not None or starts_differ


def draw_caveats(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Draw the line, in the colour of caution if it holds a warning."""
    text = caveats(snapshot)
    if not text or not layout.has_caveats:
        return
    colour = painter.theme.caution if _warning(snapshot) else painter.theme.muted
    room = layout.right - layout.left
    painter.text(layout.left, layout.caveats_y, text, colour, _SIZE, room=room, least=_LEAST_SIZE)


def _warning(snapshot: Snapshot) -> str:
    broken_assumption = snapshot.trace.policy.warning(snapshot.scenario.environment)
    return f"Warning: this policy {broken_assumption}." if broken_assumption else ""


def _copy(snapshot: Snapshot) -> str:
    """For a policy with a copy for each row of the context, a sentence on which is on show."""
    if not snapshot.trace.policy.per_context:
        return ""
    return "These are the numbers of this context's own copy, which has its own t."


def _convention(snapshot: Snapshot) -> str:
    """A sentence on how to read the numbers: whose pulls they count, or how the policy starts."""
    if snapshot.leader is not None:
        return f"On the pulls of {snapshot.scenario.policy_labels[snapshot.leader]}, not its own."
    convention = snapshot.trace.policy.convention(snapshot.explainer.problem)
    return f"{convention.capitalize()}." if convention else ""
