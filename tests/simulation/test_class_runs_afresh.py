"""Run r of a class is a function of the seed, r and its source, however it keeps or draws."""

import importlib
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from textwrap import dedent, indent

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.simulation import isolation
from tests.support.classes import policy_in
from tests.support.samples import alone, coins, trace_of

COINS = coins(0.125, 0.5, 0.875)
ROUNDS = 20
HELPERS = {
    "tally.py": "count = 0\ndef bump():\n    global count\n    count += 1\n    return count",
    "kit/__init__.py": "",
    "kit/inner.py": "from .store import items\ndef bump():\n    items.append(1)",
    "kit/store.py": "items = []",
    "loose/part.py": "items = []",
    "dice.py": "import numpy as np\ngenerator = np.random.default_rng()",
}
GLOBAL = "def bump():\n    global count\n    count += 1\n    return count\ncount = 0"
CLOSURE = """
def counter():
    count = 0
    def bump():
        nonlocal count
        count += 1
        return count
    return bump
bump = counter()
"""
CACHE = "import functools\n@functools.lru_cache\ndef box(): return []"
# Each is the top of a module, and the body of a `choose` that gives the number of its calls.
STATES = {
    "class attribute": ("", "Mine.calls.append(1)\nn = len(Mine.calls)"),
    "new class attribute": ("", "n = type(self).n = getattr(type(self), 'n', 0) + 1"),
    "global": (GLOBAL, "n = bump()"),
    "default": ("def box(items=[]): return items", "box().append(1)\nn = len(box())"),
    "closure": (CLOSURE, "n = bump()"),
    "cache": (CACHE, "box().append(1)\nn = len(box())"),
    "function attribute": ("def f(): pass\nf.n = 0", "f.n += 1\nn = f.n"),
    "another class": ("class Box:\n    n = 0", "Box.n += 1\nn = Box.n"),
    "iterator": ("ticks = iter(range(1, 999))", "n = next(ticks)"),
    "under a lock": (
        f"import threading\nlock = threading.Lock()\n{GLOBAL}",
        "with lock: n = bump()",
    ),
    "helper": ("import tally", "tally.bump()\nn = tally.count"),
    "helper's function": ("from tally import bump", "n = bump()"),
    "import in a method": ("", "import tally\nn = tally.bump()"),
    "package": ("import kit.inner", "kit.inner.bump()\nn = len(kit.store.items)"),
    "folder": ("import loose.part", "loose.part.items.append(1)\nn = len(loose.part.items)"),
    "library attribute": ("", "n = np.calls = getattr(np, 'calls', 0) + 1"),
    "environment": ("import os", "n = int(os.getenv('N', 0)) + 1\nos.environ['N'] = str(n)"),
}
DRAWS = {
    "random": ("", "n = random.randrange(3)"),
    "from random": ("from random import randrange, random as u", "n = randrange(3) + int(3 * u())"),
    "seed()": (
        "",
        "random.seed()\nnp.random.seed()\nn = random.randrange(3) + np.random.choice(3)",
    ),
    "Random": ("", "n = random.Random().randrange(3)"),
    "module's Random": ("r = random.Random()", "n = r.randrange(3)"),
    "SystemRandom": ("r = random.SystemRandom()", "n = r.randrange(3)"),
    "secrets": ("import secrets, os", "n = secrets.randbelow(3) + os.urandom(1)[0]"),
    "the clock": (
        "from time import time",
        "Mine.calls = Mine.calls or [time(), random.seed(time())]\nn = random.randrange(3)",
    ),
    "from numpy": ("from numpy.random import randint", "n = randint(3)"),
    "default_rng": ("", "n = np.random.default_rng().integers(3)"),
    "RandomState": ("", "n = np.random.RandomState().randint(3)"),
    "module's default_rng": ("r = np.random.default_rng()", "n = r.integers(3)"),
    "module's RandomState": ("r = np.random.RandomState()", "n = r.randint(3)"),
    "helper's generator": ("import dice", "n = dice.generator.integers(3)"),
    "scipy": ("from scipy.stats import randint", "n = randint.rvs(0, 3)"),
}


