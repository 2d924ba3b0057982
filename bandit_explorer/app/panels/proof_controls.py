"""The arm that a proof is about, and its ε."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.presentation.charts.registry import subject_of
from bandit_explorer.widgets.controls import Dropdown


class ProofControls(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.arms, self.label = Dropdown(), QLabel()
        self.arms.setAccessibleName("Arm")
        self.arms.setToolTip("The arm that this is about (K)")
        self.arms.activated.connect(
            lambda: session.set_view(arm=self.arms.currentData(), epsilon=None)
        )
        self.epsilon = QSlider(Qt.Orientation.Horizontal)
        self.epsilon.setRange(1, EPSILON_STEPS - 1)
        self.epsilon.setAccessibleName("ε")
        self.epsilon.setToolTip("ε (↑ and ↓)")
        self.epsilon.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.epsilon.valueChanged.connect(self._on_slid)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget, share in ((self.arms, 2), (self.label, 0), (self.epsilon, 3)):
            row.addWidget(widget, share)
        session.edited.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        scenario, takes = self._session.scenario, self._session.chart.takes
        self.setVisible("arm" in takes)
        if "arm" not in takes:
            return
        subject = subject_of(scenario, self._session.view)
        self.arms.offer(
            [(scenario.arm_labels[arm], arm) for arm in sorted(subject.arms)], subject.arm
        )
        for widget in (self.label, self.epsilon):
            widget.setVisible("epsilon" in takes)
        self.label.setText(f"ε = {brief(subject.epsilon)}")
        self.label.setMinimumWidth(self.fontMetrics().horizontalAdvance("ε = 0.0000"))
        self.epsilon.blockSignals(True)
        self.epsilon.setValue(subject.epsilon_step)
        self.epsilon.blockSignals(False)

    def _on_slid(self, step: int) -> None:
        session = self._session
        session.set_view(epsilon=subject_of(session.scenario, session.view).epsilon_at(step))
