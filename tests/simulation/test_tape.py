"""The luck: the same in every release, with the right distribution, and independent."""

from itertools import combinations

import numpy as np
import pytest
from scipy import special

from bandit_explorer import Bernoulli, Beta, Gaussian, TwoPoint, load, simulate
from bandit_explorer.base.random_streams import Stream, cells, exceed, lanes, one_cell, thresholds
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.simulation.tape import Tape
from tests.oracles import plain
from tests.support.samples import DATA

# Run number -> each round's arm and reward, from `plain.play`. Saved files depend on these:
# a change here breaks the promise that a scenario replays the same rewards.
GOLDEN = {
    1: [
        (1, 1.0), (2, 0.322108111485), (3, 0.192986436414), (4, 2),
        (4, 2), (1, 1.0), (4, -1), (2, 0.126761408049),
        (3, 0.523769470466), (1, 1.0), (4, -1), (1, 0.0),
        (3, 0.373714037259), (2, 0.164876194058), (1, 0.0), (3, 0.217043093974),
        (2, 0.585776457303), (4, -1), (1, 0.0), (3, 0.453950878441),
        (2, -0.250381257115), (3, 0.504438476416), (1, 1.0), (1, 0.0),
    ],
    1000000: [
        (1, 0.0), (2, 0.553758176506), (3, 0.597466838843), (4, -1),
        (3, 0.655880558645), (2, 0.559627911893), (1, 1.0), (3, 0.536527212757),
        (2, 1.161382651889), (1, 0.0), (4, 2), (4, -1),
        (2, 1.055965771074), (3, 0.51680873394), (2, -0.908613202786), (1, 0.0),
        (3, 0.151766227863), (4, -1), (1, 1.0), (3, 0.096400839124),
        (2, 0.212440183073), (1, 0.0), (2, 0.744839806627), (3, 0.189014266208),
    ],
}  # fmt: skip

SAMPLE = 40_000
CELLS = np.arange(1, SAMPLE + 1)


def uniforms(seed, run, stream, lane, cell):
    return cells(lanes(seed, run, stream, lane), cell)


def rewards_of(arm, cells=CELLS):
    return Tape(Environment((arm, arm), SAMPLE), seed=0, run=1).fixed_payouts.rewards(0, cells)


def is_uniform(values):
    """Kolmogorov's test, which wrongly fails about one sample in 10,000."""
    distance = np.abs(np.sort(values) - (np.arange(len(values)) + 0.5) / len(values)).max()
    return distance * np.sqrt(len(values)) < 2.23


