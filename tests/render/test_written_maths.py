"""Formulas as lecturers write them come out as LaTeX sets them, or are reported."""

import pytest
from PySide6.QtCore import QPointF

from bandit_explorer.cli import main
from bandit_explorer.render import typeset
from bandit_explorer.render.maths.mathml import mathml_of
from bandit_explorer.render.word_problems import problems

pytestmark = pytest.mark.usefixtures("qapp")

EM = 100


def shape(latex, inline=False):
    return typeset.written(latex, inline=inline).shape


def characters(latex):
    return "".join(mathml_of(latex, inline=False).itertext()).replace("\xa0", " ")


def spaced(latex):
    """The characters, with a dot for a thin space, and one or two spaces for wider ones."""
    signs = {"0.125em": "·", "mediummathspace": " ", "thickmathspace": "  "}
    elements = mathml_of(latex, inline=False).iter()
    return "".join(signs.get(element.get("width"), element.text or "") for element in elements)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\mathbb{1}\mathbbm{1}\mathds 1\mathbf{1}\bm{1}", "𝟙𝟙𝟙𝟏𝟏"),
        (r"\mathbb{RE}\mathcal{AF}{\cal N}\mathsf{K}\mathtt{a}\mathfrak{g}", "ℝ𝔼𝒜ℱ𝒩𝖪𝚊𝔤"),
        (r"\boldsymbol{\mu}\epsilon\partial", "𝝁𝜖𝜕"),
        (r"a \label{eq:one} \nonumber % unseen", "a"),
        (r"\operatorname*{arg\,max}", "argmax"),
        (r"\big\{ \Bigl[ \bigr\rangle \not\le \not=", "{[⟩≰≠"),
        (r"\text{5\% \& {a} < $\beta$ 6%}", "5% & a < β 6%"),
        (r"1 + \dots + n, \dots", "1+⋯+n,…"),
        (r"\begin{align} a &= b \\[2pt] [c] &= d \tag{$*$} \\ \end{align}", "a=b[c]=d(∗)"),
    ],
)
def test_a_formula_has_the_characters_that_latex_gives_it(latex, expected):
    assert characters(latex) == expected


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("g := x", "g  :=  x"),
        (r"g \coloneqq x", "g  :=  x"),
        ("p || q", "p||q"),
        (r"x \sim P", "x  ∼  P"),
        ("a - b = -c", "a − b  =  −c"),
        ("(-1, +1)", "(−1,·+1)"),
        (r"2 \log t + \log(t)", "2·log·t + log(t)"),
        (r"a \overset{1}{=} b", "a  =1  b"),
        ("x_{i+1}", "xi+1"),
    ],
)
def test_atoms_are_spaced_by_the_rules_of_tex(latex, expected):
    assert spaced(latex) == expected


@pytest.mark.parametrize(
    ("latex", "inline", "has_limits"),
    [
        (r"\sum_i", False, True),
        (r"\sum_i", True, False),
        (r"\sum\limits_i", True, True),
        (r"\sum\nolimits_i", False, False),
        (r"\displaystyle\sum_i", True, True),
        (r"\left( \max_i \right)", False, True),
        (r"\frac{\sum_i}{2}", False, False),
        (r"\operatorname*{am}_i", False, True),
        (r"\operatorname{am}_i", False, False),
        (r"\begin{aligned} \sum_i \end{aligned}", True, True),
        (r"\begin{cases} \sum_i \end{cases}", False, False),
    ],
)
def test_limits_stand_below_where_latex_puts_them(latex, inline, has_limits):
    assert (mathml_of(latex, inline).find(".//munder") is not None) == has_limits


def test_bars_grow_only_when_asked():
    def height(latex):
        return shape(r"\phantom{\frac{a}{b}}" + latex).outline.boundingRect().height()

    assert height("||") == pytest.approx(shape("|").outline.boundingRect().height(), abs=0.1)
    assert height(r"\left| \phantom{\frac{a}{b}} \right|") > 1.5 * height("||")


