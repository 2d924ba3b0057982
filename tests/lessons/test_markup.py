"""Markdown, the delimiters of formulas, and macros, as they are read."""

import pytest

from bandit_explorer.base.errors import BanditError
from bandit_explorer.lessons.formulas import formulas_in
from bandit_explorer.lessons.latex_tokens import LatexError
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.macros import expanded, macros_in
from bandit_explorer.lessons.markup import TextSpan, lines_of, parsed

ALIGN = "\\begin{align*}\nx &= 1 \\\\[2pt]\n- y &= 2\n\\end{align*}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Arm \(k\) has \[ p \\[1ex] q \]", [("k", False), (r" p \\[1ex] q ", True)]),
        (f"So\n{ALIGN}\nholds", [(ALIGN, True)]),
        (r"\begin{equation}x\end{equation}", [(r"\begin{equation}x\end{equation}", True)]),
        ("($ x $) and ($ f(t) + 1$)", [(" x ", False), (" f(t) + 1", False)]),
        (r"$\text{if $x$} y$", [(r"\text{if $x$} y", False)]),
        ("It is $5, and $x$", [("x", False)]),
        (r"Pay in $ and get $\mu$", [(r"\mu", False)]),
        ("$5 or $6", []),
        ("5 $ or 6 $", []),
        ("5 $ / 6 $", []),
        (r"\$x\$ and \\[2pt]", []),
        ("`$x$` and\n```\n$y$\n```\n$z$", [("z", False)]),
    ],
)
def test_formulas_are_found_between_any_delimiters_and_prices_are_not(text, expected):
    assert [(formula.latex, formula.displayed) for formula in formulas_in(text)] == expected


def test_styles_nest_and_mean_nothing_in_maths_or_code():
    (line,) = parsed("*a **b*** `*c*` $x_1 * y_1 * z$")
    assert line.spans[:4] == (
        TextSpan("a ", italic=True),
        TextSpan("b", bold=True, italic=True),
        TextSpan(" "),
        TextSpan("*c*", code=True),
    )
    assert line.spans[-1].maths.latex == "x_1 * y_1 * z"


@pytest.mark.parametrize(
    "text",
    [
        "<b>a</b> &amp; <script>x</script> <!-- c -->",
        "[a](b) ![c](d) <https://example.org>",
        "2*3 and (a)*(b) and 4**5 and my_arm_1",
        "> 0",
    ],
)
def test_html_links_and_products_stay_text(text):
    assert [line.spans for line in parsed(text)] == [(TextSpan(text),)]


def test_each_line_of_nested_lists_knows_its_items():
    lines = parsed("3. a\n   - b\n     more\n   - c\n7. d\nafter")
    assert [[tuple(item) for item in line.items] for line in lines] == [
        [("3.", True)],
        [("3.", False), ("-", True)],
        [("3.", False), ("-", False)],
        [("3.", False), ("-", True)],
        [("7.", True)],
        [],
    ]


def test_a_table_is_revealed_by_rows_and_code_at_once():
    text = "Before\n| a | b |\n|:-:|--:|\n| $|x|$ | 2 |\nAfter\n```\nif x:\n\n  y\n```"
    assert lines_of(text)[:4] == ["Before", "| a | b |", "| $|x|$ | 2 |", "After"]
    _, _, row, after, code = parsed(text)
    assert [cell[0].text for cell in row.cells] == ["$|x|$", "2"]
    assert (row.alignments, after.kind) == (("center", "right"), "paragraph")
    assert code.spans == (TextSpan("if x:\n\n  y", code=True),)


def test_a_caption_that_is_indented_as_a_whole_nests_nothing():
    page = Page(layout="text", caption="  - a\n  - b\n    - c\n")
    assert [len(line.items) for line in parsed(page.caption)] == [1, 1, 2]


@pytest.mark.parametrize("latex", ["\n\tx + y\n", "\n\to(1)\n", "a\t&= b"])
def test_a_tab_may_indent_a_formula(latex):
    assert Page(layout="text", caption=f"$${latex}$$").caption == f"$${latex}$$"


@pytest.mark.parametrize("latex", ["a \times b", "\text{a}", "t \to 0", "\n\theta"])
def test_a_tab_that_was_a_command_is_still_refused(latex):
    with pytest.raises(BanditError, match="has lost a backslash"):
        Page(layout="text", caption=f"$${latex}$$")


@pytest.mark.parametrize(
    ("preamble", "latex", "expected"),
    [
        (r"\usepackage{x} \newcommand{\E}{\mathbb{E}}", r"\E[Y] \Em", r"\mathbb{E}[Y] \Em"),
        (r"\newcommand*\f[2]{#2/#1}", r"\f{a{b}} c", "c/a{b}"),
        (r"\newcommand{\f}[2][n]{#1^#2}", r"\f2 \f[m]3", "n^2 m^3"),
        (r"\def\f#1{\alpha#1}", r"\f{b}", r"\alpha b"),
        (r"\DeclareMathOperator*{\am}{arg\,max}", r"\am", r"\operatorname*{arg\,max}"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs{x}\abs*y", r"|x|\left|y\right|"),
        (r"\let\old\Pr \renewcommand{\Pr}[1]{\old[#1]}", r"\Pr A", r"\Pr[A]"),
        (r"\def\a{1} \providecommand{\a}{2} % \def\a{3}", r"\a", "1"),
        (r"\def\a{1}", r"\a\renewcommand{\a}{2}\a", "12"),
    ],
)
def test_macros_expand_as_in_latex(preamble, latex, expected):
    assert expanded(latex, preamble) == expected
    assert macros_in(preamble).problems == ()


@pytest.mark.parametrize(
    "preamble", [r"\def\a{\a}", r"\def\a{\b\b} \def\b{\a\a}", r"\def\a#1{\a{#1#1#1#1#1#1#1#1}}"]
)
def test_a_macro_cannot_expand_without_end(preamble):
    with pytest.raises(LatexError, match="without end"):
        expanded(r"\a x", preamble)


def test_the_formulas_of_one_text_share_a_limit():
    (line,) = parsed(r"$\a$ $\a$ $\a$", r"\def\a{" + "x" * 1500 + "}")
    assert [bool(span.maths.problem) for span in line.spans if span.maths] == [False, False, True]


def test_a_definition_that_cannot_be_read_is_named_and_spoils_no_other():
    preamble = r"\def\a(#1){x} \newcommand{\b}{y}"
    assert macros_in(preamble).problems == (
        r"A \def gives \a delimited arguments, which cannot be read.",
    )
    assert expanded(r"\b", preamble) == "y"
