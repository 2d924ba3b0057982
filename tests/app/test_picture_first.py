"""The plot's share of the screen, the levels of detail, and nothing in the picture's way."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QStyle, QStyleOptionButton

from bandit_explorer import Uniform, load
from bandit_explorer.io import library
from bandit_explorer.model.scenario import example
from tests.support.exports import export, fill, save_as, words
from tests.support.lecturer import click, dialogs, press
from tests.support.samples import COURSE_EXAMPLE, alone, coins


@pytest.mark.parametrize("name", [None, "easy", "close-call", "unlucky-start"])
@pytest.mark.usefixtures("new_windows")
def test_the_first_screen_has_a_worse_estimate_win_on_its_bonus(launch, name):
    user = launch(load(name) if name else example(), halfway=False)
    state = user.arms.snapshot.state
    assert state.estimates[state.arm - 1] < state.estimates.max()
    assert "has a worse estimate" in user.read(user.arms)
    assert {"index", "estimate", "true mean"} <= set(user.texts(user.arms))


def test_a_policy_with_no_bonus_opens_halfway(launch):
    assert launch(alone(Uniform(), coins(0.2, 0.6), 80), halfway=False).cursor == (40, "draw")


@pytest.mark.parametrize("keys", [[], ["X"], ["M"], ["M", "Shift+X"], ["M", "X"], ["Shift+H"]])
def test_the_side_panels_chart_has_most_of_half_the_height(launch, keys):
    user = launch(replace(load(COURSE_EXAMPLE), horizon=100))
    user.press(*keys)
    assert user.chart.places.axes.height >= 0.45 * 720


def test_many_runs_start_with_the_means_and_one_bound(launch):
    user = launch(replace(load(COURSE_EXAMPLE), horizon=100, runs=20))
    roles = [mark.role for mark in user.chart.drawing.chart.labelled]
    assert roles == ["policy", "policy", "bound"]
    user.press("Shift+X")
    roles = [mark.role for mark in user.chart.drawing.chart.labelled]
    assert roles == ["policy", "band", "quantile", "run", "policy", *["bound"] * 3]


def test_a_curves_name_stands_at_its_end(user):
    user.press("E", "C")  # The axis then runs to the horizon, which leaves room beside the curves.
    seen = user.chart.grab().toImage()
    for mark in user.chart.drawing.chart.curves:
        end = user.point(user.chart, 499, mark.after(np.array([499]))[0])
        beside = seen.copy(QRect(end + QPoint(14, -40), end + QPoint(110, 40)))
        colours = {beside.pixelColor(x, y).name() for x in range(96) for y in range(80)}
        theme = user.chart.metrics.theme
        assert theme.legible(theme.policy(mark.position)) in colours


def test_one_key_goes_through_the_levels_of_detail(user):
    def has(text):
        return text in user.read(user.arms)

    assert (has("+ bonus"), user.arms.places.has_formula) == (True, True)
    user.press("F5")
    pulls = user.arms.snapshot.state.pulls[1]
    assert (has("+ bonus"), has(f"{pulls} pulls"), user.arms.places.has_formula) == (
        False,
        True,
        False,
    )
    user.press("Z")
    assert (has("+ bonus"), user.arms.places.has_formula) == (True, False)
    user.press("Z")
    assert (has("Hoeffding UCB"), user.arms.places.has_formula) == (True, True)
    user.press("Z")
    assert not has("+ bonus")


@pytest.mark.parametrize("presenting", [False, True])
def test_a_toast_covers_nothing(user, presenting):
    window = user.window
    user.press(*["F5"] * presenting)
    plots = window.plot_area.geometry()
    user.press("Z")

    def place(widget):
        return QRect(widget.mapTo(window, QPoint()), widget.size())

    assert (window.toast.isVisible(), window.plot_area.geometry()) == (True, plots)
    assert window.toast.width() >= window.toast.sizeHint().width()
    assert window.rect().contains(place(window.toast))
    others = [window.plot_area, window.transport.timeline, window.welcome.start]
    assert not any(place(o).intersects(place(window.toast)) for o in others if o.isVisible())


def test_checkboxes_grow_with_the_type(launch):
    def side(user):
        box, option = user.window.regret.bounds.rows["slides-gap"].tick, QStyleOptionButton()
        box.initStyleOption(option)
        return (
            box.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, box).height()
        )

    assert side(launch(size=(2560, 1440))) > 1.6 * side(launch())


def test_the_tour_has_no_editing_controls_in_the_way(launch):
    user = launch(library.built_in("tour"))
    panel = user.window.lesson_commands.panel
    shown = [key for key, button in panel.buttons.items() if button.isVisible()]
    assert (shown, panel.form.isVisible()) == (
        ["retreat", "advance", "present", "close-lesson"],
        False,
    )
    assert user.window.setup.visibleRegion().isEmpty()
    click(panel.buttons["advance"])
    assert user.window.lesson_player.place == 1
    click(panel.editing)
    assert panel.buttons["delete-page"].isVisible()


def test_the_export_dialog_sets_detail_scale_and_bounds(user, tmp_path):
    def save(dialog):
        fill(dialog, format="PDF", detail="The picture", scale="Divided by ln t")
        for key in ("slides-gap", "trivial"):
            click(dialog.choices.bounds.fields[key].box)
        save_as(dialog, path)

    path = tmp_path / "a.pdf"
    with dialogs(save):
        press("Ctrl+E")
    said = words(path)
    assert [text in said for text in ("Regret / ln t", "Worst arm")] == [True] * 2
    assert [text in said for text in ("+ bonus", "Gap bound")] == [False] * 2
    export(path := tmp_path / "b.pdf")  # the next starts from the screen again
    said = words(path)
    assert [text in said for text in ("+ bonus", "Gap bound", "/ ln t")] == [True, True, False]


@pytest.mark.parametrize("keys", [["X"], ["Shift+H"], ["X", "E"], ["Shift+H", "E", "F5"]])
def test_curves_too_many_for_labels_get_a_legend_and_keep_their_plot(launch, keys):
    user = launch(replace(load("many-arms"), horizon=300))
    user.press(*keys)
    assert user.chart.places.labels.has_legend
    assert user.chart.places.axes.height >= 0.45 * user.window.height()


def test_indices_that_are_nearly_level_get_the_digits_that_tell_the_leader(launch):
    user = launch(replace(load("rare-clicks"), horizon=3000))
    user.go_to(3000)
    first, second = sorted(user.arms.snapshot.state.indices)[:-3:-1]
    assert f"{first:.3f}" == f"{second:.3f}"
    shown = {text for text in user.texts(user.arms) if text.endswith("%")}
    assert any(
        {f"{first:.{n - 2}%}", f"{second:.{n - 2}%}"} <= shown
        for n in (4, 5)
        if round(first, n) > round(second, n)
    )
