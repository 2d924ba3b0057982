"""The slides' proof on one run: its sums over time, and each round's three steps on the arms."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.proofs.ledger import Chain, Ledger
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.model.policies.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policy_base.explanation import WorkedFormula
from bandit_explorer.presentation.charts.contract import Mark, Overlay, Stop
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.charts.proofs import ProofChart, question_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import play

_STEPS = r"\mu^* - \mu_{A_t} \le U^* - \mu_{A_t} \le U_{A_t} - \mu_{A_t} \le \sqrt{2L/N_{A_t}}"


class Ladder(Overlay):
    """The round's chain of inequalities, once its choice is known."""

    def __init__(self, snapshot: Snapshot) -> None:
        chain = Chain.of(snapshot.state, snapshot.scenario.environment)
        self.chain = chain if snapshot.cursor.is_deciding else None
        if chain := self.chain:
            signs = [r"\le" if holds else r"\gt" for holds in chain.holds]
            latex = _STEPS + "\n<a> {} <b> {} <c> {} <d>".format(*signs)
            numbers = dict(zip("abcd", map(snapshot.number, chain.terms), strict=True))
            self.formula = WorkedFormula("this round", latex, numbers)
            names = map(snapshot.context.name, (chain.best, chain.chosen))
            self.sentence = _told(chain, *names, column=snapshot.view.highlight_column)


def _told(chain: Chain, best: str, chosen: str, *, column: int | None) -> str:
    """The chain in words; only one bar's part of it, if that column is highlighted."""
    if not chain.holds[0]:
        return f"Step 1 fails: the interval of the best arm, {best}, lies below its mean."
    if not chain.holds[2]:
        return f"Step 3 fails: the interval of the chosen arm, {chosen}, lies above its mean."
    if chain.best == chain.chosen:
        return f"{chosen} is a best arm, so nothing is lost; the proof still charges its width."
    parts = [
        f"{chosen} is pulled, though {best} is the best arm: the round costs the gap between them.",
        f"1: the index of {best} is above its mean.",
        f"2: the index of {chosen} is higher still.",
        f"3: the mean of {chosen} is inside its interval.",
    ]
    return "Step " * (column > 1) + parts[column - 1] if column else " ".join(parts[1:])


class LedgerChart(OneRunChart, ProofChart):
    """The chart of the proof's sums. A line's remark says what it gives away to the one below."""

    key, name, about, takes = "ledger", "Proof of the K√t bound", UcbHoeffding, ("run",)
    overlay_margin, has_formula = 7.6, True

    def __init__(self, snapshot: Snapshot) -> None:
        ledger, policy = snapshot.found(Ledger), question_of(snapshot).policy
        tuning, environment = ledger.trace.policy, ledger.trace.environment
        assert isinstance(tuning, UcbHoeffding)
        super().__init__(snapshot, "The proof's sums", "regret", environment.horizon)
        self.failures, count = ledger.failures, environment.arm_count

        def root(rounds: Ints) -> Floats:
            t = rounds.astype(np.float64)
            return 2 * np.sqrt(2 * count * t * tuning.log_term(np.maximum(t, 1), environment))

        lines = [
            Mark("2K√(2tL)", "limit", 0, after=lambda t: math.sqrt(count) * root(t)),
            Mark("2√(2KtL)", "limit", 3, after=root),
            Mark("Summed widths", "measured", 2, after=ledger.widths.take),
            Mark("Regret", "policy", policy, after=ledger.trace.regret_after, remark=self._misses),
        ]
        causes = ("as if each arm had every pull", "as if pulls were even", "widths exceed gaps")
        for line, below, cause in zip(lines, lines[1:], causes, strict=False):
            self.curves.append(replace(line, remark=partial(self._slack, line, below, cause)))
        self.curves.append(lines[-1])
        self.unlisted.append(Mark("", "worst", 0, form="ticks", x=self.failures))

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        alone = replace(request.scenario, policies=[request.scenario.policies[request.policy]])
        (trace,) = play(alone, request.run, lambda _: progress(0)).traces
        return Plan.done(Ledger.of(trace, progress))

    @classmethod
    def overlay(cls, snapshot: Snapshot) -> Ladder:
        return Ladder(snapshot)

    def widest(self, mark: Mark) -> tuple[str, str]:
        return "00,000", "× 1.7: as if each arm had every pull"

    def _slack(self, line: Mark, below: Mark, cause: str, rounds: Stop) -> str:
        above, under = (self.y_at(mark, rounds or 0) for mark in (line, below))
        return f"× {brief(float(f'{above / under:.2g}'))}: {cause}" if above > under > 0 else ""

    def _misses(self, rounds: Stop) -> str:
        if failed := int(np.searchsorted(self.failures, rounds or 0, side="right")):
            return f"an interval missed in {failed:,} round{'s' * (failed > 1)}"
        return "no interval has missed"
