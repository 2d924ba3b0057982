"""An edit recomputes only what it changes, and gives what a fresh run gives."""

from dataclasses import replace

import pytest

from bandit_explorer import Bernoulli, UcbDelta, UcbHoeffding, load
from bandit_explorer.simulation.run import play
from tests.support.samples import COURSE_EXAMPLE

COURSE = load(COURSE_EXAMPLE)


@pytest.mark.parametrize(
    ("edited", "recomputed"),
    [
        (replace(COURSE, title="Another"), []),
        (COURSE.with_arm(0, Bernoulli(0.1, name="Another")), []),
        (COURSE.with_policy(0, UcbHoeffding(name="Another")), []),
        (replace(COURSE, policies=COURSE.policies[::-1]), []),
        (COURSE.with_policy(0, UcbHoeffding(1e-9)), [0]),
        (replace(COURSE, policies=[*COURSE.policies, UcbDelta()]), [2]),
        (COURSE.with_arm(0, Bernoulli(0.9)), [0, 1]),
        (replace(COURSE, seed=1), [0, 1]),
        (replace(COURSE, horizon=999), [0, 1]),
    ],
)
def test_an_earlier_run_saves_work_and_changes_nothing(edited, recomputed):
    shares, count = [], len(edited.policies)
    reused = play(edited, progress=shares.append, earlier=play(COURSE))
    assert sorted({int(share * count - 1e-9) for share in shares}) == recomputed
    for trace, fresh in zip(reused.traces, play(edited).traces, strict=True):
        assert trace.policy == fresh.policy
        assert trace.arms.tolist() == fresh.arms.tolist()
        assert trace.realised_regret.tolist() == fresh.realised_regret.tolist()
