"""The choices by which a kind of chart describes itself to the window and to `export`."""

from enum import Enum, StrEnum, auto


class ChartData(StrEnum):
    """What must be computed before a chart can be drawn."""

    RUN = auto()  # only the run on screen
    COMPARISON = auto()  # many runs of every policy
    SWEEP = auto()  # many runs at each value of a number
    PROOF = auto()  # a measurement of one step of a proof
    GRADES = auto()  # nothing, since the view state holds a graded folder's numbers

    @staticmethod
    def for_runs(runs: int) -> "ChartData":
        """The data of the usual charts of a scenario with so many runs."""
        return ChartData.COMPARISON if runs > 1 else ChartData.RUN


class ChartInput(StrEnum):
    """A choice, besides the scenario and the policy, on which a chart can depend."""

    ARM = auto()
    EPSILON = auto()
    RUN = auto()  # which run is open
    RUNS = auto()  # how many runs are measured
    PLANE = auto()  # which two features are on the axes


class Timing(Enum):
    """How a chart depends on the cursor."""

    STILL = auto()  # It is the same in every round.
    AT_CURSOR = auto()  # It shows the cursor's round, and its x axis is something else.
    ALL_ROUNDS = auto()  # Its x axis is the round, and its curves are always whole.
    UNFOLDING = auto()  # Its x axis is the round, and its curves end at the cursor.


class Labelling(Enum):
    """Where a chart writes the names of its marks."""

    ENDS = auto()  # at the curves' ends, or in a legend if they do not fit there
    FLAGS = auto()  # at the tops of upright lines
    CAPTIONS = auto()  # over bars
    LEGEND = auto()  # in a legend, since the marks have no ends at which names could stand
