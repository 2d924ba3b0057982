"""The result cache on disk: its keys, its entries, its bound, and disks that misbehave."""

import errno
import os
import pickle
import random
import shutil
import stat
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import scipy

import bandit_explorer as be
from bandit_explorer.experiments.measure import Measure
from bandit_explorer.experiments.moving_means import MovingWindow, Quantity
from bandit_explorer.experiments.proofs import lemma
from bandit_explorer.experiments.proofs.counts import CountsMeasure
from bandit_explorer.experiments.proofs.coverage import BiasMeasure, CoverageMeasure
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.experiments.result_cache import ResultCache
from bandit_explorer.experiments.runners import Runner
from bandit_explorer.experiments.schedule import run_specs
from bandit_explorer.experiments.spec import ExperimentSpec, TraceSpec
from bandit_explorer.experiments.stored import code_version, encoding, traces
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.experiments.stored.entries import Entries
from bandit_explorer.simulation import state_checkpoints
from bandit_explorer.simulation.run import play
from tests.support.fuzzing import EFFORT, with_other_word, wounded
from tests.support.samples import EVERY_KIND, alone, coins, each, gaussians, suiting

PATIENCE_S = 60
SCENARIO = alone(be.UcbAnytime(), gaussians(0.5, 0, 0.2), horizon=40)
WINDOWS = tuple(MovingWindow(quantity, 5) for quantity in Quantity)
MEASURES = [
    RegretMeasure(detailed=False),
    RegretMeasure(detailed=True),
    RegretMeasure(detailed=True, windows=WINDOWS),
    CountsMeasure(1),
    CoverageMeasure(1, 0.1),
    BiasMeasure(),
]
ARMS = [
    be.Bernoulli(0.5),
    be.Gaussian(0.5, 1, changes=[(10, 0.2)]),
    be.Beta(0.4, 3),
    be.TwoPoint(-1, 1, 0.5),
    be.Empirical([1.5, 2.5], [3, 4]),
]
(SPEC,) = ExperimentSpec.of(SCENARIO, 6, RegretMeasure(detailed=True))
KEYS = [bytes([number]) * 32 for number in range(5)]


def quiet(share):
    pass


def computed(*specs):
    return run_specs(specs, lambda seconds: Runner(), quiet)


def store(folder, results, **options):
    disk = DiskCache(folder, **options)
    disk.save(results)
    disk.close(PATIENCE_S)


def reader(folder):
    """The cache as a new launch finds it."""
    disk = DiskCache(folder)
    disk.close(PATIENCE_S)
    return disk


def bits(value):
    """A value as plain data, which is equal only where every type and every bit is."""
    if isinstance(value, np.ndarray | np.generic | float):
        array = np.asarray(value)
        return type(value), array.dtype, array.shape, np.isfortran(array), array.tobytes()
    if is_dataclass(value):
        return type(value), bits(vars(value))
    if isinstance(value, Mapping):
        return [(bits(key), bits(item)) for key, item in value.items()]
    if isinstance(value, tuple):
        return type(value), [bits(item) for item in value]
    return type(value), value


def concrete(kind):
    for subclass in kind.__subclasses__():
        if not subclass.__abstractmethods__ and subclass.__module__.startswith("bandit_explorer"):
            yield subclass
        yield from concrete(subclass)


def test_every_kind_of_measure_is_tried():
    assert {type(measure) for measure in MEASURES} == set(concrete(Measure))


@pytest.mark.parametrize("runs", [1, 7])
@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: type(measure).__name__)
def test_a_stored_result_equals_a_fresh_one_bit_for_bit(tmp_path, measure, runs):
    spec = replace(SPEC, measure=measure, runs=runs)
    store(tmp_path, computed(spec))
    recalled = ResultCache(reader(tmp_path)).recall([spec])
    assert bits(recalled[spec]) == bits(computed(spec)[spec])


@pytest.mark.parametrize("experiment", [lemma.tail, lemma.kappa, lemma.sums_of_f])
def test_so_does_a_value_that_is_found_while_planning(tmp_path, experiment):
    request = ChartRequest(experiment, SCENARIO, runs=20, epsilon=0.5)
    disk = DiskCache(tmp_path)
    cache = ResultCache(disk)
    fresh = cache.plan(request, quiet)
    cache.store(request, fresh, {})
    disk.close(PATIENCE_S)
    work = []
    again = ResultCache(reader(tmp_path)).plan(request, work.append)
    assert work == []
    assert bits(again.conclude({})) == bits(fresh.conclude({}))


