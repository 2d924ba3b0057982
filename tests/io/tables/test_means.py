import re

import pytest

from bandit_explorer import BanditError
from bandit_explorer.io.tables.means import is_table_text, read_means


@pytest.mark.parametrize(
    "text",
    [
        "0.1\n0.8\n0.4",
        "0,1\r\n0,8\r\n\r\n0,4\r\n",
        "0,1\t0,8\t0,4\r\n",
        "0.1,0.8,0.4",
        "0.100,0.800,0.400",
        "0,1; 0,8; 0,4",
        "0,1, 0,8, 0,4",
        "[0.1, 0.8, 0.4]",
        "[0.1,0.8,0.4]",
        "(0.1, 0.8, 0.4)",
        "[0.1 0.8\n 0.4]",
        "0.1, 0.8,\n0.4",
        "10 %\n80 %\n40 %",
        "1 / 10\n4 / 5\n2/5",
        "1e-1 8e-1 .4",
        "Mean\n0.1\n0.8\n0.4",
        "c(0.1, 0.8, 0.4)",
        "p <- c(.1,.8,.4)",
        "[1] 0.1 0.8\n[3] 0.4",
        "true_probs = [0.1, 0.8, 0.4]",
        "means = 0.1, 0.8, 0.4",
        "self.p: list[float] = [\n    0.1,  # poor\n    0.8,\n    0.4,\n]",
        "np.array([0.1, 0.8, 0.4])",
        "mu = np.array([0.1, 0.8, 0.4], dtype=float)  # rates",
        "[np.float64(0.1), np.float64(0.8), np.float64(0.4)]",
        "mu = [0.1; 0.8; 0.4];",
        "```python\n[0.1, 0.8, 0.4]\n```",
    ],
)
def test_a_list_gives_an_arm_for_each_value(text):
    assert read_means(text).means == [("", 0.1), ("", 0.8), ("", 0.4)]


@pytest.mark.parametrize(
    "names", [("red", "blue"), ("10 mg", "20 mg"), ("Left coin", "红"), ("Arm 1", "Arm 2")]
)
@pytest.mark.parametrize(
    "form",
    [
        "{a},0.032\n{b},0.5",
        "{a}, 0.032\n{b}, 0.5",
        "{a} 0.032\n{b}   0.5",
        "{a} 0,032\n{b} 0,5",
        "{a}: 0.032\n{b}: 0.5",
        "{a} = 0.032\n{b} = 0.5",
        "{a}: 0.032, {b}: 0.5",
        "{a};0,032\n{b};0,5",
        "{a}\t0.032\r\n{b}\t0.5\r\n",
        "{a}\t3.2%\n{b}\t50 %",
        "{a} 3.2%\n{b} 50 %",
        "Dose\tResponse\n{a}\t0,032\n{b}\t0,5",
        "dose rate\n{a} 0.032\n{b} 0.5",
        "Trial\n\nDose\tResponse\n{a}\t0.032\n{b}\t0.5\nTotal\t0.532",
        ",dose,rate\n0,{a},0.032\n1,{b},0.5",
        "{a}\t{b}\n0.032\t0.5",
        "{{'{a}': 0.032, \"{b}\": 0.5}}",
        'c("{a}" = 0.032, "{b}" = 0.5)',
    ],
)
def test_names_are_kept(form, names):
    a, b = names
    assert read_means(form.format(a=a, b=b)).means == [(a, 0.032), (b, 0.5)]


@pytest.mark.parametrize(
    "text", ["(0.5)\n0.25", "(0.5)\t0.25", "(0.5), 0.25", "a\t(0.5)\nb\t0.25", "a (0,5)\nb 0,25"]
)
def test_a_spreadsheets_negative_is_read_as_one_with_a_notice(text):
    means, (notice,) = read_means(text)
    assert [mean for _, mean in means] == [-0.5, 0.25]
    assert "negative" in notice


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("red,0.3 blue,0.5", ("red", "blue")),
        ("red 0.3 blue 0.5", ("red", "blue")),
        ("A B\n0.3 0.5", ("A", "B")),
        ("10%\t0.3\n20%\t0.5", ("10%", "20%")),
        ("dose\tp\n10\t0.3\n20\t0.5", ("10", "20")),
        ("μ = (0.3, 0.5)", ("", "")),
    ],
)
def test_further_ways_to_name_means(text, names):
    assert read_means(text).means == list(zip(names, (0.3, 0.5), strict=True))


def test_brackets_around_every_value_or_the_only_one_are_not_a_list():
    assert read_means("(0.5)\n(0.25)").means == [("", -0.5), ("", -0.25)]
    assert read_means("(0.5)").means == [("", -0.5)]


@pytest.mark.parametrize("text", ["900,0\t1.250,5", "900\t1\xa0250,5", "a\t900\nb\t1,250.5"])
def test_tabs_leave_no_doubt_about_thousands(text):
    assert [mean for _, mean in read_means(text).means] == [900, 1250.5]


def test_rows_that_are_left_out_have_notices():
    assert read_means("Trial\nDose\tRate\nlow\t0.1\nhigh\t0.5\nTotal\t0.6").notices == [
        "1 row left out (row 1): above the table.",
        "1 row left out (row 5): a row of totals.",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.1\nabc", "value 2: 'abc' is not a number"),
        ("a\t0.1\nb\t\nc\t0.3", "value 2: is missing"),
        ("0.1\t\t0.3", "value 2: is missing"),
        ("1\t0.5\n2\t0.7", "several columns"),
        ("1,0.5\n2,0.7", "several columns"),
        ("1;0,5\n2;0,7", "several columns"),
        ("1 000\n2 000", "several columns"),
        ("1,250\n2,500", "may be 1250 or 1.250"),
        ("1,250.5\n900.0", "thousands separators"),
        ("900,0 1.250,5", "thousands separators"),
        ("1\xa0250,5 900", "thousands separators"),
        ("[[0.1, 0.2], [0.3, 0.4]]", "is not a number"),
        ("np.linspace(0, 1, 5)", "is not a number"),
        ("[0.1] * 3", "is not a number"),
    ],
)
def test_a_paste_that_could_be_misread_is_refused(text, message):
    with pytest.raises(BanditError, match=re.escape(message)):
        read_means(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("arm\treward\nA\t1\nB\t0\nA\t0", True),
        ("ad,clicks,views\nA,40,3756\nB,24,3694", True),
        ("A,B\n0,1\n1,1\n1,0", True),
        ("A\tB\n0.5\t1.5\n0.7\t1.1", True),
        ("arm,reward\n" + "A,1\nB,0\n" * 10_000, True),
        ("A\t0.5\nB\t0.7", False),
        ("Dear all,\nthe lecture, as ever, is at 9.\nYours, Ann", False),
        ("", False),
    ],
    ids=range(8),
)
def test_a_table_is_told_from_a_list_of_means(text, expected):
    assert is_table_text(text) is expected
