"""Logs of events, in which one visitor has several rows."""

import pytest

from bandit_explorer import BanditError
from tests.support.tables import as_text, read, summary

VIEWS = [(visitor, "old" if visitor < 5 else "new", "view") for visitor in range(1, 7)]
CLICKS = [(1, "old", "click"), (5, "new", "click")]
LAYOUT = {"arm": "page", "reward": "event", "win": "click"}


def log(*rows, heading="visitor"):
    return as_text([(heading, "page", "event"), *rows])


def test_a_visitor_counts_once_however_often_they_click():
    found = read(log(*VIEWS, *CLICKS, *CLICKS), unit="visitor", **LAYOUT)
    assert summary(found) == [("old", 4, 1 / 4), ("new", 2, 1 / 2)]
    by_row = read(log(*VIEWS, *CLICKS), unit="row", **LAYOUT)
    assert summary(by_row) == [("old", 5, 1 / 5), ("new", 3, 1 / 3)]


@pytest.mark.parametrize(
    ("heading", "more"), [("visitor", 0), ("Gast", 0), ("user_id", 1500), ("email", 1500)]
)
def test_a_log_of_events_is_asked_about(heading, more):
    others = [(100 + n, "old", "view") for n in range(more)]
    with pytest.raises(BanditError, match=f"unit: the same '{heading}' has rows with and without"):
        read(log(*VIEWS, *others, *CLICKS, heading=heading), **LAYOUT)


def test_three_visitors_under_any_heading_are_asked_about():
    rows = [(1, "old", "view"), (1, "old", "click"), (2, "old", "view"), (3, "new", "click")]
    with pytest.raises(BanditError, match="unit: the same 'kunde'"):
        read(log(*rows, heading="kunde"), **LAYOUT)
    assert (
        "though 'kunde' repeats"
        in read("kunde,ad,y\n1,A,0\n1,A,1\n2,A,0\n3,B,1", arm="ad", reward="y").notices[0]
    )


def test_a_visitor_who_strays_to_another_arm_hides_no_log_of_events():
    rows = [(n, "AB"[n % 2], event) for n in range(20) for event in ("view", "click")]
    with pytest.raises(BanditError, match="unit: the same 'email'"):
        read(log(*rows, (0, "B", "view"), heading="email"), **LAYOUT)


def test_values_that_repeat_across_the_arms_are_no_units():
    rows = [
        (age, page, event) for age in range(20, 40) for page in "AB" for event in ("view", "click")
    ]
    found = read(log(*rows, heading="age"), **LAYOUT)
    assert (summary(found), found.notices) == ([("A", 40, 0.5), ("B", 40, 0.5)], [])


def test_a_row_for_each_visitor_needs_no_unit():
    found = read(log(*VIEWS[1:4], VIEWS[5], *CLICKS), **LAYOUT)
    assert (summary(found), found.notices) == ([("old", 4, 1 / 4), ("new", 2, 1 / 2)], [])


def test_a_kind_of_visitor_is_no_unit():
    rows = [("new" if visitor % 2 else "returning", *rest) for visitor, *rest in VIEWS + CLICKS]
    found = read(log(*rows), **LAYOUT)
    assert (summary(found), found.notices) == ([("old", 5, 1 / 5), ("new", 3, 1 / 3)], [])


def test_a_visitors_amounts_are_summed_in_each_arm():
    text = "user,ad,paid\n1,A,2\n1,A,3\n2,A,1\n2,B,4\n,B,9\n3,B,0"
    found = read(text, unit="user")
    assert summary(found) == [("A", 2, 3), ("B", 2, 2)]
    assert found.notices == [
        "1 row left out (row 6): no 'user'.",
        "Each 'user' is one observation, which pays the sum of its rows.",
        "'user' has 1 value in more than one arm, counted in each.",
    ]
    assert "though 'user' repeats" in read(text).notices[0]


def test_visitors_who_paid_nothing_are_not_dropped_unasked():
    text = "user,ad,paid\n1,A,\n1,A,6\n2,A,\n3,B,\n3,B,4"
    with pytest.raises(BanditError, match="empty: 'paid' is empty in 3 rows"):
        read(text, unit="user")
    assert summary(read(text, unit="user", empty="zero")) == [("A", 2, 3), ("B", 1, 4)]
