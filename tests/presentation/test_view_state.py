"""An option's one declaration reaches files, flags and menus; and positions follow their parts."""

from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.app.actions import MENUS
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.presentation import figure_request
from bandit_explorer.presentation.view.state import OPTIONS, TICKS, ViewState
from tests.support.samples import coins

THREE = be.Scenario(
    arms=coins(0.2, 0.5, 0.8), policies=[be.Ucb1(), be.Ucb1(), be.Moss()], horizon=9
)
# What a person writes after the flag, and the field's value then.
TYPED = {
    "run": ("--run 4", 4),
    "policy": ("--policy 3", 2),
    "beside": ("--beside 2", 1),
    "arm": ("--arm 3", 2),
    "epsilon": ("--epsilon 0,25", 0.25),
    "notation": ("--notation book", "book"),
    "means_hidden": ("--no-means", True),
    "follow": ("--follow", True),
}


@pytest.mark.parametrize("name", TYPED)
def test_a_flag_sets_its_field_and_a_figure_keeps_it(tmp_path, name):
    be.save(THREE, file := tmp_path / "a.toml")
    (words, value), figure = TYPED[name], str(tmp_path / "a.png")
    options = ["--size", "200x120", "--metadata", *words.split()]
    assert main(["export", str(file), "-o", figure, *options]) == 0
    assert library.read(figure).view == ViewState(**{name: value})


def test_each_option_with_a_shortcut_is_in_the_menus_once():
    commands = [command for menu in MENUS.values() for command in menu if command.id in TICKS]
    assert sorted(command.id for command in commands) == sorted(TICKS)
    assert all(c.text == OPTIONS[TICKS[c.id]].parameter.label and c.toggles for c in commands)


@pytest.mark.parametrize(
    ("group", "removed", "expected"),
    [
        ("policies", 0, {"policy": 1, "beside": 0, "arm": 1}),  # the equal twin of the one beside
        ("policies", 1, {"policy": 1, "beside": None, "arm": 1}),
        ("policies", 2, {"policy": 1, "beside": None, "arm": 1}),
        ("arms", 0, {"policy": 2, "beside": 1, "arm": 0}),
        ("arms", 1, {"policy": 2, "beside": 1, "arm": None}),
        ("arms", 2, {"policy": 2, "beside": 1, "arm": 1}),
    ],
)
def test_positions_follow_a_removal(group, removed, expected):
    view = ViewState(policy=2, beside=1, arm=1, highlight_arm=1)
    expected = expected | {"highlight_arm": expected["arm"]}
    assert view.following(THREE, THREE.without(group, removed)).positions == expected


def test_positions_follow_an_insertion():
    fewer = THREE.without("policies", 0).without("arms", 1)
    view = ViewState(policy=0, beside=1, arm=1).following(fewer, THREE)
    assert view.positions == {"policy": 1, "beside": 2, "arm": 2, "highlight_arm": None}


def test_an_arm_beyond_a_pasted_list_is_dropped():
    pasted = replace(THREE, arms=coins(0.1, 0.9))
    assert [ViewState(arm=k).following(THREE, pasted).arm for k in (1, 2)] == [1, None]


def test_a_flag_with_a_hyphen_reaches_its_field(tmp_path, monkeypatch):
    monkeypatch.setitem(OPTIONS, "widen", replace(OPTIONS["widen"], flag="wide-axis"))
    monkeypatch.setattr(
        figure_request, "CHOICES", {*figure_request.CHOICES, OPTIONS["widen"].keyword}
    )
    figure = str(tmp_path / "a.png")
    flags = ["--size", "200x120", "--metadata", "--no-wide-axis"]
    assert main(["export", "easy", "-o", figure, *flags]) == 0
    assert library.read(figure).view.widen is False
