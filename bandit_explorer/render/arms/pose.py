"""The geometry of the arms at an instant, which may lie between two rounds while they ease."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policy_base.posterior import Outline
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Pose:
    estimates: Floats
    lower: Floats
    upper: Floats
    indices: Floats  # NaN where there is none on the reward axis
    outline: Outline | None
    means: Floats  # NaN while they are hidden
    pull_shares: Floats  # of the most pulled arm's count
    drop: float  # how far the reward has fallen to its place, from 0 to 1

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Pose":
        state, veil = snapshot.state, np.nan if snapshot.concealed else 0.0
        means, pulls = snapshot.true_means, snapshot.counted_pulls
        return cls(
            state.estimates,
            state.lower + veil,
            state.upper + veil,
            snapshot.heights,
            snapshot.outline,
            np.full(len(state.pulls), np.nan) if means is None else means,
            pulls / max(pulls.max(), 1),
            float(snapshot.cursor.phase >= Phase.DRAW),
        )

    def towards(self, target: "Pose", share: float, visible: Span) -> "Pose":
        """The pose part of the way to the target. An unbounded end eases in from out of sight."""
        if share >= 1 or len(self.means) != len(target.means):
            return target

        def between(start: Floats, end: Floats) -> Floats:
            beyond = visible.padded(0.01)
            start = np.where(np.isnan(start), end, np.clip(start, *beyond))
            with np.errstate(invalid="ignore"):
                mixed = start + share * (end - start)
            return np.where(np.isfinite(end), mixed, end)

        outline = target.outline
        if outline and self.outline:
            mixed = (a + share * (b - a) for a, b in zip(self.outline, outline, strict=True))
            pairs = zip(mixed, outline, strict=True)
            outline = Outline(*(np.where(np.isnan(part), end, part) for part, end in pairs))
        return Pose(
            between(self.estimates, target.estimates),
            between(self.lower, target.lower),
            between(self.upper, target.upper),
            between(self.indices, target.indices),
            outline,
            target.means,
            self.pull_shares + share * (target.pull_shares - self.pull_shares),
            self.drop + share * (target.drop - self.drop),
        )
