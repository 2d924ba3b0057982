"""A scenario: everything that fixes a run, and the experiments saved with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from bandit_explorer.base import limits
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Choice, Number, Record, Text, listed
from bandit_explorer.model import policy_names
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import Bernoulli
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.features import THETA
from bandit_explorer.model.bandit.structure import settled_arms
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.sweep import Sweep

EACH_ROUND = "each-round"
BEST_FIXED = "best-fixed"
REGRET = Choice(
    "Regret",
    "What regret is measured against. The two differ only where means change.",
    {EACH_ROUND: "against each round's best arm", BEST_FIXED: "against the best fixed arm"},
)
_COUNT_LIMITS = {"arms": (limits.MIN_ARMS, limits.MAX_ARMS), "policies": (1, limits.MAX_POLICIES)}


def check_count(key: str, count: int) -> None:
    """Refuse too few or too many `arms` or `policies`."""
    low, high = _COUNT_LIMITS[key]
    if not low <= count <= high:
        raise BanditError(f"a scenario needs {low} to {high} {key}, not {count:,}", key)


@dataclass(frozen=True, kw_only=True)
class Scenario(Record):
    """A scenario: arms, policies, a horizon and a seed. It is checked when made, and frozen.

    Use `dataclasses.replace` for a changed copy. With `theta`, each arm's `mean` is set to its
    `features` · θ. With a `context`, it is set to the arm's average over the contexts.
    """

    arms: Sequence[Arm]
    policies: Sequence[Policy]
    title: str = Text("Title", "Shown in the window's title bar.").field("")
    horizon: int = Number(
        "Horizon T", "The number of rounds.", 1, limits.MAX_HORIZON, whole=True
    ).field()
    seed: int = Number(
        "Seed", "Fixes every reward in the run.", 0, limits.MAX_SEED, whole=True, step=1
    ).field(0)
    runs: int = Number(
        "Runs", "How many runs the charts average over.", 1, limits.MAX_RUNS, whole=True
    ).field(1)
    sweep: Sweep | None = None
    regret: str = REGRET.field(EACH_ROUND)
    theta: Sequence[float] = THETA.field(())
    context: Context | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._store_as_tuple("arms", Arm, "an arm, as Bernoulli(0.5) is")
        self._store_as_tuple("policies", Policy, "a policy, as Ucb1() is")
        if not isinstance(self.sweep, Sweep | None):
            raise BanditError(f"must be an instance of Sweep, not {quoted(self.sweep)}", "sweep")
        if not isinstance(self.context, Context | None):
            problem = f"must be an instance of Context, not {quoted(self.context)}"
            raise BanditError(problem, "context")
        object.__setattr__(self, "arms", settled_arms(self.arms, self.theta, self.context))
        self._check_drift()
        for number, policy in enumerate(self.policies, 1):
            with inside(f"policies.{number}"):
                policy.check_playable(self.environment)

    @property
    def required_context(self) -> Context:
        """The context, for code that serves only scenarios that have one."""
        assert self.context is not None
        return self.context

    def _store_as_tuple(self, key: str, base: type, wanted: str) -> None:
        """Check that the field `key` lists instances of `base`, and freeze the list."""
        with inside(key):
            parts = tuple(listed(getattr(self, key), f"a list of {key}, in square brackets"))
        check_count(key, len(parts))
        for number, part in enumerate(parts, 1):
            if not isinstance(part, base):
                raise BanditError(f"must be {wanted}, not {quoted(part)}", f"{key}.{number}")
        object.__setattr__(self, key, parts)

    def _check_drift(self) -> None:
        drifting = sum(arm.drift > 0 for arm in self.arms)
        if drifting * self.horizon > limits.MAX_DRIFT_STEPS:
            most = limits.MAX_DRIFT_STEPS // drifting
            problem = f"can be at most {most:,} while {drifting} arms drift, not {self.horizon:,}"
            raise BanditError(problem, "horizon")

    @cached_property
    def environment(self) -> Environment:
        return Environment(
            arms=tuple(self.arms),
            horizon=self.horizon,
            best_fixed=self.regret == BEST_FIXED,
            theta=tuple(self.theta),
            context=self.context,
        )

    @cached_property
    def untitled(self) -> "Scenario":
        """The scenario without its title, which changes no result: the key for its experiments."""
        return replace(self, title="") if self.title else self

    @cached_property
    def arm_labels(self) -> tuple[str, ...]:
        return tuple(arm.one_line_name or f"Arm {k}" for k, arm in enumerate(self.arms, 1))

    @cached_property
    def policy_labels(self) -> tuple[str, ...]:
        """The policies' names for a legend, no two alike."""
        return policy_names.labels(self.policies, self.arm_labels)

    @cached_property
    def policy_headings(self) -> tuple[str, ...]:
        """The same names for a table, in which a formula stays as it was typed."""
        return policy_names.headings(self.policies, self.arm_labels)

    @cached_property
    def policy_column(self) -> tuple[str, ...]:
        """The policies' names for the `policy` column of a table, no two alike."""
        return policy_names.column_names(self.policies)

    def sampled(self, run: int) -> "Scenario":
        """The scenario with the means that one of its runs draws."""
        if not self.environment.varies_by_run:
            return self
        return replace(self, arms=self.environment.sampled(self.seed, run).arms)

    @property
    def classes(self) -> list[PythonPolicy]:
        """The policies that are a user's Python classes."""
        return [policy for policy in self.policies if isinstance(policy, PythonPolicy)]

    def with_classes(self, change: Callable[[PythonPolicy], PythonPolicy]) -> Self:
        """A copy with each Python policy changed; itself, if that changes none."""
        policies = tuple(change(p) if isinstance(p, PythonPolicy) else p for p in self.policies)
        return self if policies == self.policies else replace(self, policies=policies)

    @cached_property
    def as_saved(self) -> "Scenario":
        """The scenario as a file holds it: without the code that its classes have been given."""
        return self.with_classes(lambda policy: policy.with_code(None))

    def swept(self, **changes: Any) -> Self:
        """A copy with some of its sweep's fields changed, or with a first sweep."""
        # A sweep has either values or a range, so giving one of them clears the other.
        if "values" in changes:
            changes = {"start": None, "stop": None} | changes
        elif "start" in changes:
            changes = {"values": ()} | changes
        sweep = replace(self.sweep, **changes) if self.sweep else Sweep(**changes)
        return replace(self, sweep=sweep)

    def without(self, group: Literal["arms", "policies"], position: int) -> Self:
        """A copy without one arm or policy. The sweep follows what it varies, or goes with it."""
        parts = [part for at, part in enumerate(getattr(self, group)) if at != position]
        sweep = self.sweep.without(group, position) if self.sweep else None
        changes: dict[str, Any] = {group: parts}
        if group == "arms":
            changes["policies"] = [policy.without_arm(position) for policy in self.policies]
        return replace(self, sweep=sweep, **changes)

    def with_arm(self, position: int, arm: Arm) -> Self:
        """A copy with another arm at `position`, which counts from 0."""
        return replace(self, arms=[*self.arms[:position], arm, *self.arms[position + 1 :]])

    def with_policy(self, position: int, policy: Policy) -> Self:
        """A copy with another policy at `position`, which counts from 0."""
        policies = [*self.policies[:position], policy, *self.policies[position + 1 :]]
        return replace(self, policies=policies)


def example() -> Scenario:
    """The scenario that the app shows when it is given no file."""
    return Scenario(
        arms=[Bernoulli(0.3, name="A"), Bernoulli(0.75, name="B"), Bernoulli(0.5, name="C")],
        # With a coin's own σ, the bounds on Anytime UCB say something within this horizon.
        policies=[UcbHoeffding(), UcbAnytime(sigma=0.5)],
        horizon=1000,
    )
