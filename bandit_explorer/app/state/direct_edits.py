"""The edits that move a mean, a change of mean or a chart's handle.

Each joins the session's gesture, so a whole drag is undone as one step.
"""

from collections.abc import Callable

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import mean_edits


def set_mean(session: Session, arm: int, mean: float) -> None:
    """Set the mean with which an arm starts; or its average, if it follows a context."""
    changed = mean_edits.with_mean(session.scenario, arm, mean)
    session.edit(f"mean of arm {arm + 1}", changed, gesture=True)


def drag_mean(session: Session, arm: int, mean: float, since: int) -> None:
    """Set the mean of an arm on screen, unless the arms have changed since that run.

    With a round for `since`, the mean changes in that round, and the past stays as it was.
    With 0, the mean that holds at the cursor is replaced, back to the round in which it began.
    """
    run = session.coordinator.last_run
    if run is None or session.game or not mean_edits.have_same_arms(run.scenario, session.scenario):
        return
    if since:
        edit_changes(session, arm, "change", lambda old: old.with_change(since, mean))
        return
    round = min(session.scene.cursor.round, run.scenario.horizon)
    try:
        changed = mean_edits.with_mean_in_run(session.scenario, arm, mean, run, round)
    except BanditError as error:
        session.refused.emit(error.about("The mean"))
        return
    session.edit(f"mean of arm {arm + 1}", changed, gesture=True)


def drag_handle(
    session: Session, text: str, start: Scenario, edited: Callable[[], Scenario]
) -> None:
    """Take the edit that a chart's handle asks for, or say why that cannot be done.

    Args:
        session: The session that takes the edit.
        text: The step's name in the Edit menu.
        start: The scenario that was on screen when the drag began.
        edited: It returns that scenario with the handle in its new place.
    """
    # If another edit has come in between, the handle's scenario would wipe it out.
    if not session.history.continues(text) and start != session.scenario:
        return
    try:
        scenario = edited()
    except BanditError as error:
        session.refused.emit(str(error))
        return
    session.edit(text, scenario, gesture=True)


def edit_changes(session: Session, arm: int, what: str, edit: Callable[[Arm], Arm]) -> None:
    """Edit an arm's changes of mean as part of a gesture, or say why that cannot be done.

    `what` starts the step's name in the Edit menu, as in "removal of a change of arm 2".
    """
    try:
        changed = session.scenario.with_arm(arm, edit(session.scenario.arms[arm]))
    except BanditError as error:
        session.refused.emit(error.about("Changes of mean"))
        return
    session.edit(f"{what} of arm {arm + 1}", changed, gesture=True)
