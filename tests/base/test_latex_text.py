"""Formulas in ordinary characters, as labels and lists of titles show them."""

import pytest

from bandit_explorer.base.expression_latex import time_formula_latex
from bandit_explorer.base.latex_text import text_of


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1 + t*log(t)^2", "1 + t ln²(t)"),
        ("t**1.5", "t¹·⁵"),
        ("t^(-1/3)", "t⁻¹ᐟ³"),
        ("1/sqrt(t)", "1/√t"),
        ("(K + 1)/(2*t)", "(K + 1)/(2 t)"),
        ("1/(2*(t + 1))", "1/(2 (t + 1))"),
        ("K/t*log(t)", "(K/t) ln(t)"),
        ("1/t/T", "(1/t)/T"),
        ("1/(t/T)", "1/(t/T)"),
        ("min(1, 5*K/t^2)", "min(1, 5 K/t²)"),
        ("sqrt(log(t)/t)", "√(ln(t)/t)"),
        ("t^log2(T)", "t^(log₂(T))"),
    ],
)
def test_a_typed_formula_keeps_its_meaning(typed, shown):
    assert text_of(time_formula_latex(typed)) == shown


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\hat{\mu} + \sqrt{\frac{2 \ln t}{N}}", "μ̂ + √(2 ln t/N)"),
        (r"\left(\frac{1}{\Delta_k}\right) \ne \lambda", "(1/Δₖ) ≠ λ"),
        (r"\frac12 \text{ or } \nosuch", "(1/2) or nosuch"),
        (r"\frac{1", "1/"),
    ],
)
def test_a_lecturers_latex_is_readable(latex, shown):
    assert text_of(latex) == shown
