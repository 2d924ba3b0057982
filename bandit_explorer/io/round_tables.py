"""Rounds as a table to work through by hand, in CSV and in LaTeX; and Beamer's overlays."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.io.exercise import Exercise, index_in_latex, tuning
from bandit_explorer.io.latex_text import escaped
from bandit_explorer.model.policy_base.explanation import IndexStyle, Lottery
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view import notation, tables
from bandit_explorer.presentation.view.snapshot import Snapshot

_COLUMNS = ("round", "arm", "name", "pulls", "estimate", "bonus", "index", "pulled", "reward")
_GIVEN_COLUMNS = 5  # So many come before those that an exercise leaves blank.


def rows(snapshot: Snapshot, rounds: Sequence[int], *, exercise: bool) -> Iterator[tables.Row]:
    """A row for each round and arm, as they stood when the choice was made.

    If chance has a part in an exercise's round, a further column holds what a student is given.
    """
    question = Exercise(snapshot, rounds[-1])
    has_givens = exercise and bool(question.draws)
    yield [*_COLUMNS, "givens"] if has_givens else list(_COLUMNS)
    names = [tables.inert(label) for label in snapshot.scenario.arm_labels]
    for place, round in enumerate(rounds, 1):
        state = snapshot.trace.at(round)
        is_asked = exercise and place == len(rounds)
        columns = map(tables.cells, (state.estimates, _bonuses(snapshot, state), state.indices))
        for arm, row in enumerate(zip(names, state.pulls.tolist(), *columns, strict=True), 1):
            pulled = arm == state.arm
            cells = [round, arm, *row, str(pulled).lower(), state.reward if pulled else None]
            if is_asked:
                cells[_GIVEN_COLUMNS:] = [None] * (len(_COLUMNS) - _GIVEN_COLUMNS)
            if has_givens:
                cells.append(question.givens if is_asked and arm == 1 else None)
            yield cells


def tabular(
    snapshot: Snapshot, rounds: Sequence[int], *, exercise: bool, answers: bool = False
) -> Iterator[str]:
    """The lines of a LaTeX table of rounds. It needs no package, and no name can act as LaTeX."""
    decimals, worked_columns = snapshot.decimals, _worked_columns(snapshot, exercise=exercise)
    if exercise:
        question = Exercise(snapshot, rounds[-1])
        decimals = question.decimals
        yield from question.latex()
    else:
        yield f"% {' '.join(tuning(snapshot).split())}"
        if formula := index_in_latex(snapshot):
            yield f"% index: ${formula}$"
    pulls, estimate = (notation.written(s, snapshot.view.notation) for s in ("N", r"\hat{\mu}"))
    yield rf"\begin{{tabular}}{{rlrr{'r' * len(worked_columns)}}}"
    yield " & ".join(["$t$", "arm", f"${pulls}$", f"${estimate}$", *worked_columns]) + r" \\"
    for place, round in enumerate(rounds, 1):
        yield r"\hline"
        moment = snapshot.at(Cursor(round))
        is_asked = exercise and not answers and place == len(rounds)
        for arm in range(len(snapshot.scenario.arms)):
            cells = _given_cells(moment, arm, decimals)
            for column in worked_columns:
                cells.append("" if is_asked else _worked_cell(moment, column, arm, decimals))
            yield " & ".join(cells) + r" \\"
    yield r"\end{tabular}"
    if exercise and answers:
        # With this chart and no guesses, the sentence is the policy's own.
        plain = snapshot.viewed(chart="regret", guesses=None).at(Cursor(rounds[-1]))
        yield r"\par\medskip\noindent " + escaped(sentence(plain).replace("\xa0", " "))


def _worked_columns(snapshot: Snapshot, *, exercise: bool) -> list[str]:
    """The headings of the columns that follow from the pulls and the estimates."""
    style = snapshot.trace.index_style
    if style is IndexStyle.BONUS:
        return ["bonus", "index", "reward"]
    if style in (IndexStyle.SAMPLE, IndexStyle.QUANTILE):
        score = "sample" if style is IndexStyle.SAMPLE else "index"
        return ["posterior", score, "reward"] if exercise else [score, "reward"]
    if isinstance(snapshot.trace.policy.gauge(snapshot.context), Lottery):
        return ["chance", "reward"]
    return ["index", "reward"]


def _given_cells(moment: Snapshot, arm: int, decimals: int) -> list[str]:
    """The round, and an arm's name, pulls and estimate. The pulls are those that still count."""
    round = str(moment.cursor.round) if arm == 0 else ""
    count = float(moment.counted_pulls[arm])
    pulls = f"{count:.0f}" if count.is_integer() else f"{count:.{max(decimals, 3) + 2}g}"
    name = escaped(moment.scenario.arm_labels[arm])
    return [round, name, pulls, _number(moment.state.estimates[arm], decimals)]


def _worked_cell(moment: Snapshot, column: str, arm: int, decimals: int) -> str:
    state = moment.state
    if column == "reward":
        if arm != moment.chosen:
            return ""
        return _number(state.reward, 0 if state.reward.is_integer() else decimals)
    if column == "posterior":
        if moment.trace.owed(state.pulls)[arm]:
            return "--"
        with np.errstate(divide="ignore", invalid="ignore"):  # Another arm may have no pull.
            posterior = moment.trace.policy.posterior(moment.context.stats)
        assert posterior is not None
        return f"${posterior.latex(arm, decimals)}$"
    if column == "bonus":
        return _number(state.optimism[arm], decimals)
    if column == "chance":
        return _number(state.indices[arm], max(decimals, 3))
    return _number(state.indices[arm], decimals)


def _number(value: float, decimals: int) -> str:
    if np.isnan(value):
        return "--"
    return f"${fixed(value, decimals)}$".replace("−", "-").replace("∞", r"\infty")


def _bonuses(snapshot: Snapshot, state: Round) -> Floats:
    """Each arm's bonus, or NaN. MOSS's is 0, not missing, once an arm has no interval any more."""
    optimist = snapshot.trace.index_style is IndexStyle.BONUS
    return state.optimism if optimist else np.full_like(state.indices, np.nan)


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
