"""Rounds as a table to work through by hand, in CSV and in LaTeX; and Beamer's overlays."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.io.latex_text import escaped
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.explanation import IndexStyle, Lottery
from bandit_explorer.model.policy_base.optimism import OptimisticPolicy
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view import notation, tables
from bandit_explorer.presentation.view.snapshot import Snapshot

_UNSAID_IF_UNSET = ("initial", "step", "prior")
_PLAIN: dict[str, Any] = {
    "chart": "regret",
    "guesses": None,
}  # so that the sentence is the policy's


def rows(snapshot: Snapshot, rounds: Sequence[int], *, exercise: bool) -> Iterator[tables.Row]:
    """A row for each round and arm, as they stood when the choice was made."""
    yield ["round", "arm", "name", "pulls", "estimate", "bonus", "index", "pulled", "reward"]
    names = [tables.inert(label) for label in snapshot.scenario.arm_labels]
    for place, round in enumerate(rounds, 1):
        state = snapshot.trace.at(round)
        columns = map(tables.cells, (state.estimates, _bonuses(snapshot, state), state.indices))
        for arm, row in enumerate(zip(names, state.pulls.tolist(), *columns, strict=True), 1):
            pulled = arm == state.arm
            cells = [round, arm, *row, str(pulled).lower(), state.reward if pulled else None]
            yield [*cells[:5], *[None] * 4] if exercise and place == len(rounds) else cells


def tabular(
    snapshot: Snapshot, rounds: Sequence[int], *, exercise: bool, answers: bool = False
) -> Iterator[str]:
    """The lines of a LaTeX table of rounds. It needs no package, and no name can act as LaTeX."""

    def number(value: float, decimals: int = snapshot.decimals) -> str:
        text = fixed(value, decimals)
        return "--" if text == "–" else f"${text}$".replace("−", "-").replace("∞", r"\infty")

    names = list(map(escaped, snapshot.scenario.arm_labels))
    index_style = snapshot.trace.index_style
    pulls, estimate = (notation.written(s, snapshot.view.notation) for s in ("N", r"\hat{\mu}"))
    scores = ["bonus"] * (index_style is IndexStyle.BONUS)
    is_chance = isinstance(snapshot.trace.policy.gauge(snapshot.context), Lottery)
    scores.append(
        "sample" if index_style is IndexStyle.SAMPLE else "chance" if is_chance else "index"
    )
    givens, formula = _givens(snapshot)
    if exercise:
        yield from _question(snapshot, rounds[-1], escaped(givens), formula)
    else:
        yield f"% {' '.join(givens.split())}"
        yield from [f"% index: ${formula}$"] if formula else []
    yield rf"\begin{{tabular}}{{rlrr{'r' * len(scores)}r}}"
    yield " & ".join(["$t$", "arm", f"${pulls}$", f"${estimate}$", *scores, "reward"]) + r" \\"
    for place, round in enumerate(rounds, 1):
        yield r"\hline"
        state = snapshot.trace.at(round)
        reward = number(state.reward, 0 if state.reward.is_integer() else snapshot.decimals)
        for arm, name in enumerate(names):
            pulled, mean = str(state.pulls[arm]), number(state.estimates[arm])
            given = [str(round) * (arm == 0), name, pulled, mean]
            worked = [
                *map(number, (_bonuses(snapshot, state)[arm], state.indices[arm])[-len(scores) :])
            ]
            worked.append(reward * (arm + 1 == state.arm))
            asked = exercise and not answers and place == len(rounds)
            yield " & ".join(given + [cell * (not asked) for cell in worked]) + r" \\"
    yield r"\end{tabular}"
    if exercise and answers:
        yield r"\par\medskip\noindent " + escaped(
            sentence(snapshot.viewed(**_PLAIN).at(Cursor(rounds[-1]))).replace("\xa0", " ")
        )


def _bonuses(snapshot: Snapshot, state: Round) -> Floats:
    """Each arm's bonus, or NaN. MOSS's is 0, not missing, once an arm has no interval any more."""
    optimist = snapshot.trace.index_style is IndexStyle.BONUS
    return state.optimism if optimist else np.full_like(state.indices, np.nan)


def _givens(snapshot: Snapshot) -> tuple[str, str]:
    """What a student needs to work the table out: the parameters, and any index in LaTeX."""
    policy, environment = snapshot.trace.policy, snapshot.scenario.environment
    settings = () if isinstance(policy, PythonPolicy) else policy.settings().items()
    tuning = [
        parameter.describe(value)
        for key, (parameter, value) in settings
        if key != "index" and not (key in _UNSAID_IF_UNSET and value in (None, ()))
    ]
    horizon = "n" if snapshot.view.notation == "book" else "T"
    sizes = f"K = {environment.arm_count}", f"{horizon} = {environment.horizon}"
    formula = policy.formula(environment).symbolic if isinstance(policy, OptimisticPolicy) else ""
    return ", ".join([policy.own_title, *tuning, *sizes]), notation.written(
        formula, snapshot.view.notation
    )


def _question(snapshot: Snapshot, round: int, givens: str, formula: str) -> Iterator[str]:
    rule = (
        "It pulls the arm with the highest index,"
        if formula
        else escaped(snapshot.trace.policy.summary)
    )
    yield rf"\noindent {givens}. {rule}"
    yield from [rf"\[ {formula}. \]"] if formula else []
    yield escaped(snapshot.trace.policy.givens(snapshot.at(Cursor(round)).context))
    yield "The table shows the arms before each choice."
    yield f"Complete round {round}: which arm is pulled?"
    yield r"\par\medskip"


def beamer(name: str, pages: int) -> str:
    """A frame that shows a PDF's pages as its overlays."""
    name = re.sub(r"[%#{}\\]", "?", name)  # LaTeX would act on these, so it cannot open such a name
    lines = [
        r"\begin{frame}",
        r"  \centering",
        r"  \setkeys{Gin}{width=\linewidth,height=0.9\textheight,keepaspectratio}%",
        *(rf"  \includegraphics<{n}>[page={n}]{{{name}}}%" for n in range(1, pages + 1)),
        r"\end{frame}",
    ]
    return "\n".join(lines) + "\n"
