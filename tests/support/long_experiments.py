"""Long experiments, each of which is played once however many tests read it.

The lessons and the checks against independent simulations ask for many of the same runs. Their
files may be given to different workers of the suite, so results are also kept in a folder. It is
made anew for each run of the suite, by `tests/conftest.py`.
"""

import hashlib
import os
import pickle
from functools import cache
from pathlib import Path
from unittest.mock import patch

from bandit_explorer.api.experiments import with_runs, with_sweep
from bandit_explorer.experiments import batch
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.spec import ExperimentSpec
from bandit_explorer.experiments.sweeps import SweepPlan
from bandit_explorer.simulation.batch_engine import BatchEngine

_RESULTS = {}


def _file_of(spec):
    name = hashlib.sha256(repr(spec).encode()).hexdigest()
    return Path(os.environ["TEST_RESULTS_FOLDER"], name)


def _store(spec, result):
    # Another worker must never read a file that is half written.
    draft = _file_of(spec).with_suffix(f".{os.getpid()}")
    draft.write_bytes(pickle.dumps({spec: result}))
    draft.replace(_file_of(spec))


def results_of(specs):
    """The result of each spec."""
    for spec in specs:
        if spec not in _RESULTS and _file_of(spec).exists():
            _RESULTS.update(pickle.loads(_file_of(spec).read_bytes()))
    missing = [spec for spec in specs if spec not in _RESULTS]
    # Worker processes would give the same numbers, and starting them costs more CPU time.
    for spec, result in run_experiment(missing, workers=1).items():
        _RESULTS[spec] = result
        _store(spec, result)
    return {spec: _RESULTS[spec] for spec in specs}


def compare(scenario, runs=None):
    """What the public `compare` gives."""
    scenario = with_runs(scenario, runs)
    return Comparison.of(scenario, results_of(Comparison.specs(scenario)))


def sweep(scenario, vary, values, runs):
    """What the public `sweep` gives."""
    plan = SweepPlan(with_sweep(scenario, {"vary": vary, "values": values, "runs": runs}))
    return plan.result(results_of(plan.specs))


def standing(scenario, runs):
    """The only policy's regret at the horizon, without the cost of its curves."""
    (spec,) = ExperimentSpec.of(scenario, runs, RegretMeasure(detailed=False))
    return results_of([spec])[spec]


def choosing_once(scenario, position):
    """A context in which a scenario's slow policy, given by position, chooses once in each run.

    Every batch of those runs follows these choices, whatever it measures.
    """
    spec = Comparison.specs(scenario)[position]
    shared = spec.policy, (spec.environment,), spec.seed

    @cache
    def choices():
        return BatchEngine(*shared, range(1, spec.runs + 1)).play(scenario.horizon)

    def engine(policy, environments, seed, runs, script):
        if (policy, environments, seed) == shared and runs[-1] <= spec.runs:
            script = choices()[:, runs[0] - 1 : runs[-1]]
        return BatchEngine(policy, environments, seed, runs, script)

    return patch.object(batch, "BatchEngine", engine)
