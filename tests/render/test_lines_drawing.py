"""What the view `lines` paints, what its marks say, and the files that it is saved as."""

from dataclasses import replace

import pytest

from bandit_explorer import LinThompson, save_figure
from bandit_explorer.base.cursor import Phase
from bandit_explorer.presentation.view.activity import Quiz
from tests.render.painted_arms import snapshot_at
from tests.render.painted_chart import PLACES, PaintedChart
from tests.support.context_scenarios import labelled_table, three_lines, three_rows
from tests.support.contexts import FORMS


def painted(scenario, round=40, phase=Phase.DRAW, place="panel", **view):
    return PaintedChart(snapshot_at(scenario, round, phase, chart="lines", **view), PLACES[place])


def meaning(chart, x, y):
    axes, em = chart.layout.axes, chart.place.em
    return chart.drawing.meaning_at(chart.layout, chart.snapshot, em, axes.x(x), axes.y(y))


@pytest.mark.parametrize("place", PLACES)
def test_no_words_overlap_or_are_cut_off(place):
    sampling = three_lines(policies=[LinThompson()])
    for scenario in (three_lines(), sampling, three_rows(), labelled_table(), *FORMS.values()):
        chart = painted(scenario, place=place)
        words = chart.paint()
        assert words.overlapping_texts() == []
        assert words.texts_outside(chart.place.width, chart.place.height) == []


def test_the_chosen_arms_index_is_written_only_once_it_is_chosen():
    chart = painted(three_lines())
    state = chart.snapshot.state
    assert f"index {state.indices[state.arm - 1]:.2f}" in chart.paint().prose
    assert "index" not in painted(three_lines(), phase=Phase.COMPARE).paint().prose
    asked = painted(three_lines(), phase=Phase.COMPARE, activity=Quiz())
    assert "it picks" not in asked.paint().prose


@pytest.mark.parametrize("scenario", [three_lines(), three_rows()], ids=["lines", "grid"])
def test_hidden_means_are_in_no_word_and_no_tooltip(scenario):
    def all_said(chart):
        x, y = chart.layout.axes.frame
        shares = [(across / 5, up / 25) for across in range(1, 5) for up in range(1, 25)]
        tips = [meaning(chart, x.low + a * x.length, y.low + b * y.length) for a, b in shares]
        return " ".join([chart.paint().prose, *tips])

    secrets = ("best", "which no policy sees" if scenario.context.draw else "Its true mean")
    assert all(secret in all_said(painted(scenario)) for secret in secrets)
    hidden = all_said(painted(scenario, means_hidden=True))
    assert not any(secret in hidden for secret in secrets)


def test_a_tooltip_gives_a_lines_value_at_the_pointer():
    chart = painted(three_lines(), round=1)
    assert "true mean of Arm 3, which no policy sees: 0.800 at age = −0.8" in meaning(
        chart, -0.8, 0.8
    )


@pytest.mark.parametrize("suffix", ["svg", "pdf", "csv", "gif", "html"])
def test_the_coordinate_changes_each_kind_of_file(tmp_path, suffix):
    scenario = replace(labelled_table(horizon=2), policies=three_lines().policies[:1])
    more = {"gif": {"rounds": "1:2", "size": (480, 360)}}.get(suffix, {})
    sizes = set()
    for coordinate in (2, "rows"):
        path = tmp_path / f"{coordinate}.{suffix}"
        save_figure(scenario, path, view="lines", coordinate=coordinate, **more)
        sizes.add(path.stat().st_size)
    assert len(sizes) == 2
