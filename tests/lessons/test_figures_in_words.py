"""The other tests here pin a page's figures, and leave its prose free."""

import pytest

from tests.lessons.pages import Shown, figures_in

PAGE = Shown("ucb-lecture", "How tight is it?")


def test_figures_are_numbers_formulas_and_one_letter_names():
    claim = r"B loses 1,000.5 in three runs of Exp3, or 5% at $p = 0.4$ with \delta"
    assert figures_in(claim) == ["B", "1,000.5", "three", "5%", "$p = 0.4$", r"\delta"]


def test_the_prose_may_differ():
    PAGE.quotes("in quite other words, 918")


@pytest.mark.parametrize("claim", ["it is 919", "it is 91", "it is 18", "no figure at all"])
def test_the_figures_may_not(claim):
    with pytest.raises(AssertionError):
        PAGE.quotes(claim)
