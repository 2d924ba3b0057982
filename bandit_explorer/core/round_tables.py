"""Rounds as a table to work through by hand, in CSV and in LaTeX; and Beamer's overlays."""

import re
from collections.abc import Iterator, Sequence

from bandit_explorer.core import notation, tables
from bandit_explorer.core.cursor import Cursor
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.typed_numbers import fixed


def rows(picture: Picture, rounds: Sequence[int]) -> Iterator[tables.Row]:
    """A row for each round and arm, as they stood when the choice was made."""
    yield ["round", "arm", "name", "pulls", "estimate", "bonus", "index", "pulled", "reward"]
    names = [tables.inert(label) for label in picture.scenario.arm_labels]
    for round in rounds:
        state = picture.trace.at(round)
        columns = map(tables.cells, (state.estimates, state.bonuses, state.indices))
        for arm, row in enumerate(zip(names, state.pulls.tolist(), *columns, strict=True), 1):
            pulled = arm == state.arm
            yield [round, arm, *row, str(pulled).lower(), state.reward if pulled else None]


def tabular(picture: Picture, rounds: Sequence[int]) -> Iterator[str]:
    """Its lines. It needs no package, and a name cannot act as LaTeX."""
    from bandit_explorer.core.latex_text import escaped

    def number(value: float, decimals: int = picture.decimals) -> str:
        text = fixed(value, decimals)
        return "--" if text == "–" else f"${text}$".replace("−", "-").replace("∞", r"\infty")

    names = list(map(escaped, picture.scenario.arm_labels))
    pulls, estimate = (notation.written(s, picture.options.notation) for s in ("N", r"\hat{\mu}"))
    yield r"\begin{tabular}{rlrrrrr}"
    yield rf"$t$ & arm & ${pulls}$ & ${estimate}$ & bonus & index & reward \\"
    for round in rounds:
        yield r"\hline"
        now = picture.at(Cursor(round))
        state = now.state
        for arm, name in enumerate(names):
            values = (state.estimates[arm], state.bonuses[arm], state.indices[arm])
            reward = number(state.reward, 0 if state.reward.is_integer() else picture.decimals)
            cells = [str(round) * (arm == 0), name, str(state.pulls[arm]), *map(number, values)]
            yield " & ".join([*cells, reward * (arm == now.chosen)]) + r" \\"
    yield r"\end{tabular}"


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