@each(EVERY_KIND)
def test_so_does_every_round_of_a_stored_run(tmp_path, monkeypatch, policy):
    monkeypatch.setattr(traces, "_WORTH_STORING_S", 0)
    monkeypatch.setattr(state_checkpoints, "_MOST_BYTES", 200)  # Some rounds must be replayed.
    scenario = alone(policy, suiting(policy, coins(0.6, 0.4)), horizon=30)
    disk = DiskCache(tmp_path)
    traces.store_run(disk, traces.RunRequest(scenario, 2), quiet)
    disk.close(PATIENCE_S)
    monkeypatch.delattr(traces, "play_alone")
    (recalled,) = play(scenario, 2, play_policy=partial(traces.recall_or_play, disk)).traces
    (fresh,) = play(scenario, 2).traces

    def numbers(trace):
        rounds = np.arange(1, 31)
        stats = trace.stats(rounds, trace.pulls_after(rounds - 1))
        return bits((trace.choices, trace.rewards, trace.regret, dict(stats.state.items())))

    assert numbers(recalled) == numbers(fresh)


def test_a_quick_run_is_neither_stored_nor_looked_for():
    no_disk = object()
    traces.store_run(no_disk, traces.RunRequest(SCENARIO, 1), quiet)
    (trace,) = play(SCENARIO, play_policy=partial(traces.recall_or_play, no_disk)).traces
    assert trace.arms.tolist() == play(SCENARIO).traces[0].arms.tolist()


def test_a_long_run_is_stored_though_it_is_forecast_to_be_quick(tmp_path):
    disk = DiskCache(tmp_path)
    long_run = traces.RunRequest(alone(be.Ucb1(), coins(0.9, 0.1), horizon=5000), 1)
    traces.store_run(disk, long_run, quiet)
    disk.close(PATIENCE_S)
    assert len(list(tmp_path.iterdir())) == 1


def forced(record, name, value):
    """A copy with another value in one field, whether or not that is a valid one."""
    copy = object.__new__(type(record))
    vars(copy).update(vars(record), **{name: value})
    return copy


def variants(value):
    """Copies of a value, one for each thing in it at any depth, with that alone changed a bit."""
    if is_dataclass(value):
        for field in fields(value):
            for other in variants(getattr(value, field.name)):
                yield forced(value, field.name, other)
    elif hasattr(value, "_fields"):
        for name in value._fields:
            for other in variants(getattr(value, name)):
                yield value._replace(**{name: other})
    elif isinstance(value, tuple):
        yield (*value, 0.5)
        for at, item in enumerate(value):
            for other in variants(item):
                yield (*value[:at], other, *value[at + 1 :])
    elif isinstance(value, Mapping):
        yield {**value, "another": 1.0}
        for key, item in value.items():
            for other in variants(item):
                yield {**value, key: other}
    else:
        yield neighbour(value)


def neighbour(value):
    if isinstance(value, bool) or value is None:
        return not value
    if isinstance(value, Quantity):
        return next(other for other in Quantity if other is not value)
    if isinstance(value, float):
        return float(np.nextafter(value, np.inf))
    if callable(value):
        return lemma.kappa
    return value + (1 if isinstance(value, int) else "x")


def test_every_field_of_a_spec_or_a_request_changes_the_key(tmp_path):
    subjects = [replace(SPEC, policy=policy) for policy in EVERY_KIND]
    subjects += [replace(SPEC, measure=measure) for measure in MEASURES]
    subjects.append(replace(SPEC, environment=replace(SPEC.environment, arms=tuple(ARMS))))
    subjects.append(ChartRequest(lemma.tail, SCENARIO, windows=WINDOWS))
    subjects.append(TraceSpec(SPEC.policy, SPEC.environment, 0, 1))
    disk = reader(tmp_path)
    for subject in subjects:
        keys = [disk.key(variant) for variant in (subject, *variants(subject))]
        assert None not in keys
        assert len(set(keys)) == len(keys) > 20
    assert len({disk.key(subject) for subject in subjects}) == len(set(subjects))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The one file of a stand-in for the app's source."""
    file = tmp_path / "source" / "simulation" / "hosted" / "engine.py"
    file.parent.mkdir(parents=True)
    file.write_text("bonus = 1")
    monkeypatch.setattr(code_version, "_PACKAGE_FOLDER", tmp_path / "source")
    return file


def test_the_key_follows_the_source_and_the_libraries(tmp_path, checkout, monkeypatch):
    keys = [reader(tmp_path).key(SPEC)]
    checkout.write_text("bonus = 2")
    keys.append(reader(tmp_path).key(SPEC))
    for library, name in ((np, "__version__"), (scipy, "__version__"), (sys, "platform")):
        with monkeypatch.context() as patch:
            patch.setattr(library, name, "other")
            keys.append(reader(tmp_path).key(SPEC))
    assert len(set(keys) - {None}) == 5
    checkout.write_text("bonus = 1")
    assert reader(tmp_path).key(SPEC) == keys[0]
    checkout.unlink()
    assert reader(tmp_path).key(SPEC) is None


