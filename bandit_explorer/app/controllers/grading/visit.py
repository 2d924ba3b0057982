"""A visit to one submission's run, from the leaderboard and back to it."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Checkpoint
from bandit_explorer.base.cursor import Cursor, end
from bandit_explorer.base.limits import MAX_POLICIES, MAX_TEXT
from bandit_explorer.experiments.grading.gradebook import Grade, Gradebook
from bandit_explorer.model.class_code.nameless_copy import NAMELESS_CLASS, write_nameless_copy
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState


class _Visit(NamedTuple):
    grade: Grade
    file: str  # The class that plays is in this file.
    origin: Checkpoint
    undo_index: int  # The undo stack stood here before the visit.


class Visits:
    """Opens a submission's run in the session, as a step to undo, and leads back from it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._visit: _Visit | None = None
        self._copies: tempfile.TemporaryDirectory[str] | None = None

    @property
    def grade(self) -> Grade | None:
        """The grade whose submission is in the scenario on show, if there is one."""
        files = {policy.file for policy in self._session.scenario.classes}
        return self._visit.grade if self._visit and self._visit.file in files else None

    def open(self, book: Gradebook, grade: Grade) -> None:
        """Show the first run of a submission that played them all, or its first wrong pull."""
        session = self._session
        origin = session.checkpoint
        policy = self._policy_of(book, grade)
        fence = policy.code.layout.fence if policy.code else None
        session.code.allow(policy.file, policy.class_name, fence)
        self._visit = _Visit(grade, policy.file, origin, session.history.index())
        scene = _scene_of(book, grade, policy, origin.scene.view)
        session.turn(Checkpoint(scene, session.bookmark), "opening a submission")

    def leave(self) -> None:
        """Go back to the scenario and the leaderboard as they were before the visit."""
        session, visit = self._session, self._visit
        if visit is None or self.grade is None:
            return
        back = Checkpoint(visit.origin.scene, session.bookmark)
        if session.bookmark == visit.origin.bookmark:
            session.history.rewind_to(visit.undo_index)
            session.turn(back)
        else:  # The lesson has changed meanwhile, and that must not be undone.
            session.turn(back, "leaving a submission")
        self._visit = None

    def forget(self) -> None:
        """Forget the way back, since another document has been opened."""
        self._visit = None

    def close(self) -> None:
        if self._copies:
            self._copies.cleanup()

    def _policy_of(self, book: Gradebook, grade: Grade) -> PythonPolicy:
        """A submission's policy. While names are hidden, it plays from a copy that has none."""
        policy = grade.policy
        assert policy is not None
        if not self._session.view.names_hidden:
            return replace(policy, name=book.student_of(grade)[:MAX_TEXT])
        assert isinstance(policy.code, CodeFiles)
        if self._copies is None:
            self._copies = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(tempfile.mkdtemp(dir=self._copies.name))
        file = write_nameless_copy(policy.code, policy.class_name, folder)
        name = NAMELESS_CLASS if grade.is_wrong else f"Rank {book.places[grade.submission]:,}"
        return replace(policy, code=None, file=str(file), class_name=NAMELESS_CLASS, name=name)


def _scene_of(book: Gradebook, grade: Grade, policy: PythonPolicy, board_view: ViewState) -> Scene:
    """The graded scenario with a submission's policy after its own, at the moment to look at."""
    references = list(book.scenario.policies)
    matched = None if book.policy is None else book.policy - 1
    if len(references) == MAX_POLICIES:  # Only one stays, to leave room for the submission.
        references = [references[matched or 0]]
        matched = 0
    scenario = replace(book.scenario, policies=[*references, policy], runs=1, sweep=None)
    view = ViewState(
        policy=len(references),
        leaderboard=board_view.leaderboard,
        names_hidden=board_view.names_hidden,
        sheet=board_view.sheet,
    )
    if grade.departure is None:
        return Scene(scenario, end(scenario.horizon), view)
    view = replace(view, run=grade.departure.run, beside=matched, same_history=True)
    # Even a lecture, which shows only the picture, must show the right numbers here.
    view = replace(view, arms_alone=True, detail="numbers")
    return Scene(scenario, Cursor(grade.departure.round), view)
