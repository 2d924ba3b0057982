"""A page's beats: what each press of the clicker does before the page turns."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bandit_explorer.base.cursor import Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_BEATS
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.model import paths
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import COLUMN_NUMBER, CURVE_NUMBER

SET = "set PATH = VALUE"
HIGHLIGHTS = ("highlight_arm", "highlight_curve", "highlight_column")
# By the words for each in a file, what it does. N stands for a number.
BEATS = {
    "phase": "Step a phase",
    "round": "Step a round",
    "play to N": "Play to a round",
    "policy N": "Select a policy",
    "next line": "Reveal the caption's next line",
    "highlight arm N": "Highlight an arm",
    "highlight curve N": "Highlight a curve",
    "highlight column N": "Highlight a column",
    "highlight nothing": "End the highlight",
    SET: "Change a number, and keep its ghost",
    "what if": "Call up the what-if strip",
    "reveal means": "Reveal the means",
    "reveal answer": "Reveal the answer",
}


class Beat(NamedTuple):
    kind: str  # a key of BEATS
    number: int = 0
    path: str = ""
    value: str = ""  # as typed
    is_joined: bool = False  # to the beat before, so that one click takes both

    @classmethod
    def read(cls, text: object) -> "Beat":
        typed = " ".join(text.split()) if isinstance(text, str) else ""
        if match := re.fullmatch(r"(?i)and (?!and )(.+)", typed):
            return cls.read(match[1])._replace(is_joined=True)
        if match := re.fullmatch(r"(?i)set ([\w.]+) ?= ?(.+)", typed):
            return cls(SET, path=paths.tidied(match[1]), value=match[2])
        words = typed.lower()
        match = re.fullmatch(r"(.*?)(?: round)? (\d[\d,]{0,11})", words)
        kind = f"{match[1]} N" if match else words
        if kind not in BEATS:
            raise BanditError(f"{quoted(text)} is no beat; {suggestion(kind, BEATS)}")
        return cls(kind, int(match[2].replace(",", "")) if match else 0)

    def __str__(self) -> str:
        words = self.kind.replace("N", str(self.number))
        return "and " * self.is_joined + (f"set {self.path} = {self.value}" if self.path else words)

    def most(self, scenario: Scenario) -> int:
        """The largest number that a beat of this kind can have."""
        return {
            "play to N": scenario.horizon,
            "policy N": len(scenario.policies),
            "highlight arm N": len(scenario.arms),
            "highlight curve N": int(CURVE_NUMBER.high),
            "highlight column N": int(COLUMN_NUMBER.high),
        }[self.kind]

    def said(self, scene: Scene) -> str:
        """What the beat will do to a scene, for the speaker."""
        if self.kind == SET:
            return f"Set {what_if.control(scene, self.path).label} to {self.value}"
        if self.kind == "policy N":
            return f"Select {scene.scenario.policy_labels[self.number - 1]}"
        if self.kind == "highlight arm N":
            return f"Highlight {scene.scenario.arm_labels[self.number - 1]}"
        if self.kind == "play to N":
            return f"Play to round {self.number:,}"
        return (
            self.kind.replace("N", str(self.number)).capitalize()
            if self.number
            else BEATS[self.kind]
        )

    def after(self, scene: Scene) -> Scene:
        """The scene after this beat, or a `BanditError` if the beat does not suit it."""
        cursor, horizon = scene.cursor, scene.scenario.horizon
        if self.kind.endswith("N") and not 1 <= self.number <= (most := self.most(scene.scenario)):
            raise BanditError(f"{quoted(str(self))} needs a number from 1 to {most:,}")
        if self.kind == SET:
            return self._set(scene)
        if self.kind.startswith("highlight"):
            which, lit = self.kind.split()[1], dict[str, Any].fromkeys(HIGHLIGHTS)
            own = {f"highlight_{which}": self.number - (which == "arm")} if self.number else {}
            return scene.viewed(**lit | own)
        match self.kind:
            case "phase":
                cursor = cursor.step_phase(1, asking=scene.view.quiz is not None)
            case "round":
                cursor = cursor.step_round(1, asking=scene.view.quiz is not None)
            case "play to N":
                phase = Phase.DRAW if scene.view.quiz is None else Phase.COMPARE
                cursor = end(horizon) if self.number == horizon else Cursor(self.number, phase)
            case "policy N":
                return replace(scene, view=scene.view.selecting(self.number - 1))
            case "what if":
                return scene.viewed(strip=True)
            case "reveal means":
                return scene.viewed(means_hidden=False)
        return replace(scene, cursor=cursor.within(horizon))

    def _set(self, scene: Scene) -> Scene:
        try:
            if scene.view.game:
                raise BanditError("a game's numbers cannot change")
            control = what_if.control(scene, self.path)
            changed = control.with_value(control.read(self.value))
        except BanditError as error:
            raise BanditError(f"{quoted(str(self))} cannot be done: {error}") from None
        was_finished = scene.cursor == end(scene.scenario.horizon)
        return replace(changed, cursor=end(changed.scenario.horizon)) if was_finished else changed


@dataclass(frozen=True)
class Beats(Parameter):
    def clean(self, value: object) -> tuple[Beat, ...]:
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            raise BanditError(
                f'must be a list such as ["phase", "play to 50"], not {quoted(value)}'
            )
        if len(beats := list(value)) > MAX_BEATS:
            raise BanditError(f"must be at most {MAX_BEATS}, not {len(beats):,}")
        return tuple(beat if isinstance(beat, Beat) else Beat.read(beat) for beat in beats)
