"""The kinds of mark in the arms' plot, and a plain sentence on what each one is."""

import math
from enum import Enum, auto

from bandit_explorer.base.typed_numbers import in_full, percent
from bandit_explorer.model.policy_base.explanation import IndexStyle, RoundExplainer
from bandit_explorer.presentation.view.reward_shapes import Bars, shape_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted


class ArmMark(Enum):
    ESTIMATE = auto()
    INTERVAL = auto()
    BONUS = auto()
    POSTERIOR = auto()
    INDEX = auto()  # This may be a posterior's sample or its quantile.
    HIGHEST = auto()  # This is the dashed line at the highest index.
    ARROW = auto()  # An interval, or an index, goes on beyond the axis.
    TRUE_MEAN = auto()
    FORMER_MEAN = auto()
    FORMER_INTERVAL = auto()  # This is the interval before the round's pull.
    VIOLIN = auto()  # This is an arm's distribution of rewards, or one bar of it.
    REWARD = auto()


# The arms are compared by these numbers.
SCORE_NAMES = {
    IndexStyle.BONUS: "index",
    IndexStyle.SAMPLE: "sample",
    IndexStyle.QUANTILE: "quantile",
    IndexStyle.ESTIMATE: "estimate",
}


def meaning(mark: ArmMark, arm: int, snapshot: Snapshot) -> str:
    """What a mark on an arm is, with its numbers at the snapshot's cursor."""
    explainer = snapshot.sentence_explainer
    name = explainer.name(arm)
    match mark:
        case ArmMark.ESTIMATE:
            return _estimate(arm, snapshot)
        case ArmMark.INTERVAL:
            return _interval(arm, snapshot)
        case ArmMark.BONUS:
            bonus = explainer.number(explainer.state.bonuses[arm])
            return (
                f"The bonus of {name}, {bonus}: what is added to its estimate to allow for doubt."
            )
        case ArmMark.POSTERIOR:
            return f"The posterior of {name}: the wider it is at a value, the likelier that mean."
        case ArmMark.INDEX:
            return _index(arm, explainer, snapshot.trace.index_style)
        case ArmMark.HIGHEST:
            return f"The dashed line is level with the highest {_score_name(snapshot)}."
        case ArmMark.ARROW:
            return f"The arrow means that this goes on beyond the axis. {_beyond(arm, snapshot)}"
        case ArmMark.TRUE_MEAN:
            return _true_mean(arm, snapshot)
        case ArmMark.FORMER_MEAN:
            changed_in = snapshot.scenario.arms[arm].change_at(snapshot.cursor.round).round
            return f"The true mean of {name} was here until it changed in round {changed_in:,}."
        case ArmMark.FORMER_INTERVAL:
            return (
                f"The interval of {name} before this pull. "
                "A pull narrows every arm's that points a similar way, or the opposite way."
            )
        case ArmMark.VIOLIN:
            return _violin(arm, snapshot)
        case ArmMark.REWARD:
            return f"The reward: {name} paid {snapshot.reward_text} in this round."


def names_meaning(snapshot: Snapshot) -> list[str]:
    """The lines that explain the words beside the last arm."""
    lines = ["These words name the marks of every arm. Point at a mark for its numbers."]
    if snapshot.trace.index_style is IndexStyle.BONUS:
        lines.append("The estimate plus the bonus is the index. The highest index is pulled.")
        lines.append("The whole block is the confidence interval of the true mean.")
        lines.append("An arrow shows where an interval goes on beyond the axis.")
    return lines


def _score_name(snapshot: Snapshot) -> str:
    return SCORE_NAMES[snapshot.trace.index_style]


def _estimate(arm: int, snapshot: Snapshot) -> str:
    explainer = snapshot.sentence_explainer
    value = explainer.number(explainer.state.estimates[arm])
    pulls = int(explainer.state.pulls[arm])
    subject = f"The {snapshot.estimate_word} of {explainer.name(arm)}, {value}"
    is_fitted = snapshot.trace.policy.linear_fit(explainer.stats) is not None
    if is_fitted and snapshot.scenario.environment.has_features:
        return (
            f"{subject}: its features times the θ that is fitted from the rewards of all the arms."
        )
    if pulls == 0:
        return f"{subject}: the value that it starts from, before any pull."
    return f"{subject}: what its mean seems to be after {counted(pulls, 'pull')}."


def _interval(arm: int, snapshot: Snapshot) -> str:
    explainer = snapshot.sentence_explainer
    name = explainer.name(arm)
    lower, upper = explainer.state.lower[arm], explainer.state.upper[arm]
    if math.isinf(upper):
        return f"There is no reward of {name} to go by, so its mean could be anything."
    if math.isnan(lower):
        return f"The upper limit for the mean of {name} is {explainer.number(upper)}."
    ends = f"from {explainer.number(lower)} to {explainer.number(upper)}"
    return f"The confidence interval of {name}, {ends}: where its true mean could still be."


def _index(arm: int, explainer: RoundExplainer, style: IndexStyle) -> str:
    what_it_is = {
        IndexStyle.BONUS: "its estimate plus its bonus",
        IndexStyle.SAMPLE: "a random draw from its posterior",
        IndexStyle.QUANTILE: "a point high in its posterior",
    }
    value = explainer.number(explainer.state.indices[arm])
    subject = f"The {SCORE_NAMES[style]} of {explainer.name(arm)}, {value}"
    return f"{subject}: {what_it_is[style]}. The highest is pulled."


def _beyond(arm: int, snapshot: Snapshot) -> str:
    if math.isnan(snapshot.state.upper[arm]):
        return _index(arm, snapshot.sentence_explainer, snapshot.trace.index_style)
    return _interval(arm, snapshot)


def _violin(arm: int, snapshot: Snapshot) -> str:
    assert snapshot.true_means is not None
    shape = shape_of(snapshot.scenario.arms[arm], float(snapshot.true_means[arm]))
    subject = f"The rewards of {snapshot.explainer.name(arm)}"
    if not isinstance(shape, Bars):
        return f"{subject}: the wider the shape is at a value, the likelier that reward."
    pairs = zip(shape.rewards.tolist(), shape.chances.tolist(), strict=True)
    chances = [f"{in_full(reward)} with chance {percent(chance)}" for reward, chance in pairs]
    return f"{subject}: {', '.join(chances)}."


def _true_mean(arm: int, snapshot: Snapshot) -> str:
    assert snapshot.true_means is not None
    name = snapshot.explainer.name(arm)
    if snapshot.scenario.context:
        name += " for this round's context"
    text = f"The true mean of {name}, {in_full(snapshot.true_means[arm])}, which no policy sees."
    if snapshot.misses[arm]:
        text += " It is red because the interval misses it."
    return text
