import re
from math import inf, nan

import pytest

from bandit_explorer import BanditError
from bandit_explorer.base.typed_numbers import (
    as_typed,
    brief,
    distinguishing_decimals,
    fixed,
    parse_number,
)


@pytest.mark.parametrize(
    "text", ["0.8", "0,8", " .8 ", "+0.8", "80%", "80 %", "4/5", "8E-1", "0,800", "０．８"]
)
def test_spellings_of_a_fraction(text):
    assert parse_number(text) == 0.8


@pytest.mark.parametrize(
    "text", ["10000", "1e4", "10^4", "10⁴", "10,000", "10.000", "10 000", "10\u202f000", "10'000"]
)
def test_spellings_of_a_whole_number(text):
    assert parse_number(text, whole=True) == 10_000


@pytest.mark.parametrize(
    ("text", "value"),
    [("−0,5", -0.5), ("10⁻³", 0.001), ("-2^2", -4), ("9223372036854775807", 2**63 - 1)],
)
def test_signs_and_long_integers_are_kept(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "needs a number"),
        ("nan", "not a number"),
        ("1.2.3", "not a number"),
        ("1/0", "not a finite number"),
        ("10^999", "not a finite number"),
        ("1,250", "type 1250 or 1.250"),
    ],
)
def test_a_bad_number_is_refused(text, message):
    with pytest.raises(BanditError, match=re.escape(message)):
        parse_number(text)


def test_a_percentage_is_the_number_that_its_decimal_is():
    assert [parse_number(text) for text in ("1.1%", "0.7%", "5.6%")] == [0.011, 0.007, 0.056]


def test_parameters_are_shown_in_their_shortest_form():
    values = [1000, 1000.0, 0.1 + 0.2, 1e-6, 0.0]
    assert [as_typed(value) for value in values] == ["1000", "1000", "0.3", "1e-6", "0"]


def test_measurements_keep_their_decimals():
    values = [0.5, -1.237, -0.001, inf, -inf, nan]
    assert [fixed(value, 2) for value in values] == ["0.50", "−1.24", "0.00", "∞", "−∞", "–"]


def test_labels_have_about_three_digits():
    values = [0.7, 18.44, 99.99, -12345.2, 2.5e9, 1e10, -0.0, 1.234e-7, inf]
    expected = ["0.7", "18.4", "100", "−12,345", "2.5e9", "1e10", "0", "1.23e-7", "∞"]
    assert [brief(value) for value in values] == expected


@pytest.mark.parametrize(
    ("values", "decimals"),
    [
        ([1.7, 1.3, 1.301], 2),
        ([0.8216, 0.8244], 3),
        ([0.5, 0.5], 2),
        ([0.50001, 0.5], 4),
        ([float("inf"), 1], 2),
    ],
)
def test_just_enough_digits_tell_the_leader_from_the_rest(values, decimals):
    assert distinguishing_decimals(values, 2, 4) == decimals


def test_sums_that_differ_only_by_rounding_read_alike():
    assert brief(12.450000000000022) == brief(12.449999999999996)