def text_of(top, body):
    return (
        f"import random\nimport numpy as np\n{top}\nclass Mine:\n    calls = []\n"
        f"    def choose(self):\n{indent(body, ' ' * 8)}\n        return int(n) % 3\n"
        "    def update(self, arm, reward): pass\n"
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text), encoding="utf-8")


@pytest.fixture(params=["file", "imported", "script"])
def make(request, tmp_path, monkeypatch):
    """Gives a text's class as a policy, in one of the three ways in which a user can."""
    write(tmp_path, HELPERS)
    if request.param != "file":
        monkeypatch.syspath_prepend(tmp_path)

    def policy_of(text):
        from_file = policy_in(tmp_path, text)
        if request.param == "file":
            return from_file
        if request.param == "imported":
            return be.PythonPolicy(importlib.import_module("mine").Mine)
        exec(text, names := {"__name__": "__main__"})
        return be.PythonPolicy(names["Mine"])

    yield policy_of
    for name in list(sys.modules):
        if name.partition(".")[0] in ("mine", "tally", "kit", "loose", "dice"):
            del sys.modules[name]


def arms_of(policy, run=1, seed=0):
    return tuple(trace_of(policy, COINS, ROUNDS, seed, run).arms.tolist())


@pytest.mark.parametrize("way", STATES)
def test_no_run_sees_what_an_earlier_one_kept(make, way):
    policy = make(text_of(*STATES[way]))
    counting = tuple(n % 3 + 1 for n in range(1, ROUNDS + 1))
    assert [arms_of(policy, run) for run in (1, 2, 1)] == [counting] * 3


@pytest.mark.parametrize("way", DRAWS)
def test_random_numbers_follow_from_the_seed_and_the_run(make, way):
    policy = make(text_of(*DRAWS[way]))
    first, second = arms_of(policy), arms_of(policy, 2)
    assert len({first, second, arms_of(policy, seed=1)}) == 3
    assert arms_of(policy) == first
    among_many = be.compare(alone(policy, COINS, ROUNDS), 2, workers=1)[0].final_regret
    assert among_many.tolist() == [sum(3 - arm for arm in run) * 0.375 for run in (first, second)]


def test_a_generator_with_a_seed_of_its_own_starts_from_it_in_every_run(make):
    policy = make(text_of("r = np.random.default_rng(42)", "n = r.integers(3)"))
    generator = np.random.default_rng(42)
    expected = tuple(generator.integers(3) + 1 for _ in range(ROUNDS))
    assert [arms_of(policy, run) for run in (1, 2)] == [expected] * 2


def test_a_scripts_class_plays_as_it_now_stands_and_is_left_so():
    exec(text_of(*STATES["global"]), names := {"__name__": "__main__"})
    policy = be.PythonPolicy(names["Mine"])
    assert arms_of(policy)[:3] == (2, 3, 1)
    assert names["count"] == 0
    names["count"] = 1
    assert arms_of(policy)[:3] == (3, 1, 2)


@pytest.mark.parametrize("make", ["imported"], indirect=True)
def test_a_module_that_cannot_be_copied_starts_afresh_with_what_the_script_has_set(make):
    policy = make(text_of("ticks = (n for n in range(99))\nshift = 0", "n = next(ticks) + shift"))
    sys.modules["mine"].shift = 1
    assert [arms_of(policy, run)[:3] for run in (1, 2)] == [(2, 3, 1)] * 2


EVERYTHING = text_of(
    "from random import randrange\nr = np.random.default_rng()\nimport functools\n"
    "@functools.cache\ndef words(): return list({f'word {k}' for k in range(30)})",
    "Mine.calls.append(1)\nimport scipy.special, uuid\n"
    "n = int(words()[len(Mine.calls)][5:]) + randrange(3) + r.integers(3) + uuid.uuid4().int % 3",
)
SCRIPT = f"""{EVERYTHING}
import bandit_explorer as be
arms = [be.Bernoulli(mean) for mean in (0.125, 0.5, 0.875)]
scenario = be.Scenario(arms=arms, policies=[be.PythonPolicy(Mine)], horizon={ROUNDS})
print(tuple(be.simulate(scenario, run=2)[0].arms.tolist()))
"""


