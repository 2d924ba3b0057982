"""The three layouts, the guess among them, and the account of what is left out."""

import re

import pytest

from bandit_explorer import BanditError, Bernoulli
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.rewards import long_scan
from bandit_explorer.io.tables.rewards.starter import starting_scenario
from bandit_explorer.model.bandit.empirical import Empirical
from tests.support.tables import HEADLINES, as_text, click_log, read, summary


def table(text):
    return text.replace(" / ", "\n")


COINS = [("A", 4, 0.25), ("B", 2, 1.0)]
LONG = "A,0 / B,1 / A,1 / A,0 / B,1 / A,0"


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (f"arm,reward / {LONG}", {}),
        (LONG, {}),
        (LONG, {"arm": 1, "reward": "2"}),
        ("Paid,Which / 0,A / 1,B / 1,A / 0,A / 1,B / 0,A", {}),
        ("x,y / A,FALSE / B,TRUE / A,true / A,False / B,yes / A,no", {}),
        (",x,y / 0,A,0 / 1,B,1 / 2,A,1 / 3,A,0 / 4,B,1 / 5,A,0", {}),
        ('"","x","y" / "1","A",0 / "2","B",1 / "3","A",1 / "4","A",0 / "5","B",1 / "6","A",0', {}),
        ('"x" "y" / "1" "A" 0 / "2" "B" 1 / "3" "A" 1 / "4" "A" 0 / "5" "B" 1 / "6" "A" 0', {}),
        ("x,y,, / A,0,,mean / B,1,,0.5 / A,1,, / A,0,, / B,1,, / A,0,,", {}),
        (f"x,2024 / {LONG}", {"arm": "x", "reward": "2024"}),
        ("x,y / A,no / B,yes / A,yes / A,no / B,yes / A,no", {"win": "yes"}),
        ("x y / A 0 / B 1 / A 1 / A 0 / B 1 / A 0", {}),
        ("x,y / A,left / B,Bought / A,bought / A,left / B,bought / A,left", {"win": "bought"}),
        ("x,y,n / A,0,3 / A,1,1 / B,1,2", {"arm": "X", "reward": "y", "weight": "n"}),
        ("x,y,n / A,0,3 / A,1,1 / B,1,2", {"weight": "n"}),
        ("x,clicks,views / A,1,4 / B,2,2", {}),
        ("views,x,ctr,clicks / 4,A,25%,1 / 2,B,100%,2", {}),
        ("x,s,t / A,1,3 / B,2,2 / A,0,1", {"arm": "x", "reward": "s", "out_of": "t"}),
        ("x,s,f / A,1,3 / B,2,0", {"reward": "s", "failures": "f"}),
        ("x,s,f / A,1,1 / B,2,0 / A,,2", {"reward": "s", "failures": "f", "empty": "zero"}),
        ("Participant,A,B / 1,0,1 / 2,1,1 / 3,0, / 4,0,", {"wide": True}),
        (f"advert_id,action / {LONG}", {}),
        ("x,shown,clicked / A,3,1 / B,2,2 / A,1,0", {}),
        ("x,y / A, / B,1 / A,1 / A, / B,1 / A,", {"empty": "zero"}),
        ("A,B / 0,1 / 1,1 / 0, / 0", {"wide": True}),
        (",A,B / 0,0,1 / 1,1,1 / 2,0, / 3,0,", {"wide": True}),
        ("A,z,B / 0,5,1 / 1,5,1 / 0,5, / 0,5,", {"columns": ("A", "B")}),
        ("A,B / miss,hit / hit,hit / miss, / miss,", {"wide": True, "win": "hit"}),
    ],
)
def test_each_layout_gives_the_same_coins(text, layout):
    found = read(table(text), **layout)
    assert summary(found) == COINS
    assert {type(arm) for arm in found.arms} == {Bernoulli}
    assert not [notice for notice in found.notices if "left out" in notice]


