"""Whatever is given for any argument of any public name, it works or the error names it."""

import inspect
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import is_dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.api import window
from bandit_explorer.api.choices import FigureChoices, StyleChoices
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.presentation.figure_request import CHOICES
from tests.support.covering import covering
from tests.support.leaderboards import mixed_gradebook
from tests.support.samples import alone, coins

SMALL = alone(be.Ucb1(), coins(0.4, 0.6), 4)
LESSON = 'version = 1\n[[pages]]\nlayout = "text"\ncaption = "Words"\n'


class First:
    def __init__(self, arms, horizon): ...
    def choose(self):
        return 0

    def update(self, arm, reward): ...


ODD = [
    *(None, True, False, -1, 0, 2, 2.5, np.nan, np.inf, 10**5000, 1j, np.int64(1), np.True_),
    *("", "x", "a\0b", "\ud800", "x" * 5000, b"x", Path("x"), Path()),
    *([], [None], ["x"], [[1]], [1, 2, 3], [(1, None)], [10**5000], {}, {"x": None}, {1: 2}, {0.5}),
    *(np.array(0.5), np.ones((2, 2)), np.array([]), object(), lambda: None, ThreadPoolExecutor),
    *(be.Ucb1, [be.Ucb1], be.Ucb1(), be.Bernoulli(0.5), SMALL),
]

# Users are given these, and do not make them.
RESULTS = {"BoundRow", "Comparison", "Departure", "Figure", "Round", "Standing", "Summary"}
RESULTS |= {"SweepResult", "Trace", "Variant", "BanditError", "AssumptionWarning", "__version__"}
RESULTS |= {"Grade", "Gradebook"}
CALLS = {name: getattr(be, name) for name in be.__all__ if name not in RESULTS}
CALLS["Trace.at"] = be.simulate(SMALL)[0].at

DRAWN = {"size": (100, 100), "view": "regret"}
GOOD = {
    **{name: {"mean": 0.5} for name in ("Bernoulli", "Gaussian")},
    "Beta": {"mean": 0.5, "concentration": 2},
    **{name: {"scenario": SMALL} for name in ("bounds", "simulate", "show")},
    "Context": {"rows": 2},
    "Empirical": {"values": [0, 1]},
    "TwoPoint": {"low": 0, "high": 1, "p": 0.5},
    "Index": {"index": "mean + c/N", "constants": {"c": 1}},
    "PythonPolicy": {"code": First},
    "Scenario": {"arms": SMALL.arms, "policies": SMALL.policies, "horizon": 4},
    "Sweep": {"vary": "gap", "values": [0.1]},
    "Trace.at": {"round": 1},
    "check": {"scenario": SMALL, "candidate": First, "runs": 1},
    "grade": {"scenario": SMALL, "folder": "lab", "runs": 1},
    "compare": {"scenario": SMALL, "runs": 2},
    "sweep": {"scenario": SMALL, "vary": "gap", "values": [0.1], "runs": 2},
    "exercises": {"scenario": alone(be.Ucb1(), SMALL.arms, 12), "path": "out.tex", "variants": 1},
    "figure": {"scenario": SMALL, **DRAWN},
    "save_figure": {"scenario": SMALL, "path": "out.png", **DRAWN},
    "save_deck": {"lesson": "lesson.toml", "path": "out.pdf"},
    "save_reports": {"gradebook": mixed_gradebook(), "folder": "reports"},
    "import_table": {"table": "table.csv"},
    "load": {"path": "lesson.toml"},
    "save": {"scenario": SMALL, "path": "out.toml"},
}
# What a message may call them.
SAID = {
    "code": "class",
    "header": "row 1",
    "same_history": "same-history",
    "all_policies": "all-policies",
    "replay": "wide",  # Only a wide table can be replayed.
}
# Only a scenario can tell whether these suit its other parts, so it may raise their error.
CHECKED_BY_THE_SCENARIO = {"features", "weights", "means", "per_context"}


def keywords(call):
    for parameter in inspect.signature(call).parameters.values():
        is_choices = parameter.kind is parameter.VAR_KEYWORD
        yield from [*sorted(CHOICES), "colour"] if is_choices else [parameter.name]


