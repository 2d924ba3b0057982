"""A lesson that was opened once is complete at the next launch."""

import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer

import bandit_explorer as be
from bandit_explorer.app import startup
from bandit_explorer.app.jobs import experiment_worker
from bandit_explorer.app.jobs.stored_results import FOLDER_VARIABLE, users_disk_cache
from bandit_explorer.app.window import Window
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.stored import traces
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation import compute
from bandit_explorer.presentation.charts.registry import ghost_request, request_for
from tests.support.lecturer import dialogs, pick
from tests.support.samples import alone, coins

PATIENCE_S = 60
MANY = replace(alone(be.Ucb1(), coins(0.6, 0.4), horizon=30), runs=8)
FAR = replace(MANY, seed=1)
PLAIN_PAGE = Page.read(replace(MANY, runs=1), title="One run")
# The last page is beyond those that are kept ready in memory.
LESSON = Lesson(
    title="Long",
    pages=[
        *[PLAIN_PAGE] * 14,
        Page.read(FAR, view="mean-regret", ghost=replace(FAR, horizon=20), beats=["set seed = 2"]),
    ],
)


@pytest.fixture
def launch_with_disk(launch, tmp_path):
    disks = []

    def launch_with_disk(document):
        disks.append(DiskCache(tmp_path / "results"))
        return launch(document, disk=disks[-1]), disks[-1]

    yield launch_with_disk
    for disk in disks:
        disk.close(PATIENCE_S)


def entries(tmp_path):
    return list(tmp_path.glob("results/*.result"))


@pytest.mark.usefixtures("looking_ahead")
def test_pages_beats_and_ghosts_that_were_never_shown_need_no_run_next_time(
    launch_with_disk, qtbot, tmp_path, monkeypatch
):
    last = LESSON.pages[-1]
    requests = {f(s.scenario, s.view) for s in last.scenes for f in (request_for, ghost_request)}
    assert len(requests - {None}) == 3
    monkeypatch.setattr(traces, "_WORTH_STORING_S", 0)
    first, _ = launch_with_disk(LESSON)
    # Each request has a result and a run, and the plain pages share one more run.
    qtbot.waitUntil(lambda: len(entries(tmp_path)) == 7)
    assert first.session.coordinator.experiment_worker.ready == {}
    first.window.close()

    def refuse(*arguments):
        raise AssertionError("something was played again")

    monkeypatch.setattr(experiment_worker, "run_specs", refuse)
    monkeypatch.setattr(traces, "play_alone", refuse)
    user, _ = launch_with_disk(LESSON)
    worker = user.session.coordinator.experiment_worker
    user.window.lesson_player.turn_to(len(LESSON.pages) - 1)
    for scene in last.scenes:
        user.settle()
        qtbot.waitUntil(lambda: ghost_request(user.scenario, user.session.view) in worker.ready)
        shown = user.session.snapshot.result.value[0]
        assert shown.mean_curve.tolist() == be.compare(scene.scenario)[0].mean_curve.tolist()
        user.press("PgDown")


@pytest.mark.parametrize(("worth_s", "count"), [(0, 1), (PATIENCE_S, 0)])
def test_outside_a_lesson_only_slow_work_is_stored(
    launch_with_disk, tmp_path, monkeypatch, worth_s, count
):
    monkeypatch.setattr(experiment_worker, "_WORTH_STORING_S", worth_s)
    _, disk = launch_with_disk(MANY)
    disk.close(PATIENCE_S)
    assert len(entries(tmp_path)) == count


@pytest.mark.usefixtures("looking_ahead")
@pytest.mark.parametrize("name", ["lesson.pdf", "lesson.html"])
def test_an_export_runs_no_experiment_that_is_stored(
    launch_with_disk, qtbot, tmp_path, monkeypatch, name
):
    def run_and_note(specs, **options):
        seeds.extend(spec.seed for spec in specs)
        return run_experiment(specs, **options)

    seeds = []
    page = Page.read(replace(MANY, horizon=3), view="mean-regret", what_if=["seed"])
    user, _ = launch_with_disk(Lesson(pages=[page]))
    qtbot.waitUntil(lambda: len(entries(tmp_path)) == 1)
    monkeypatch.setattr(compute, "run_experiment", run_and_note)
    if name.endswith(".pdf"):
        with dialogs(lambda dialog: dialog.accept(), pick(tmp_path / name)):
            user.press("Ctrl+P")
    else:
        with dialogs(pick(tmp_path / name)):
            user.menu("File", "Other exports", "Export a web page…")
    assert (tmp_path / name).exists()
    assert MANY.seed not in seeds  # A web page's what-if runs other seeds.


def test_the_file_menu_clears_the_stored_results(launch_with_disk, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(experiment_worker, "_WORTH_STORING_S", 0)
    user, _ = launch_with_disk(MANY)
    qtbot.waitUntil(lambda: len(entries(tmp_path)) == 1)
    user.menu("File", "Clear the stored")
    qtbot.waitUntil(lambda: user.window.toast.text() == "Cleared the stored results")
    assert entries(tmp_path) == []


def test_a_script_s_window_does_not_use_the_cache(monkeypatch):
    asked = []
    monkeypatch.setattr(startup, "users_disk_cache", lambda: asked.append(True))
    monkeypatch.setattr(Window, "show", lambda window: QTimer.singleShot(0, window.close))
    be.show(MANY)
    assert asked == []


def test_the_environment_chooses_the_folder(tmp_path, monkeypatch):
    assert users_disk_cache() is None  # The suite has turned it off.
    monkeypatch.setattr("bandit_explorer.app.jobs.stored_results.DiskCache", lambda folder: folder)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    assert users_disk_cache() == tmp_path
    monkeypatch.delenv(FOLDER_VARIABLE)
    if sys.platform == "linux":
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        assert users_disk_cache() == tmp_path / "bandit-explorer" / "results"