def test_rows_with_sums_do_not_overlap():
    row = r"x &= \sum_{k \in S}^n y_k"
    two_rows = shape(rf"\begin{{aligned}} {row} \\ {row} \end{{aligned}}")
    assert two_rows.height(EM) > 2 * shape(row.replace("&", "")).height(EM)


def test_a_box_is_hollow_and_a_cancellation_is_a_stroke():
    box = shape(r"\boxed{\phantom{M}}").outline
    frame = box.boundingRect()
    assert frame.width() > shape("M").width(EM)
    assert box.contains(QPointF(frame.left() + 1, frame.center().y()))
    assert not box.contains(frame.center())
    stroke = shape(r"\cancel{\phantom{M}}").outline
    frame = stroke.boundingRect()
    assert stroke.contains(frame.center() + QPointF(0.3, 0.3))
    assert not stroke.contains(frame.topLeft() + QPointF(10, 10))


def test_a_tag_stands_apart():
    tagged = shape(r"\begin{equation} X_t \tag{1} \end{equation}").width(EM)
    assert tagged > shape("X_t(1)").width(EM) + 1.9 * EM


def test_a_named_colour_becomes_the_themes():
    assert set(shape(r"a \textcolor{red}{b} \left( \color{blue!50} c \right)").coloured) == {
        "alert",
        "accent",
    }


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (r"$\E[Y] \le \pr(B)$", r"\pr is no command"),
        (r"$\text{\nope}$", r"\nope is no command"),
        (r"$\mathbb{\nope}$", r"\nope is no command"),
        (r"$$\begin{array}{c} a \\ \hline b \end{array}$$", "rules are not drawn"),
        (r"$$\begin{array}{c|c} a & b \end{array}$$", "rules are not drawn"),
        (r"$\eqref{a}$", r"\eqref does not work. Give the equation a \tag"),
        (r"By \ref{a}", r"\ref does not work"),
        (r"$$\begin{tikzcd} a \end{tikzcd}$$", "an environment, tikzcd, that cannot be typeset"),
        (r"$$\begin{cases} a$$", r"has no \end{cases}"),
        (r"$\text{中}$", "has no “中”"),
        (r"$\def\a{\a}\a$", r"\a, that expands without end"),
        (r"$\newcommand{\E}{E}$", "go in the lesson's macros"),
        (r"\[ x", r"\[ has no partner"),
        (r"\textbf{a}", r"\textbf is in no formula"),
        ("a|" * 13 + "\n" + "-|" * 13, "at most 12 columns"),
        ("$$" + "&" * 20 + r"\\a" * 20 + "$$", "more than 200 cells"),
        ("a|b\n-|-\n1|2|3", "more cells than its table"),
        ("$" + r"\left(" * 60 + "x" + r"\right)" * 60 + "$", "too many brackets"),
        (r"$\left( \rule{1em}{99999999em} \right)$", "a length that is too great"),
    ],
)
def test_what_cannot_be_typeset_is_reported(text, problem):
    assert problem in " ".join(problems(text, "short"))


@pytest.mark.parametrize("symbols", ["short", "slides", "book"])
def test_sound_words_are_not_doubted(symbols):
    text = r"\(\E N\), $$\newcommand{\p}{\color{black} k} \p$$ `\foo $` costs 5 $, or \$6 in C:\x"
    assert problems(text, symbols, r"\def\E{\mathbb{E}}") == []


@pytest.mark.parametrize("suffix", ["pdf", "html"])
def test_export_names_each_problem_and_goes_on(tmp_path, capsys, suffix):
    page = "[[pages]]\nlayout = 'text'\ncaption = '{}'\n"
    source = "version = 3\nmacros = '\\def\\E{E}'\n"
    source += page.format(r"$\E$") + page.format(r"$\pr$")
    (tmp_path / "a.toml").write_text(source)
    assert main(["export", str(tmp_path / "a.toml"), "-o", str(tmp_path / f"a.{suffix}")]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(r"warning: pages.2.caption: \pr is no command")
    assert (tmp_path / f"a.{suffix}").exists()
