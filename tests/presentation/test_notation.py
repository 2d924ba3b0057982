import re

import pytest
from latex2mathml.converter import convert

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import WORDS
from bandit_explorer.lessons.markup import LIVE
from bandit_explorer.presentation.view.notation import NOTATIONS, pulls_label, said, written
from bandit_explorer.theory.bounds import BOUNDS
from tests.support.samples import EVERY_KIND, alone, coins, shown, suiting


def formulas():
    """All that the app and its lessons have."""
    for bound in BOUNDS:
        yield from (bound.latex, bound.where)
    for policy in EVERY_KIND:
        snapshot = shown(alone(policy, suiting(policy, coins(0.4, 0.6)), 20), "regret")
        for round in (1, 2, 15):
            yield from policy.worked_formula(
                snapshot.at(Cursor(round)).explainer, 0
            ).latex.splitlines()
    for page in (page for name in library.LESSONS for page in library.built_in(name).pages):
        yield from re.split(r"\$\$?", " ".join(getattr(page, key) for key in WORDS))[1::2]


@pytest.mark.parametrize(
    ("short", "slides", "book"),
    [
        (r"\hat{\mu}", r"\hat{\mu}_t^{(k)}", r"\hat{\mu}_i(t-1)"),
        (r"\hat{\mu}^{*}", r"\max_j\hat{\mu}_t^{(j)}", r"\max_j\hat{\mu}_j(t-1)"),
        ("2N", "2N_t^{(k)}", "2T_i(t-1)"),
        ("N_{A_t}", "N_t^{(a_t)}", "T_{A_t}(t-1)"),
        (r"\mu^*-\mu_{A_t}", r"\mu^{(k^\star)}-\mu^{(a_t)}", r"\mu^*-\mu_{A_t}"),
        (r"U^*-U_{A_t}", r"U_t^{(k^\star)}-U_t^{(a_t)}", r"U^*-U_{A_t}"),
        (r"\sum_k\Delta_k\mu_k", r"\sum_k\Delta^{(k)}\mu^{(k)}", r"\sum_i\Delta_i\mu_i"),
        (r"\sigma_k^2/\sigma_k", r"(\sigma^{(k)})^2/\sigma^{(k)}", r"\sigma_i^2/\sigma_i"),
        (r"A_t\Delta_1", r"a_t\Delta^{(1)}", r"A_t\Delta_1"),
        (r"\ln(2KT/\delta)", r"\ln(2KT/\delta)", r"\log(2Kn/\delta)"),
        ("R_T", "R_T", "R_n"),
        (r"\each+\samples+T", "n+n+T", "m+s+n"),
    ],
)
def test_each_symbol_is_the_sources(short, slides, book):
    assert [written(short, key).replace(" ", "") for key in ("slides", "book")] == [slides, book]


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize(
    "latex",
    [
        r"<T> \cdot <k> + <N>",
        r"\text{Take N picks} \mathrm{kl} \mathcal{N}",
        r"\kappa \Theta \lnot",
        r"N_j + T_j + \hat{\mu}_j",
        r"\mathbb{N} \operatorname{rank} \textbf{Take}",
    ],
)
def test_places_words_commands_and_a_writers_own_indices_stay(latex, notation):
    assert written(latex, notation) == latex


def test_a_new_letter_does_not_join_the_command_before_it():
    assert written(r"\le\samples", "book").split() == [r"\le", "s"]
    assert written(r"\le\samples", "short").split() == [r"\le", "n"]


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("latex", [r"\Delta_k^2", "N^2", r"\hat{\mu}^2", r"\mu_k^2", "x_N"])
def test_a_symbol_can_have_a_power_or_be_an_index(latex, notation):
    assert convert(written(latex, notation)).startswith("<math")


def test_every_formula_keeps_its_places_and_parses_in_each_notation():
    for latex in {LIVE.sub("<live>", latex) for latex in formulas()} - {""}:
        symbols = re.sub(r"<\w+>|\\text\{[^}]*\}|\\[A-Za-z]+", "", latex)
        assert "n" not in symbols, latex  # the book's n is the horizon
        for notation in NOTATIONS:
            new = written(latex, notation)
            assert re.findall(r"<\w+>", new) == re.findall(r"<\w+>", latex)
            assert "\\" not in convert(re.sub(r"<\w+>", "1", new)), new


def test_labels_follow_the_notation():
    label = "Thompson: 918 at T, due to Tuning"
    assert (said(label, "book"), said(label, "slides")) == (label.replace("at T", "at n"), label)
    assert [pulls_label(key) for key in ("slides", "book")] == ["pulls N", "pulls Tᵢ"]
