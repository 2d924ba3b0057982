"""The reel of one page: every frame that its steps, its scrubber and its what-if can show.

`page.js` plays a reel, and describes its form.
"""

import base64
import json
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bandit_explorer.base.cursor import ALL_PHASES, START, Cursor, end
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.charts.registry import notice_for
from bandit_explorer.presentation.compute import KnownResults, snapshot_of
from bandit_explorer.presentation.game import deal_game, game_snapshot
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.scene import Scene, phases_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.export.web import plan
from bandit_explorer.render.export.web.plan import WebStep
from bandit_explorer.render.export.web.plots import Plots

Json = dict[str, Any]

_BEFORE_TAG = re.compile("(?=<)")


class Reel:
    """Paints a page's frames. A piece of markup is stored once, however many frames have it.

    Args:
        steps: The page's steps.
        new_plots: Makes a painter for one run in one view.
        live_lines: Gives the HTML of each of the page's lines that quotes a snapshot's numbers.
        known: The experiments that have been run. Further ones are added.
        progress: It is told the share of the frames that is done, and may raise to cancel.
        has_ghosts: Whether the curves from before a change are kept.
    """

    def __init__(
        self,
        steps: Sequence[WebStep],
        new_plots: Callable[[], Plots],
        live_lines: Callable[[Snapshot], list[str]],
        known: KnownResults,
        progress: Progress,
        *,
        has_ghosts: bool,
    ) -> None:
        self._steps = steps
        self._new_plots = new_plots
        self._live_lines = live_lines
        self._known = known
        self._has_ghosts = has_ghosts
        self._progress = progress
        self._frames_expected = plan.rough_frame_count(steps)
        self._pieces: dict[str, int] = {}
        self._frames: list[Json] = []
        self._frame_numbers: dict[Scene, int] = {}
        self._painters: dict[Scene, tuple[Snapshot, Plots]] = {}
        self._game: Json | None = None
        self._recorded = [self._step(step) for step in steps]

    @property
    def packed(self) -> str:
        """The reel as JSON, deflated and in base 64."""
        reel = {
            "pieces": list(self._pieces),
            "frames": self._frames,
            "steps": self._recorded,
            "game": self._game,
        }
        text = json.dumps(reel, separators=(",", ":"))
        return base64.b64encode(zlib.compress(text.encode())).decode()

    @property
    def last_plots(self) -> list[str]:
        """The SVG of each plot after the last step, for a reader whose browser runs no script."""
        if "frame" not in self._recorded[-1]:
            return []
        pieces = list(self._pieces)
        plots = self._frames[self._recorded[-1]["frame"]]["plots"]
        return ["".join(pieces[number] for number in plot["narrow"]) for plot in plots]

    def _step(self, step: WebStep) -> Json:
        scene = step.scene
        if scene.view.game:
            return self._game_step(scene)
        recorded: Json = {
            "frame": self._frame(scene),
            "track": self._track(scene, step.reach),
            "hidesFuture": scene.view.hides_future,
        }
        if self._snapshot(scene).concealed:
            recorded["question"] = self._question(scene)
        if step.has_what_if:
            recorded["whatIf"] = self._what_if(step)
        return recorded

    def _track(self, scene: Scene, reach: Cursor) -> list[int]:
        """The frames of a scene's scrubber. A scene that never moves has only its own."""
        if not plan.moves(scene.view):
            return [self._frame(scene)]
        own_cursors = [step.scene.cursor for step in self._steps]
        cursors = plan.moments(reach, own_cursors, phases_of(scene.scenario))
        if scene.view.quiz:  # Only a step asks a question.
            cursors = [each for each in cursors if not each.is_before_choice or each == reach]
        plain = plan.scrubbed(scene)
        return [self._frame(replace(plain, cursor=cursor)) for cursor in cursors]

    def _question(self, scene: Scene) -> Json:
        """The frame that answers a prediction, and what is said to each guess."""
        answer = replace(scene, cursor=Cursor(scene.cursor.round))
        snapshot = self._snapshot(answer)
        arms = range(len(scene.scenario.arms))
        guesses = [Quiz(guesses={scene.cursor.round: arm}) for arm in arms]
        return {
            "answer": self._frame(answer),
            "isRight": [quiz.is_right(snapshot, arm) for arm in arms],
            "verdicts": [quiz.verdict(snapshot.viewed(activity=guess)) for guess in guesses],
        }

    def _what_if(self, step: WebStep) -> Json | None:
        """A track for each value of the main what-if number; None if no other value can be shown.

        Each value of a chart of many runs has one frame, since such charts are slow to paint.
        """
        scene = step.scene
        what_if = plan.what_if_of(scene, [each.scene for each in self._steps], step.secret_runs)
        values: list[Json] = []
        for text, changed in what_if.scenes.items():
            if changed is None:
                values.append({"text": text, "track": None})
            elif self._can_show(changed):
                finish = end(changed.scenario.horizon)
                if scene.cursor == end(scene.scenario.horizon):
                    changed = replace(changed, cursor=finish)
                if plan.shows_one_run(changed.view):
                    track = self._track(changed, finish)
                else:
                    track = [self._frame(changed)]
                values.append({"text": text, "track": track})
        return {"title": what_if.title, "values": values} if len(values) > 1 else None

    def _can_show(self, scene: Scene) -> bool:
        """Whether a what-if's value gives a run and a chart. A formula may fail with it."""
        try:
            snapshot = self._snapshot(scene)
        except BanditError:
            return False
        return scene.view.arms_alone or not notice_for(snapshot)

    def _game_step(self, scene: Scene) -> Json:
        """A game is played on a board. Once it is revealed, the rival's run is shown instead."""
        game = deal_game(scene.scenario, scene.view.run)
        assert game.deal is not None
        rivals = game.deal.rivals
        horizon = rivals.scenario.horizon
        if self._game is None and rivals.scenario.environment.is_stationary:
            counts = np.arange(horizon + 1)
            totals = []
            for arm in range(len(rivals.scenario.arms)):
                one_arm_only = scene.view.playing(replace(game, choices=(arm,) * horizon))
                totals.append(game_snapshot(one_arm_only).trace.total_after(counts).tolist())
            self._game = {
                "names": rivals.scenario.arm_labels,
                "totals": totals,
                "rival": rivals.scenario.policy_labels[0],
                "rivalTotals": rivals.traces[0].total_after(counts).tolist(),
            }
        if scene.view.means_hidden and self._game:
            return {}
        view = ViewState(
            run=scene.view.run,
            notation=scene.view.notation,
            means_hidden=scene.view.means_hidden,
            arms_alone=True,
        )
        cursor = START if view.means_hidden else end(horizon)
        return self._step(WebStep(Scene(rivals.scenario, cursor, view), cursor, has_what_if=False))

    def _painter(self, scene: Scene) -> tuple[Snapshot, Plots]:
        """A scene's run and its plots, which are made once for all cursors."""
        key = replace(scene, cursor=START)
        if key not in self._painters:
            if not self._has_ghosts:
                scene = scene.viewed(ghost=None, pinned=False)
            snapshot = snapshot_of(scene, lambda share: self._report(), self._known)
            _check_all_have_run(snapshot)
            self._painters[key] = snapshot, self._new_plots()
        return self._painters[key]

    def _snapshot(self, scene: Scene) -> Snapshot:
        snapshot, _ = self._painter(scene)
        return snapshot.at(scene.cursor)

    def _frame(self, scene: Scene) -> int:
        """The number of a scene's frame, which is painted if it is new."""
        if scene not in self._frame_numbers:
            self._report()
            self._frames.append(self._painted(scene))
            self._frame_numbers[scene] = len(self._frames) - 1
        return self._frame_numbers[scene]

    def _painted(self, scene: Scene) -> Json:
        snapshot = self._snapshot(scene)
        _, plots = self._painter(scene)
        return {
            "round": scene.cursor.round,
            "phase": ALL_PHASES.index(scene.cursor.phase),
            "horizon": scene.scenario.horizon,
            "plots": [
                {"heading": plot.heading, "sentence": plot.sentence}
                | {shape: self._stored(pieces) for shape, pieces in plot.shapes.items()}
                for plot in plots.at(snapshot)
            ],
            "lines": [self._stored(_BEFORE_TAG.split(line)) for line in self._live_lines(snapshot)],
        }

    def _report(self) -> None:
        self._progress(min(len(self._frames) / self._frames_expected, 1))

    def _stored(self, pieces: Sequence[str]) -> list[int]:
        return [self._pieces.setdefault(piece, len(self._pieces)) for piece in pieces]


def _check_all_have_run(snapshot: Snapshot) -> None:
    """Refuse a policy that has not run. Its notice would be painted, and may name a file."""
    for label, trace in zip(snapshot.scenario.policy_labels, snapshot.run.traces, strict=True):
        if trace.notice:
            raise BanditError(f"{label} has not run: {trace.notice}")
