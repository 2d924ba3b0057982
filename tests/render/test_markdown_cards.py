"""Tables, lists, italics, code and macros, as they are painted on a page."""

from unittest.mock import patch

import pytest

from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.printing import printed
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.prose import as_plain
from tests.support.cards import card_of, picture_of, texts_of_card

pytestmark = pytest.mark.usefixtures("qapp")

TABLE = "| Policy | Regret |\n|---|--:|\n| UCB | 7 |\n| Greedy | 1234 |"


def places(card):
    """The left end, the right end, the baseline and the font of each text."""
    found = {}

    def record(painter, baseline, text, font, colour):
        painter.qpainter.setFont(font)
        width = painter.qpainter.fontMetrics().horizontalAdvance(text)
        found[text] = (baseline.x(), baseline.x() + width, baseline.y(), font)

    with patch.object(Painter, "glyphs", record):
        picture_of(card)
    del found[""]  # This is the page's number, which these cards lack.
    return found


def test_a_tables_columns_line_up_and_revealing_a_row_moves_nothing():
    whole = places(card_of(TABLE, reveals=1, beats=1))
    assert whole["Policy"][0] == whole["UCB"][0] == whole["Greedy"][0]
    assert whole["7"][1] == pytest.approx(whole["1234"][1], abs=1)
    assert whole["Policy"][2] < whole["UCB"][2] == whole["7"][2] < whole["Greedy"][2]
    assert (whole["Policy"][3].bold(), whole["UCB"][3].bold()) == (True, False)
    before = places(card_of(TABLE, reveals=1))
    assert before == {text: whole[text] for text in whole if text not in ("Greedy", "1234")}


def test_wide_tables_and_code_stay_on_the_card():
    words = " ".join(f"word{number}" for number in range(12))
    card = card_of(f"a|b\n-|-\n{words}|last\n```\n{'x' * 60}\n```", width=500)
    found = places(card)
    assert max(right for _, right, _, _ in found.values()) <= 500 - 4 * card.metrics.em
    assert found["word11"][2] > found["word0"][2] == found["last"][2]


def test_inner_items_are_indented_and_styles_have_their_fonts():
    found = places(card_of("- outer\n  - *inner*\n    `later`"))
    assert found["•"][0] < found["outer"][0] == found["–"][0] < found["inner"][0]
    assert found["later"][0] == found["inner"][0]
    assert (found["inner"][3].italic(), found["outer"][3].italic()) == (True, False)
    assert "monospace" in found["later"][3].families()


def test_a_macro_paints_what_it_stands_for():
    with_macro = card_of(r"\(\E[Y]\)", macros=r"\newcommand{\E}{\mathbb{E}}")
    assert picture_of(with_macro) == picture_of(card_of(r"$\mathbb{E}[Y]$"))
    assert picture_of(with_macro) != picture_of(card_of("$E[Y]$"))


def test_a_live_number_works_in_a_macro_in_a_table():
    caption = "now|\n-|\n$\\now$|"
    page = Page.read(None, layout="text", caption=caption, round=7)
    _, words = printed(Lesson(pages=[page], macros=r"\def\now{\live{round}}"), 0, 0)
    assert texts_of_card(caption, macros=words.macros, numbers=words.numbers) == ["now", "7"]


def test_a_title_is_listed_with_its_macros_expanded_however_deep():
    macros = r"\def\E{\mathbb{E}} \DeclareMathOperator*{\am}{argmax}"
    assert as_plain(r"*On* $\E R$, $\am$", "short", macros) == "On E R, argmax"
    assert as_plain(r"$\a$", "short", r"\def\a{" + "{" * 2000 + "}" * 2001) == r"$\a$"


def test_a_formula_that_lacks_its_last_brace_is_still_set():
    assert picture_of(card_of(r"$\sqrt{x$")) == picture_of(card_of(r"$\sqrt{x}$"))
