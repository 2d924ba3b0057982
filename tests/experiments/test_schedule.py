"""Work is cut up, and workers are started, only where that saves time."""

import multiprocessing
from contextlib import suppress

import pytest

import bandit_explorer as be
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.proofs.coverage import BiasMeasure
from bandit_explorer.experiments.runners import Runner
from bandit_explorer.experiments.schedule import run_specs
from bandit_explorer.experiments.spec import ExperimentSpec
from tests.support.samples import alone, coins


def bias_specs(runs):
    scenario = alone(be.Ucb1(), coins(0.3, 0.5, 0.7), 10**5)
    return ExperimentSpec.of(scenario, runs, BiasMeasure())


class TwoIdleWorkers(Runner):
    size = 2

    def play(self, batches, share_of, progress):
        self.sizes = [batch.rows for batch in batches]
        yield from ()


@pytest.mark.parametrize(
    ("runs", "sizes"), [(20, [20]), (2000, [1000] * 2), (6000, [3000] * 2), (8000, [2000] * 4)]
)
def test_two_workers_get_equal_shares_unless_the_runs_are_few(runs, sizes):
    runner = TwoIdleWorkers()
    run_specs(bias_specs(runs), lambda seconds: runner)
    assert runner.sizes == sizes


@pytest.mark.parametrize(("runs", "workers"), [(20, 0), (2000, 2)])
def test_one_long_batch_starts_no_worker(runs, workers):
    others, started = set(multiprocessing.active_children()), []

    def look_and_stop(share):
        started.append(len(set(multiprocessing.active_children()) - others))
        raise InterruptedError

    with suppress(InterruptedError):
        run_experiment(bias_specs(runs), workers=2, progress=look_and_stop)
    assert started == [workers]
