"""The words and tables of a problem set's sheet, and of its key."""

import hashlib
import re
from collections.abc import Sequence

from bandit_explorer.io.exports import round_cells
from bandit_explorer.io.exports.exercise import Exercise, index_in_latex, tuning
from bandit_explorer.io.exports.round_cells import Cell, MathsCell, Numeral
from bandit_explorer.io.problem_sets.blocks import (
    Blank,
    Block,
    Document,
    Heading,
    Paragraph,
    RuledTable,
    Section,
    Working,
)
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.context_words import context_phrase

_CODE_LENGTH = 4
_ANSWERS_PER_PARAGRAPH = 20
_MOST_ARMS_WORKED = 4  # With more, the key works out only the arm pulled and the greedy arm.
_UNBROKEN_EQUALS = "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"
_TASK = "A table shows the arms before the round's choice. Fill in any empty cells."
_INDEX_RULE = (
    "It pulls the arm with the highest index. An arm's bonus is its index minus its estimate."
)
_ROUNDING = "The key works with unrounded numbers, so a calculator's last digit may differ."


def sheet(exercises: Sequence[Exercise], *, one_per_page: bool) -> Document:
    """What the students get. With `one_per_page`, each page stands by itself."""
    title = f"Exercises: {_subject(exercises)}"
    shared = _shared_givens(exercises)
    rule = _rule(exercises[0], shared)
    opening = [Heading(title, _code(exercises)), Blank("Name:"), *rule, Paragraph(_TASK)]
    questions = [
        [
            *_situation(number, exercise, shared),
            _table(exercise, is_filled=False),
            Blank("Which arm is pulled?"),
        ]
        for number, exercise in enumerate(exercises, 1)
    ]
    if one_per_page:
        return Document(title, [[opening, question] for question in questions])
    return Document(title, [[opening, *questions]])


def key(exercises: Sequence[Exercise]) -> Document:
    """What the marker gets: a list of the answers, and then each variant worked out."""
    title = f"Key: {_subject(exercises)}"
    shared = _shared_givens(exercises)
    opening = [Heading(title, _code(exercises)), *_rule(exercises[0], shared), Paragraph(_ROUNDING)]
    for sentence in assumptions.broken(exercises[0].snapshot.scenario):
        opening.append(Paragraph(f"Warning: {sentence}"))
    solutions = [
        [
            *_situation(number, exercise, shared, f"Answer: {exercise.answer_name}"),
            _table(exercise, is_filled=True),
            *_workings(exercise),
            Paragraph(f"{exercise.reason} {_source(exercise)}"),
        ]
        for number, exercise in enumerate(exercises, 1)
    ]
    return Document(title, [[opening, *_answer_list(exercises), *solutions]])


def _source(exercise: Exercise) -> str:
    return f"(To see it in the app, go to this round of run {exercise.snapshot.run.number}.)"


def _subject(exercises: Sequence[Exercise]) -> str:
    return exercises[0].snapshot.trace.policy.own_title


def _code(exercises: Sequence[Exercise]) -> str:
    """A mark that tells which key goes with a sheet. It depends only on what the sheet shows."""
    shown = [(each.round, each.givens, _table(each, is_filled=False)) for each in exercises]
    digest = hashlib.sha256(ascii((tuning(exercises[0].snapshot), shown)).encode())
    return f"Set {digest.hexdigest()[:_CODE_LENGTH].upper()}"


def _shared_givens(exercises: Sequence[Exercise]) -> str:
    """The sentences with which every variant's givens begin. They are printed only once."""
    shared = []
    by_variant = [re.split(r"(?<=\.) ", exercise.givens) for exercise in exercises]
    for sentences in zip(*by_variant, strict=False):
        if len(exercises) == 1 or len(set(sentences)) > 1:
            break
        shared.append(sentences[0])
    return " ".join(shared)


