"""Undo goes back through every kind of edit in order, and an edit leaves the view alone."""

from dataclasses import replace

from PySide6.QtWidgets import QDialogButtonBox

import bandit_explorer as be
from bandit_explorer.io import library
from tests.support.lecturer import click, dialogs, press

FOUR = be.Scenario(
    arms=[be.Bernoulli(m, name=n) for n, m in zip("ABCD", (0.2, 0.8, 0.5, 0.4), strict=True)],
    policies=[be.Greedy(), be.UcbAnytime(), be.Ucb1(), be.Thompson()],
    horizon=60,
    runs=20,
)


def on_show(user):
    return [each.trace.policy.kind for each in user.arms.snapshot.pair]


def remove_policy(user, position):
    user.window.dock_layout.setup_dock.show()
    user.remove_policy(position)
    user.settle()


def test_a_mean_and_then_the_lessons_title_are_undone_last_first(launch):
    tour = library.built_in("tour")
    user = launch(tour := replace(tour, pages=tour.pages[2:]))
    window, start = user.window, user.scenario
    click(window.lesson_commands.panel.editing)
    mean = start.arms[0].mean
    user.drag(user.arms, user.point(user.arms, 0, mean), user.point(user.arms, 0, mean + 0.2))
    edited = user.scenario
    user.enter(window.lesson_commands.panel.form.fields["title"], "Mine")
    assert (edited != start, window.documents.document.title) == (True, "Mine")
    seen = []
    for key in ("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Y"):
        user.press(key)
        seen.append((window.documents.document.title, user.scenario))
    first, second = (tour.title, start), (tour.title, edited)
    assert seen == [second, first, first, second, ("Mine", edited)]


def test_undo_goes_back_through_the_edits_of_several_pages(launch):
    user = launch(tour := library.built_in("tour"))
    user.press("L", "Ctrl+PgDown")
    user.press("Ctrl+PgDown", "L")
    places = []
    while user.window.commands["undo"].isEnabled():
        user.press("Ctrl+Z")
        place = user.window.lesson_player.place
        places.append((place, user.scenario == tour.pages[place].scenario))
    assert places == [(2, True), (0, False), (0, True)]


def test_undoing_the_first_page_gives_back_the_scenario_and_its_file(launch, tmp_path):
    be.save(FOUR, path := tmp_path / "four.toml")
    user = launch(path=path)
    user.press("L")
    with dialogs(lambda d: click(d.buttons.button(QDialogButtonBox.StandardButton.Ok))):
        press("Ctrl+M")
    assert user.window.documents.path is None
    user.press("Ctrl+Z", "Ctrl+Z")
    documents = user.window.documents
    assert (documents.document, documents.path, documents.modified) == (FOUR, path, False)
    assert user.window.plot_area.words is None


def test_policies_side_by_side_stay_if_another_is_removed_and_come_back_if_one_is(launch):
    user = launch(FOUR, size=(1920, 1080))
    user.press("P", "V")
    flashes = set()
    user.session.shown.connect(lambda s, *_: flashes.update(p.trace.policy.kind for p in s.pair))
    remove_policy(user, 0)
    assert on_show(user) == ["ucb-anytime", "ucb1"]
    user.press("Ctrl+Z")
    assert on_show(user) == ["ucb-anytime", "ucb1"]
    assert flashes == {"ucb-anytime", "ucb1"}

    remove_policy(user, 2)
    assert on_show(user) == ["ucb-anytime"]
    user.press("Ctrl+Z")
    assert on_show(user) == ["ucb-anytime", "ucb1"]


def test_a_proof_stays_about_its_arm_when_an_earlier_one_is_removed(launch):
    user = launch(FOUR)
    user.menu("Charts", "Proofs", "Coverage")
    user.press("K", "K")
    assert "for C at" in user.read(user.chart)
    click(user.arm_details(0).remove_button)
    assert (user.scenario.arm_labels, "for C at" in user.read(user.chart)) == (tuple("BCD"), True)
    user.press("Ctrl+Z")
    assert "for C at" in user.read(user.chart)


def test_a_new_title_computes_nothing(launch):
    user = launch(FOUR)
    for chart in (None, "Subgaussian tail", "Sum of 1/f"):
        if chart:
            user.menu("Charts", "Proofs", chart)
        result, traces = user.chart.snapshot.result, user.arms.snapshot.run.traces
        title = chart or "Another"
        user.enter(user.field("title"), title)
        assert user.scenario == replace(FOUR, title=title)
        assert user.chart.snapshot.result is result, chart
        assert user.arms.snapshot.trace.choices is traces[user.session.view.policy].choices, chart
