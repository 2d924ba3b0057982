"""Skipping ziamath's first layout of a row saves time and changes no formula."""

from xml.etree.ElementTree import tostring

import pytest
from ziamath.nodes import Mrow

from bandit_explorer.render.maths import typesetter
from bandit_explorer.render.maths.typesetter import svg_of


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize(
    "latex",
    [
        r"\hat{\mu} + \sqrt{\frac{2 \ln f(t)}{N}}",
        r"\left(\frac{a}{b} + \left[x^2\right]\right)^2",
        r"\left\{ x \middle| \frac{1}{x} \right\}",
        r"|\frac{a}{b}| \to \lceil \frac{a}{b} \rceil",
        r"\sum_{t=1}^{T} \frac{1}{t} \le \int_0^T \frac{dx}{\sqrt{x}}",
        r"\underbrace{\frac{5}{\varepsilon^2}}_{12} \big( \binom{n}{k} \big)",
        r"\begin{cases} \frac{1}{2} & x > 0 \\ 0 & x \le 0 \end{cases}",
    ],
)
def test_a_formula_is_just_as_it_is_when_no_layout_is_skipped(monkeypatch, latex, inline):
    quick = tostring(svg_of(latex, inline, 100))
    measure = typesetter._Row._get_height_nostretch

    def never_skipped(row, line, **options):
        return measure(row, line, **{**options, "nostretch": False})

    monkeypatch.setattr(typesetter._Row, "_get_height_nostretch", never_skipped)
    monkeypatch.setattr(typesetter, "_stretches", lambda element: True)
    assert quick == tostring(svg_of(latex, inline, 100))


def test_each_row_of_nested_fractions_is_laid_out_once(monkeypatch):
    rows = []
    lay_out = Mrow._setup

    def counted(row, **options):
        rows.append(row)
        lay_out(row, **options)

    monkeypatch.setattr(Mrow, "_setup", counted)
    depth = 8
    svg_of(r"\frac{1}{" * depth + "x" + "}" * depth, False, 100)
    # Each fraction has two rows, and two more enclose the formula.
    assert len(rows) == 2 * depth + 2
