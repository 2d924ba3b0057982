"""A very long lecture, on Linux, run only by name: `pytest -s tests/endurance/soak.py`."""

import threading
from dataclasses import replace
from itertools import count
from multiprocessing import active_children
from random import Random

from PySide6.QtCore import QEventLoop, QObject, QTimer

from bandit_explorer.model.scenario import example
from tests.benchmarks.harness import megabytes
from tests.support.lecturer import press
from tests.support.window_fixtures import (  # noqa: F401
    _nothing_leaks,
    _spare_window,
    launch,
    new_windows,
    repainting,
)

FRAMES, EDITS, STAGES = 100_000, 1000, 10


def edit(user, chance):
    roll, scenario = chance.random(), user.scenario
    if roll < 0.4:
        user.enter(user.mean(chance.randrange(3)), f"{chance.random():.4f}")
    elif roll < 0.6:
        user.enter(user.field("delta", 0), f"{chance.uniform(0.01, 0.5):.4f}")
    elif roll < 0.7:
        user.enter(user.field("f", 1), f"t^{chance.uniform(1, 2):.4f}")
    elif roll < 0.8:
        user.enter(user.field("horizon"), str(chance.randint(200, 900)))
    elif roll < 0.9:
        user.press("M")
    elif len(scenario.policies) == 2:
        user.add_policy("UCB1")
    else:
        user.remove_policy(2)
    assert user.scenario != scenario


def play(user, frames):
    """As fast as they can be painted."""
    loop, painted, draw = QEventLoop(), count(1), user.arms.draw
    user.window.playback.findChild(QTimer).setInterval(1)
    user.arms.draw = lambda painter: (draw(painter), next(painted) == frames and loop.quit())
    user.window.playback.changed.connect(loop.quit)
    loop.exec()
    del user.arms.draw
    assert next(painted) > frames


def test_memory_stays_flat_and_nothing_is_left(launch, new_windows, repainting):  # noqa: F811
    user, chance, sizes, objects = launch(example()), Random(0), [], []
    for _ in range(STAGES):
        for _ in range(EDITS // STAGES):
            edit(user, chance)
        user.session.edit("horizon", replace(user.scenario, horizon=10**6, runs=1))
        user.settle()
        user.press("Home", *["+"] * 20, *["-"] * 8, "Space")
        play(user, FRAMES // STAGES)
        press("Space")
        user.enter(user.field("horizon"), "500")
        sizes.append(megabytes())
        objects.append(len(user.window.findChildren(QObject)))
        print(f"{sizes[-1]:.0f} MB, {objects[-1]} objects", flush=True)
    assert max(sizes[STAGES // 2 :]) < 1.05 * max(sizes[: STAGES // 2])
    assert objects[-1] < 1.2 * objects[1]
    user.leave()
    assert not [timer for timer in user.window.findChildren(QTimer) if timer.isActive()]
    assert (threading.active_count(), active_children()) == (1, [])
