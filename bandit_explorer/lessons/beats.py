"""The former interface of the beats' editor, which stays until its last user has gone."""

from typing import Any, NamedTuple

from bandit_explorer.lessons.beat_kinds import BEAT_KINDS, SetNumber
from bandit_explorer.model.scenario import Scenario

SET = SetNumber.wording
BEATS = {kind.wording: kind.title for kind in BEAT_KINDS}


class Beat(NamedTuple):
    kind: str
    number: int = 0
    path: str = ""
    value: str = ""

    def __str__(self) -> str:
        if self.path:
            return f"set {self.path} = {self.value}"
        return self.kind.replace("N", str(self.number))

    def most(self, scenario: Scenario) -> int:
        kind: Any = next(kind for kind in BEAT_KINDS if kind.wording == self.kind)
        return int(kind.highest_number(scenario))