def test_a_log_and_its_counts_give_the_same_arms():
    expected = [(arm, views, clicks / views) for arm, clicks, views in HEADLINES]
    header, *rows = click_log()
    assert summary(read(as_text([header, *rows]))) == expected
    assert summary(read(as_text([header, *sorted(rows, key=lambda r: r[1:])]))) == expected
    assert summary(read(as_text([("headline", "clicks", "views"), *HEADLINES]))) == expected


def test_other_rewards_give_empirical_arms_even_where_one_arm_has_only_wins_and_losses():
    found = read(table("shop,stars / A,5 / B,1 / A,2.5 / A,5 / B,0"))
    assert found.arms == [
        Empirical([2.5, 5], [1, 2], name="A"),
        Empirical([0, 1], [1, 1], name="B"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b / 0.5,1.5 / 1.5,2.5", [("a", 2, 1), ("b", 2, 2)]),
        ("arm,pay / 1,2 / 2,5 / 1.0,4", [("1", 2, 3), ("2", 1, 5)]),
        ("0,1,2 / 0.5,1.5,1.5 / 1.5,2.5,4.5", [("0", 2, 1), ("1", 2, 2), ("2", 2, 3)]),
        ("ad,paid / NA,1 / EU,3 / NA,2", [("NA", 2, 1.5), ("EU", 1, 3)]),
        ("ad,paid / Total,1 / Gel,3 / Total,2 / Total,0", [("Total", 3, 1), ("Gel", 1, 3)]),
        ("ad,paid / Café,1 / B,3 /  Cafe\u0301 ,2", [("Café", 2, 1.5), ("B", 1, 3)]),
    ],
)
def test_names_that_look_like_something_else(text, expected):
    assert summary(read(table(text))) == expected


def test_rewards_that_happen_to_count_up_are_kept():
    rows = [(n, 2 * n, "") for n in range(1, 1201)]
    found = read(as_text([("A", "B", "C"), *rows, ("", "", 7)]), wide=True)
    assert summary(found) == [("A", 1200, 600.5), ("B", 1200, 1201), ("C", 1, 7)]
    counts = [("clicks", "ad", "views"), *((n, f"ad {n}", 10) for n in range(1, 8))]
    assert [arm.mean for arm in read(as_text(counts)).arms] == [n / 10 for n in range(1, 8)]


def test_a_header_of_numbers_can_be_named():
    found = read(table("10,20 / 3,4 / 5,8"), wide=True, header=1)
    assert summary(found) == [("10", 2, 4), ("20", 2, 6)]
    assert "row 1 was read as rewards" in read(table("10,20 / 3,4 / 5,8"), wide=True).notices[0]


@pytest.mark.parametrize(
    ("text", "likely"),
    [
        ("x,wins,losses / A,1,3 / B,2,2", "--arm x --reward wins --failures losses"),
        (
            "x,converted,not_converted / A,1,9 / B,2,8",
            "--arm x --reward converted --failures not_converted",
        ),
        (
            "x,No click,Click,n / A,9,1,10 / B,8,2,10",
            '--arm x --reward Click --failures "No click"',
        ),
        (
            "x,winning_trials,lost_trials / A,1,9 / B,2,8",
            "--arm x --reward winning_trials --failures lost_trials",
        ),
        ("x,mean,sd,n / A,10,3,50 / B,11,3,50 / A,12,3,50", "--arm x --reward mean --weight n"),
        ("x,won,n / A,0,3 / A,1,1 / B,1,2", "--arm x --reward won --weight n"),
        ("x,clicks,views / A,1,3 / B,2,2 / A,0,1", "--arm x --reward clicks --out-of views"),
        ("version,age,click / A,31,0 / B,25,1 / A,40,1", "--arm version --reward click"),
        ("variant,city,y / A,Rome,0 / B,Oslo,1 / A,Oslo,1", "--arm variant --reward y"),
        ("treated,converted / 0,1 / 1,1 / 0,0", "--arm treated --reward converted"),
        ("A,B / 0,1 / 1,1 / 0,0", "--wide"),
        ("x,rate,users / A,0.2,50 / B,0.3,40", "--arm x --reward rate --weight users"),
        (
            "x,did,k / A,click,1 / A,left,3 / B,click,2 / B,left,2",
            "--arm x --reward did --weight k --win click",
        ),
        ("x,views,won / " + "A,3,1 / B,2,0 / " * 20, "--arm x --reward won"),
        ("x,it did / A,left / B,click / A,left / B,left", '--arm x --reward "it did" --win click'),
    ],
)
def test_a_table_with_two_readings_is_not_guessed(text, likely):
    with pytest.raises(BanditError) as refusal:
        read(table(text))
    message = str(refusal.value)
    assert message.endswith(f"Perhaps: {likely}")
    assert all(repr(name) in message for name in text.partition(" / ")[0].split(","))
    assert all(f"--{flag}" in message for flag in ("arm", "weight", "win", "out-of", "wide"))