def test_a_script_with_other_hashes_plays_the_run_that_the_file_does(tmp_path):
    variables = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env=variables, text=True)
    policy = policy_in(tmp_path, EVERYTHING)
    with isolation.isolated():  # Its host has imported nothing yet.
        assert [str(arms_of(policy, 2)), str(arms_of(policy, 2))] == [printed.strip()] * 2


@pytest.mark.linux("fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_workers_of_a_users_own_pool_play_the_same_runs(tmp_path):
    scenario = alone(policy_in(tmp_path, EVERYTHING), COINS, ROUNDS)
    expected = be.compare(scenario, 4, workers=1)[0].final_regret.tolist()
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(2, context) as executor:
        assert be.compare(scenario, 4, executor=executor)[0].final_regret.tolist() == expected
    with context.Pool(1) as daemons:
        assert daemons.apply(be.compare, (scenario, 4))[0].final_regret.tolist() == expected


@pytest.mark.parametrize("name", ["utils", "statistics"])
def test_two_students_each_get_their_own_package(tmp_path, name):
    arms_of(policy_in(tmp_path, text_of("import statistics", "n = 0")))
    for arm in (0, 2):
        folder = tmp_path / f"student {arm}"
        write(folder, {f"{name}/__init__.py": "", f"{name}/own.py": f"ARM = {arm}"})
        policy = policy_in(folder, text_of(f"import {name}.own", f"n = {name}.own.ARM"))
        assert set(arms_of(policy)) == {arm + 1}


def test_one_class_changes_no_setting_for_the_next(tmp_path):
    top = "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')\nnp.sqrt = None"
    arms_of(policy_in(tmp_path, text_of(top, "n = 0")))
    dividing = policy_in(tmp_path, text_of("", "n = np.sqrt(np.ones(3) / [1, 0, 1]).argmax()"))
    assert set(arms_of(dividing)) == {2}


ADDING = "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), '..', 'lib'))"


@pytest.mark.parametrize(
    ("helper", "top", "body"),
    [
        ("course/helper.py", "from helper import ARM", "n = ARM"),
        ("course/helper.py", "", "import helper\nn = helper.ARM"),
        ("course/helper.py", "from between import ARM", "n = ARM"),
        ("course/helper.py", "import importlib", "n = importlib.import_module('helper').ARM"),
        ("course/helper.py", "from .helper import ARM", "n = ARM"),
        ("course/helper.py", "from course.helper import ARM", "n = ARM"),
        ("course/kit/helper.py", "from kit import helper", "n = helper.ARM"),
        ("lib/helper.py", f"{ADDING}\nimport helper", "n = helper.ARM"),
    ],
)
def test_a_helper_is_found_and_is_part_of_the_source(tmp_path, helper, top, body):
    def policy_with(arm):
        write(tmp_path, {helper: f"ARM = {arm}", "course/between.py": "from helper import *"})
        return policy_in(tmp_path / "course", text_of(top, body))

    old, new = policy_with(0), policy_with(2)
    assert old != new == policy_with(2)
    assert (set(arms_of(old)), set(arms_of(new))) == ({1}, {3})
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_fault_in_a_helper_names_the_helper(tmp_path):
    write(tmp_path, {"helper.py": "def f():\n    return 1 / 0"})
    with pytest.raises(be.BanditError, match=r"In helper\.py, line 2, round 1: ZeroDivisionError"):
        arms_of(policy_in(tmp_path, text_of("import helper", "n = helper.f()")))


def test_many_runs_repeat_neither_a_files_own_output_nor_a_warning(tmp_path, capsys):
    policy = policy_in(tmp_path, text_of("print('loading')", "n = (np.ones(1) / 0).argmax()"))
    be.compare(alone(policy, COINS, 3), 4, workers=1)
    said = capsys.readouterr().err
    assert (said.count("loading"), said.count("divide by zero")) == (1, 1)
