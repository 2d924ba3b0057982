"""Runs the built-in pages as they are written, each experiment once, and reads their figures."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from unittest.mock import patch

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import START
from bandit_explorer.base.progress import ignore_progress
from bandit_explorer.experiments.request import PENDING
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import WORDS
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation import compute
from bandit_explorer.presentation.charts.proofs.coverage import Coverage
from bandit_explorer.presentation.charts.registry import (
    CHARTS,
    chart_of,
    ghost_request,
    request_for,
)
from bandit_explorer.presentation.compute import snapshot_of
from tests.support.long_experiments import compare, results_of
from tests.support.shared_runs import run_on_demand

lesson = cache(library.built_in)

_RESULTS_BY_REQUEST = {}

_NUMBER_WORDS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|thirty|hundreds|thousand"
    "|half|halfway|halves|third|quarter|fifth|tenth|twice"
)
_FIGURE = re.compile(
    rf"""
    \$[^$]+\$ | \S*[\\^_]\S*    # a formula, or a piece of one
    | \b\d+(?:[.,/]\d+)*%?        # a number
    | \b(?i:{_NUMBER_WORDS})\b    # a number in words
    | \b[A-Z]\d*\b                # the name of an arm or a key
    """,
    re.VERBOSE,
)


def figures_in(phrase):
    """The numbers, formulas and one-letter names in a phrase, in order."""
    return _FIGURE.findall(phrase)


def _has_figures_of(phrase, words):
    """Whether some words have a phrase's figures, in its order, and none inside a longer number."""
    position = 0
    for figure in figures_in(phrase):
        pattern = re.escape(figure)
        if figure[0].isalnum():
            pattern = rf"(?<![A-Za-z0-9])(?<!\d[.,]){pattern}"
        if figure[-1].isdigit():
            pattern = rf"{pattern}(?![.,]?\d)"
        found = re.compile(pattern).search(words, position)
        if found is None:
            return False
        position = found.end()
    return True


def _answer(request):
    """Work out a chart's request, from experiments that other pages may have run already."""
    if request is None or request in _RESULTS_BY_REQUEST:
        return
    specs, conclude = request.experiment(request, ignore_progress)
    _RESULTS_BY_REQUEST[request] = conclude(results_of(specs))


def _playing_on_demand():
    """A context in which `snapshot_of` leaves each policy's single run until it is read."""
    return patch.object(compute, "play", lambda scenario, run, *_: run_on_demand(scenario, run))


def _shows_nothing_of_its_chart(view):
    return view.layout == "arms" and not CHARTS[view.chart].has_overlay()


@cache
def _computed(scene):
    if _shows_nothing_of_its_chart(scene.view):
        with _playing_on_demand(), patch.object(compute, "result_of", return_value=PENDING):
            return snapshot_of(scene)
    _answer(request_for(scene.scenario, scene.view))
    with suppress(be.BanditError):  # A sweep may not suit the ghost.
        _answer(ghost_request(scene.scenario, scene.view))
    with _playing_on_demand():
        return snapshot_of(scene, known=_RESULTS_BY_REQUEST)


def _snapshot(scene):
    """A scene's snapshot. Beats that only move the cursor share one run."""
    if scene.view.game:  # A game has a cursor of its own.
        return _computed(scene)
    return _computed(replace(scene, cursor=START)).at(scene.cursor)


class Shown:
    """A page, found by its title."""

    def __init__(self, name, title):
        self._name = name
        self._title = title

    @cached_property
    def written(self):
        (page,) = (page for page in lesson(self._name).pages if page.title == self._title)
        return page

    @property
    def scenario(self):
        return self.written.scenario

    @property
    def means(self):
        return [arm.mean for arm in self.scenario.arms]

    @property
    def kinds(self):
        return [policy.kind for policy in self.scenario.policies]

    def quotes(self, *claims):
        """Check that the page has each claim's figures, which the test then checks on its runs.

        The prose around them is free to change.
        """
        words = " ".join(getattr(self.written, key) for key in (*WORDS, "notes"))
        assert all(figures_in(claim) for claim in claims)
        assert [claim for claim in claims if not _has_figures_of(claim, words)] == []

    def credits(self, *sources):
        """Check that the page names its sources, word for word."""
        words = " ".join(getattr(self.written, key) for key in (*WORDS, "notes"))
        assert [source for source in sources if source not in words] == []

    def after(self, beats):
        return _snapshot(self.written.scene(beats))

    def clicked(self, clicks):
        return self.after(self.written.stops[clicks])

    def lit(self, clicks):
        """The names of the curves that stand out after so many clicks."""
        return [mark.label for mark in chart_of(self.clicked(clicks)).numbered if not mark.is_faded]

    def live(self, snapshot):
        """The live numbers that the words quote, by name."""
        numbers = Words(self.written, "short", 0).at(snapshot).numbers
        return {name: float(text.replace(",", "")) for name, text in numbers}

    @cached_property
    def first(self):
        return self.after(0)

    @cached_property
    def last(self):
        return self.after(len(self.written.steps))

    @property
    def results(self):
        return self.first.result.value

    def result_alone(self, position):
        """One policy's summary over the page's own runs. The other policies are not played."""
        policy = self.scenario.policies[position]
        (summary,) = compare(replace(self.scenario, policies=[policy]))
        return summary

    @cached_property
    def chart(self):
        return chart_of(self.first)

    def curve(self, label):
        (curve,) = (curve for curve in self.chart.curves if curve.label == label)
        return curve

    @property
    def bounds(self):
        """Those drawn, by id, at the horizon. Each must apply."""
        evaluations = [entry.evaluation for entry in self.chart.bounds]
        assert all(evaluation.applies for evaluation in evaluations)
        return {evaluation.bound.id: evaluation.at_horizon for evaluation in evaluations}

    @cached_property
    def coverage(self):
        return Coverage(self.first)


class Pages:
    """`@on("Title")` gives a test that page, as its argument `page`."""

    def __init__(self, name):
        self._name = name
        self._tested = []

    def __call__(self, title):
        self._tested.append(title)
        return pytest.mark.parametrize("page", [Shown(self._name, title)], ids=[self._name])

    def untested(self):
        return [page.title for page in lesson(self._name).pages if page.title not in self._tested]


def about(summary, value, slack=0.0):
    """Whether a quoted mean regret suits these runs: within `slack` and two standard errors."""
    return abs(summary.regret_mean - value) <= slack + 2 * summary.regret_se


def clearly_below(one, other):
    """By three standard errors of the runs' own differences, so that it is not this seed's luck."""
    differences = other.final_regret - one.final_regret
    return differences.mean() > 3 * differences.std(ddof=1) / len(differences) ** 0.5


def mean_at(summary, *rounds):
    return np.array([summary.mean_curve[summary.rounds.tolist().index(t)] for t in rounds])
