"""What the ellipse's view says: a sentence for the moment, and the meaning of each mark."""

from enum import Enum, auto

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.charts.ellipse.picture import POSTERIOR_SHARE, PlanePicture
from bandit_explorer.presentation.view.snapshot import Snapshot

_MOST_LISTED_FEATURES = 6


class Method(Enum):
    """The θ by which a policy scores an arm. Each value is the word for such a score."""

    NO_FIT = ""
    OPTIMISM = "index"  # It is the best point of the ellipse.
    SAMPLING = "sample"  # It is a draw from the posterior.
    GREED = "estimate"  # It is the estimate.

    @staticmethod
    def of(snapshot: Snapshot) -> "Method":
        fit = snapshot.linear_fit
        if fit is None:
            return Method.NO_FIT
        if fit.radius is not None:
            return Method.OPTIMISM
        return Method.GREED if fit.draw is None else Method.SAMPLING


class PlaneMark(Enum):
    """The kinds of mark in the plane."""

    VECTOR = auto()
    TRUTH = auto()
    ESTIMATE = auto()
    HOPE = auto()
    ELLIPSE = auto()
    LEVEL = auto()


def sentence(snapshot: Snapshot, picture: PlanePicture, method: Method) -> str:
    """What the picture shows at this moment, in at most two short lines."""
    if method is Method.NO_FIT:
        policy = snapshot.scenario.policy_labels[snapshot.policy]
        return f"{policy} does not estimate θ, so it has no ellipse. LinUCB has one."
    name = snapshot.scenario.arm_labels[snapshot.chosen]
    if snapshot.cursor.phase is Phase.UPDATE:
        if method is Method.GREED:
            return f"{name} paid {snapshot.reward_text}, and the estimate moves to fit that."
        return f"{name} paid {snapshot.reward_text}. The ellipse narrows along the bold arrow."
    if picture.leader is None:
        return _before_choice(picture, method)
    if picture.leader != picture.chosen:
        return f"{name} is picked at random, whatever the estimate says."
    if picture.is_tied:
        return f"Several arms tie for the highest {method.value}, and {name} is picked at random."
    if method is Method.SAMPLING:
        return f"If the sample were the true θ, {name} would be the best arm."
    if method is Method.GREED:
        return f"If the estimate were the true θ, {name} would be the best arm."
    if picture.is_projection:
        return f"{name} can hope for the most. Its square is the shadow of its best θ."
    if picture.has_context:
        return f"{name} can hope for the most: its ellipse reaches furthest along the context."
    return f"{name} can hope for the most: no other arm pays as much anywhere in the ellipse."


def _before_choice(picture: PlanePicture, method: Method) -> str:
    if method is Method.GREED:
        return "Each arm is scored as if the estimate were the true θ."
    if method is Method.SAMPLING:
        return "Each arm is scored as if a sample from the posterior were the true θ."
    if picture.hopes is None:
        return "The ellipse holds each θ that fits the rewards so far."
    return "Each arm hopes for the θ in the ellipse that lies furthest in its direction."


def ellipse_name(method: Method) -> str:
    if method is Method.SAMPLING:
        return f"{POSTERIOR_SHARE:.0%} of the posterior"
    return "confidence ellipse"


def truth_name(snapshot: Snapshot) -> str:
    return "true θ" if snapshot.scenario.environment.is_linear else "best-fitting θ"


def meaning(
    mark: PlaneMark, position: int, snapshot: Snapshot, picture: PlanePicture, method: Method
) -> str:
    """What a mark is, with its numbers. `position` is that of its arm, if it has one."""
    environment = snapshot.scenario.environment
    name = snapshot.scenario.arm_labels[position]
    whose = f" for {name}" if environment.has_context else ""
    match mark:
        case PlaneMark.VECTOR if environment.has_context:
            return f"This round's context, {_listed(snapshot.context_vector)}."
        case PlaneMark.VECTOR:
            features = _listed(environment.arm_features[position])
            return f"The features φ of {name}, {features}. A linear policy takes its mean as φ·θ."
        case PlaneMark.TRUTH:
            place = _listed(picture.truths[position])
            text = f"The {truth_name(snapshot)}{whose}, at {place}. The policy does not know it."
            return text if environment.is_linear else f"{text} No θ gives every mean exactly."
        case PlaneMark.ESTIMATE:
            place = _listed(picture.estimates[position])
            return f"The estimate of θ{whose}, at {place}: the best fit to the rewards so far."
        case PlaneMark.ELLIPSE if method is Method.SAMPLING:
            return f"In this plane, {POSTERIOR_SHARE:.0%} of the samples fall inside the ellipse."
        case PlaneMark.ELLIPSE:
            return (
                f"The confidence ellipse{whose}: each θ that fits the rewards so far. "
                "It is thin in the directions that have been pulled often."
            )
    assert picture.scores is not None
    if mark is PlaneMark.LEVEL:
        level = snapshot.number(picture.scores.max())
        return f"If θ lay on this line, {name} would pay {level}: the highest {method.value}."
    if method is Method.SAMPLING:
        return f"This round's sample of θ{whose} from the posterior."
    index = snapshot.number(picture.scores[position])
    return (
        f"The point of the ellipse that is best for {name}. There it would pay {index}, its index."
    )


def _listed(values: Floats) -> str:
    texts = [brief(value) for value in values[:_MOST_LISTED_FEATURES].tolist()]
    if len(values) > _MOST_LISTED_FEATURES:
        texts.append("…")
    return f"({', '.join(texts)})"
