"""Sweeps, what-if, ghosts and tables of rounds, with features and contexts."""

import csv
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.cli import main
from bandit_explorer.experiments.sweep_parameters import (
    sweep_parameter,
    sweep_parameters,
    usual_sweep,
)
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.difference import differences, in_short
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from tests.oracles import plain_contexts
from tests.support.contexts import DRAWN, FORMS, LINEAR, TABLE, with_context

pytestmark = pytest.mark.filterwarnings("ignore::bandit_explorer.AssumptionWarning")
ON_TABLE = FORMS["a table"]


def edited(scenario, position, **fields):
    return scenario.with_arm(position, replace(scenario.arms[position], **fields))


@pytest.mark.parametrize(
    ("scenario", "path", "at"),
    [
        (LINEAR, "theta.2", lambda v: replace(LINEAR, theta=[0.5, v])),
        (LINEAR, "arms.3.features.1", lambda v: edited(LINEAR, 2, features=[v, 1])),
        (ON_TABLE, "arms.1.weights.2", lambda v: edited(ON_TABLE, 0, weights=[0.5, v])),
        (ON_TABLE, "arms.2.means.4", lambda v: edited(ON_TABLE, 1, means=[0.1, 0.9, 0.3, v])),
        (ON_TABLE, "arms.3.mean", lambda v: edited(ON_TABLE, 2, mean=v)),
        (
            ON_TABLE,
            "context.rows.4.2",
            lambda v: replace(ON_TABLE, context=be.Context(rows=[*TABLE[:3], [0.5, v]])),
        ),
        (
            FORMS["drawn"],
            "context.draw.1",
            lambda v: replace(FORMS["drawn"], context=be.Context(draw=[v, *DRAWN.draw[1:]])),
        ),
    ],
)
def test_a_sweep_has_the_regret_of_each_scenario_by_itself(scenario, path, at):
    values = [0.8, 1.2] if path == "context.draw.1" else [0.1, 0.3]
    result = be.sweep(scenario, path, values, runs=4, workers=1)
    expected = [be.compare(at(value), 4, workers=1)[0].regret_mean for value in values]
    assert expected[0] != expected[1]
    assert result.regret_mean[:, 0].tolist() == expected


@pytest.mark.parametrize("path", ["gap", "arms.1.mean", "theta.3", "theta.0", "context.draw.2"])
@pytest.mark.parametrize("scenario", [LINEAR, FORMS["drawn"]], ids=["theta", "context"])
def test_a_sweep_refuses_what_cannot_be_set(scenario, path):
    with pytest.raises(be.BanditError, match=r"is no number|the gap cannot be set"):
        be.sweep(scenario, path, [0.1], runs=1, workers=1)


def test_a_usual_sweep_keeps_a_coins_mean_in_range():
    sweep = usual_sweep(ON_TABLE, "arms.1.weights.2")
    assert (sweep.start, sweep.stop, sweep.points) == (-0.5, 0.5, 11)


def test_a_long_list_is_not_listed_whole_but_can_all_be_swept():
    arms = [be.Gaussian(means=range(5000)), be.Gaussian(0)]
    scenario = with_context(be.Context(rows=5000), arms)
    assert len(sweep_parameters(scenario)) < 250
    assert sweep_parameter(scenario, "arms.1.means.5000").value == 4999


@pytest.mark.parametrize(
    ("scenario", "path"), [(LINEAR, "theta.2"), (FORMS["three rows"], "arms.3.means.3")]
)
def test_what_if_offers_what_gives_the_means_unless_they_are_hidden(scenario, path):
    def offered(**options):
        scene = Scene(scenario, Cursor(5), ViewState(**options))
        return [each.path for each in what_if.offered(scene)]

    assert offered() == ["policies.1.f", "horizon", path, "seed"]
    assert offered(means_hidden=True, what_if=(path, "horizon")) == ["horizon"]


@pytest.mark.parametrize(
    ("old", "new", "label"),
    [
        (LINEAR, replace(LINEAR, theta=[0.4, 0.1]), "before: θ = (0.5, 0.25)"),
        (LINEAR, edited(LINEAR, 0, features=[1, 1]), "before: Arm 1, Features = (1, 0)"),
        (ON_TABLE, edited(ON_TABLE, 0, weights=[0.6, 0]), "before: Arm 1, Weights = (0.5, 0.4)"),
    ],
)
def test_a_ghost_is_labelled_by_the_edit_unless_means_are_hidden(old, new, label):
    assert in_short(differences(old, new)).label == label
    assert in_short(differences(old, new, means_hidden=True)).label == "before"


def test_other_contexts_are_a_difference_and_other_labels_are_none():
    def with_fields(**fields):
        return replace(ON_TABLE, context=replace(ON_TABLE.context, **fields))

    shuffled = differences(ON_TABLE, with_fields(order="shuffled"))
    assert in_short(shuffled).label == "before: other contexts"
    assert differences(ON_TABLE, with_fields(labels=list("abcd"))) == []


@pytest.mark.parametrize("form", ["drawn", "a table", "three rows"])
def test_a_table_of_rounds_has_each_rounds_context(qapp, tmp_path, form):
    scenario = FORMS[form]
    be.save_figure(scenario, tmp_path / "a.csv", view="arms", rounds="1:9")
    lines = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))[::3]
    if scenario.context.rows:
        rows = plain_contexts.rows_of(scenario, 1)[:9]
        assert [int(line["context_row"]) - 1 for line in lines] == rows
    if form == "three rows":
        assert [line["context_label"] for line in lines] == [("a", "'=b", "c")[r] for r in rows]
        assert "context_1" not in lines[0]
    else:
        second = [context[1] for context in plain_contexts.contexts_of(scenario, 1)[:9]]
        assert [float(line["context_2"]) for line in lines] == pytest.approx(second)


def test_the_run_command_ends_each_line_with_its_context(tmp_path, capsys):
    be.save(replace(FORMS["a table as given"], horizon=5), tmp_path / "a.toml")
    main(["run", str(tmp_path / "a.toml")])
    heading, *lines = (line.split(",")[-4:] for line in capsys.readouterr().out.splitlines())
    assert heading == ["context_row", "context_label", "context_1", "context_2"]
    assert [line[1] for line in lines] == ["Row 1", "Row 2", "Row 3", "Row 4", "Row 1"]
    assert [list(map(float, line[2:])) for line in lines] == [*TABLE, TABLE[0]]


def test_a_latex_table_has_a_line_for_each_rounds_context(qapp, tmp_path):
    be.save_figure(FORMS["a table as given"], tmp_path / "a.tex", view="arms", rounds="2:2")
    line = r"\multicolumn{7}{l}{context: {Row 2} ($1.000$, $-0.500$)} \\"
    assert line in (tmp_path / "a.tex").read_text()
