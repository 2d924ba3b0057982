"""A printed document as a whole LaTeX file."""

import re
from collections.abc import Iterator

from bandit_explorer.io.exports.latex_text import escaped
from bandit_explorer.io.exports.round_cells import in_latex
from bandit_explorer.io.problem_sets.blocks import (
    Blank,
    Block,
    Document,
    Heading,
    Paragraph,
    RuledTable,
    Working,
)

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage{amsmath}
\usepackage[margin=2cm,bottom=3cm]{geometry}
\setlength{\parindent}{0pt}
\renewcommand{\arraystretch}{1.3}
\raggedbottom
\begin{document}"""
_SECTION_START = r"\begin{minipage}{\linewidth}\raggedright\setlength{\parskip}{6pt}"
_SECTION_END = r"\end{minipage}\par\vspace{20pt}"
_WRITING_ROOM = r"\makebox[2.6cm]"


def encode(document: Document) -> bytes:
    """The bytes of the document's LaTeX file."""
    lines = [_PREAMBLE]
    for part in document.parts:
        for section in part:
            lines += ["", _SECTION_START]
            for block in section:
                lines += [*_lines_of(block), r"\par"]
            lines.append(_SECTION_END)
        lines.append(r"\clearpage")
    lines.append(r"\end{document}")
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _lines_of(block: Block) -> Iterator[str]:
    match block:
        case Heading(text, remark):
            yield rf"{{\large\bfseries{escaped(text)}}}\hfill{escaped(remark)}"
        case Paragraph(text):
            yield escaped(text)
        case Working(label):
            start = escaped(label) if label else r"\qquad"
            yield rf"\quad{start}\quad$\displaystyle {_with_numbers(block)}$"
        case RuledTable():
            yield from _table_lines(block)
        case Blank(question):
            yield rf"\rule{{0pt}}{{18pt}}{escaped(question)}\quad\rule[-2pt]{{6cm}}{{0.4pt}}"


def _with_numbers(working: Working) -> str:
    """The formula, with each placeholder replaced by its number."""

    def number_for(place: re.Match[str]) -> str:
        text = working.numbers.get(place[1], place[0])
        mantissa, _, exponent = text.replace("−", "-").partition("e")
        return rf"({mantissa} \times 10^{{{exponent}}})" if exponent else mantissa

    return re.sub(r"<(\w+)>", number_for, working.latex)


def _table_lines(table: RuledTable) -> Iterator[str]:
    headings, *rows = [list(map(in_latex, row)) for row in table.rows]
    for column in range(len(headings) - table.worked_count, len(headings)):
        headings[column] = f"{_WRITING_ROOM}[r]{headings[column]}"
    if table.is_long:
        yield r"\renewcommand{\arraystretch}{1}"
    yield rf"\begin{{tabular}}{{|l|{'r|' * (len(headings) - 1)}}}\hline"
    for row in (headings, *rows):
        yield " & ".join(row) + r" \\ \hline"
    yield r"\end{tabular}"
