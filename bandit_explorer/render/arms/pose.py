"""The geometry of the arms at an instant, which may lie between two rounds while they ease."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, between
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policy_base.posterior import Outline
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Pose:
    """Where each arm's marks stand on the reward axis. An array has NaN for a mark not shown."""

    estimates: Floats
    lower: Floats  # These are the ends of the intervals.
    upper: Floats
    indices: Floats
    outline: Outline | None  # This holds the posteriors, for a policy that has them.
    means: Floats
    pull_shares: Floats  # Each count of pulls is given as a share of the largest.
    drop: float  # The reward's star has fallen this share of the way to its place.
    means_ease: bool = False  # True means glide only from one context to the next.

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Pose":
        """The pose of a snapshot at rest."""
        state, pulls = snapshot.state, snapshot.counted_pulls
        hidden = np.full(len(pulls), np.nan)
        return cls(
            estimates=state.estimates,
            lower=hidden if snapshot.concealed else state.lower,
            upper=hidden if snapshot.concealed else state.upper,
            indices=snapshot.heights,
            outline=snapshot.outline,
            means=hidden if snapshot.true_means is None else snapshot.true_means,
            pull_shares=pulls / max(pulls.max(), 1),
            drop=1.0 if snapshot.cursor.phase >= Phase.DRAW else 0.0,
            means_ease=snapshot.scenario.context is not None,
        )

    def has_posterior(self, arm: int) -> bool:
        return self.outline is not None and bool(np.isfinite(self.outline.points[arm]).all())

    def towards(self, target: "Pose", share: float, visible: Span) -> "Pose":
        """The pose that is this `share` of the way to the `target`.

        A mark that lies outside the `visible` range, even at infinity, starts from just outside it.
        """
        if share >= 1 or len(self.means) != len(target.means):
            return target
        just_outside = visible.padded(0.01)

        def eased(start: Floats, end: Floats) -> Floats:
            # A mark that appears, vanishes or becomes infinite does so at once.
            start = np.where(np.isnan(start), end, np.clip(start, *just_outside))
            with np.errstate(invalid="ignore"):
                return np.where(np.isfinite(end), between(start, end, share), end)

        return Pose(
            estimates=eased(self.estimates, target.estimates),
            lower=eased(self.lower, target.lower),
            upper=eased(self.upper, target.upper),
            indices=eased(self.indices, target.indices),
            outline=_outline_between(self.outline, target.outline, share),
            means=eased(self.means, target.means) if target.means_ease else target.means,
            pull_shares=between(self.pull_shares, target.pull_shares, share),
            drop=between(self.drop, target.drop, share),
            means_ease=target.means_ease,
        )


def _outline_between(start: Outline | None, end: Outline | None, share: float) -> Outline | None:
    """Posteriors part of the way to `end`. One that appears or vanishes does so at once."""
    if start is None or end is None:
        return end
    points = between(start.points, end.points, share)
    heights = between(start.heights, end.heights, share)
    return Outline(
        points=np.where(np.isnan(points), end.points, points),
        heights=np.where(np.isnan(heights), end.heights, heights),
    )
