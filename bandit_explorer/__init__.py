"""Bandit Explorer: simulate UCB, check it against its bounds, and draw it.

The names in `__all__` are the public API; the modules behind them are not. Qt is loaded only by
`save_figure` and `show`.
"""

from bandit_explorer._version import __version__
from bandit_explorer.api import save_figure, show, simulate
from bandit_explorer.core.arms import Bernoulli, Beta, Gaussian, TwoPoint
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.policies import (
    BayesUcb,
    Dmed,
    EpsilonGreedy,
    ExploreThenCommit,
    FollowTheLeader,
    Greedy,
    Imed,
    KlUcb,
    KlUcbPlusPlus,
    Moss,
    OneArmedUcb,
    Peeker,
    Thompson,
    Ucb1,
    UcbAnytime,
    UcbDelta,
    UcbHoeffding,
    UcbKnownVariance,
    Uniform,
)
from bandit_explorer.core.round import Round
from bandit_explorer.core.scenario import Scenario
from bandit_explorer.core.scenario_file import load, save
from bandit_explorer.core.tables import BoundRow, bounds
from bandit_explorer.core.trace import Trace

__all__ = [
    "BanditError",
    "BayesUcb",
    "Bernoulli",
    "Beta",
    "BoundRow",
    "Dmed",
    "EpsilonGreedy",
    "ExploreThenCommit",
    "FollowTheLeader",
    "Gaussian",
    "Greedy",
    "Imed",
    "KlUcb",
    "KlUcbPlusPlus",
    "Moss",
    "OneArmedUcb",
    "Peeker",
    "Round",
    "Scenario",
    "Thompson",
    "Trace",
    "TwoPoint",
    "Ucb1",
    "UcbAnytime",
    "UcbDelta",
    "UcbHoeffding",
    "UcbKnownVariance",
    "Uniform",
    "__version__",
    "bounds",
    "load",
    "save",
    "save_figure",
    "show",
    "simulate",
]
