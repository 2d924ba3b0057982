"""Labelled tables and replayed tables, as contexts."""

import random
from statistics import fmean, pstdev

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.tables.contexts import labelled, whole_columns
from tests.support.fuzzing import EFFORT
from tests.support.tables import as_text, imported, patients

SMALL = "age,city,dose\n20,Rome,low\n40,Oslo,high\n60,Rome,low\n?,,low\n"


def columns(found):
    context = found.scenario.context
    return dict(zip(context.names, context.table.array.T.tolist(), strict=True))


def arms(found):
    return {arm.name: list(arm.means) for arm in found.scenario.arms}


def with_column(heading, cells):
    rows = patients(len(cells))
    return as_text([[cell, *row] for cell, row in zip([heading, *cells], rows, strict=True)])


def test_numbers_are_standardised_and_words_become_indicators():
    found = imported(SMALL, label="dose")
    assert columns(found) == {
        "constant": [1, 1, 1, 1],
        "age": [-1.224745, 0, 1.224745, 0],  # √(3/2), and the mean for the missing one
        "city = Oslo": [0, 1, 0, 0],
        "city = Rome": [1, 0, 1, 0],
    }
    assert arms(found) == {"high": [0, 1, 0, 0], "low": [1, 0, 1, 1]}
    assert (found.observations, found.means) == ([1, 3], [0.25, 0.75])
    assert found.notices == [
        "Only one row has each of these labels: 'high'.",
        "Standardised to mean 0 and sd 1: 'age'.",
        "Each word became an indicator: 'city'.",
        "A constant was added, which makes 4 features.",
        "1 missing cell counted as the column's mean: 'age'.",
        "1 missing cell set none of the column's indicators: 'city'.",
    ]
    assert found.scenario.policy_labels == ("LinUCB", "Always low")


def test_a_sorted_table_is_shuffled_and_lin_ucb_beats_the_commonest_label():
    header, *rows = patients(300)
    rows.sort(key=lambda row: row[-1])
    found = imported(as_text([header, *rows]), label="dose")
    learner, baseline = be.simulate(found.scenario)
    seen = learner.context_rows_in(np.arange(1, 301)).tolist()
    assert sorted(seen) == list(range(300)) != seen
    names = [arm.name for arm in found.scenario.arms]
    pulls = zip(learner.arms, seen, strict=True)
    right = [float(names[arm - 1] == rows[row][-1]) for arm, row in pulls]
    assert learner.rewards.tolist() == right
    assert baseline.rewards.sum() == max(found.observations) < sum(right)


def test_a_long_table_keeps_its_rows_and_gets_a_shorter_horizon(monkeypatch):
    monkeypatch.setattr(labelled, "_LONGEST_HORIZON", 3)
    found = imported(SMALL, label="dose")
    assert (found.scenario.horizon, found.scenario.context.row_count) == (3, 4)
    assert found.notices[-1].startswith("A run sees 3 of the 4 rows.")


def test_what_a_column_holds_is_decided_on_all_its_rows():
    late = [""] * 1100 + [1, 3] * 50
    found = imported(with_column("late", late), label="dose", features=("late",))
    assert columns(found)["late"][-3:] == [1, -1, 1]


@pytest.mark.parametrize(
    ("heading", "cells", "reason"),
    [
        ("PassengerId", [7 * n % 61 for n in range(60)], "ids"),
        ("", range(60), "ids"),
        ("case", range(1000, 1180, 3), "ids"),
        ("seen", [f"2020-01-{1 + n % 28:02}" for n in range(60)], "dates"),
        ("name", [f"Mr {chr(65 + n % 26)}{chr(97 + n // 26)}" for n in range(60)], "too many"),
        ("height", [f"{150 + n / 2} cm" for n in range(60)], "take the units out"),
        ("ward", [4] * 60, "only one value"),
        ("ward", ["east"] * 60, "only one value"),
        ("note", ["NA"] * 60, "empty"),
    ],
)
def test_a_column_that_is_no_feature_is_left_out_with_a_notice(heading, cells, reason):
    found = imported(with_column(heading, list(cells)), label="dose")
    assert found.features == (2, 3, 4)
    assert f"Not used as features ({reason}" in found.notices[0]


