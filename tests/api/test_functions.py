import subprocess
import sys
from dataclasses import replace
from importlib import metadata, resources

import numpy as np
import pytest

import bandit_explorer as be
from tests.support.samples import COURSE_EXAMPLE, DATA


def test_a_scenario_built_in_python_gives_arrays():
    arms = [be.Gaussian(1, sd=0), be.Gaussian(0.25, sd=0)]
    policies = [be.Ucb1(), be.UcbAnytime("1")]
    ucb1, greedy = be.simulate(be.Scenario(arms=arms, policies=policies, horizon=8))
    # Arm 2 leads in round 5: 0.25 + sqrt(2 ln 5) = 2.044 against 1 + sqrt(2 ln 5 / 3) = 2.036.
    assert isinstance(ucb1.arms, np.ndarray)
    assert ucb1.arms.tolist() == [1, 2, 1, 1, 2, 1, 1, 1]
    assert ucb1.rewards.tolist() == [1, 0.25, 1, 1, 0.25, 1, 1, 1]
    assert ucb1.regret.tolist() == [0, 0.75, 0.75, 0.75, 1.5, 1.5, 1.5, 1.5]
    assert (greedy.policy, greedy.at(8).pulls.tolist()) == (policies[1], [6, 1])


def test_the_package_is_typed_and_complete():
    assert resources.files(be).joinpath("py.typed").is_file()
    assert be.__version__ == metadata.version("bandit-explorer")
    assert [name for name in be.__all__ if not hasattr(be, name)] == []


def test_the_names_are_offered_before_any_is_loaded():
    script = """
import sys
import bandit_explorer.cli

assert "numpy" not in sys.modules
assert {"Scenario", "simulate"} <= set(dir(bandit_explorer))
assert not hasattr(bandit_explorer, "Scenery")
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
    script = "from bandit_explorer import *; print(*dir())"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60)
    assert set(be.__all__) < set(printed.split())


def test_a_launch_loads_no_reader_of_tables_no_markdown_and_no_typesetter():
    code = "import sys, bandit_explorer.cli.program, bandit_explorer.app.startup"
    code += "; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert {"bandit_explorer.app.window", "bandit_explorer.lessons.markup"} <= loaded
    assert not loaded & {"chardet", "python_calamine", "bandit_explorer.io.tables.sources"}
    assert not loaded & {"markdown_it", "ziamath"}


def test_simulating_loads_no_qt(tmp_path):
    script = """
import sys
import bandit_explorer as be
from bandit_explorer.cli import main

scenario = be.load(sys.argv[1])
be.simulate(scenario)[0].at(1), be.bounds(scenario), be.save(scenario, sys.argv[2])
assert main(["run", sys.argv[2]]) == main(["bounds", sys.argv[2]]) == 0
comparison = be.compare(scenario, 3)
be.save_figure(comparison, sys.argv[2] + ".csv"), be.sweep(scenario, "horizon", [5, 10], 3)
print([name for name in sys.modules if name.startswith(("PySide", "shiboken", "pyqtgraph"))])
"""
    command = [sys.executable, "-c", script, DATA / "every-arm-kind.toml", tmp_path / "copy.toml"]
    assert subprocess.check_output(command, timeout=60).splitlines()[-1] == b"[]"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("figure.jpg", {}, "must end in .png, .svg or .pdf"),
        ("figure.png", {"view": "regrets"}, "did you mean 'regret'"),
        ("figure.png", {"theme": "blue"}, "use one of light, dark"),
        ("figure.png", {"size": (0, 500)}, "width: .* from 100 to 10,000"),
        ("figure.png", {"round": 1001}, "round: .* from 1 to 1,000"),
        ("figure.png", {"policy": 3}, "policy: .* from 1 to 2"),
    ],
)
def test_an_impossible_figure_is_refused_and_writes_nothing(tmp_path, name, options, message):
    with pytest.raises(be.BanditError, match=message):
        be.save_figure(be.load(COURSE_EXAMPLE), tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_save_spares_a_picture_and_keeps_comments(tmp_path):
    scenario, picture, file = be.load("easy"), tmp_path / "a.png", tmp_path / "a.toml"
    picture.write_bytes(b"\x89PNG")
    with pytest.raises(be.BanditError, match="did you mean save_figure"):
        be.save(scenario, picture)
    assert picture.read_bytes() == b"\x89PNG"
    be.save(scenario, file)
    file.write_text("# mine\n" + file.read_text(encoding="utf-8"), encoding="utf-8")
    be.save(replace(scenario, seed=5), file)
    assert (file.read_text(encoding="utf-8")[:6], be.load(file).seed) == ("# mine", 5)