@pytest.mark.parametrize(
    ("text", "layout", "notice"),
    [
        (f"Spring test /  / x,y / {LONG}", {}, "1 row left out (row 1): above the header."),
        (
            f"By,Ann / Rows,6 /  / x,y / {LONG}",
            {},
            "2 rows left out (rows 1, 2): above the header.",
        ),
        ("x,clicks,views / ,count,count / A,1,4 / B,2,2", {}, "(row 2): above the data."),
        (f"# by us, in May, 2024 / x,y / {LONG}", {}, "1 row left out (row 1): above the header."),
        ("x,clicks,views / A,1,4 / B,2,2 / All arms,3,6", {}, "(row 4): a row of totals."),
        ("x,clicks,views / A,1,4 / B,2,2 / Sum,3,6 / Mean,1.5,3", {}, "(rows 4, 5): a row of"),
        (f"x,y / {LONG} / Total,3", {}, "1 row left out (row 8): a row of totals."),
        (f"x,y / Grand total,3 / {LONG}", {}, "1 row left out (row 2): a row of totals."),
        (f"x,y / {LONG} / A Total,1 / B Total,2", {}, "2 rows left out (rows 8, 9): a row of"),
        (f"x,y / {LONG} / Average,0.5", {}, "1 row left out (row 8): a row of totals."),
        ("id,x,y / 7,A,0 / 3,B,1 / 4,A,1 / 9,A,0 / 2,B,1 / 8,A,0 / Total,,3", {}, "8): a row of"),
        (f"x,y / {LONG} / ,3", {}, "1 row left out (row 8): no 'x'."),
        (f"x,y / A, / {LONG} / B,n/a / B,#DIV/0!", {}, "3 rows left out (rows 2, 9, 10): no 'y'."),
        (f"x,y / {LONG} /  / Source: us", {}, "1 row left out (row 9): no 'y'."),
        ("x,y / A,0 / B,1 / x,y / A,1 / A,0 / B,1 / A,0", {}, "(row 4): the header again."),
        ("x,clicks,views / A,1,4 / B,2,2 / All,3,6", {}, "(row 4): a row of totals."),
        ("x,clicks,views / A,1,4 / C,0,0 / B,2,2", {}, "(row 3): 'views' is 0 or missing."),
        ("A,B / 0,1 / 1, / 0,1 / 0,", {"wide": True}, "1 cell left out (row 3): no 'B'."),
        ("A,B / 0,1 / 1,1 / 0, / 0, / 1,2", {"wide": True}, "(row 6): the sum of the rows above"),
        (",A,B / 1,0,1 / 2,1,1 / 3,0, / 4,0, / Mean,.25,1", {"wide": True}, "(row 6): a row of"),
    ],
)
def test_every_row_that_is_left_out_has_a_notice(text, layout, notice):
    found = read(table(text), **layout)
    assert summary(found) == COINS
    assert notice in " ".join(found.notices)