def test_a_column_that_is_named_is_used_though_it_looks_like_ids():
    found = imported(with_column("id", range(60)), label="dose", features=("weight", "id"))
    assert list(columns(found)) == ["constant", "weight", "id"]
    assert columns(found)["id"][0] == pytest.approx(-fmean(range(60)) / pstdev(range(60)))


def test_a_feature_that_gives_the_label_away_gets_a_warning():
    doses = [row[-1] for row in patients(60)[1:]]
    amounts = [{"low": 10, "medium": 30, "high": 60}[dose] + n / 7 for n, dose in enumerate(doses)]
    for cells in (amounts, [dose.upper() for dose in doses]):
        notices = imported(with_column("given", cells), label="dose").notices
        assert sum("alone tells" in notice for notice in notices) == 1
        assert notices[0].startswith("'given' alone tells every row's label")


def test_numeric_labels_are_in_order_and_rows_without_one_are_left_out():
    text = "y,x\n10,1\n2.0,2\nNA,9\n2,3\n10,5\nTotal,20\n\nSource: a survey\n"
    found = imported(text, label="y")
    assert arms(found) == {"2": [0, 1, 1, 0], "10": [1, 0, 0, 1]}
    assert sum("left out" in notice for notice in found.notices) == 3


def test_an_amount_is_cut_into_ranges():
    found = imported("mg,x\n20.9,1\n21,2\n48,4\n49,3\n", label="mg", cuts=(49, 21))
    assert arms(found) == {
        "under 21": [1, 0, 0, 0],
        "21 to under 49": [0, 1, 1, 0],
        "49 or more": [0, 0, 0, 1],
    }
    assert found.notices[0] == "The range above a cut takes the 2 rows at it."


@pytest.mark.parametrize("text", ["1,2,a\n3,4,b\n5,7,a\n", "x,u,a\ny,u,b\nx,v,a\ny,v,a\n"])
def test_a_table_without_a_header_keeps_its_first_row(text):
    found = imported(text, label="3")
    assert found.scenario.horizon == text.count("\n")
    assert "No header was found" in found.notices[0]


def test_lists_with_semicolons_in_the_cells_of_a_comma_table():
    header = "drugs; as listed,age,a,b,c,d,dose\n"
    rows = "x; y,20,1,1,1,1,low\nx; y; z,30,1,1,1,1,high\nx; z,40,1,1,1,1,low\n"
    assert imported(header + rows, label="dose").observations == [1, 2]


def test_a_few_categories_with_a_word_among_them_are_words():
    found = imported(with_column("doors", [2, 3, 4, "5more"] * 15), label="dose")
    assert "doors = 5more" in columns(found)
    assert "'doors' has '5more' among its numbers, so all were read as words." in found.notices


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        (SMALL, {"label": "dos"}, "label: there is no column 'dos'; did you mean 'dose'"),
        (SMALL, {"label": "dose", "features": ("dose",)}, "is the label"),
        (SMALL, {"features": ("age",)}, "also give the label's column"),
        (SMALL, {"label": "dose", "arm": "city"}, "cannot go with arm"),
        (SMALL, {"label": "dose", "top": 2}, "cannot go with label"),
        (SMALL, {"label": "dose", "cuts": (1,)}, "does not hold only numbers"),
        (SMALL, {"label": "age", "cuts": (90,)}, "No row is 90 or more"),
        ("x,y\n1,a\n2,a\n", {"label": "y"}, "'a' in every row"),
        ("x,y\n1,a\n1,b\n", {"label": "y"}, "no column that could be a feature"),
        ("x,y\n1,a\ninf,b\n", {"label": "y"}, "row 3, 'x': 'inf' is too large"),
        ("x;y\n1,250;a\n2,500;b\n", {"label": "y"}, "row 2, 'x': '1,250' may be 1250 or 1.250"),
        (with_column("h", [*range(59), "7kg"]), {"label": "dose"}, "row 61, 'h': '7kg' is not a"),
        (with_column("mg", np.arange(90) / 7), {"label": "mg"}, "cuts: 'mg' has 90 different"),
        (with_column("n", [f"p{n}" for n in range(90)]), {"label": "n"}, "90 different values"),
        (
            with_column("n", [f"p{n}" for n in range(300)]),
            {"label": "dose", "features": ("n",)},
            r"301 features .* limit is 200; choose fewer columns \('n' gives 300\)",
        ),
        ("A,B\n1,2\n3,\n", {"replay": True}, "empty: row 3, 'B' is empty"),
    ],
    ids=range(16),
)
def test_refusals(text, options, problem):
    with pytest.raises(BanditError, match=problem):
        imported(text, **options)


