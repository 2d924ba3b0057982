"""Honda and Takemura's IMED and DMED, which weigh the evidence that an arm is not the best."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.divergence import Divergence
from bandit_explorer.model.policy_base.explanation import Account, Moment, Row, Working, steady
from bandit_explorer.model.policy_base.policy import Policy

_SYMBOLIC = r"N \, \mathrm{kl}(\hat{\mu}, \hat{\mu}^{*}) + \ln N"
_WORKED = r"<pulls> \, \mathrm{kl}(<estimate>, <best>) + \ln <pulls> = <index>"


@dataclass(frozen=True)
class _MinimumDivergence(Policy):
    row_heading = "index"
    effort = 4

    def indices(self, evidence: Evidence) -> Floats:
        """N kl(estimate, best estimate) + ln N. The smaller, the more an arm is worth a pull."""
        estimates = evidence.estimates
        best = np.fmax.reduce(estimates, axis=1, keepdims=True)
        divergences = Divergence.of(evidence.setting).between(estimates, best)
        return np.asarray(evidence.pulls * divergences + np.log(evidence.pulls))

    def knows(self, setting: Setting) -> Hashable:
        return Divergence.of(setting)

    def warning(self, setting: Setting) -> str:
        return Divergence.of(setting).warning

    def is_consistent(self, setting: Setting) -> bool:
        return True

    def consequence(self, before: Moment, after: Moment) -> str:
        return f"; its index is now {fixed(after.state.indices[after.chosen], 2)}"

    def working(self, moment: Moment, arm: int) -> Working:
        state = moment.state
        if state.pulls[arm] == 0:
            return Working("index of {arm}", rf"{_SYMBOLIC} \quad \text{{needs }} N \ge 1")
        numbers = moment.numbers(arm) | {
            "best": fixed(np.nanmax(state.estimates), moment.decimals + 1),
            "index": fixed(state.indices[arm], 2),
        }
        worked = _WORKED if state.indices[arm] < np.inf else _WORKED.replace("<index>", r"\infty")
        return Working("index of {arm}", f"{_SYMBOLIC}\n= {worked}", numbers)

    def row(self, moment: Moment) -> Row:
        state = moment.state
        return [fixed(index, 2) for index in np.where(state.pulls > 0, state.indices, np.nan)]


@dataclass(frozen=True)
class Imed(_MinimumDivergence):
    kind = "imed"
    title = "IMED"
    summary = "Pulls the arm with the least evidence against it, counting its pulls against it too."

    def scores(self, evidence: Evidence) -> Floats:
        return -self.indices(evidence)

    def account(self, moment: Moment) -> Account:
        indices, remark = moment.state.indices, ""
        moment = moment.with_decimals(2)
        if (favourite := moment.outdone_by()) is not None:
            remark = (
                f"{moment.name()} trails {moment.name(favourite)}, but on so little evidence "
                f"that it has the lowest index, {moment.number(indices[moment.chosen])}"
            )
        return moment.contest(indices, "index", remark, lowest=True)


@dataclass(frozen=True)
class Dmed(_MinimumDivergence):
    kind = "dmed"
    title = "DMED"
    summary = "Queues every arm that could still be the best, and pulls each in turn."
    queues = True

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        return np.log(rounds)

    def scores(self, evidence: Evidence) -> Floats:
        return (self.indices(evidence) <= evidence.level).astype(np.float64)

    def account(self, moment: Moment) -> Account:
        queue, name, level = moment.queue, moment.name(), fixed(moment.level, 2)
        place = queue.index(moment.chosen)
        if place:
            said = f"The queue made in round {moment.state.round - place:,} goes on with {name}"
            return Account(said, said, ends_on_arm=True)
        if len(queue) == 1:
            said = f"Only {name} has an index of at most ln t = {level}, so it queues alone"
            return Account(said, said)
        said = f"{moment.names(queue)} have indices of at most ln t = {level}, and form a queue"
        return Account(said, f"{said}, led by {name}", ends_on_arm=True)

    def working(self, moment: Moment, arm: int) -> Working:
        working = super().working(moment, arm)
        if not working.numbers:
            return working
        sign = r"\le" if moment.state.indices[arm] <= moment.level else r"\gt"
        level = {"level": steady(math.log(moment.state.round))}
        return working._replace(
            latex=rf"{working.latex} {sign} \ln t = <level>", numbers={**working.numbers, **level}
        )

    def tags(self, moment: Moment) -> dict[int, str]:
        first = moment.chosen + (moment.phase is Phase.UPDATE)
        return {arm: "queued" for arm in moment.queue if arm >= first}
