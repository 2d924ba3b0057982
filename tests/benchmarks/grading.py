"""Grading two hundred submissions, against their runs alone."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import bandit_explorer as be
from bandit_explorer.experiments.grading.hosted_work import Luck, play
from bandit_explorer.experiments.runners import cores
from bandit_explorer.simulation.hosted.serving import BOARD_SIZE
from bandit_explorer.simulation.progress import no_report
from tests.benchmarks import plain_loop
from tests.benchmarks.harness import Result
from tests.support.submissions import UCB1, write_folder

SUBMISSIONS = 200
RUNS = 20  # With the usual 100, starting the processes would matter less.
SCENARIO = be.Scenario(
    arms=[be.Bernoulli(mean) for mean in plain_loop.MEANS], policies=[be.Ucb1()], horizon=1000
)


def play_alone(policy):
    luck = Luck(SCENARIO.environment, SCENARIO.seed, range(1, RUNS + 1))
    play(policy, no_report, [0] * BOARD_SIZE, luck)


def seconds_alone(folder):
    """The time of only the runs, on all the cores: no reading, starting, regret or checking."""
    policies = [be.PythonPolicy(str(file)) for file in folder.iterdir()]
    # Linux shares a busy machine out by session, and each submission has a session of its own.
    with ProcessPoolExecutor(cores(), initializer=os.setsid) as pool:
        list(pool.map(play_alone, policies[: 2 * cores()]))
        start = time.perf_counter()
        list(pool.map(play_alone, policies))
        return time.perf_counter() - start


def measure():
    # Each is right, so that every one of its runs has to be checked.
    texts = {f"student-{number}.py": f"{UCB1}# {number}\n" for number in range(SUBMISSIONS)}
    with tempfile.TemporaryDirectory() as name:
        folder = write_folder(Path(name), texts)
        alone = seconds_alone(folder)
        for title, policy in (("Grading 200", None), ("Grading 200 with --policy", 1)):
            start = time.perf_counter()
            book = be.grade(SCENARIO, folder, policy, RUNS)
            ours = time.perf_counter() - start
            assert {grade.status for grade in book} == {"ok"}
            detail = f"{ours:.1f} against {alone:.1f} s on {cores()} cores"
            yield Result(f"{title} / their runs alone", ours / alone, detail, at_most=1.5)
