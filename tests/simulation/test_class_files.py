"""Notebooks, scripts with experiments of their own, and folders: each gives its class."""

import json
import random
import re

import pytest

import bandit_explorer as be
from tests.support.classes import policy_in
from tests.support.fuzzing import EFFORT
from tests.support.samples import coins, trace_of

pytestmark = pytest.mark.usefixtures("shared_class_host")

# It always pulls the arm that the global `ARM` gives.
MINE = """\
class Mine:
    def choose(self):
        t = 0
        return ARM + t
    def update(self, arm, reward):
        pass
"""
EXPERIMENT = "agent = Mine()\nfor t in range(9):\n    agent.choose()\n    raise SystemExit\n"
WORLD = "class World:\n    def pull(self, arm): return 1\n    def get_reward(self, arm): return 1\n"


def notebook_of(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "class A: pass"}, *code]})


def in_notebook(folder, *cells):
    (folder / "mine.ipynb").write_text(notebook_of(*cells), encoding="utf-8")
    return be.PythonPolicy(folder / "mine.ipynb")


def arm_of(policy):
    """The arm, from 0, that the class pulls."""
    return trace_of(policy, coins(0, 0, 1), 2).arms[0] - 1


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n!pip list\nfiles = !ls\nlen?\nARM = 2", MINE, EXPERIMENT],
        ["%%bash\nARM=1", "ARM = (5\n%3)", "%%time\n" + MINE, "oops oops", WORLD],
        ["import no_such_library\nraise SystemExit", "data = open('none')\nARM = 2", MINE],
        ["ARM = 0", MINE.replace("ARM + t", "1"), MINE, "ARM = 2"],
        ["class Mine oops", "ARM = 2", MINE, "class Mine(Mine): pass"],
        ["import math\ndef two(): return math.isqrt(4)", "ARM = two()", MINE],
        ["ARM = 2", MINE, "for ARM in (0, 1):\n    best = Mine().choose()", "ARM = best"],
        [
            "T = []\nfor i in (1, 2): T.append(i)\nARM = len(T)",
            "from __future__ import annotations",
            MINE,
        ],
        [MINE, "def two(self): return 2\nMine.choose = two"],
        [MINE, "setattr(Mine, 'choose', lambda self: 2)"],
    ],
)
def test_a_notebook_runs_only_what_its_class_needs(tmp_path, cells):
    assert arm_of(in_notebook(tmp_path, *cells)) == 2