def test_the_key_follows_the_program_of_the_self_contained_app(tmp_path, monkeypatch):
    program = tmp_path / "program"
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    keys = set()
    for build in (b"one", b"two", b"one"):
        program.write_bytes(build)
        keys.add(reader(tmp_path).key(SPEC))
    assert len(keys - {None}) == 2


@pytest.mark.parametrize("has_read", [False, True])
def test_nothing_is_stored_once_the_source_has_changed_under_the_app(tmp_path, checkout, has_read):
    disk = DiskCache(tmp_path / "results")
    if has_read:
        disk.load(SPEC)
    found = computed(SPEC)
    checkout.write_text("bonus = 2")
    os.utime(checkout, (time.time(), time.time()))  # The file system's own clock is coarser.
    disk.save(found)
    disk.close(PATIENCE_S)
    assert not (tmp_path / "results").exists()


@dataclass(frozen=True)
class Bolder(be.UcbAnytime):
    pass


def test_users_code_and_unfinished_results_stay_out(tmp_path):
    (file := tmp_path / "mine.py").write_text("class Mine: pass")
    result = computed(SPEC)[SPEC]
    specs = [replace(SPEC, policy=policy) for policy in (be.PythonPolicy(f"{file}:Mine"), Bolder())]
    specs.append(replace(SPEC, runs=SPEC.runs + 1))
    disk = DiskCache(tmp_path / "results")
    request = ChartRequest(lambda request, progress: Plan.done(1), SCENARIO)
    ResultCache(disk).store(request, Plan(specs, dict), dict.fromkeys(specs, result))
    ResultCache(disk).store(request, Plan.done(1), {})
    disk.close(PATIENCE_S)
    assert not (tmp_path / "results").exists()


def test_a_stored_result_is_preferred_to_an_unfinished_one(tmp_path):
    store(tmp_path, computed(SPEC))
    cache = ResultCache(reader(tmp_path))
    cache.keep({SPEC: SimpleNamespace(runs=2)})
    assert cache.recall([SPEC])[SPEC].runs == SPEC.runs


@pytest.mark.linux("it has permission bits")
def test_an_entry_is_private_and_holds_nothing_of_its_spec(tmp_path):
    arms = [be.Empirical([0.123, 0.456], name="Aspirin"), be.Bernoulli(0.3, name="Placebo")]
    (spec,) = ExperimentSpec.of(alone(be.Ucb1(name="Ours"), arms, 40), 6, SPEC.measure)
    store(tmp_path / "results", computed(spec))
    (entry,) = (tmp_path / "results").iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (entry.parent, entry)] == [0o700, 0o600]
    for word in (b"Aspirin", b"Placebo", b"Ours", b"Empirical", b"0.123"):
        assert word not in entry.read_bytes()


def test_a_damaged_or_foreign_entry_is_a_miss_and_is_replaced(tmp_path):
    other = replace(SPEC, seed=1)
    store(tmp_path / "other", computed(other))
    (others_entry,) = (tmp_path / "other").iterdir()
    found = computed(SPEC)
    store(tmp_path / "own", found)
    (entry,) = (tmp_path / "own").iterdir()
    whole = entry.read_bytes()
    damaged = [whole[:length] for length in (0, 31, 32, 200, len(whole) - 1)]
    damaged += [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (0, 40, -9)]
    damaged += [whole + b"\0", others_entry.read_bytes(), pickle.dumps(found[SPEC])]
    disk = reader(tmp_path / "own")
    for content in damaged:
        entry.write_bytes(content)
        assert disk.load(SPEC) is None
    store(tmp_path / "own", found)
    assert entry.read_bytes() == whole
    entry.unlink()
    entry.mkdir()
    assert disk.load(SPEC) is None


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff",
        b"[" * 100_000,
        b'["function","bandit_explorer.experiments.proofs.lemma.tail"]',
        b'["record","bandit_explorer.model.scenario.Scenario",{}]',
        b'["record","bandit_explorer.experiments.summary.Standing",{"runs":6}]',
        b'["array","|O",[1],8,false]\n12345678',
        b'["array","<f8",[1000000000000],8,false]\n12345678',
        b'["array","08f",[1],8,false]\n12345678',
        b'["float","00"]',
    ],
    ids=range(10),
)
def test_an_entry_with_a_right_checksum_and_no_result_in_it_is_a_miss(tmp_path, data):
    disk = reader(tmp_path)
    Entries(tmp_path).write(disk.key(SPEC), data)
    assert disk.load(SPEC) is None
    assert list(tmp_path.iterdir()) == []


