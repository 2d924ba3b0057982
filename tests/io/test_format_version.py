"""Files of version 2 of the format, and that a new file gets the newest version."""

import csv
import re
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson, Page
from tests.oracles.own_rules import FORMS, PRIORS
from tests.oracles.plain_policies import Player
from tests.support.samples import DATA, coins, from_toml, label

STORED = DATA / "changes-and-exp3.toml"
TEXT = STORED.read_text(encoding="utf-8")
ARMS = [be.Bernoulli(0.8, name="A", changes=[(101, 0.1), (251, 0.6)]), be.Bernoulli(0.4, name="B")]
SCENARIO = be.Scenario(arms=ARMS, policies=[be.Exp3(), be.Exp3(0.2)], horizon=300, seed=5)
CHANGES = "[{ round = 101, mean = 0.1 }, { round = 251, mean = 0.6 }]"


def test_a_stored_file_of_version_2_opens_and_replays(capsys):
    assert be.load(STORED) == SCENARIO
    assert main(["run", str(STORED)]) == 0
    rows = list(csv.DictReader(capsys.readouterr().out.splitlines()))[:300]
    player = Player(SCENARIO, be.Exp3()).play()
    assert [(int(r["arm"]), float(r["reward"])) for r in rows] == list(
        zip(player.arms, player.rewards, strict=True)
    )
    assert [float(r["index_2"]) for r in rows] == pytest.approx(
        [p for _, p in player.indices.values()]
    )


@pytest.mark.parametrize("changes", [{}, {"arms": coins(0.8, 0.4), "policies": [be.Ucb1()]}])
def test_a_file_has_the_newest_version(tmp_path, changes):
    scenario, path = replace(SCENARIO, **changes), tmp_path / "a.toml"
    for document in (scenario, Lesson(pages=[Page.read(scenario, view="pulls")])):
        document_file.write(document, path)
        assert path.read_text(encoding="utf-8").startswith("version = 3\n")
        assert library.read(path) == document
    be.save_figure(scenario, tmp_path / "a.png", size=(200, 120), metadata=True)
    assert be.load(tmp_path / "a.png") == scenario


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("version = 2", "version = 1"),
        (CHANGES, "[{ Mean = 0.6, Round = 251.0 }, { round = 101, mean = 1e-1 }]"),
        (CHANGES, "[[101, 0.1], [251, 0.6]]"),
        (
            f"changes = {CHANGES}",
            "[[arms.changes]]\nround = 101\nmean = 0.1\n[[arms.changes]]\nround = 251\nmean = 0.6",
        ),
    ],
)
def test_other_ways_to_write_it(old, new):
    assert old in TEXT
    assert from_toml(TEXT.replace(old, new)) == SCENARIO


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("{ round = 5, mean = 0.1 }", "arms.1.changes: must be a list such as"),
        ("[0.1]", "arms.1.changes.1: must be like"),
        ("[{ round = 5 }]", "arms.1.changes.1.mean: is missing"),
        ("[{ rnd = 5, mean = 0 }]", "arms.1.changes.1: unknown key 'rnd'; did you mean 'round'"),
        ("[{ round = 0, mean = 0 }]", "arms.1.changes.1.round: must be a whole number from 1"),
        ("[{ round = 5, mean = nan }]", "arms.1.changes.1.mean: must be from"),
        (
            "[{ round = 5, mean = 2 }]",
            "arms.1.changes: must have means from 0 to 1, not 2 in round 5",
        ),
        ("[[5, 0], [5, 1]]", "arms.1.changes: have round 5 twice"),
        (str([[t, 0] for t in range(1, 1002)]), "arms.1.changes: are more than the limit of 1,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_change_is_named(new, message):
    with pytest.raises(be.BanditError, match=f"^{re.escape(message)}"):
        from_toml(TEXT.replace(CHANGES, new))


def test_a_two_point_arm_refuses_a_change_beyond_its_points():
    with pytest.raises(be.BanditError, match="changes: must have means from 0 to 1, not 2 in"):
        be.TwoPoint(0, 1, 0.5, changes=[(5, 2)])


def test_a_stored_file_of_the_textbooks_rules_opens_and_replays(tmp_path):
    scenario = be.load(DATA / "own-policies.toml")
    assert list(scenario.policies) == [
        be.Index("mean + c*sqrt(log(t)/N)", {"c": 0.5}, step=0.2),
        be.EpsilonGreedy("1/sqrt(t)", initial=0),
        be.FollowTheLeader(initial=5, step=0.1),
        be.Softmax("1/log(t + 1)"),
        be.Gradient(0.4, baseline=False),
        be.Thompson(prior=[0.5, 2]),
    ]
    for trace in be.simulate(scenario):
        assert trace.arms.tolist() == Player(scenario, trace.policy).play().arms
    be.save(scenario, tmp_path / "a.toml")
    assert be.load(tmp_path / "a.toml") == scenario


def test_a_stored_lesson_names_a_class_from_its_own_folder(tmp_path):
    lesson = library.read(DATA / "class-lesson.toml")
    scene = lesson.page(1).opening
    assert (scene.view.same_history, scene.view.policy, scene.view.beside) == (True, 1, 0)
    assert scene.scenario.policies[1] == be.PythonPolicy(file=DATA / "mine.py", class_name="Mine")
    document_file.write(lesson, tmp_path / "a.toml")
    assert library.read(tmp_path / "a.toml") == lesson


FIRST = be.Scenario(arms=coins(0.8, 0.4), policies=[be.EpsilonGreedy(0.1)], horizon=20)


def is_read_back(document, path):
    document_file.write(document, path)
    return library.read(path) == document


@pytest.mark.parametrize(
    "policy",
    [
        *FORMS,
        *PRIORS,
        be.Softmax(),
        be.Index(r"\hat{\mu} + α/N", {"α": -1e-7}, name='"α"'),
        be.UcbAnytime(r"\frac{t}{2}"),
        be.UcbAnytime("np.log(t)"),
        be.UcbAnytime("t ln² t + 1.5"),
        *(kind() for kind in (be.EpsilonGreedy, be.FollowTheLeader, be.Thompson, be.BayesUcb)),
        be.EpsilonGreedy("1/10"),
    ],
    ids=label,
)
def test_a_policy_is_read_back_as_it_was_saved(tmp_path, policy):
    assert is_read_back(replace(FIRST, policies=[policy]), tmp_path / "a.toml")


@pytest.mark.parametrize(
    "document",
    [
        replace(FIRST, arms=[be.Bernoulli(mean_from="beta(2, 3)")] * 2),
        FIRST.swept(vary="policies.1.epsilon", values=[0.1]),
        FIRST.swept(vary="policies.1.initial", values=[1]),
        FIRST.swept(vary="own", values=[0.1]),
        Lesson(pages=[Page.read(replace(FIRST, runs=5), view="best-arm")]),
        Lesson(pages=[Page.read(replace(FIRST, runs=5), view="best-arm-now")]),
        Lesson(pages=[Page.read(replace(FIRST, runs=5), chart="mean-reward")]),
    ],
)
def test_so_are_arms_sweeps_and_charts(tmp_path, document):
    assert is_read_back(document, tmp_path / "a.toml")
