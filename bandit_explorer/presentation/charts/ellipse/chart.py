"""The chart `ellipse`: the arms as arrows, θ, its estimate, and the ellipse round that."""

from collections.abc import Iterator

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policies.linear.linear_policy import LinearPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.ellipse.framing import frame_around
from bandit_explorer.presentation.charts.ellipse.picture import PlanePicture, picture_of
from bandit_explorer.presentation.charts.ellipse.words import Method
from bandit_explorer.presentation.charts.marks import Axis, Stop
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.options.plane import columns_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState

MOST_ELLIPSES = 10  # With a context, each arm has one, and more would be a tangle.

_SIDES_IN_A_TABLE = 72
_ROWS_WITHOUT_FEATURES = "These rows have no features, so there is no plane to draw"
_NO_FEATURES = (
    "The ellipse is for arms with features. In the setup, open Edit, features, context… and change "
    "Plain arms to Linear; or open the ready scenario of a linear bandit"
)


def feature_names(scenario: Scenario) -> list[str]:
    """The name of each feature, or of each coordinate of the context."""
    environment = scenario.environment
    if environment.context is not None:
        return [environment.context.name_of(each) for each in range(environment.dimension)]
    return [f"feature {number}" for number in range(1, environment.dimension + 1)]


def first_linear_policy(scenario: Scenario) -> int | None:
    """The position of the first policy that fits a θ, if there is one."""
    policies = enumerate(scenario.policies)
    return next((at for at, policy in policies if isinstance(policy, LinearPolicy)), None)


class EllipseChart(Chart):
    """The chart of the selected policy's linear fit. Made once, it serves every cursor of a run.

    Attributes:
        columns: The positions of the two features that the plane is of.
        method: How the policy scores the arms.
    """

    key = "ellipse"
    name = title = "Ellipse"
    takes = (ChartInput.PLANE,)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._snapshot = snapshot
        self.columns = columns_of(self.view.plane, snapshot.scenario)
        names = feature_names(snapshot.scenario)
        self.x_axis, self.y_axis = (Axis(names[column]) for column in self.columns)
        self.method = Method.of(snapshot)
        if self.method in (Method.NO_FIT, Method.GREED):
            self.title = "Features and θ"
        self._last_picture: tuple[Snapshot, PlanePicture] | None = None

    @classmethod
    def suits(cls, scenario: Scenario) -> bool:
        if scenario.context is not None:
            return scenario.context.has_features
        return scenario.environment.has_features

    @classmethod
    def opening_policy(cls, scenario: Scenario) -> int | None:
        """The first linear policy, if the arms have features that make a plane."""
        if not scenario.environment.has_features or scenario.environment.dimension < 2:
            return None
        return first_linear_policy(scenario)

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        environment = scenario.environment
        if not cls.suits(scenario):
            return _ROWS_WITHOUT_FEATURES if environment.has_context else _NO_FEATURES
        if environment.dimension < 2:
            return "The ellipse needs a plane, and so at least two features"
        if environment.has_context and environment.arm_count > MOST_ELLIPSES:
            return f"With a context each arm has its own ellipse, and at most {MOST_ELLIPSES} fit"
        return ""

    def picture(self, snapshot: Snapshot) -> PlanePicture:
        """The picture at a snapshot's cursor. The last is kept, since each frame asks for it."""
        if self._last_picture is None or self._last_picture[0] is not snapshot:
            self._last_picture = (snapshot, picture_of(snapshot, self.columns))
        return self._last_picture[1]

    @property
    def units(self) -> object:
        environment = self._snapshot.scenario.environment
        return super().units, environment.dimension, environment.arm_count, environment.has_context

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame that holds every mark at the cursor that was last asked about."""
        snapshot = self._last_picture[0] if self._last_picture else self._snapshot
        picture = self.picture(snapshot)
        points = [picture.vectors, picture.truths, picture.estimates]
        for ellipse in picture.ellipses:
            points += [ellipse.centre - ellipse.reach, ellipse.centre + ellipse.reach]
        if picture.hopes is not None:
            points.append(picture.hopes)
        return frame_around(np.vstack(points))

    def subtitle(self, stop: Stop) -> str:
        """Whose fit it is."""
        return self._snapshot.scenario.policy_labels[self._snapshot.policy]

    def table(self) -> Iterator[tables.Row]:
        picture = self.picture(self._snapshot)
        has_context = self._snapshot.scenario.environment.has_context
        yield ["mark", "arm", "x", "y", "score"]
        yield from _rows("context" if has_context else "features", picture.vectors)
        yield from _rows("theta", picture.truths)
        yield from _rows("estimate", picture.estimates)
        if picture.hopes is not None and picture.scores is not None:
            for arm, (x, y) in enumerate(picture.hopes.tolist()):
                yield ["scored_at", arm + 1, x, y, float(picture.scores[arm])]
        for block, ellipse in enumerate(picture.ellipses):
            for x, y in ellipse.outline(_SIDES_IN_A_TABLE).tolist():
                yield ["ellipse", block + 1 if has_context else "", x, y, ""]


def _rows(mark: str, points: Floats) -> Iterator[tables.Row]:
    """A table's row for each point. A single point belongs to no one arm."""
    for position, (x, y) in enumerate(points.tolist()):
        yield [mark, position + 1 if len(points) > 1 else "", x, y, ""]
