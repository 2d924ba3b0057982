"""The digits of a measured mean in a label."""

from math import nan

import pytest

from bandit_explorer.presentation.charts.digits import MeasuredMean


@pytest.mark.parametrize(
    ("mean", "error", "text"),
    [
        (57.61, 0.27, "57.6 ± 0.3"),
        (57.61, 2.7, "58 ± 3"),
        (57.612, 0.027, "57.6"),
        (12345.6, 120.4, "12,346 ± 120"),
        (-1.234, 0.098, "−1.2 ± 0.1"),
        (-0.002, 0.02, "0.00 ± 0.02"),
        (0.5, 0, "0.5"),
        (0.12345, nan, "0.123"),
        (2.5e9, 1e7, "2.5e9"),
        (nan, nan, "–"),
    ],
)
def test_three_digits_at_most_and_none_beyond_the_errors_first(mean, error, text):
    assert MeasuredMean(mean, error).text() == text


def test_a_rate_is_written_in_percent():
    assert MeasuredMean(0.01056, 0.00005).text(percent=True) == "1.06%"
    assert MeasuredMean(0.804, 0.009).text(percent=True) == "80.4% ± 0.9%"
    assert MeasuredMean(0.804, 0.009).bare_text(percent=True) == "80.4%"


def test_means_that_differ_get_the_digits_that_tell_them_apart():
    means = [MeasuredMean(1000.41, 0.002), MeasuredMean(1000.44, 0.002), MeasuredMean(998.7, 0.002)]
    assert [each.text(other.mean for other in means) for each in means] == [
        "1,000.41",
        "1,000.44",
        "999",
    ]


def test_means_that_differ_by_noise_alone_may_read_alike():
    means = [MeasuredMean(57.61, 0.03), MeasuredMean(57.63, 0.03)]
    assert [each.text(other.mean for other in means) for each in means] == ["57.6", "57.6"]
