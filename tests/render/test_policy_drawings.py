"""How each policy is drawn."""

import re
from itertools import product

import numpy as np
import pytest
from scipy import stats

import bandit_explorer as be
from bandit_explorer.base.cursor import USUAL_PHASES, Cursor, Phase
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.render import typeset
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.theme import BONUS_TINT, LIGHT, LOWER_TINT, POSTERIOR_TINT
from tests.render.painted_arms import PaintedArms, snapshot_at
from tests.support.covering import covering
from tests.support.samples import EVERY_KIND, alone, coins, gaussians, label

UCBS = {kind for kind in POLICY_KINDS if "ucb" in kind}
WITH_INTERVALS = (UCBS | {"moss", "peeker", "index"}) - {"bayes-ucb"}
# The marks are named beside the last arm, on which these two draw no whole interval.
WITH_NAMED_INTERVALS = WITH_INTERVALS - {"peeker", "index"}
FIRST_STEPS = [Cursor(round, phase) for round in (1, 2, 3, 4) for phase in USUAL_PHASES][:13]
ARMS = {"coins": coins(0.4, 0), "gaussians": [be.Gaussian(-0.2), be.Gaussian(0, 0)]}
# These policies have a model of the rewards, so what they draw may depend on the kind of arm.
WITH_MODELS = [p for p in EVERY_KIND if p.kind in ("thompson", "bayes-ucb", "kl-ucb", "dmed")]
CASES = dict.fromkeys([*covering(EVERY_KIND, ARMS), *product(WITH_MODELS, ARMS)])


@pytest.mark.parametrize(
    ("policy", "arms"),
    [pytest.param(policy, ARMS[arms], id=f"{label(policy)}-{arms}") for policy, arms in CASES],
)
def test_every_policy_draws_every_phase_and_invents_no_interval(policy, arms):
    halfway = snapshot_at(alone(policy, arms, 40), 20)
    assert np.isfinite(Pose.of(halfway).upper).any() == (policy.kind in WITH_INTERVALS)
    painted = PaintedArms(halfway)
    assert ("interval" in painted.texts) == (policy.kind in WITH_NAMED_INTERVALS)
    for cursor in FIRST_STEPS:
        painted.move_to(cursor)
        assert not re.search(r"\b(nan|inf|None)\b", painted.prose)


def test_a_space_after_a_number_does_not_steal_its_place():
    formula = typeset.TypesetFormula(r"(<a> \ln <b> \text{ rounds})", {"a": "3", "b": "12"})
    assert set(formula.shape.slots) == {1, 2}


def test_thompson_sampling_shows_its_posterior_and_its_sample():
    snapshot = snapshot_at(alone(be.Thompson(), coins(0.2, 0.9), 60), 30)
    arms, state = PaintedArms(snapshot), snapshot.state
    tint = LIGHT.tint(LIGHT.arm(0), POSTERIOR_TINT)
    wins = round(state.estimates[0] * state.pulls[0])
    posterior = stats.beta(1 + wins, 1 + state.pulls[0] - wins)
    grid = [k / 50 for k in range(1, 50)]
    clear_of_lines = [y for y in grid if min(abs(y - z) for z in (0.2, *state.indices)) > 0.03]
    pixels_per_density = arms.layout.half_box / max(posterior.pdf([0, *grid]))
    for y in clear_of_lines[1:]:
        reach = pixels_per_density * posterior.pdf(y)
        assert arms.colour(0, y, shift=round(reach) + 5) != tint
        assert reach < 16 or arms.colour(0, y, shift=round(reach) - 5) == tint
    assert arms.has_colour_near(0, state.indices[0], LIGHT.arm(0), shift=15)
    # The sample is spent once the posterior has moved on.
    updated = PaintedArms(snapshot.at(Cursor(30, Phase.UPDATE)))
    assert f"{state.indices[0]:.3f}" not in updated.texts


def test_a_kl_interval_is_lopsided_and_stays_in_the_unit_interval():
    scenario = alone(be.KlUcb("100"), [be.Gaussian(0, 0), be.Gaussian(0.4, 0)], 2000)
    snapshot = snapshot_at(scenario, 2000, Phase.UPDATE)
    arms = PaintedArms(snapshot)
    assert snapshot.state.pulls[0] == 9  # 1 − 100^(−1/N) falls below 0.44 there
    assert "0.401" in arms.texts
    assert arms.colour(0, 0.2, shift=15) == LIGHT.tint(LIGHT.arm(0), BONUS_TINT)
    assert arms.colour(0, -0.03, shift=15) != LIGHT.tint(LIGHT.arm(0), LOWER_TINT)


def test_explore_then_commit_shows_its_phase():
    scenario = alone(be.ExploreThenCommit(pulls=5), gaussians(0.2, 0.7, sd=0), 40)
    exploring = PaintedArms(snapshot_at(scenario, 7))
    assert "pull 4 of 5 goes to Arm 1" in exploring.prose
    assert {"explore for 10 rounds", "commit"} <= set(exploring.texts)
    assert "committed" not in exploring.texts
    committed = PaintedArms(snapshot_at(scenario, 20))
    assert "Since round 11 the policy has been committed to Arm 2" in committed.prose
    assert "committed" in committed.texts


def test_the_coin_of_epsilon_greedy_is_not_shown_before_the_choice():
    scenario = alone(be.EpsilonGreedy(1), coins(0.2, 0.7), 40)
    assert "so it explores" in PaintedArms(snapshot_at(scenario, 20)).prose
    before = PaintedArms(snapshot_at(scenario, 20, Phase.COMPARE)).prose
    assert "A coin will decide" in before
    assert "shows" not in before
