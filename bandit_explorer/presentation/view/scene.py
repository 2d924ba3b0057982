"""All that fixes what is on show, before any of it is computed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.state import Options


@dataclass(frozen=True)
class Scene:
    scenario: Scenario
    cursor: Cursor
    options: Options = field(default_factory=Options)
    policy: int = 0
    run: int = 1
    game: bool = False  # the class plays; `options.means_hidden` is then false once it is revealed
    # Axis ranges other than the usual: "reward" of the arms; "x" and "y" of the chart.
    ranges: Mapping[str, Span] = field(default_factory=dict)
