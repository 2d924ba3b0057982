"""Runs the built-in pages as they are written, each experiment once, and quotes their words."""

from functools import cache, cached_property

import numpy as np
import pytest

from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import WORDS
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.charts.coverage import Coverage
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.compute import snapshot_of

lesson = cache(library.built_in)
_RESULTS = {}


class Shown:
    """A page, found by its title."""

    def __init__(self, name, title):
        self._name, self._title = name, title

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

    def says(self, *phrases):
        """The checks that follow are of these words, and must change with them."""
        words = " ".join(getattr(self.written, key) for key in (*WORDS, "notes"))
        assert [phrase for phrase in phrases if phrase not in words] == []

    def after(self, beats):
        return snapshot_of(self.written.scene(beats), known=_RESULTS)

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
        self._name, self._tested = name, []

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
