"""Bandit Explorer: simulate bandit policies, check them against their bounds, and draw them.

The names in `__all__` are the public API; the modules behind them are not. Qt is loaded only by
those that draw.
"""

from bandit_explorer._version import __version__
from bandit_explorer.api.figures import Figure, figure, save_deck, save_figure
from bandit_explorer.api.functions import compare, load, save, show, simulate, sweep
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.summary import Standing, Summary
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.model.bandit.arms import Bernoulli, Beta, Gaussian, TwoPoint
from bandit_explorer.model.policies import (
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
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.model.sweep import Sweep
from bandit_explorer.presentation.view.tables import BoundRow, bounds
from bandit_explorer.simulation.trace import Trace

__all__ = [
    "BanditError",
    "BayesUcb",
    "Bernoulli",
    "Beta",
    "BoundRow",
    "Comparison",
    "Dmed",
    "EpsilonGreedy",
    "ExploreThenCommit",
    "Figure",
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
    "Standing",
    "Summary",
    "Sweep",
    "SweepResult",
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
    "compare",
    "figure",
    "load",
    "save",
    "save_deck",
    "save_figure",
    "show",
    "simulate",
    "sweep",
]
