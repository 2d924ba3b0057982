"""Work that a newer request has overtaken, as each step of a drag overtakes the last."""

import threading

import pytest

from bandit_explorer.app.jobs.background import Background


@pytest.mark.parametrize(("quick_cpu_s", "expected"), [(100, ["old", "new"]), (1e-6, ["new"])])
def test_it_is_finished_only_if_it_is_quick(qtbot, quick_cpu_s, expected):
    worker = Background(None, grace_s=0, quick_cpu_s=quick_cpu_s)
    has_started, is_overtaken, results = threading.Event(), threading.Event(), []
    worker.finished.connect(lambda _, result: results.append(result))

    def old_work(_, cooperate):
        has_started.set()
        is_overtaken.wait()
        threading.Event().wait(0.005)  # It cooperates only once a slice has passed.
        cooperate(0.5)
        return "old"

    worker.start(old_work)
    has_started.wait()
    worker.start(lambda *_: "new")
    is_overtaken.set()
    qtbot.waitUntil(lambda: "new" in results)
    worker.close()
    assert results == expected
