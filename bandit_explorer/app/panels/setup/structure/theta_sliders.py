"""The sliders of θ, under the arms' means."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.presentation import linear_edits
from bandit_explorer.presentation.slider_stops import FINE_STEPS, even_stops, with_present_value
from bandit_explorer.presentation.view.options.plane import columns_of
from bandit_explorer.widgets.editors.form import ParameterForm
from bandit_explorer.widgets.editors.slider_field import SliderField

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_COORDINATE = Number("θ", "One coordinate of θ. Each arm's mean is its features · θ.", step=0.1)
_KEYS = ("across", "up")
# The sliders reach these multiples of the largest coordinate.
_USUAL_ROOM = 2
_MOST_ROOM = 20


class ThetaSliders(QWidget):
    """A slider for each coordinate of θ in the ellipse's plane. It hides with θ."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._columns: dict[str, int] = {}
        self._reach = 0.0
        session.started.connect(self._forget_stops)
        self.form = ParameterForm(
            dict.fromkeys(_KEYS, _COORDINATE), self._apply, session, sliders=_KEYS
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.form)

    def display(self) -> None:
        scenario, view = self._session.scenario, self._session.view
        theta = () if view.means_hidden else scenario.theta
        columns = [column for column in columns_of(view.plane, scenario) if column < len(theta)]
        self._columns = dict(zip(_KEYS, columns, strict=False))
        stops = self._stops_for(theta)
        for key, field in self.form.fields.items():
            assert isinstance(field, SliderField)
            field.set_visible(key in self._columns)
            if key not in self._columns:
                field.revert()
                continue
            column = self._columns[key]
            field.label.setText(f"θ{str(column + 1).translate(_SUBSCRIPTS)}")
            for widget in (field.editor, field.slider):
                widget.setAccessibleName(f"θ {column + 1}")
            field.display(theta[column])
            field.offer(with_present_value(stops, _COORDINATE, theta[column]))
        self.setVisible(bool(theta))

    def _stops_for(self, theta: Sequence[float]) -> list[float]:
        """Stops on both sides of 0. They stay while they serve, so that no other knob moves."""
        largest = max(map(abs, theta), default=0) or 1
        if not largest < self._reach <= _MOST_ROOM * largest:
            self._reach = rounded_up(_USUAL_ROOM * largest)
        return even_stops(-self._reach, self._reach, FINE_STEPS)

    def _forget_stops(self) -> None:
        """Let another document choose the sliders' stops afresh."""
        self._reach = 0.0

    def _apply(self, key: str, value: Any) -> None:
        scenario = self._session.scenario
        theta = list(scenario.theta)
        theta[self._columns[key]] = value
        self._session.edit("θ", linear_edits.with_theta(scenario, theta), gesture=True)
