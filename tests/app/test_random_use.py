"""A Hypothesis state machine drives the window. RANDOM_USE=seed,visits makes a longer run.

A third number is the fewest actions between two looks at the screen.
"""

import os
import sys
import tempfile
import threading
import traceback
from collections import Counter
from contextlib import contextmanager
from multiprocessing import active_children
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import (
    QApplication,
)

from tests.support.fresh_drawing import check_screen
from tests.support.random_use.actions import ACTIONS, RandomUser

STEP = st.integers(0, 2**60)  # the seed of an action's choice and of its details


def use_at_random(qtbot, folder, number, *, visits, steps, burst=1):
    """Gives how many actions were taken, and prints how often each view and dialog was seen."""
    errors, taken, seen = [], [], Counter()

    @contextmanager
    def noted():
        """Timing plays a part, so Hypothesis may not meet a failure again, and then hides it."""
        try:
            yield
        except Exception:
            errors.append(f"after {len(taken)}, lastly {taken[-8:]}:\n{traceback.format_exc()}")
            raise

    class Machine(RuleBasedStateMachine):
        user = None

        @initialize(document=STEP)
        def launch(self, document):
            self.threads, self.files = threading.active_count(), Path(tempfile.mkdtemp(dir=folder))
            self.user = RandomUser(qtbot, self.files, document)

        @rule(actions=st.lists(STEP, min_size=burst, max_size=burst + 2))
        @noted()
        def act(self, actions):
            """Several follow each other before the app has caught up."""
            for chance in (Random(f"{len(taken)} {each}") for each in actions):
                self.user.do(action := chance.choice(ACTIONS), chance)
                taken.append(action)
            if not self.user.window.isVisible():
                self.teardown()
                self.launch(0)

        @invariant()
        @noted()
        def the_screen_is_right_and_nothing_has_raised(self):
            assert not errors, errors[0]
            check_screen(self.user)
            seen[self.user.session.view.chart] += 1
            assert not errors, errors[0]

        @noted()
        def teardown(self):
            if self.user:
                self.user.dialog_timer.stop()
                self.user.leave()
                seen.update(self.user.answered)
                timers = self.user.window.findChildren(QTimer)
                assert not [t for t in timers if t.isActive() and not t.isSingleShot()]
                self.user = None
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                assert (threading.active_count(), active_children()) == (self.threads, [])
                assert not errors, errors[0]

    chosen = settings(
        max_examples=visits,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # timing plays a part, so a failure would not shrink
        suppress_health_check=list(HealthCheck),
    )
    hook = sys.excepthook
    sys.excepthook = lambda *error: errors.append("".join(traceback.format_exception(*error)))
    try:
        run_state_machine_as_test(seed(number)(Machine), settings=chosen)
    finally:
        sys.excepthook = hook
        assert not errors, errors[0]
    print(dict(seen.most_common()))
    return len(taken)


@pytest.mark.qt_no_exception_capture
def test_random_use_raises_nothing_and_the_screen_stays_right(qtbot, tmp_path):
    number, visits, *optional = map(int, os.environ.get("RANDOM_USE", "1,2").split(","))
    burst = optional[0] if optional else 1
    steps = 40 if "RANDOM_USE" in os.environ else 20
    taken = use_at_random(qtbot, tmp_path, number, visits=visits, steps=steps, burst=burst)
    print(f"{taken} actions")
    assert taken > steps / 2 * visits
