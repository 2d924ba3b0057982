"""The arm that a proof is about, and its ε."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.presentation.charts.registry import subject_of
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.widgets.controls import Dropdown


class ProofControls(QWidget):
    """A dropdown of arms and a slider for ε. Each shows only if the chart depends on it."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.arms = Dropdown()
        self.arms.setAccessibleName("Arm")
        self.arms.setToolTip("The arm that this is about (K)")
        self.arms.activated.connect(self._on_arm_chosen)
        self.label = QLabel()
        self.epsilon = QSlider(Qt.Orientation.Horizontal)
        self.epsilon.setRange(1, EPSILON_STEPS - 1)
        self.epsilon.setAccessibleName("ε")
        self.epsilon.setToolTip("ε (↑ and ↓)")
        self.epsilon.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.epsilon.valueChanged.connect(self._on_slid)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.arms, stretch=2)
        row.addWidget(self.label)
        row.addWidget(self.epsilon, stretch=3)
        session.edited.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        inputs = self._session.chart.takes
        self.setVisible(ChartInput.ARM in inputs)
        if ChartInput.ARM not in inputs:
            return
        scenario = self._session.scenario
        subject = subject_of(scenario, self._session.view)
        items = [(scenario.arm_labels[arm], arm) for arm in sorted(subject.arms)]
        self.arms.offer(items, subject.arm)
        for widget in (self.label, self.epsilon):
            widget.setVisible(ChartInput.EPSILON in inputs)
        self.label.setText(f"ε = {brief(subject.epsilon)}")
        self.label.setMinimumWidth(self.fontMetrics().horizontalAdvance("ε = 0.0000"))
        with QSignalBlocker(self.epsilon):
            self.epsilon.setValue(subject.epsilon_step)

    def _on_arm_chosen(self) -> None:
        """Turn to another arm. ε goes back to its default, which depends on the arm."""
        self._session.set_view(arm=self.arms.currentData(), epsilon=None)

    def _on_slid(self, step: int) -> None:
        subject = subject_of(self._session.scenario, self._session.view)
        self._session.set_view(epsilon=subject.epsilon_at(step))