@pytest.mark.parametrize("options", [{"label": "B"}, {"replay": True}])
def test_too_many_rows_are_refused(monkeypatch, options):
    monkeypatch.setattr(whole_columns, "MAX_ROWS", 5)
    assert imported("A,B\n" + "2,0\n3,1\n" * 2 + "4,1\n", **options).scenario.horizon == 5
    with pytest.raises(BanditError, match="limit of 5 rows"):
        imported("A,B\n" + "2,0\n3,1\n" * 3, **options)


@pytest.mark.parametrize("cells", [(0, 1), (0.25, 0.5, 1), (-3.5, 0, 12)])
def test_a_replay_pays_row_t_in_round_t(cells):
    table = np.random.default_rng(1).choice(cells, (700, 3))
    rows = [[day, *row] for day, row in enumerate(table.tolist(), 1)]
    found = imported(as_text([["day", "A", "B", "C"], *rows]), wide=True, replay=True)
    for trace in be.simulate(found.scenario, run=2):
        assert trace.rewards.tolist() == table[np.arange(700), trace.arms - 1].tolist()
    assert trace.rewards.sum() == table.sum(axis=0).max()


@pytest.mark.parametrize(("empty", "paid"), [("skip", [2, 6]), ("zero", [2, 0, 6])])
def test_empty_cells_of_a_replay(empty, paid):
    found = imported("A,B\n1,2\n3,\n5,6\n", wide=True, replay=True, empty=empty)
    assert arms(found)["B"] == paid
    assert len(found.notices) == 1


def test_a_dict_of_columns_gives_what_its_text_gives():
    frame = {"age": [20, 40.0, 60, None], "city": ["Rome", "Oslo", "Rome", None]}
    with pytest.warns(
        UserWarning, match="Standardised|indicator|constant|missing|Only one"
    ) as warnings:
        scenario = be.import_table(frame | {"dose": ["low", "high", "low", "low"]}, label="dose")
    found = imported(SMALL, label="dose")
    assert scenario == found.scenario
    assert [str(warning.message) for warning in warnings] == found.notices


def test_fuzzed_tables_are_refused_or_give_a_scenario_that_can_be_saved(tmp_path):
    odd = ["", "?", "NA", "-", "inf", "nan", "1e308", "1e-320", "1,250", "2,5", "$3", "€4", "Total"]
    odd += ["dose", "\x00", "\u200b", "é" * 300, "=1+1", "0", "-0", "yes", "2020-01-01", '"', " "]
    choices = [{"label": "dose"}, {"label": 1}, {"label": 1, "cuts": (50,)}, {"replay": True}]
    choices += [{"label": 4, "features": (1, 3)}, {"replay": True, "empty": "skip"}]
    chance = random.Random(3)
    made = 0
    for _ in range(150 * EFFORT):
        rows = patients(chance.choice([1, 2, 5, 30]))
        for _ in range(chance.choice([1, 3, 30])):
            chance.choice(rows)[chance.randrange(4)] = chance.choice(odd)
        try:
            scenario = imported(as_text(rows), **chance.choice(choices)).scenario
        except BanditError:
            continue
        made += 1
        assert document_file.from_text(document_file.text_of(scenario), tmp_path) == scenario
    assert made > 30
