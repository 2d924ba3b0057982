r"""Environments such as align and cases, each rewritten as an array, with any \tag set apart.

No equation is numbered unless it has a \tag, since nothing on a page could refer to the number.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bandit_explorer.lessons.latex_tokens import LatexError, Reader, joined

Rewrite = Callable[[Sequence[str]], str]  # This rewrites the tokens of one cell.

# An array would have these rules, but they are not drawn.
RULES = (r"\hline", r"\hdashline", r"\toprule", r"\midrule", r"\bottomrule")
_MOST_CELLS = 200
_ROW_GAP = re.compile(r"\s*-?[\d.]+\s*[a-z]{2}\s*")


class _Form(NamedTuple):
    kind: str  # This is a key of `mathml.TABLE_STYLES`.
    columns: str  # These letters align the columns, and repeat. If empty, an argument gives them.
    opening: str = ""
    closing: str = ""


_ALIGNED = _Form("aligned", "rl")
_WITHOUT_ROWS = ("equation", "displaymath", "math")
_WITH_COLUMN_COUNT = ("alignat", "alignedat")
_FORMS = {
    **dict.fromkeys(("align", "aligned", "flalign", "split", *_WITH_COLUMN_COUNT), _ALIGNED),
    **dict.fromkeys(("gather", "gathered", "multline", "multlined"), _Form("gathered", "c")),
    "eqnarray": _Form("gathered", "rcl"),
    "cases": _Form("matrix", "l", r"\{", "."),
    "dcases": _Form("gathered", "l", r"\{", "."),
    "rcases": _Form("matrix", "l", ".", r"\}"),
    "array": _Form("matrix", ""),
    "subarray": _Form("stack", ""),
    "smallmatrix": _Form("stack", "c"),
    "matrix": _Form("matrix", "c"),
    "pmatrix": _Form("matrix", "c", "(", ")"),
    "bmatrix": _Form("matrix", "c", "[", "]"),
    "Bmatrix": _Form("matrix", "c", r"\{", r"\}"),
    "vmatrix": _Form("matrix", "c", "|", "|"),
    "Vmatrix": _Form("matrix", "c", r"\|", r"\|"),
}


class _Row(NamedTuple):
    cells: list[list[str]]
    tag: list[str]  # These tokens set it as text. There are none if the row has no tag.


def whole_formula(tokens: Sequence[str], rewrite: Rewrite) -> str:
    """A formula, which is taken for an aligned one if it has an & outside any environment."""
    rows = _rows(tokens)
    if any(len(row.cells) > 1 for row in rows):
        return _array(rows, _ALIGNED, rewrite)
    lines = (rewrite(row.cells[0]) + _tag(row, rewrite) for row in rows)
    return r" \\ ".join(lines)


def environment(reader: Reader, rewrite: Rewrite) -> str:
    r"""The environment whose \begin has just been read."""
    full_name = joined(reader.argument())
    name = full_name.removesuffix("*")
    if name in _WITHOUT_ROWS:
        return whole_formula(_body(full_name, reader), rewrite)
    if name not in _FORMS:
        raise LatexError(f"has an environment, {full_name}, that cannot be typeset")
    form = _FORMS[name]
    body = Reader(_body(full_name, reader))
    _skip_option(body, re.compile("[tbc]"))
    if name in _WITH_COLUMN_COUNT:
        body.argument()
    if not form.columns:
        letters = re.sub(r"\{[^}]*\}|[^lcrp]", "", joined(body.argument())).replace("p", "l")
        form = form._replace(columns=letters if letters else "c")
    array = _array(_rows(body.rest()), form, rewrite)
    return rf"\left{form.opening}{array}\right{form.closing} " if form.opening else array


def _body(name: str, reader: Reader) -> list[str]:
    r"""The tokens up to the \end of an environment, which is read too."""
    tokens: list[str] = []
    depth = 0
    while reader:
        token = reader.take()
        if token == r"\end" and depth == 0:
            if joined(reader.argument()) == name:
                return tokens
            break
        depth += {r"\begin": 1, r"\end": -1}.get(token, 0)
        tokens.append(token)
    raise LatexError(rf"has no \end{{{name}}}")


def skip_row_options(reader: Reader) -> None:
    r"""Read what may follow a \\ to say how much room to leave, as in \\[2pt]."""
    reader.accept_at_once("*")
    _skip_option(reader, _ROW_GAP)


def _skip_option(reader: Reader, pattern: re.Pattern[str]) -> None:
    """Read an option if it matches. Other square brackets are part of the formula."""
    if not reader.accept("["):
        return
    option = []
    while reader and reader.peek() not in ("]", ""):
        option.append(reader.take())
    if not (pattern.fullmatch(joined(option)) and reader.accept("]")):
        reader.put_back(["[", *option])


def _rows(tokens: Sequence[str]) -> list[_Row]:
    reader = Reader(tokens)
    rows = [_Row([[]], [])]
    depth = 0
    while reader:
        token = reader.take()
        row = rows[-1]
        if depth == 0 and token in ("\\\\", r"\cr"):
            skip_row_options(reader)
            rows.append(_Row([[]], []))
        elif depth == 0 and token == "&":
            row.cells.append([])
        elif depth == 0 and token == r"\tag":
            is_bare = reader.accept("*")
            text = reader.argument()
            row.tag[:] = [r"\text", "{", *(text if is_bare else ["(", *text, ")"]), "}"]
        elif token not in RULES:
            depth += {"{": 1, r"\begin": 1, r"\left": 1}.get(token, 0)
            depth -= {"}": 1, r"\end": 1, r"\right": 1}.get(token, 0)
            row.cells[-1].append(token)
    last = rows[-1]
    if len(rows) > 1 and len(last.cells) == 1 and not joined(last.cells[0] + last.tag).strip():
        rows.pop()
    return rows


def _tag(row: _Row, rewrite: Rewrite) -> str:
    return rf"\qquad {rewrite(row.tag)}" if row.tag else ""


def _array(rows: Sequence[_Row], form: _Form, rewrite: Rewrite) -> str:
    count = max(len(row.cells) for row in rows)
    if count * len(rows) > _MOST_CELLS:
        raise LatexError(f"has more than {_MOST_CELLS} cells")
    columns = (form.columns * count)[:count]
    lines = []
    for row in rows:
        cells = [rewrite(cell) for cell in row.cells] + [""] * (count - len(row.cells))
        if form.kind == "aligned":
            cells = [_aligned_cell(cell, column) for column, cell in enumerate(cells)]
        if row.tag:
            cells.append(_tag(row, rewrite))
        lines.append(" & ".join(f"{{{cell}}}" for cell in cells))
    body = r" \\ ".join(lines)
    return rf"\class{{{form.kind}}}{{\begin{{array}}{{{columns}r}}{body}\end{{array}}}}"


def _aligned_cell(latex: str, column: int) -> str:
    """A relation that starts a right half keeps its space, and pairs of halves stand apart."""
    if column % 2:
        return "{}" + latex
    return rf"\quad {latex}" if column else latex
