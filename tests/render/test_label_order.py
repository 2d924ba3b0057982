"""The labels of one run's curves stand in the order of those curves."""

import pytest

from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from tests.render.painted_chart import SLIDE, PaintedChart


@pytest.mark.parametrize("round", [10, 20])
def test_labels_change_places_once_their_curves_have_crossed(round):
    """In a quiz, labels cannot plan ahead. These two curves cross between the two rounds."""
    view = ViewState(activity=Quiz(), follow=True)
    snapshot = snapshot_of(Scene(example(), Cursor(round + 1, Phase.COMPARE), view))
    hoeffding, anytime = (trace.regret[round - 1] for trace in snapshot.run.traces)
    assert (hoeffding > anytime) == (round == 20)

    painted = PaintedChart(snapshot, SLIDE)
    tops = {text.words: text.ink.top() for text in painted.paint().texts}
    assert (tops["Hoeffding UCB"] < tops["Anytime UCB"]) == (hoeffding > anytime)
    assert painted.faults() == []