def test_the_plain_generator_gives_splitmix64s_published_outputs():
    assert [plain.splitmix64(1234567, n) for n in (1, 2, 3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


@pytest.mark.parametrize("seed", [0, 184, 2**63 - 1])
@pytest.mark.parametrize("stream", ["REWARDS", "TIES", "POLICY"])
def test_uniforms_are_splitmix64(seed, stream):
    cells = [1, 2, 513, 10**7]
    for run, lane in [(1, 0), (2, 1), (10**6, 200)]:
        expected = [plain.uniform(seed, run, getattr(plain, stream), lane, n) for n in cells]
        assert uniforms(seed, run, Stream[stream], lane, cells).tolist() == expected


@pytest.mark.parametrize("run", GOLDEN)
def test_a_saved_scenario_replays_its_rewards(run):
    (trace,) = simulate(load(DATA / "every-arm-kind.toml"), run=run)
    arms, rewards = zip(*GOLDEN[run], strict=True)
    assert set(arms) == {1, 2, 3, 4}
    assert tuple(trace.arms) == arms
    assert trace.rewards == pytest.approx(rewards, rel=0, abs=1e-11)


@pytest.mark.parametrize(
    ("arm", "mean", "variance"),
    [
        (Bernoulli(0.3), 0.3, 0.21),
        (Gaussian(5, 2), 5, 4),
        (TwoPoint(-1, 3, 0.25), 0, 3),
        (Beta(0.4, 5), 0.4, 0.24 / 6),
        (Beta(0.3, 0.001), 0.3, 0.21 / 1.001),
        (Beta(0.9, 1e6), 0.9, 0.09 / (1e6 + 1)),
    ],
)
def test_rewards_have_the_arms_mean_and_variance(arm, mean, variance):
    deviations = rewards_of(arm) - mean
    assert arm.mean == pytest.approx(mean)
    for sample, expected in [(deviations, 0), (deviations**2, variance)]:
        assert abs(sample.mean() - expected) < 4 * sample.std() / np.sqrt(SAMPLE)


def test_continuous_rewards_have_the_arms_distribution():
    assert is_uniform(special.ndtr((rewards_of(Gaussian(5, 2)) - 5) / 2))
    x = rewards_of(Beta(0.4, 5))
    assert is_uniform(6 * x**2 - 8 * x**3 + 3 * x**4)  # the CDF of Beta(2, 3)


@pytest.mark.parametrize(
    ("arm", "value"),
    [
        (Bernoulli(0), 0),
        (Bernoulli(1), 1),
        (Gaussian(-2.5, 0), -2.5),
        (Beta(0, 5), 0),
        (Beta(1, 5), 1),
        (TwoPoint(-1, 2, 0), -1),
        (TwoPoint(-1, 2, 1), 2),
    ],
)
def test_a_certain_arm_is_constant_even_in_the_most_extreme_cells(arm, value):
    assert arm.quantile(np.array([2.0**-53, 0.5, 1 - 2.0**-53])).tolist() == [value] * 3


@pytest.mark.parametrize("concentration", [0.001, 0.1, 2, 1e3, 1e6])
def test_extreme_beta_arms_stay_in_the_unit_interval(concentration):
    cells = np.array([2.0**-53, 1e-10, *np.linspace(0.01, 0.99, 50), 1 - 1e-10, 1 - 2.0**-53])
    for mean in [5e-324, 1e-15, 1e-9, 1e-3, 0.5, 1 - 1e-9, 1 - 2e-15]:
        rewards = Beta(mean, concentration).quantile(cells)
        assert ((rewards >= 0) & (rewards <= 1)).all(), mean


def test_neighbouring_seeds_runs_streams_arms_and_cells_are_independent():
    sequences = [
        uniforms(1, 1, Stream.REWARDS, 1, CELLS),
        uniforms(2, 1, Stream.REWARDS, 1, CELLS),
        uniforms(1, 2, Stream.REWARDS, 1, CELLS),
        uniforms(1, 1, Stream.TIES, 1, CELLS),
        uniforms(1, 1, Stream.POLICY, 1, CELLS),
        uniforms(1, 1, Stream.REWARDS, 2, CELLS),
        uniforms(1, 1, Stream.REWARDS, 1, CELLS + 1),
        uniforms(1, CELLS + 2, Stream.REWARDS, 1, 1),
    ]
    assert all(is_uniform(sequence) for sequence in sequences)
    for first, second in combinations(sequences, 2):
        assert abs(np.corrcoef(first, second)[0, 1]) * np.sqrt(SAMPLE) < 4
        assert is_uniform((first - second) % 1)


def test_totals_round_as_a_loop_does_however_the_tape_is_filled():
    tape = Tape(Environment((Gaussian(0.1), Gaussian(0.2)), SAMPLE), seed=0, run=1)
    expected = [0.0]
    for reward in tape.fixed_payouts.rewards(1, CELLS).tolist():
        expected.append(expected[-1] + reward)
    for pulls in (0, 1, 512, 513, 5000, 7, SAMPLE):
        assert tape.fixed_payouts.totals(1, pulls)[: pulls + 1].tolist() == expected[: pulls + 1]


def test_moving_a_mean_bends_the_same_luck():
    assert rewards_of(Gaussian(3)) == pytest.approx(rewards_of(Gaussian(1)) + 2)
    for arm in (Bernoulli(0.4), Beta(0.4, 5), TwoPoint(0, 1, 0.4)):
        rise = rewards_of(arm.with_mean(0.5), CELLS[:500]) - rewards_of(arm, CELLS[:500])
        assert rise.min() >= 0
        assert rise.max() > 0


def test_the_short_ways_to_a_cell_agree_with_the_long_one():
    lane = lanes(3, 1, Stream.TIES, 0)
    assert [one_cell(lane.item(), n) for n in (1, 10**7)] == cells(lane, [1, 10**7]).tolist()
    for level in (0.0, 2.0**-53, 0.3, 0.5, 1 - 0.1, 1 - 2.0**-53, 1.0):
        near = [m for m in range(int(level * 2**52) - 2, int(level * 2**52) + 3) if 0 <= m < 2**52]
        above = exceed(np.array(near, np.uint64) << np.uint64(12), thresholds(np.array([level])))
        assert above.tolist() == [(m + 0.5) / 2**52 > level for m in near]