def test_fuzz_damaged_bytes_are_a_result_or_a_value_error():
    whole = encoding.encode(computed(SPEC)[SPEC])
    outline, _, arrays = whole.partition(b"\n")
    words = b"-1 0 1e999 99999999999999999999 null true [] {} [[1]] O V i1 f16 array scalar".split()
    words += b"floats tuple mapping member record".split()
    chance = random.Random(0)
    outcomes = set()
    for _ in range(100 * EFFORT):
        reworded = with_other_word(outline, chance, words) + b"\n" + arrays
        for data in (reworded, wounded(outline, chance, words) + b"\n" + arrays):
            try:
                encoding.decode(data)
                outcomes.add("read")
            except ValueError:
                outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_odd_numbers_and_layouts_survive():
    by_column = np.asfortranarray(np.arange(6.0).reshape(2, 3))
    value = (-0.0, -np.nan, np.inf, np.float32(0.1), 2**70, by_column, by_column[:, ::2] > 1, ())
    assert bits(encoding.decode(encoding.encode(value))) == bits(value)


def test_what_has_gone_unused_longest_is_evicted_and_other_files_stay(tmp_path):
    (own_file := tmp_path / "thesis.result").write_bytes(bytes(200_000))
    (abandoned_draft := tmp_path / f"{'f' * 64}.0123.part").write_bytes(bytes(30_000))
    os.utime(abandoned_draft, (0, 0))
    entries = Entries(tmp_path, most_bytes=100_000)
    for age, key in enumerate(KEYS):
        entries.write(key, bytes(30_000))
        os.utime(tmp_path / f"{key.hex()}.result", (age + 1, age + 1))
    entries.read(KEYS[0])
    entries.trim()
    assert [entries.read(key) is not None for key in KEYS] == [True, False, False, True, True]
    assert not abandoned_draft.exists()
    entries.write(KEYS[1], bytes(100_000))
    assert entries.read(KEYS[1]) is None
    entries.clear()
    assert list(tmp_path.iterdir()) == [own_file]


def test_saving_keeps_to_the_bound_also_with_tiny_results(tmp_path):
    specs = [replace(SPEC, seed=seed, measure=MEASURES[0]) for seed in range(6)]
    store(tmp_path, computed(*specs), most_bytes=4 * 2**14)
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_leaves_nothing_and_later_ones_work(tmp_path, monkeypatch, code):
    write = Path.write_bytes

    def fail_once(path, data):
        monkeypatch.undo()
        write(path, data[:10])
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "write_bytes", fail_once)
    later = replace(SPEC, seed=1)
    disk = DiskCache(tmp_path)
    disk.save(computed(SPEC))
    disk.save(computed(later))
    disk.close(PATIENCE_S)
    assert [path.name for path in tmp_path.iterdir()] == [f"{disk.key(later).hex()}.result"]


def test_a_nearly_full_disk_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=50 * 2**20))
    store(tmp_path, computed(SPEC))
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_only_a_miss(tmp_path):
    (tmp_path / "file").touch()
    store(tmp_path / "file" / "results", computed(SPEC))
    assert reader(tmp_path / "file" / "results").load(SPEC) is None


def test_nobody_waits_for_a_write_that_hangs(tmp_path, monkeypatch):
    released = threading.Event()
    written = []
    monkeypatch.setattr(Entries, "write", lambda *_: written.append(released.wait(PATIENCE_S)))
    disk = DiskCache(tmp_path)
    disk.save(computed(SPEC))
    assert disk.load(SPEC) is None
    disk.clear(quiet)
    disk.close(0)
    assert written == []
    released.set()
    disk.close(PATIENCE_S)
    assert written == [True]


def test_two_copies_that_write_evict_and_clear_read_only_right_results(tmp_path):
    scenario = alone(be.Ucb1(), coins(0.5, 0.4), 20)
    (spec,) = ExperimentSpec.of(scenario, 3, MEASURES[0])
    found = computed(*(replace(spec, seed=seed) for seed in range(6)))
    copies = [DiskCache(tmp_path, most_bytes=4 * 2**14) for _ in range(2)]
    errors = []
    for _ in range(5):
        for disk in copies:
            disk.clear(errors.append)
            disk.save(found)
            for spec, result in found.items():
                assert bits(disk.load(spec)) in (bits(None), bits(result))
    for disk in copies:
        disk.close(PATIENCE_S)
    assert errors == [None] * 10
    assert any(copies[0].load(spec) for spec in found)
