"""Every public name, which the top package hands on."""

from bandit_explorer._version import __version__
from bandit_explorer.api.decks import save_deck
from bandit_explorer.api.experiments import bounds, check, compare, simulate, sweep
from bandit_explorer.api.figures import Figure, figure, save_figure
from bandit_explorer.api.files import load, save
from bandit_explorer.api.grading import grade, save_reports
from bandit_explorer.api.notices import AssumptionWarning
from bandit_explorer.api.problem_sets import exercises
from bandit_explorer.api.tables import import_table
from bandit_explorer.api.window import show
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.check import Departure
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.grading.gradebook import Grade, Gradebook
from bandit_explorer.experiments.summary import Standing, Summary
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.io.problem_sets.variants import Variant
from bandit_explorer.model.bandit.arms import Bernoulli, Beta, Gaussian, TwoPoint
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.model.policies.bayesian import BayesUcb, Thompson
from bandit_explorer.model.policies.chances.exp3 import Exp3
from bandit_explorer.model.policies.chances.gradient import Gradient
from bandit_explorer.model.policies.chances.softmax import Softmax
from bandit_explorer.model.policies.chances.uniform import Uniform
from bandit_explorer.model.policies.changing_means.d_ucb import DUcb
from bandit_explorer.model.policies.changing_means.sw_ucb import SwUcb
from bandit_explorer.model.policies.divergence.dmed import Dmed
from bandit_explorer.model.policies.divergence.imed import Imed
from bandit_explorer.model.policies.divergence.kl_ucb import KlUcb, KlUcbPlusPlus
from bandit_explorer.model.policies.exercises.fixed_arm import FixedArm
from bandit_explorer.model.policies.exercises.one_armed_ucb import OneArmedUcb
from bandit_explorer.model.policies.exercises.peeker import Peeker
from bandit_explorer.model.policies.exercises.ucb_known_variance import UcbKnownVariance
from bandit_explorer.model.policies.greedy.epsilon_greedy import EpsilonGreedy
from bandit_explorer.model.policies.greedy.explore_then_commit import ExploreThenCommit, Greedy
from bandit_explorer.model.policies.greedy.follow_the_leader import FollowTheLeader
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policies.linear.lin_greedy import LinGreedy
from bandit_explorer.model.policies.linear.lin_thompson import LinThompson
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.ucb.moss import Moss
from bandit_explorer.model.policies.ucb.ucb1 import Ucb1
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policies.ucb.ucb_delta import UcbDelta
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.model.sweep import Sweep
from bandit_explorer.presentation.view.tables import BoundRow
from bandit_explorer.simulation.trace import Trace

__all__ = [
    "AssumptionWarning",
    "BanditError",
    "BayesUcb",
    "Bernoulli",
    "Beta",
    "BoundRow",
    "Comparison",
    "Context",
    "DUcb",
    "Departure",
    "Dmed",
    "Empirical",
    "EpsilonGreedy",
    "Exp3",
    "ExploreThenCommit",
    "Figure",
    "FixedArm",
    "FollowTheLeader",
    "Gaussian",
    "Grade",
    "Gradebook",
    "Gradient",
    "Greedy",
    "Imed",
    "Index",
    "KlUcb",
    "KlUcbPlusPlus",
    "LinGreedy",
    "LinThompson",
    "LinUcb",
    "Moss",
    "OneArmedUcb",
    "Peeker",
    "PythonPolicy",
    "Round",
    "Scenario",
    "Softmax",
    "Standing",
    "Summary",
    "SwUcb",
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
    "Variant",
    "__version__",
    "bounds",
    "check",
    "compare",
    "exercises",
    "figure",
    "grade",
    "import_table",
    "load",
    "save",
    "save_deck",
    "save_figure",
    "save_reports",
    "show",
    "simulate",
    "sweep",
]
