"""A page's beats: what each press of the clicker does before the page turns."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from bandit_explorer.base.cursor import Cursor, Phase, end
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_BEATS
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.presentation.view.scene import Scene

# By the words for each in a file, what it does. N stands for a number.
BEATS = {
    "phase": "Step a phase",
    "round": "Step a round",
    "play to N": "Play to a round",
    "policy N": "Select a policy",
    "reveal means": "Reveal the means",
    "reveal answer": "Reveal the answer",
}


class Beat(NamedTuple):
    kind: str  # a key of BEATS
    number: int = 0

    @classmethod
    def read(cls, text: object) -> "Beat":
        words = " ".join(text.lower().split()) if isinstance(text, str) else ""
        match = re.fullmatch(r"(.*?)(?: round)? (\d[\d,]{0,11})", words)
        kind = f"{match[1]} N" if match else words
        if kind not in BEATS:
            raise BanditError(f"{quoted(text)} is no beat; {suggestion(kind, BEATS)}")
        return cls(kind, int(match[2].replace(",", "")) if match else 0)

    def __str__(self) -> str:
        return self.kind.replace("N", str(self.number))

    def check(self, scene: Scene) -> None:
        scenario = scene.scenario
        most = scenario.horizon if self.kind == "play to N" else len(scenario.policies)
        if self.kind.endswith("N") and not 1 <= self.number <= most:
            raise BanditError(f"{quoted(str(self))} needs a number from 1 to {most:,}")

    def after(self, scene: Scene) -> Scene:
        cursor, horizon = scene.cursor, scene.scenario.horizon
        match self.kind:
            case "phase":
                cursor = cursor.step_phase(1, asking=scene.view.guesses is not None)
            case "round":
                cursor = cursor.step_round(1, asking=scene.view.guesses is not None)
            case "play to N":
                phase = Phase.DRAW if scene.view.guesses is None else Phase.COMPARE
                cursor = end(horizon) if self.number == horizon else Cursor(self.number, phase)
            case "policy N":
                return replace(scene, view=scene.view.selecting(self.number - 1))
            case "reveal means":
                return scene.viewed(means_hidden=False)
        return replace(scene, cursor=cursor.within(horizon))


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
