"""The cells of one round's table of the arms, before they are set in LaTeX or on a PDF's page."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.io.exports.latex_text import escaped
from bandit_explorer.model.policy_base.explanation import IndexStyle, Lottery
from bandit_explorer.presentation.view.snapshot import Snapshot

_LEAST_CHANCE_DECIMALS = 3
_LEAST_COUNT_DIGITS = 5  # A discounted count of pulls is no whole number.


class Numeral(NamedTuple):
    """A number as `fixed` writes it."""

    text: str


class MathsCell(NamedTuple):
    """A formula of the app's own. It never holds a user's words."""

    latex: str


Cell = str | Numeral | MathsCell  # A plain string is text, and may be a user's.
_MISSING = Numeral(fixed(np.nan, 0))


def in_latex(cell: Cell) -> str:
    """A cell as LaTeX, in which text stays text."""
    if isinstance(cell, str):
        return escaped(cell) if cell else ""
    if isinstance(cell, MathsCell):
        return f"${cell.latex}$"
    if cell == _MISSING:
        return "--"
    return f"${cell.text}$".replace("−", "-").replace("∞", r"\infty")


def worked_columns(snapshot: Snapshot, *, exercise: bool) -> list[str]:
    """The headings of the columns that follow from the pulls and the estimates."""
    style = snapshot.trace.index_style
    if style is IndexStyle.BONUS:
        return ["bonus", "index"]
    if style in (IndexStyle.SAMPLE, IndexStyle.QUANTILE):
        score = "sample" if style is IndexStyle.SAMPLE else "index"
        return ["posterior", score] if exercise else [score]
    if isinstance(snapshot.trace.policy.gauge(snapshot.explainer), Lottery):
        return ["chance"]
    return ["index"]


def pulls_text(moment: Snapshot, arm: int, decimals: int) -> str:
    """The pulls of an arm (from 0) that still count."""
    count = float(moment.counted_pulls[arm])
    digits = max(decimals + 2, _LEAST_COUNT_DIGITS)
    return f"{count:.0f}" if count.is_integer() else f"{count:.{digits}g}"


def estimate_cell(moment: Snapshot, arm: int, decimals: int) -> Numeral:
    """The estimate of an arm (from 0)."""
    return Numeral(fixed(moment.state.estimates[arm], decimals))


def worked_cell(moment: Snapshot, column: str, arm: int, decimals: int) -> Cell:
    """The cell of an arm (from 0) in one of the `worked_columns`, or in the column "reward"."""
    state = moment.state
    if column == "reward":
        if arm != moment.chosen:
            return ""
        return Numeral(fixed(state.reward, 0 if state.reward.is_integer() else decimals))
    if column == "posterior":
        if moment.trace.owed(state.pulls)[arm]:
            return _MISSING
        with np.errstate(divide="ignore", invalid="ignore"):  # Another arm may have no pull.
            posterior = moment.trace.policy.posterior(moment.explainer.stats)
        assert posterior is not None
        return MathsCell(posterior.latex(arm, decimals))
    if column == "bonus":
        return Numeral(fixed(state.optimism[arm], decimals))
    if column == "chance":
        return Numeral(fixed(state.indices[arm], max(decimals, _LEAST_CHANCE_DECIMALS)))
    return Numeral(fixed(state.indices[arm], decimals))
