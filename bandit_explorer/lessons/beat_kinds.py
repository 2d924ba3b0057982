"""The kinds of beat, a class each. `beat_base` says what `after` and `perform` do.

A round's phases are: its context arrives, if it has one; compare the arms; choose one; draw its
reward; and update. In a quiz the cursor is `asking`, and stops twice in a round: at the question
and at its answer. A ghost is the scenario before a change, whose curves stay on the chart in pale.
If it is pinned, it outlasts further changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bandit_explorer.base.cursor import Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.lessons.beat_base import Beat, NumberedBeat, Stage
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import COLUMN_NUMBER, CURVE_NUMBER

# Beats that move the cursor


class _Step(Beat):
    def describe(self, scene: Scene) -> str:
        if scene.view.quiz is None:
            return self.title
        goal = self.after(scene).cursor
        if goal.is_before_choice:
            return f"Ask about round {goal.round:,}"
        return f"Reveal the choice in round {goal.round:,}"

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        now = stage.scene
        goal = written.cursor.within(now.scenario.horizon)
        stage.step_to(goal)
        return goal != now.cursor


class StepPhase(_Step):
    wording = "phase"
    title = "Step a phase"

    def after(self, scene: Scene) -> Scene:
        return replace(scene, cursor=scene.cursor_after(1).within(scene.scenario.horizon))


class StepRound(_Step):
    wording = "round"
    title = "Step a round"

    def after(self, scene: Scene) -> Scene:
        cursor = scene.cursor.step_round(1, asking=scene.view.quiz is not None)
        return replace(scene, cursor=cursor.within(scene.scenario.horizon))


class RevealChoice(_Step):
    wording = "reveal choice"
    title = "Reveal the policy's choice"

    def after(self, scene: Scene) -> Scene:
        return replace(scene, cursor=max(scene.cursor, Cursor(scene.cursor.round)))


class NextQuestion(_Step):
    wording = "next question"
    title = "Ask about the next round"

    def after(self, scene: Scene) -> Scene:
        cursor = Cursor(scene.cursor.round + 1, Phase.COMPARE)
        return replace(scene, cursor=cursor.within(scene.scenario.horizon))


class PlayTo(NumberedBeat):
    wording = "play to N"
    title = "Play to a round"

    @classmethod
    def highest_number(cls, scenario: Scenario) -> int:
        return scenario.horizon

    def describe(self, scene: Scene) -> str:
        return f"Play to round {self.number:,}"

    def after(self, scene: Scene) -> Scene:
        self._check_number(scene.scenario)
        if self.number == scene.scenario.horizon:
            return replace(scene, cursor=end(self.number))
        phase = Phase.COMPARE if scene.view.quiz else Phase.DRAW  # A quiz stops at its question.
        return replace(scene, cursor=Cursor(self.number, phase))

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        now = stage.scene
        goal = written.cursor.within(now.scenario.horizon)
        if forwards and goal.round > now.cursor.round + 1:
            stage.play_to(goal)
        else:
            stage.step_to(goal)
        return goal != now.cursor


# Beats that change the view


class SelectPolicy(NumberedBeat):
    wording = "policy N"
    title = "Select a policy"

    @classmethod
    def highest_number(cls, scenario: Scenario) -> int:
        return len(scenario.policies)

    @classmethod
    def names(cls, scenario: Scenario) -> Sequence[str]:
        return scenario.policy_labels

    def describe(self, scene: Scene) -> str:
        return f"Select {scene.scenario.policy_labels[self.number - 1]}"

    def after(self, scene: Scene) -> Scene:
        self._check_number(scene.scenario)
        return replace(scene, view=scene.view.selecting(self.number - 1))

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        last_policy = len(stage.scene.scenario.policies) - 1
        stage.select_policy(min(written.view.policy, last_policy))
        return True


class _Highlight(Beat):
    """A beat that makes one thing stand out, in place of whatever did before."""

    @staticmethod
    def _highlighting(
        scene: Scene, *, arm: int | None = None, curve: int | None = None, column: int | None = None
    ) -> Scene:
        return scene.viewed(highlight_arm=arm, highlight_curve=curve, highlight_column=column)

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        # The lecturer may have added or removed arms, which moves the highlighted one's position.
        view = written.view.following(written.scenario, stage.scene.scenario)
        stage.set_view(
            highlight_arm=view.highlight_arm,
            highlight_curve=view.highlight_curve,
            highlight_column=view.highlight_column,
        )
        return True


class HighlightArm(_Highlight, NumberedBeat):
    wording = "highlight arm N"
    title = "Highlight an arm"

    @classmethod
    def highest_number(cls, scenario: Scenario) -> int:
        return len(scenario.arms)

    @classmethod
    def names(cls, scenario: Scenario) -> Sequence[str]:
        return scenario.arm_labels

    def describe(self, scene: Scene) -> str:
        return f"Highlight {scene.scenario.arm_labels[self.number - 1]}"

    def after(self, scene: Scene) -> Scene:
        self._check_number(scene.scenario)
        return self._highlighting(scene, arm=self.number - 1)


class HighlightCurve(_Highlight, NumberedBeat):
    wording = "highlight curve N"
    title = "Highlight a curve"

    @classmethod
    def highest_number(cls, scenario: Scenario) -> int:
        return int(CURVE_NUMBER.high)

    def after(self, scene: Scene) -> Scene:
        self._check_number(scene.scenario)
        return self._highlighting(scene, curve=self.number)


class HighlightColumn(_Highlight, NumberedBeat):
    """Highlights a column of the coverage chart, or one of a proof's bars."""

    wording = "highlight column N"
    title = "Highlight a column"

    @classmethod
    def highest_number(cls, scenario: Scenario) -> int:
        return int(COLUMN_NUMBER.high)

    def after(self, scene: Scene) -> Scene:
        self._check_number(scene.scenario)
        return self._highlighting(scene, column=self.number)