def test_a_notebook_says_which_definitions_count(tmp_path):
    trace = trace_of(in_notebook(tmp_path, "ARM = 0", MINE, MINE, "ARM = 1"), coins(0, 1), 1)
    assert trace.recognised.endswith("The last definition of ARM, Mine counts.")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["%cd x\nARM = None", MINE], "In mine.ipynb, code cell 2, line 4, round 1: TypeError"),
        (["ARM = 1", MINE, "\nclass Mine oops"], "(code cell 3, line 2)"),
        ([MINE, "ARM = len([Mine()])"], "Only the file's own experiment sets ARM"),
        (["ARM = 1"], "defines no class"),
    ],
)
def test_a_notebooks_fault_is_placed_in_its_cell(tmp_path, cells, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        arm_of(in_notebook(tmp_path, *cells))


def test_reading_a_notebook_runs_nothing(tmp_path):
    mark = tmp_path / "ran"
    policy = in_notebook(tmp_path, f"ARM = open({str(mark)!r}, 'w').write('x')", MINE)
    assert not mark.exists()
    assert (arm_of(policy), mark.exists()) == (1, True)


def test_fuzz_a_damaged_notebook_is_read_or_refused(tmp_path):
    generator = random.Random(0)
    cells = ["%time x = 1\nARM = 2", MINE, EXPERIMENT]
    pieces = [
        "\0",
        "\ud800",
        "\r",
        "\f",
        "%%",
        "!",
        "(" * 300,
        "-" * 9000,
        "\\",
        '"""',
        "class ",
        "?",
    ]
    values = [None, 1, [], {}, [1], "code", [[]], {"a": 1}]
    outcomes = set()
    for _ in range(60 * EFFORT):
        damaged = list(cells)
        which = generator.randrange(len(cells))
        cut = generator.randrange(len(cells[which]))
        damaged[which] = cells[which][:cut] + generator.choice(pieces) + cells[which][cut:]
        document = json.loads(notebook_of(*damaged))
        if generator.random() < 0.3:
            owner = generator.choice([document, *document["cells"]])
            owner[generator.choice(list(owner))] = generator.choice(values)
        data = bytearray(json.dumps(document).encode())
        if generator.random() < 0.2:
            data[generator.randrange(len(data))] = generator.randrange(256)
        (tmp_path / "mine.ipynb").write_bytes(data)
        try:
            arm_of(be.PythonPolicy(tmp_path / "mine.ipynb"))
            outcomes.add("played")
        except be.BanditError as error:
            outcomes.add("crashed" if "process that ran" in str(error) else "refused")
    assert outcomes == {"played", "refused"}


PLOTTING = """\
import matplotlib, seaborn as sns
import matplotlib.pyplot as plt
from pylab import *
matplotlib.use("TkAgg")
plt.rcParams["font.size"] = 9
figure, axes = plt.subplots()
axes[0].plot(zeros(3))
plt.show()
"""


@pytest.mark.parametrize(
    "text",
    [
        f"ARM = 2\n{MINE}{EXPERIMENT}",
        f"{MINE}rounds = int(input())\n{EXPERIMENT}ARM = 2",
        f"ARM = 2\n{MINE}def main():\n    Mine()\n    raise SystemExit\nmain()",
        f"ARM = 2\n{MINE}while True: pass",
        f"ARM = 0\n{MINE}if __name__ == '__main__':\n    ARM = 1\n    Mine()\nARM += 2",
        f"{PLOTTING}ARM = argmax([0, 0, 1])\n{MINE}",
        f"import no_such_library, math\nfrom no_other import log\nARM = math.isqrt(4)\n{MINE}",
        f"import numpy as np\nARM = np.int(len(xrange(2)))\n{MINE}",
        # In these, the experiment itself gives the class its constant.
        f"{MINE}for ARM in (1, 2):\n    Mine()",
        f"{MINE}def main():\n    global ARM\n    ARM = 2\n    Mine()\nmain()",
        f"{MINE}def fill(t): t.append(2)\nT = []\nfill(T)\nARM = T[0]\n{EXPERIMENT}",
    ],
)
def test_a_script_gives_its_class_without_its_experiment_or_its_plots(tmp_path, text):
    assert arm_of(policy_in(tmp_path, text)) == 2


def test_a_class_that_uses_a_missing_library_is_told_which(tmp_path):
    text = f"from no_such_library import ARM\n{MINE}"
    with pytest.raises(be.BanditError, match="line 1, before round 1: ModuleNotFoundError"):
        arm_of(policy_in(tmp_path, text))
    trace = trace_of(policy_in(tmp_path, f"{text}ARM = 1"), coins(0, 1), 1)
    assert trace.recognised == "It runs without no_such_library, which could not be imported."
    with pytest.raises(be.BanditError, match="round 1: NameError: name 'ARM'"):
        arm_of(policy_in(tmp_path, f"import no_such_library\n{MINE}"))


def test_a_file_may_still_fall_back_when_a_helper_lacks_a_library(tmp_path):
    (tmp_path / "fast.py").write_text("import no_such_library\nARM = 1")
    text = f"try:\n    from fast import ARM\nexcept ImportError:\n    ARM = 2\n{MINE}"
    assert arm_of(policy_in(tmp_path, text)) == 2


def test_a_folder_gives_its_one_policy_or_says_why_not(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    with pytest.raises(be.BanditError, match="has no Python file and no notebook"):
        be.PythonPolicy.in_submission(tmp_path)
    write("src/world.py", f"ARM = 2\n{WORLD}")
    write("src/mine.py", "class Mine oops")
    with pytest.raises(be.BanditError, match=r"mine\.py: is not valid Python"):
        be.PythonPolicy.in_submission(tmp_path)
    write("src/mine.py", f"from world import ARM\n{MINE}")
    write(".ipynb_checkpoints/old.ipynb", notebook_of(MINE))
    assert arm_of(be.PythonPolicy.in_submission(tmp_path)) == 2
    write("other.ipynb", notebook_of("ARM = 1", MINE.replace("Mine", "Other")))
    with pytest.raises(be.BanditError, match=r"\(Other in other.ipynb, Mine in mine.py\)"):
        be.PythonPolicy.in_submission(tmp_path)
    assert arm_of(be.PythonPolicy.in_submission(tmp_path, class_name="Other")) == 1