@pytest.mark.parametrize(
    "text",
    [
        "arm,mean,sd,n / A,100,30,500 / B,110,30,500",
        "arm,good_trials,failed_trials / A,1,9 / B,2,8",
        "arm,mean,n / A,100,500 / B,110,500",
        "arm,p,q,n / A,100,30,500 / B,110,30,500",
        "Gruppe,gekauft,gegangen / A,100,1900 / B,140,1860",
        ",A,B / gekauft,100,140 / gegangen,1900,1860",
        "Proband,A,B / 11,1.5,2.5 / 12,1.2,2.2 / 15,1.1,2.9",
    ],
)
def test_a_summary_that_its_headings_do_not_explain_gets_no_guess(text):
    with pytest.raises(BanditError, match="does not say which column is which") as refusal:
        read(table(text))
    assert "Perhaps" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y / Total,1 / Total,0 / A,1 / A,1 / B,0 / B,1", (2, 0.5)),
        ("x,y / A,1 / B,0 / Total,1 / A,0 / B,0 / Total,0", (2, 0.5)),
        ("x,y / A,4 / B,5 / Total,3 / A,2 / B,6 / Total,4", (2, 3.5)),
        ("x,clicks,views / A,7,120 / B,3,110 / Total,5,125", (125, 0.04)),
    ],
)
def test_an_arm_named_total_is_kept_if_it_sums_up_nothing(text, expected):
    assert ("Total", *expected) in summary(read(table(text)))


@pytest.mark.parametrize(
    "rows",
    [
        "A,4 / B,6 / Total,10 / A,2 / B,6 / Total,8",
        "A,4 / A,2 / B,6 / B,6 / Total,10 / Total,8",
        "A,4 / B,6 / Total,5 / A,2 / B,6 / Total,4",
        "Total,5 / A,4 / B,6 / Total,4 / A,2 / B,6",
    ],
)
def test_each_days_sum_or_average_is_left_out(rows):
    assert summary(read(table(f"x,y / {rows}"))) == [("A", 2, 3), ("B", 2, 6)]


@pytest.mark.parametrize(("win", "layout"), [("1", {}), ("x", {"win": "x"})])
def test_a_column_that_marks_only_wins_is_asked_about(win, layout):
    text = table(f"ad,y / A,{win} / A, / B,{win} / B,{win}")
    with pytest.raises(BanditError, match="empty: 'y' is empty in 1 row, and is never 0"):
        read(text, arm="ad", reward="y", **layout)
    found = read(text, arm="ad", reward="y", empty="zero", **layout)
    assert summary(found) == [("A", 2, 0.5), ("B", 2, 1)]