class HighlightNothing(_Highlight):
    wording = "highlight nothing"
    title = "End the highlight"

    def after(self, scene: Scene) -> Scene:
        return self._highlighting(scene)


class ShowWhatIf(Beat):
    wording = "what if"
    title = "Call up the what-if strip"

    def after(self, scene: Scene) -> Scene:
        return scene.viewed(strip=True)

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        had_strip = stage.scene.view.strip
        stage.set_view(strip=written.view.strip)
        return written.view.strip != had_strip


class RevealMeans(Beat):
    wording = "reveal means"
    title = "Reveal the means"

    def after(self, scene: Scene) -> Scene:
        return scene.viewed(means_hidden=False)

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        were_hidden = stage.scene.view.means_hidden
        stage.set_means_hidden(written.view.means_hidden)
        return written.view.means_hidden != were_hidden


# The beat that changes the scenario


@dataclass(frozen=True)
class SetNumber(Beat):
    wording = "set PATH = VALUE"
    title = "Change a number, and keep its ghost"

    path: str  # This names one of the what-if controls.
    value: str  # It is kept as typed, so that a save writes the same words.

    def _words(self) -> str:
        return f"set {self.path} = {self.value}"

    def describe(self, scene: Scene) -> str:
        return f"Set {what_if.control(scene, self.path).label} to {self.value}"

    def after(self, scene: Scene) -> Scene:
        try:
            if scene.view.game:
                raise BanditError("a game's numbers cannot change")
            control = what_if.control(scene, self.path)
            changed = control.with_value(control.read(self.value))
        except BanditError as error:
            raise BanditError(f"{quoted(str(self))} cannot be done: {error}") from None
        was_finished = scene.cursor == end(scene.scenario.horizon)
        return replace(changed, cursor=end(changed.scenario.horizon)) if was_finished else changed

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        now = stage.scene
        try:
            value = what_if.control(written, self.path).value
            goal = what_if.control(now, self.path).with_value(value)
        except BanditError:  # The lecturer's own edits have removed the number, or rule it out.
            return False
        if self.path == "epsilon":  # The proofs' ε is a part of the view, not of the scenario.
            stage.set_view(epsilon=goal.view.epsilon)
            return True
        # A page's scenario lacks the code of users' classes, so `as_saved` leaves that out too.
        is_as_written = goal.scenario.as_saved == written.scenario and not now.view.pinned
        ghost = written.view.ghost if is_as_written else goal.view.ghost
        stage.change_scenario(goal.scenario, ghost)
        return True


# Beats that reveal words


class _RevealWords(Beat):
    """A beat that leaves the scene alone. The page counts these to know which words to show."""

    def after(self, scene: Scene) -> Scene:
        return scene

    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        return True


class NextLine(_RevealWords):
    wording = "next line"
    title = "Reveal the caption's next line"


class RevealAnswer(_RevealWords):
    wording = "reveal answer"
    title = "Reveal the answer"


# The editor's menu has them in this order.
BEAT_KINDS: tuple[type[Beat], ...] = (
    StepPhase,
    StepRound,
    PlayTo,
    SelectPolicy,
    NextLine,
    HighlightArm,
    HighlightCurve,
    HighlightColumn,
    HighlightNothing,
    SetNumber,
    ShowWhatIf,
    NextQuestion,
    RevealChoice,
    RevealMeans,
    RevealAnswer,
)
