"""Rounds as a table to work through by hand, in CSV and in LaTeX; and Beamer's overlays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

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
_LEAST_CHANCE_DECIMALS = 3
_LEAST_COUNT_DIGITS = 5  # A discounted count of pulls is no whole number.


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
        words.append(f"({', '.join(_number(value, decimals) for value in vector)})")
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
    worked_columns = _worked_columns(snapshot, exercise=exercise)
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
                cells.append("" if is_asked else _worked_cell(moment, column, arm, decimals))
            yield " & ".join(cells) + r" \\"
    yield r"\end{tabular}"
    if exercise and answers:
        # With this chart and no quiz, the sentence is the policy's own.
        view = replace(snapshot.view.without_quiz(), chart="regret")
        plain = replace(snapshot, view=view, cursor=Cursor(rounds[-1]))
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
    digits = max(decimals + 2, _LEAST_COUNT_DIGITS)
    pulls = f"{count:.0f}" if count.is_integer() else f"{count:.{digits}g}"
    name = escaped(moment.scenario.arm_labels[arm])
    return [round, name, pulls, _number(moment.state.estimates[arm], decimals)]


def _worked_cell(moment: Snapshot, column: str, arm: int, decimals: int) -> str:
    """An arm's cell in one of the `_worked_columns`. `arm` counts from 0."""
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
        return _number(state.indices[arm], max(decimals, _LEAST_CHANCE_DECIMALS))
    return _number(state.indices[arm], decimals)


def _number(value: float, decimals: int) -> str:
    if np.isnan(value):
        return "--"
    return f"${fixed(value, decimals)}$".replace("−", "-").replace("∞", r"\infty")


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
