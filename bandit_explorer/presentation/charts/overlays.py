"""What a proof adds to the arms view in one round: its marks, its sentence and its formula."""

from typing import NamedTuple

from bandit_explorer.base.cursor import Phase
from bandit_explorer.experiments.proofs.ledger import Chain
from bandit_explorer.model.policy_base.explanation import WorkedFormula
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.presentation.view.snapshot import Snapshot


def shows(snapshot: Snapshot, chart: str) -> bool:
    options = snapshot.options
    suits = isinstance(snapshot.trace.policy, proof_subject.NEEDS[chart])
    return options.chart == chart and suits and not options.means_hidden


def _deciding(snapshot: Snapshot) -> bool:
    """Whether the choice is known, and the numbers on show are those that it was made on."""
    return snapshot.cursor.phase in (Phase.CHOOSE, Phase.DRAW)


def chain(snapshot: Snapshot) -> Chain | None:
    shown = shows(snapshot, "ledger") and _deciding(snapshot)
    return Chain.of(snapshot.state, snapshot.scenario.environment) if shown else None


class Threshold(NamedTuple):
    """The line μ* − ε, and which of the two counts of (8.4) this round adds to."""

    level: float
    epsilon: float
    best: int
    arm: int
    first: bool
    second: bool


def threshold(snapshot: Snapshot) -> Threshold | None:
    environment, options, indices = (
        snapshot.scenario.environment,
        snapshot.options,
        snapshot.state.indices,
    )
    if not shows(snapshot, "counts") or not environment.gaps.any():
        return None
    best, arm = int(environment.means.argmax()), proof_subject.arm(environment, options)
    level = environment.means[best] - (epsilon := proof_subject.epsilon(environment, options))
    first, second = indices[best] <= level, snapshot.chosen == arm and indices[arm] >= level
    now, first = _deciding(snapshot), first and snapshot.cursor.round > environment.arm_count
    return Threshold(float(level), epsilon, best, arm, bool(now and first), bool(now and second))


def sentence(snapshot: Snapshot) -> str:
    """Empty where the policy's own will do."""
    name = snapshot.context.name
    if links := chain(snapshot):
        best, chosen = name(links.best), name(links.chosen)
        if not links.holds[0]:
            return f"Step 1 fails: the interval of the best arm, {best}, lies below its mean."
        if not links.holds[2]:
            return f"Step 3 fails: the interval of the chosen arm, {chosen}, lies above its mean."
        if links.best == links.chosen:
            return f"{chosen} is a best arm, so nothing is lost; the proof still charges its width."
        return (
            f"1: the index of {best} is above its mean. 2: that of {chosen} is higher still. "
            f"3: the mean of {chosen} is inside its interval."
        )
    if (line := threshold(snapshot)) and line.second:
        return f"{name(line.arm)} is pulled with its index above μ* − ε, which adds to count 2."
    if line and line.first:
        return (
            f"The index of the best arm, {name(line.best)}, is below μ* − ε, which adds to count 1."
        )
    return ""


def worked_formula(snapshot: Snapshot) -> WorkedFormula | None:
    if (links := chain(snapshot)) is None:
        return None
    signs = [r"\le" if holds else r"\gt" for holds in links.holds]
    symbols = r"\mu^* - \mu_{A_t} \le U^* - \mu_{A_t} \le U_{A_t} - \mu_{A_t} \le \sqrt{2L/N_{A_t}}"
    numbers = dict(zip("abcd", map(snapshot.number, links.terms), strict=True))
    return WorkedFormula(
        "this round", symbols + "\n<a> {} <b> {} <c> {} <d>".format(*signs), numbers
    )
