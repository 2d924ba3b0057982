"""The contract of the engines that play one policy through one run."""

from abc import ABC, abstractmethod
from typing import ClassVar

from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.progress import Report
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace


class OneRunEngine(ABC):
    """An engine that is made from a policy and a tape, and plays once.

    Every engine makes exactly the choices of a plain loop. They differ only in their speed, and in
    the policies that they can serve.
    """

    skips_rounds: ClassVar[bool] = False  # true if it can settle many rounds in one step

    def __init__(self, policy: Policy, tape: Tape) -> None:
        self._policy = policy
        self._tape = tape
        self._problem = tape.problem_of(policy)

    @abstractmethod
    def play(self, report: Report) -> Trace:
        """Play every round up to the horizon."""
