"""All that fixes what is on show, before any of it is computed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bandit_explorer.core.cursor import Cursor
from bandit_explorer.core.framing import Span
from bandit_explorer.core.options import Options
from bandit_explorer.core.scenario import Scenario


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