def trials(name):
    """Each of a call's keywords with the place of each odd value."""
    keys, places = list(keywords(CALLS[name])), range(len(ODD))
    if name not in ("figure", "save_deck"):
        return list(product(keys, places))
    # They read most choices with the code of `save_figure`, which is given every value for each.
    shared = sorted(CHOICES - {"size", "rounds", "notation"})
    own = [key for key in keys if key not in shared]
    return [*product(own, places), *covering(shared, places)]


def use(made):
    """What was accepted must also play."""
    if isinstance(made, Arm):
        be.simulate(alone(be.Ucb1(), [made, be.Bernoulli(0.5)], 4))
    elif isinstance(made, Policy) and not isinstance(made, be.PythonPolicy):
        arms = (
            [be.Bernoulli(0.4), be.Gaussian(0.5, 0)] if type(made) is be.OneArmedUcb else SMALL.arms
        )
        be.simulate(alone(made, arms, 4))
    if is_dataclass(made) and type(made).__name__ not in RESULTS:
        hash(made)


def names(error, key, value):
    """Whether the error is about the argument: by its name, or as the file or class that it is."""
    is_file = isinstance(value, str | Path) and error.file == str(value)
    is_class = isinstance(value, type) and value.__name__ in str(error)
    return is_file or is_class or re.search(rf"\b({key}|{SAID.get(key, key)})\b", str(error))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", CALLS)
def test_every_argument_works_or_is_named(name, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(window, "open_window", lambda document, path: hash(document))
    Path("lesson.toml").write_text(LESSON)
    Path("lab/no code").mkdir(parents=True)  # Its row is an error, which needs no process.
    Path("table.csv").write_text("arm,reward\na,1\nb,0\na,0\nb,1\n")
    call, good, faults = CALLS[name], GOOD.get(name, {}), []
    use(call(**good))
    for key, place in trials(name):
        value = ODD[place]
        try:
            try:
                made = call(**good | {key: value})
                if key in CHECKED_BY_THE_SCENARIO:
                    use(made)
            except be.BanditError as error:
                if not names(error, key, value) or "\n" in str(error):
                    faults.append(f"{key}=ODD[{place}]: {error}")
            else:
                use(made)
        except Exception as error:
            faults.append(f"{key}=ODD[{place}]: {error!r}")
    assert not faults, "\n".join(fault[:170] for fault in faults)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: be.simulate("easy"), "scenario: must be a Scenario, not 'easy'; load reads"),
        (lambda: be.compare(SMALL, progress=True), "progress: must be a function"),
        (lambda: be.figure(SMALL, size=800), r"size: must be a pair such as \(800, 600\)"),
        (lambda: be.figure(SMALL, titel=False), "titel: is unknown; did you mean 'title'"),
        (lambda: be.save_figure(SMALL, "a.gif", rounds=5), 'rounds: .* text such as "1:50"'),
        (lambda: be.load("easy", allow_code="yes"), "allow_code: must be true or false"),
    ],
)
def test_a_likely_slip_gets_its_remedy(call, message):
    with pytest.raises(be.BanditError, match=message):
        call()


def test_the_typed_keywords_are_the_choices_that_a_figure_takes():
    assert FigureChoices.__optional_keys__ == CHOICES
    described = re.findall(r"(?m)^ +(\w+): ", StyleChoices.__doc__ + FigureChoices.__doc__)
    assert described == list(FigureChoices.__annotations__)


@pytest.mark.parametrize("name", [name for name in CALLS if inspect.isfunction(CALLS[name])])
def test_a_public_function_describes_each_of_its_arguments(name):
    described = re.findall(r"(?m)^    \**(\w+): ", inspect.getdoc(CALLS[name]))
    assert described == list(inspect.signature(CALLS[name]).parameters)


def test_a_call_of_the_wrong_shape_is_still_a_type_error():
    with pytest.raises(TypeError, match=r"simulate\(\) .* keyword argument 'runs'"):
        be.simulate(SMALL, runs=2)
    with pytest.raises(TypeError, match="colour"):
        be.figure(SMALL, colour="red")