def _rule(exercise: Exercise, shared_givens: str) -> list[Block]:
    """The policy and how it chooses, which is the same in every variant."""
    snapshot = exercise.snapshot
    blocks: list[Block] = []
    if formula := index_in_latex(snapshot):
        blocks.append(Paragraph(f"{tuning(snapshot)}. {_INDEX_RULE}"))
        blocks.append(Working("index:", formula))
    else:
        blocks.append(Paragraph(f"{tuning(snapshot)}. {snapshot.trace.policy.summary}"))
    if notes := f"{shared_givens} {exercise.hints}".strip():
        blocks.append(Paragraph(notes))
    return blocks


def _situation(
    number: int, exercise: Exercise, shared_givens: str, remark: str = ""
) -> list[Block]:
    """A variant's heading, and what is given besides its table."""
    moment = exercise.moment
    # A copy of the policy for one context has a t of its own, which the givens state.
    symbol = "" if moment.trace.policy.per_context else "t = "
    blocks: list[Block] = [Heading(f"Variant {number}: round {symbol}{exercise.round}", remark)]
    givens = exercise.givens.removeprefix(shared_givens).strip()
    if moment.trace.policy.uses_context and moment.scenario.context:
        givens = f"These numbers are for the context {context_phrase(moment)}. {givens}".strip()
    if givens:
        blocks.append(Paragraph(givens.replace(" = ", _UNBROKEN_EQUALS)))
    return blocks


def _table(exercise: Exercise, *, is_filled: bool) -> RuledTable:
    moment = exercise.moment
    decimals = exercise.decimals
    columns = round_cells.worked_columns(moment, exercise=True)
    if moment.trace.index_style is IndexStyle.ESTIMATE:  # Its index would repeat its estimate.
        columns = []
    headings = (r"\text{pulls}\; N", rf"\text{{{moment.estimate_word}}}\; \hat{{\mu}}")
    symbols = [MathsCell(notation.written(heading, moment.view.notation)) for heading in headings]
    rows: list[list[Cell]] = [["arm", *symbols, *columns]]
    for arm in range(len(moment.scenario.arms)):
        row: list[Cell] = [
            moment.explainer.name(arm),
            Numeral(round_cells.pulls_text(moment, arm, decimals)),
            round_cells.estimate_cell(moment, arm, decimals),
        ]
        for column in columns:
            row.append(round_cells.worked_cell(moment, column, arm, decimals) if is_filled else "")
        rows.append(row)
    return RuledTable(rows, len(columns))


def _workings(exercise: Exercise) -> list[Working]:
    """The policy's formula with the round's numbers, for the arms that matter."""
    moment = exercise.moment
    if moment.trace.index_style in (IndexStyle.ESTIMATE, IndexStyle.SAMPLE):
        return []  # The numbers that decide are given, and are only compared.
    arms = list(range(len(moment.scenario.arms)))
    if len(arms) > _MOST_ARMS_WORKED:
        arms = sorted({exercise.answer, exercise.greedy})
    explainer = moment.explainer.with_decimals(exercise.decimals)
    workings = []
    for arm in arms:
        worked = moment.trace.policy.worked_formula(explainer, arm)
        first, *others = notation.written(worked.latex, moment.view.notation).split("\n")
        workings.append(Working(f"{explainer.name(arm)}:", first, worked.numbers))
        workings += [Working("", line, worked.numbers) for line in others]
    return workings


def _answer_list(exercises: Sequence[Exercise]) -> list[Section]:
    """Every variant's answer, for marking at a glance."""
    answers = [f"{number}: {each.answer_name}" for number, each in enumerate(exercises, 1)]
    unbroken = [answer.replace(" ", "\N{NO-BREAK SPACE}") for answer in answers]
    sections: list[list[Block]] = []
    for start in range(0, len(answers), _ANSWERS_PER_PARAGRAPH):
        sections.append([Paragraph("; ".join(unbroken[start : start + _ANSWERS_PER_PARAGRAPH]))])
    sections[0].insert(0, Heading("Answers"))
    return list(sections)
