"""The public functions that tie the layers together."""

from bandit_explorer import display
from bandit_explorer.core import cursor
from bandit_explorer.core.errors import inside
from bandit_explorer.core.figures import FigureSpec, format_of
from bandit_explorer.core.parameters import Number
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.scenario import Scenario, example
from bandit_explorer.core.scenario_file import load
from bandit_explorer.core.simulation import play
from bandit_explorer.core.storage import PathLike, write_atomically
from bandit_explorer.core.trace import Trace


def simulate(scenario: Scenario, *, run: int = 1) -> tuple[Trace, ...]:
    """One trace for each policy, in order, all on the tape of the given run."""
    return play(scenario, run).traces


def save_figure(
    scenario: Scenario,
    path: PathLike,
    *,
    view: str = "dashboard",
    round: int | None = None,
    size: tuple[int, int] = (1920, 1080),
    theme: str = "light",
    policy: int = 1,
) -> None:
    """Write a PNG, SVG or PDF, as the suffix says. It needs no display.

    `view` is "dashboard", "arms", "regret" or "pulls"; `theme` is "light" or "dark". The figure
    shows the choice made in `round`, or else the finished run. `policy` (from 1) picks whose arms
    and bounds are drawn.
    """
    format, spec = format_of(path), FigureSpec(view, *size, theme)
    with inside("policy"):
        Number("Policy", "", 1, len(scenario.policies), whole=True).clean(policy)
    moment = cursor.end(scenario.horizon)
    if round is not None:
        moment = cursor.Cursor(scenario.setting.check_round(round))
    display.application(needs_screen=False)
    from bandit_explorer.views.export import encode

    picture = Picture(play(scenario), int(policy) - 1, moment)
    write_atomically(path, encode(picture, spec, format))


def show(scenario: Scenario | PathLike | None = None) -> None:
    """Open the window on a scenario, a scenario file or the example, and wait until it closes."""
    path = None
    if scenario is None:
        scenario = example()
    elif not isinstance(scenario, Scenario):
        path, scenario = scenario, load(scenario)
    display.application(needs_screen=True)
    from bandit_explorer.app.startup import run_window

    run_window(scenario, path)
