"""The slides' proof on one run: its sums over time, and each round's three steps on the arms."""

import math
from dataclasses import replace

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.proofs.ledger import Chain, Ledger
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policy_base.explanation import WorkedFormula
from bandit_explorer.presentation.charts.contract import Overlay
from bandit_explorer.presentation.charts.marks import Form, Mark, Role, Stop, stop_index
from bandit_explorer.presentation.charts.one_run import WIDEST_VALUE, OneRunChart
from bandit_explorer.presentation.charts.proofs.base import ProofChart, answered_request
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted, rough_ratio
from bandit_explorer.simulation.run import play

_STEPS = r"\mu^* - \mu_{A_t} \le U^* - \mu_{A_t} \le U_{A_t} - \mu_{A_t} \le \sqrt{2L/N_{A_t}}"


class Ladder(Overlay):
    """The round's chain of three inequalities. `chain` is None until the choice is known."""

    margin = 7.6
    has_formula = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.chain: Chain | None = None
        if snapshot.cursor.shows_choice:
            self.chain = Chain.of(snapshot.state, snapshot.scenario.environment)
        if self.chain:
            self.formula = _chain_formula(self.chain, snapshot)
            self.sentence = _chain_sentence(self.chain, snapshot)


def _chain_formula(chain: Chain, snapshot: Snapshot) -> WorkedFormula:
    """The chain in symbols, over a line of its four numbers."""
    signs = [r"\le" if holds else r"\gt" for holds in chain.holds]
    latex = _STEPS + "\n<a> {} <b> {} <c> {} <d>".format(*signs)
    numbers = dict(zip("abcd", map(snapshot.number, chain.terms), strict=True))
    return WorkedFormula("this round", latex, numbers)


def _chain_sentence(chain: Chain, snapshot: Snapshot) -> str:
    """The chain in words. If one of its four bars is highlighted, only that bar is explained."""
    best = snapshot.explainer.name(chain.best)
    chosen = snapshot.explainer.name(chain.chosen)
    if not chain.holds[0]:
        return f"Step 1 fails: the interval of the best arm, {best}, lies below its mean."
    if not chain.holds[2]:
        return f"Step 3 fails: the interval of the chosen arm, {chosen}, lies above its mean."
    if chain.best == chain.chosen:
        return f"{chosen} is a best arm, so nothing is lost; the proof still charges its width."
    steps = [
        f"1: the index of {best} is above its mean.",
        f"2: the index of {chosen} is higher still.",
        f"3: the mean of {chosen} is inside its interval.",
    ]
    bar = snapshot.view.highlight_column
    if bar is None:
        return " ".join(steps)
    if bar == 1:
        cost = "the round costs the gap between them"
        return f"{chosen} is pulled, though {best} is the best arm: {cost}."
    return f"Step {steps[bar - 2]}"  # The second bar is the result of the first step.


class LedgerChart(OneRunChart, ProofChart):
    """The chart of the proof's sums. A line's remark says how much looser it is than the next."""

    key = "ledger"
    name = "Proof of the K√t bound"
    about = UcbHoeffding
    takes = (ChartInput.RUN,)
    overlay_type = Ladder

    def __init__(self, snapshot: Snapshot) -> None:
        ledger = snapshot.found(Ledger)
        policy, environment = ledger.trace.policy, ledger.trace.environment
        assert isinstance(policy, UcbHoeffding)
        super().__init__(snapshot, "The proof's sums", "regret", environment.horizon)
        self.failures = ledger.failures  # In these rounds an interval missed its mean.
        arm_count = environment.arm_count
        log_term = policy.log_term(np.array([float(environment.horizon)]), environment)[0]
        self.note = f"K = {arm_count} arms. L is the logarithm in the bonus, {brief(log_term)} at T"

        def bound_if_even(rounds: Ints) -> Floats:
            t = rounds.astype(np.float64)
            return 2 * np.sqrt(2 * arm_count * t * policy.log_term(np.maximum(t, 1), environment))

        def final_bound(rounds: Ints) -> Floats:
            return math.sqrt(arm_count) * bound_if_even(rounds)

        position = answered_request(snapshot).policy
        regret = Mark("Regret", Role.POLICY, position, after=ledger.trace.regret_after)
        widths = Mark("Summed widths", Role.MEASURED, 2, after=ledger.widths.take)
        even = Mark("2√(2KtL)", Role.LIMIT, 3, after=bound_if_even)
        final = Mark("2K√(2tL)", Role.LIMIT, 0, after=final_bound)
        self.curves += [
            self._with_slack(final, over=even, cause="as if each arm had every pull"),
            self._with_slack(even, over=widths, cause="as if pulls were even"),
            self._with_slack(widths, over=regret, cause="widths exceed gaps"),
            replace(regret, remark=self._misses_remark),
        ]
        self.unlisted.append(Mark("", Role.WORST, 0, form=Form.TICKS, x=self.failures))

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        alone = replace(request.scenario, policies=[request.scenario.policies[request.policy]])
        (trace,) = play(alone, request.run, lambda share: progress(0)).traces
        return Plan.done(Ledger.of(trace, progress))

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        return WIDEST_VALUE, "× 1.7: as if each arm had every pull"

    def _with_slack(self, line: Mark, *, over: Mark, cause: str) -> Mark:
        """The line, with a remark on how many times higher it is than another, and why."""

        def remark(stop: Stop) -> str:
            round = stop_index(stop, 0)
            upper, lower = self.y_at(line, round), self.y_at(over, round)
            return f"× {rough_ratio(upper, lower)}: {cause}" if upper > lower > 0 else ""

        return replace(line, remark=remark)

    def _misses_remark(self, stop: Stop) -> str:
        misses = int(np.searchsorted(self.failures, stop_index(stop, 0), side="right"))
        if not misses:
            return "no interval has missed"
        return f"an interval missed in {counted(misses, 'round')}"
