"""Arms from a table that is dropped, opened or pasted."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from bandit_explorer import Bernoulli, Gaussian, KlUcb, Scenario, Ucb1, load
from bandit_explorer.model.scenario import example
from bandit_explorer.widgets.intervals import INTERVALS
from tests.support.exports import fill, save_as
from tests.support.lecturer import answer, choose, click, dialogs, pick, press, type_text
from tests.support.samples import coins
from tests.support.tables import HEADLINES, as_text, click_log, save_workbook

COINS = tuple(Bernoulli(clicks / views, name=arm) for arm, clicks, views in HEADLINES)
# Common clicks give a short horizon, and so a quick run.
OFFERS = [("A", 12, 30), ("B", 5, 25), ("C", 30, 40)]
OFFER_COINS = tuple(Bernoulli(clicks / views, name=arm) for arm, clicks, views in OFFERS)
SHOP = (
    "city,shop,did,spent\nRome,A,buy,4\nOslo,B,leave,0\nOslo,A,buy,2\nRome,B,buy,1\nRome,A,leave,0"
)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "data.csv").write_bytes(text.encode(encoding))
        return path

    return save


def preview(dialog):
    items = map(dialog.preview.topLevelItem, range(dialog.preview.topLevelItemCount()))
    return [" ".join(item.text(column) for column in range(3)) for item in items]


def set_to(dialog, key, start):
    box = dialog.form.boxes[key]
    assert box.isVisible()
    choose(box, next(t for t in map(box.itemText, range(box.count())) if t.startswith(start)))


def accept(dialog):
    press("Return")


def test_from_a_dropped_click_log_to_a_regret_figure_without_a_number(user, saved, tmp_path):
    path = saved(text := as_text([*click_log(), ["Total", "", 119]]))

    def look(dialog):
        assert preview(dialog)[::3] == ["A 3,756 0.0106", "D 3,737 0.0045"]
        assert dialog.notices.text() == "1 row left out (row 14952): a row of totals."
        assert "“True mean” now means the arm’s mean in this table" in dialog.meaning.text()
        assert not dialog.advice.isVisible()
        press("Return")

    with dialogs(look):
        user.drop(path)
    assert user.scenario.arms == COINS
    assert {"KL-UCB", "Thompson sampling", "Even split"} <= set(user.texts(user.chart))

    def export(dialog):
        fill(dialog, metadata=True)
        save_as(dialog, tmp_path / "regret.png")

    with dialogs(export):
        press("Ctrl+E")
    assert load(tmp_path / "regret.png").arms == COINS
    assert user.window.isWindowModified()
    with dialogs(pick(tmp_path / "kept")):
        press("Ctrl+S")
    assert load(tmp_path / "kept.toml") == user.scenario
    assert path.read_text(encoding="utf-8") == text


def test_the_preview_follows_the_columns_that_are_picked(user, saved):
    def work(dialog):
        assert "several ways" in dialog.advice.text()
        set_to(dialog, "arm", "shop")
        assert preview(dialog) == ["A 3 2.00", "B 2 0.50"]
        set_to(dialog, "reward", "did")
        set_to(dialog, "win", "leave")
        assert preview(dialog) == ["A 3 0.333", "B 2 0.500"]
        set_to(dialog, "reward", "shop")
        assert "two parts" in dialog.message.text()
        assert (preview(dialog), dialog.ok.isEnabled()) == ([], False)
        set_to(dialog, "layout", "A row for each arm")
        assert "Choose the columns" in dialog.message.text()
        set_to(dialog, "layout", "A row for each observation")
        set_to(dialog, "reward", "spent")
        assert not dialog.form.boxes["win"].isVisible()
        press("Return")  # although OK has been disabled meanwhile

    with dialogs(pick(saved(SHOP)), work):
        user.menu("File", "Arms from a table")
    assert [(arm.kind, arm.mean) for arm in user.scenario.arms] == [
        ("empirical", 2),
        ("empirical", 0.5),
    ]


def test_a_workbook_offers_its_sheets_and_a_wide_table_its_columns(user, tmp_path):
    counts = [("headline", "clicks", "views"), *HEADLINES]
    doses = [("low", "mid", "<b>high</b>"), (0.5, 1.5, 2.5), (1.5, 2.5, 4.5)]

    def work(dialog):
        assert preview(dialog)[1] == "B 3,694 0.0065"
        set_to(dialog, "sheet", "Doses")
        columns = dialog.form.columns
        QApplication.processEvents()
        click(columns, QPoint(10, columns.visualItemRect(columns.item(1)).center().y()))
        assert preview(dialog) == ["low 2 1.00", "<b>high</b> 2 3.50"]
        click(dialog.ok)

    with dialogs(pick(save_workbook(tmp_path / "a.xlsx", Counts=counts, Doses=doses)), work):
        press("Ctrl+O")
    assert user.scenario.arm_labels == ("low", "<b>high</b>")


def test_successes_beside_failures_start_from_the_right_reading(user, saved):
    def work(dialog):
        assert preview(dialog) == ["A 2,000 0.0500", "B 2,000 0.0700"]
        set_to(dialog, "failures", "lost")
        assert preview(dialog) == ["A 400 0.250", "B 200 0.700"]
        press("Esc")

    with dialogs(work):
        user.drop(saved("group,converted,not_converted,lost\nA,100,1900,300\nB,140,1860,60"))


def test_a_doubt_brings_up_the_control_that_settles_it(user, saved):
    def work(dialog):
        assert "may be 1250 or 1.250" in dialog.message.text()
        set_to(dialog, "decimal", "Comma")
        set_to(dialog, "encoding", "Cyrillic")
        assert preview(dialog) == ["Чай 2 626", "Сок 1 3"]
        set_to(dialog, "header", "Row 2")
        assert preview(dialog) == ["Сок 1 3.00", "Чай 1 2.00"]
        press("Esc")

    with dialogs(work):
        user.drop(saved("x;y\nЧай;1.250\nСок;3\nЧай;2", "cp1251"))
    assert not user.window.isWindowModified()


def test_a_log_of_events_asks_what_to_count(user, saved):
    def work(dialog):
        assert "as in a log of events" in dialog.message.text()
        set_to(dialog, "unit", "Each row")
        assert preview(dialog) == ["old 3 0.333", "new 2 0.500"]
        set_to(dialog, "unit", "visitor")
        press("Return")

    rows = ["1,old,view", "1,old,click", "2,old,view", "3,new,view", "3,new,click"]
    with dialogs(work):
        user.drop(saved("\n".join(["visitor,page,event", *rows])))
    assert [arm.mean for arm in user.scenario.arms] == [0.5, 1]


def test_the_delimiter_and_the_meaning_of_empty_cells_can_be_chosen(user, saved):
    def work(dialog):
        set_to(dialog, "delimiter", "Comma")
        assert "is empty in 3 rows, and is never 0" in dialog.message.text()
        set_to(dialog, "empty", "Count")
        press("Return")

    rows = ["a;1,,10", "a;1,2,10", "b;2,,10", "b;2,,20", "b;2,2,10"]
    with dialogs(work):
        user.drop(saved("\n".join(["ad;v,clicks,impressions", *rows])))
    assert user.scenario.arms == (Bernoulli(0.1, name="a;1"), Bernoulli(0.05, name="b;2"))


def test_sheets_may_be_the_arms_or_be_taken_alone(user, tmp_path):
    old, new = ([("Views", "Sales"), (9.5, n), (8.5, n + 1)] for n in (1.5, 3.5))

    def work(dialog):
        assert preview(dialog) == ["Old 2 2.00", "New 2 4.00"]
        set_to(dialog, "sheet", "New")
        assert preview(dialog) == ["Views 2 9.00", "Sales 2 4.00"]
        set_to(dialog, "sheet", "Together")
        press("Return")

    with dialogs(work):
        user.drop(save_workbook(tmp_path / "a.xlsx", Old=old, New=new))
    assert user.scenario.arm_labels == ("Old", "New")


def test_several_files_can_be_chosen(user, tmp_path):
    for name, clicks in (("old", 4), ("new", 6)):
        (tmp_path / f"{name}.csv").write_text(f"shown,clicked\n100,{clicks}", encoding="utf-8")

    def pick_both(dialog):
        dialog.setDirectory(str(tmp_path))
        pick('"old.csv" "new.csv"')(dialog)

    with dialogs(pick_both, accept):
        user.menu("File", "Arms from a table")
    assert user.scenario.arms == (Bernoulli(0.04, name="old"), Bernoulli(0.06, name="new"))


def test_of_too_many_arms_the_most_observed_are_offered_but_not_of_ids(user, saved):
    rows = [(f"u{n}-{k}", f"ad {n}", k % 2) for n in range(210) for k in range(3 + n // 205)]

    def work(dialog):
        assert dialog.ok.text() == "Use these 200 arms"
        set_to(dialog, "top", "The 5 ")
        assert "The 5 most observed of 210 arms" in dialog.notices.text()
        set_to(dialog, "arm", "who")
        assert "looks like ids" in dialog.message.text()
        set_to(dialog, "arm", "ad")
        click(dialog.ok)

    with dialogs(work):
        user.drop(saved(as_text([("who", "ad", "y"), *rows])))
    assert user.scenario.arm_labels == tuple(f"ad {n}" for n in range(205, 210))


def test_a_refusal_a_cancel_and_a_question_each_leave_the_work_alone(user, saved, monkeypatch):
    user.press("L")
    before = user.scenario

    def refusal(box):
        assert "is a web page" in box.text()
        press("Return")

    with dialogs(refusal):
        user.drop(saved("<!DOCTYPE html>\n<html>"))
    with dialogs(accept, answer(QMessageBox.StandardButton.Cancel)):
        user.drop(saved(as_text(click_log())))
    monkeypatch.setattr(INTERVALS, "progress_delay_s", 0)
    monkeypatch.setattr(INTERVALS, "progress_refresh_s", 0)
    with dialogs(on_progress=lambda dialog: click(dialog.findChild(QPushButton))):
        user.drop(saved("x,y\n" + "A,1\nB,0\n" * 500_000))
    assert user.scenario == before


def test_a_pasted_table_is_one_step_to_undo(user):
    before = user.scenario
    QApplication.clipboard().setText(as_text(click_log(OFFERS), delimiter="\t"))
    with dialogs(accept):
        press("Ctrl+V")
    assert user.scenario.arms == OFFER_COINS
    user.press("Ctrl+Z")
    assert user.scenario == before


def test_a_table_can_also_be_pasted_into_the_box_for_means(user):
    def paste(dialog):
        QApplication.clipboard().setText(as_text([("headline", "clicks", "views"), *OFFERS]))
        press("Ctrl+V")
        assert dialog.ok.text() == "Choose its columns…"
        with dialogs(accept, within=dialog):
            click(dialog.ok)

    with dialogs(paste):
        click(user.arm_details(0).paste_button)
    assert user.scenario.arms == OFFER_COINS


def test_a_file_that_was_copied_is_pasted(user, saved):
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(str(saved(as_text(click_log(OFFERS)))))])
    QApplication.clipboard().setMimeData(data)
    with dialogs(accept):
        press("Ctrl+V")
    QApplication.clipboard().clear()
    assert user.scenario.arms == OFFER_COINS


def test_pasted_means_show_how_they_were_read(user):
    QApplication.clipboard().setText("Dose\tEffect\n10 mg\t(0.5)\n20 mg\t3.2%")

    def paste(dialog):
        choose(dialog.kinds, "Gaussian")
        assert dialog.reading.text() == "Read as: 10 mg −0.5;  20 mg 0.032"
        assert "negative" in dialog.notices.text()
        click(dialog.text)
        type_text("c(0.6, 0.1, 0.1)")
        click(dialog.ok)

    with dialogs(paste):
        press("Ctrl+V")
    assert [arm.mean for arm in user.scenario.arms] == [0.6, 0.1, 0.1]


def test_enter_takes_pasted_means_once_their_kind_suits(user):
    QApplication.clipboard().setText("3 5.5")

    def paste(dialog):
        press("Return")
        assert "Gaussian arms take any mean" in dialog.message.text()
        choose(dialog.kinds, "Gaussian")
        press("Return")

    with dialogs(paste):
        press("Ctrl+V")
    assert [arm.mean for arm in user.scenario.arms] == [3, 5.5]


def test_click_rates_of_a_few_percent_fill_the_plot(launch):
    user = launch(Scenario(arms=coins(0.03, 0.05, 0.08), policies=[KlUcb()], horizon=2000))
    user.press("End")
    axes = user.arms.places.axes
    assert axes.y(0.03) - axes.y(0.08) > 0.15 * (axes.bottom - axes.top)


def test_a_table_on_the_command_line_is_offered_over_the_example(launch, saved, monkeypatch):
    monkeypatch.setattr("tests.support.lecturer.activate", lambda window: None)
    with dialogs(lambda dialog: click(dialog.ok)):
        user = launch(example(), saved(as_text(click_log(OFFERS))), halfway=False)
    assert user.scenario.arms == OFFER_COINS
    assert user.window.documents.path is None


def test_a_tables_long_means_are_shown_rounded_and_uncut(launch):
    means = [34 / 3743, 44 / 3736, 1000.4]
    user = launch(Scenario(arms=list(map(Gaussian, means)), policies=[Ucb1()], horizon=9))
    lines = [user.mean(arm).line for arm in range(3)]
    assert [line.text() for line in lines] == ["0.009084", "0.01178", "1000.4"]
    assert all(line.width() > line.fontMetrics().horizontalAdvance("0.009084") for line in lines)
    click(user.mean(0).editor)
    assert float(lines[0].text()) == pytest.approx(34 / 3743, rel=1e-11)
