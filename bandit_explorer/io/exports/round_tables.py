"""Rounds as a table to work through by hand, in CSV and in LaTeX; and Beamer's overlays."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.io.exports import round_cells
from bandit_explorer.io.exports.exercise import Exercise, index_in_latex, tuning
from bandit_explorer.io.exports.latex_text import escaped
from bandit_explorer.io.exports.round_cells import Numeral, in_latex
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.presentation.view import notation, tables
from bandit_explorer.presentation.view.snapshot import Snapshot

_COLUMNS = ("round", "arm", "name", "pulls", "estimate", "bonus", "index", "pulled", "reward")
_GIVEN_COLUMNS = 5  # So many come before those that an exercise leaves blank.


def rows(snapshot: Snapshot, rounds: Sequence[int], *, exercise: bool) -> Iterator[tables.Row]:
    """A row for each round and arm, as they stood when the choice was made.

    If chance has a part in an exercise's round, a further column holds what a student is given.

    Args:
        snapshot: Its run and its selected policy are tabulated.
        rounds: The rounds, in the order of the table.
        exercise: Whether the last round is left for a student to complete.
    """
    question = Exercise(snapshot, rounds[-1])
    has_givens = exercise and bool(question.draws)
    header = [*_COLUMNS, *tables.context_headings(snapshot.scenario)]
    yield [*header, "givens"] if has_givens else header
    names = [tables.inert(label) for label in snapshot.scenario.arm_labels]
    for place, round in enumerate(rounds, 1):
        state = snapshot.trace.at(round)
        is_asked = exercise and place == len(rounds)
        of_context = tables.context_columns(snapshot.scenario, snapshot.trace, np.array([round]))
        by_arm = zip(
            names,
            state.pulls.tolist(),
            tables.cells(state.estimates),
            tables.cells(_bonuses(snapshot, state)),
            tables.cells(state.indices),
            strict=True,
        )
        for arm, arm_cells in enumerate(by_arm, 1):
            is_pulled = arm == state.arm
            reward = state.reward if is_pulled else None
            cells = [round, arm, *arm_cells, str(is_pulled).lower(), reward]
            if is_asked:
                cells[_GIVEN_COLUMNS:] = [None] * (len(_COLUMNS) - _GIVEN_COLUMNS)
            cells += [cell for (cell,) in of_context]
            if has_givens:
                cells.append(question.givens if is_asked and arm == 1 else None)
            yield cells


def _context_line(snapshot: Snapshot, round: int, decimals: int) -> str:
    """The words on a round's context, in LaTeX, for a scenario that has one."""
    context = snapshot.scenario.context
    assert context is not None
    rounds = np.array([round])
    words = []
    context_rows = snapshot.trace.context_rows_in(rounds)
    if context_rows is not None:
        words.append(escaped(context.label_of(int(context_rows[0]))))
    if context.has_features:
        vector = snapshot.trace.contexts_in(rounds)[0]
        numbers = [in_latex(Numeral(fixed(value, decimals))) for value in vector]
        words.append(f"({', '.join(numbers)})")
    return f"context: {' '.join(words)}"


def tabular(
    snapshot: Snapshot, rounds: Sequence[int], *, exercise: bool, answers: bool = False
) -> Iterator[str]:
    """The lines of a LaTeX table of rounds. It needs no package, and no name can act as LaTeX.

    Args:
        snapshot: Its run and its selected policy are tabulated.
        rounds: The rounds, in the order of the table.
        exercise: Whether the last round is a question, with its wording above the table.
        answers: Whether that question is filled in, with the reason below the table.
    """
    decimals = snapshot.decimals
    worked_columns = [*round_cells.worked_columns(snapshot, exercise=exercise), "reward"]
    if exercise:
        question = Exercise(snapshot, rounds[-1])
        decimals = question.decimals
        yield from question.latex()
    else:
        yield f"% {' '.join(tuning(snapshot).split())}"
        if formula := index_in_latex(snapshot):
            yield f"% index: ${formula}$"
    pulls = notation.written("N", snapshot.view.notation)
    estimate = notation.written(r"\hat{\mu}", snapshot.view.notation)
    yield rf"\begin{{tabular}}{{rlrr{'r' * len(worked_columns)}}}"
    headings = ["$t$", "arm", f"${pulls}$", f"${estimate}$", *worked_columns]
    yield " & ".join(headings) + r" \\"
    for place, round in enumerate(rounds, 1):
        yield r"\hline"
        if snapshot.scenario.context:
            span = f"{{{len(headings)}}}{{l}}"
            yield rf"\multicolumn{span}{{{_context_line(snapshot, round, decimals)}}} \\"
        moment = snapshot.at(Cursor(round))
        is_asked = exercise and not answers and place == len(rounds)
        for arm in range(len(snapshot.scenario.arms)):
            cells = _given_cells(moment, arm, decimals)
            for column in worked_columns:
                cell = "" if is_asked else round_cells.worked_cell(moment, column, arm, decimals)
                cells.append(in_latex(cell))
            yield " & ".join(cells) + r" \\"
    yield r"\end{tabular}"
    if exercise and answers:
        yield r"\par\medskip\noindent " + escaped(question.reason)


def _given_cells(moment: Snapshot, arm: int, decimals: int) -> list[str]:
    """The round, and an arm's name, pulls and estimate. The pulls are those that still count."""
    round = str(moment.cursor.round) if arm == 0 else ""
    name = escaped(moment.scenario.arm_labels[arm])
    pulls = round_cells.pulls_text(moment, arm, decimals)
    return [round, name, pulls, in_latex(round_cells.estimate_cell(moment, arm, decimals))]


def _bonuses(snapshot: Snapshot, state: Round) -> Floats:
    """Each arm's bonus, or NaN. MOSS's is 0, not missing, once an arm has no interval any more."""
    if snapshot.trace.index_style is IndexStyle.BONUS:
        return state.optimism
    return np.full_like(state.indices, np.nan)


def beamer(name: str, pages: int) -> str:
    """A Beamer frame whose overlays are the `pages` pages of the PDF file called `name`."""
    # LaTeX would act on these characters, so it cannot open a file with such a name anyway.
    name = re.sub(r"[%#{}\\]", "?", name)
    lines = [
        r"\begin{frame}",
        r"  \centering",
        r"  \setkeys{Gin}{width=\linewidth,height=0.9\textheight,keepaspectratio}%",
        *(rf"  \includegraphics<{n}>[page={n}]{{{name}}}%" for n in range(1, pages + 1)),
        r"\end{frame}",
    ]
    return "\n".join(lines) + "\n"