def test_a_last_arm_that_only_might_be_totals_is_kept_with_a_remark():
    found = read(table("x,clicks,views / A,1,4 / B,2,2 / C,3,6"))
    assert len(found.arms) == 3
    assert "If row 4 holds totals" in found.notices[0]


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        ("", {}, "is empty"),
        ("x,y", {}, "no rows of data"),
        ("y / 1 / 2", {}, "only one column"),
        ("user_id,group / u1,0 / u1,0 / u2,1", {}, "does not say which column is which"),
        ("x,y / A, / B,", {}, "It has 'x', 'y' (empty)."),
        ("x,y / A,1 / A,0", {}, "only one arm, 'A'"),
        (f"x,y / {LONG} / A,about 1", {}, "row 8, 'y': 'about 1' is not a number"),
        (f"x,y / A,about 1 / {LONG}", {}, "row 2, 'y': 'about 1' is not a number"),
        ("x,y / A,1 / B,one / C,0 / D,1", {}, "row 3, 'y': 'one' is not a number"),
        ("a,b / 2-,1.5 / 0.5,1.5 / 2.5,1", {}, "row 2, 'a': '2-' is not a number"),
        ("x,y / A,about 1 / B,2 / C,0", {}, "row 2, 'y': 'about 1' is not a number"),
        ("x,clicks,views / A,inf,9 / B,2,5 / C,0,7", {}, "row 2, 'clicks': 'inf' is no count"),
        (f"x,y / {LONG} / A,1e10", {}, "row 8, 'y': '1e10' is beyond the limit"),
        (f"x,y / {LONG} / A,0,5", {}, "row 8 has more cells than the 2 columns"),
        ("x,y / A,0,5 / B,0,7 / A,0,1", {}, "row 2 has more cells"),
        (f'x,y / {LONG} / "A,1 / {LONG}', {}, "row 8 has a quotation mark out of place"),
        ("x,y / A,$1 / B,€2", {}, "row 3, 'y': '€2' is in another currency"),
        ("x,y / A,hit / B,miss", {"arm": "x", "reward": "y"}, "say which one is a win"),
        ("x,y / A,hit / B,miss", {"arm": 1, "reward": 2, "win": "hits"}, "did you mean 'hit'?"),
        (f"arm,reward / {LONG}", {"arm": "arms"}, "no column 'arms'; did you mean 'arm'?"),
        (f"x,x / {LONG}", {"arm": "x"}, "heads several columns; give 1 or 2"),
        (f"x,y / {LONG}", {"arm": "y", "reward": "y"}, "cannot play two parts"),
        (f"x,y / {LONG}", {"arm": "x", "wide": True}, "wide: cannot go with arm"),
        ("x,s,t / A,5,4 / B,1,2", {"reward": "s", "out_of": "t"}, "row 2, 's': '5' is more than"),
        ("x,s,t / A,3.2%,4 / B,1,2", {"reward": "s", "out_of": "t"}, "'3.2%' is no count"),
        ("x,s,t / A,1,-4 / B,1,2", {"reward": "s", "weight": "t"}, "'-4' is no count"),
        ("t,x,y,a b / 1,L,4,2,4 / 2,R,9,3,13", {}, "the headings may be shifted"),
        ("Zug,x,y / 1,L,4,2 / 2,R,9,3", {"arm": "x", "reward": "y"}, "headings may be shifted"),
        ('"trial","x","y" / "1","L","4","2" / "2","R","9","3"', {}, "headings may be shifted"),
        ("M,Old,New / Visitors,2000,2000 / Orders,100,140", {}, "has a row for each measure"),
        (",A,B / Converted,1,2 / Not converted,9,8", {"wide": True}, "has a row for each measure"),
        ("A,B / 1,1 / ,1 / 1,", {"wide": True}, "has only wins and empty cells"),
        ("M,A,B / Besucher,200,200 / Quote,5%,7%", {"wide": True}, "has a row for each measure"),
        ("x,y / A,1 / ,0 / ,0 / B,0 / ,1 / ,1", {}, "'x' is empty below 'A', 'B', as if its"),
        ("x,rate,n / A,0.2,50 / B,0.3,40", {"out_of": "n"}, "give its trials as the weight"),
        ("<!DOCTYPE html> / <html><body>a,b / c,d", {}, "is a web page"),
        ('[{"arm": "A", "reward": 1}]', {}, "is JSON"),
        (",".join("x" * 1001), {}, "limit of 1,000 columns"),
    ],
)
def test_a_refusal_names_the_cause(text, layout, message):
    with pytest.raises(BanditError, match=re.escape(message)):
        read(table(text), **layout)


def test_user_ids_are_not_taken_for_arms(monkeypatch):
    text = as_text([("user", "ad", "y"), *((f"u{n}", "AB"[n % 2], n % 3) for n in range(9000))])
    with pytest.raises(BanditError, match="'user' has 9,000 different values, so it looks like"):
        read(text, arm="user", reward="y")
    monkeypatch.setattr(long_scan, "MAX_LABELS", 5000)
    with pytest.raises(BanditError, match="'user' has over 5,000 different values"):
        read(text, arm="user", reward="y", top=5)
    assert [arm.name for arm in read(text).arms] == ["A", "B"]


