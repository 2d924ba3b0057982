"""The arm that a proof is about, and its ε."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.widgets.controls import Dropdown


class ProofControls(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.arms, self.label = Dropdown(), QLabel()
        self.arms.setAccessibleName("Arm")
        self.arms.setToolTip("The arm that this is about (K)")
        self.arms.activated.connect(
            lambda: session.set_options(arm=self.arms.currentData(), epsilon=None)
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
        scenario, options = self._session.scenario, self._session.options
        environment, takes = scenario.environment, options.kind.takes
        self.setVisible("arm" in takes)
        if "arm" not in takes:
            return
        arms = sorted(proof_subject.arms(environment, options.chart))
        self.arms.offer(
            [(scenario.arm_labels[arm], arm) for arm in arms],
            proof_subject.arm(environment, options),
        )
        for widget in (self.label, self.epsilon):
            widget.setVisible("epsilon" in takes)
        self.label.setText(f"ε = {brief(proof_subject.epsilon(environment, options))}")
        self.label.setMinimumWidth(self.fontMetrics().horizontalAdvance("ε = 0.0000"))
        self.epsilon.blockSignals(True)
        self.epsilon.setValue(proof_subject.epsilon_step(environment, options))
        self.epsilon.blockSignals(False)

    def _on_slid(self, step: int) -> None:
        session = self._session
        session.set_options(
            epsilon=proof_subject.epsilon(session.scenario.environment, session.options, step)
        )
