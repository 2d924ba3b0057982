"""What a proof adds to the arms view in one round: its marks, its sentence and its formula."""

from typing import NamedTuple

from bandit_explorer.base.cursor import Phase
from bandit_explorer.experiments.proofs.ledger import Chain
from bandit_explorer.model.policy_base.explanation import Working
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.presentation.view.snapshot import Picture


def shows(picture: Picture, chart: str) -> bool:
    options = picture.options
    suits = isinstance(picture.trace.policy, proof_subject.NEEDS[chart])
    return options.chart == chart and suits and not options.means_hidden


def _deciding(picture: Picture) -> bool:
    """Whether the choice is known, and the numbers on show are those that it was made on."""
    return picture.cursor.phase in (Phase.CHOOSE, Phase.DRAW)


def chain(picture: Picture) -> Chain | None:
    shown = shows(picture, "ledger") and _deciding(picture)
    return Chain.of(picture.state, picture.scenario.setting) if shown else None


class Threshold(NamedTuple):
    """The line μ* − ε, and which of the two counts of (8.4) this round adds to."""

    level: float
    epsilon: float
    best: int
    arm: int
    first: bool
    second: bool


def threshold(picture: Picture) -> Threshold | None:
    setting, options, indices = picture.scenario.setting, picture.options, picture.state.indices
    if not shows(picture, "counts") or not setting.gaps.any():
        return None
    best, arm = int(setting.means.argmax()), proof_subject.arm(setting, options)
    level = setting.means[best] - (epsilon := proof_subject.epsilon(setting, options))
    first, second = indices[best] <= level, picture.chosen == arm and indices[arm] >= level
    now, first = _deciding(picture), first and picture.cursor.round > setting.arm_count
    return Threshold(float(level), epsilon, best, arm, bool(now and first), bool(now and second))


def sentence(picture: Picture) -> str:
    """Empty where the policy's own will do."""
    name = picture.moment.name
    if links := chain(picture):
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
    if (line := threshold(picture)) and line.second:
        return f"{name(line.arm)} is pulled with its index above μ* − ε, which adds to count 2."
    if line and line.first:
        return (
            f"The index of the best arm, {name(line.best)}, is below μ* − ε, which adds to count 1."
        )
    return ""


def working(picture: Picture) -> Working | None:
    if (links := chain(picture)) is None:
        return None
    signs = [r"\le" if holds else r"\gt" for holds in links.holds]
    symbols = r"\mu^* - \mu_{A_t} \le U^* - \mu_{A_t} \le U_{A_t} - \mu_{A_t} \le \sqrt{2L/N_{A_t}}"
    numbers = dict(zip("abcd", map(picture.number, links.terms), strict=True))
    return Working("this round", symbols + "\n<a> {} <b> {} <c> {} <d>".format(*signs), numbers)