def test_of_too_many_arms_the_most_observed_are_offered():
    text = as_text([("ad", "clicks", "views"), *((f"ad {n}", 1, n) for n in range(1, 251))])
    with pytest.raises(BanditError, match=r"top: the table has 250 arms.*the most observed"):
        read(text)
    found = read(text, top=200)
    assert [arm.name for arm in found.arms] == [f"ad {n}" for n in range(51, 251)]
    assert "with 1,275 observations, were left out" in found.notices[0]  # 1 + 2 + ... + 50
    with pytest.raises(BanditError, match="top: must be a whole number from 2 to 200"):
        read(text, top=201)


def test_a_note_that_is_the_same_in_every_row_names_no_arm():
    found = read(table("Old,New,Note / " + "1.5,2.5,ok / 2.0,3.0,ok / 1.0,2.0,ok / " * 20))
    assert summary(found) == [("Old", 60, 1.5), ("New", 60, 2.5)]
    assert found.notices == ["Not read as arms: 'Note'."]


@pytest.mark.parametrize(
    ("text", "layout", "counts"),
    [
        ("x,y / A,0.02 / B,0.03", {}, [1, 1]),
        ("A,B / 2%,3%", {}, [1, 1]),
        ("x,y,k / A,0.02,5000 / B,0.03,4000", {"weight": "k"}, [5000, 4000]),
        ("x,rate,k / A,0.01,200 / A,0.04,100 / B,0.03,40", {"weight": "k"}, [300, 40]),
    ],
)
def test_rates_give_coins(text, layout, counts):
    found = read(table(text), **layout)
    assert found.arms == [Bernoulli(0.02, name="A"), Bernoulli(0.03, name="B")]
    assert found.observations == counts
    assert "read as rates" in found.notices[0]


@pytest.mark.parametrize("text", ["x,y,k / A,0.5,3 / A,1,1 / B,0.5,2", "x,y,k / A,0.5,3 / B,1.5,2"])
def test_scores_and_amounts_are_no_rates(text):
    assert {type(arm) for arm in read(table(text), weight="k").arms} == {Empirical}


def test_a_row_may_have_more_successes_than_trials_if_its_arm_has_not():
    text = table("ad,clicks,orders / A,0,1 / A,40,2 / B,30,3 / B,20,1")
    found = read(text, reward="orders", out_of="clicks")
    assert summary(found) == [("A", 40, 3 / 40), ("B", 50, 4 / 50)]
    assert found.notices[0].startswith("'orders' is more than 'clicks' in 1 row (row 2).")


def test_successes_that_are_often_empty_and_never_zero_are_asked_about():
    text = table("ad,s,t / A,,10 / A,2,10 / A,,20 / B,,5 / B,3,15 / B,NA,99")
    with pytest.raises(BanditError, match="empty: 's' is empty in 3 rows, and is never 0"):
        read(text, reward="s", out_of="t")
    zero, skip = (read(text, reward="s", out_of="t", empty=word) for word in ("zero", "skip"))
    assert summary(zero) == [("A", 40, 2 / 40), ("B", 20, 3 / 20)]
    assert summary(skip) == [("A", 10, 2 / 10), ("B", 15, 3 / 15)]


@pytest.mark.parametrize("other", ["CONTROL", "Control.", "Ｃｏｎｔｒｏｌ", "Con-trol", "Contrôl"])
def test_names_that_are_alike_get_a_notice(other):
    found = read(table(f"x,y / Control,1 / Control,0 / {other},0 / 1.5,1 / 15,0 / -15,1"), arm="x")
    assert found.notices == [
        f"These are separate arms, though their names are alike: 'Control', {other!r}."
    ]


def test_coins_of_any_kind_start_with_the_policies_for_coins():
    arms = [Empirical([0, 1], [9, 1]), Bernoulli(0.2)]
    assert starting_scenario(arms).policy_labels[0] == "KL-UCB"


@pytest.mark.parametrize(
    ("heading", "typed"),
    [("a b", '"a b"'), ("Price in $US", "'Price in $US'"), ('12" disc', "'12\" disc'")],
)
def test_a_heading_in_a_suggested_flag_reaches_the_program_as_it_is(heading, typed):
    assert TableLayout(reward=heading).spelled(flags=True) == f"--reward {typed}"
