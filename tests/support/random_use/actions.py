"""A lecturer who does anything at any moment."""

import re

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QProgressDialog,
    QSlider,
)

from bandit_explorer.app.actions import MENUS, SUBMENUS
from bandit_explorer.app.panels.setup.class_card import ClassCard
from bandit_explorer.app.window import Window
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.policies.registry import FAMILIES
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.render.charts.ellipse.drawing import EllipseDrawing
from bandit_explorer.render.charts.lines.plot import LinesDrawing
from bandit_explorer.widgets.editors.fields import TextField
from bandit_explorer.widgets.editors.form import ParameterForm
from tests.support.lecturer import (
    LEFT,
    PLAIN,
    Lecturer,
    activate,
    choose,
    click,
    press,
    type_text,
    unfold,
)
from tests.support.random_use.dialogs import fill_in
from tests.support.random_use.material import (
    CLASSES,
    CONTEXT_ENTRIES,
    FORMULAS,
    LAB_NAME,
    PASTED,
    PDF_NAME,
    SIZES,
    TYPED,
    VECTORS,
    VERSIONS_OF_SLIDES,
    files_in,
    picture,
    write_files,
)
from tests.support.slides import write_slides

COMMANDS = [c for menu in MENUS.values() for c in menu if c.id and c.id not in SUBMENUS]
# Each action is a `do_` method of `RandomUser`. It is taken in proportion to its weight.
_WEIGHTS = {
    "command": 7,
    "look": 5,
    "advance": 2,
    "type": 2,
    "tick": 2,
    "select": 2,
    "cell": 1,
    "undo": 1,
    "drag_mean": 1,
    "mouse": 1,
    "scrub": 1,
    "policy": 1,
    "export": 1,
    "resize": 1,
    "key": 1,
    "wait": 1,
    "open": 1,
    "page": 1,
    "remove": 2,
    "retitle": 1,
    "undo_all": 1,
    "what_if": 3,
    "change_mean": 2,
    "structure": 1,
    "drag_in_plane": 2,
    "edit_features": 1,
    "drag_line": 1,
    "edit_context": 3,
    "flag": 1,
    "slide": 1,
    "formula": 1,
    "paste": 1,
    "edit_page": 1,
    "chart": 1,
    "elsewhere": 1,
    "show_chart": 2,
    "search": 1,
    "grade": 1,
    "leaderboard": 2,
    "recompile": 1,
    "own_class": 1,
}
ACTIONS = [action for action, weight in _WEIGHTS.items() for _ in range(weight)]
# Grading shows its progress even for a small folder. At each look, it is cancelled this seldom.
_CHANCE_OF_CANCELLING = 0.002


def _on_latest_slides(document):
    """Undo may bring back a lesson for an earlier PDF, which the window then catches up."""
    return lesson_pictures.up_to_date(document) if isinstance(document, Lesson) else document


class RandomUser(Lecturer):
    """Each action takes a source of chance, and does nothing if it finds nothing to act on."""

    def __init__(self, qtbot, folder, number):
        """Write some documents into a folder, and open the one that a number picks."""
        self.documents = write_files(folder)
        document = self.documents[number % len(self.documents)]
        super().__init__(qtbot, Window(document))
        self.show(SIZES[0])
        super().settle()
        self.patient = False
        self.folder = folder
        self.chance = None
        self.working = []  # These dialogs are being answered.
        self.answered = []  # This has the kind of each dialog that has opened.
        self.dialog_timer = QTimer(interval=5)
        self.dialog_timer.timeout.connect(lambda: QTimer.singleShot(0, self.answer_dialog))
        self.dialog_timer.start()
        self.start = document  # as it was when there was last nothing to undo
        self.window.documents.opened.connect(self.note_start)  # a reload may come at any moment

    def note_start(self):
        if not self.session.history.count():
            self.start = self.window.documents.document

    def settle(self):
        """Do not wait, so that the next action may come at any moment."""

    def do(self, action, chance):
        self.chance = chance
        if self.window.isVisible():
            activate(self.window)
            if QApplication.focusWidget() is None:
                click(self.window.plot_area, QPoint(1, 1))
            self.note_start()
            getattr(self, f"do_{action}")(chance)

    def some(self, kind, within=None):
        found = (within or self.window).findChildren(kind)
        widgets = [(each, getattr(each, "editor", each)) for each in found]
        usable = [each for each, widget in widgets if widget.isVisible() and widget.isEnabled()]
        return self.chance.choice(usable) if usable else None

    def anywhere(self, widget):
        return QPoint(*(self.chance.randrange(side) for side in (widget.width(), widget.height())))

    def do_command(self, chance):
        command = chance.choice(COMMANDS)
        player = self.window.lesson_player
        lesson = player.lesson
        if command.keys:
            press(chance.choice(command.keys.split()))
        else:
            self.window.commands[command.id].trigger()
        if command.id == "new-lesson" and lesson is not None and player.lesson is not lesson:
            # It closed the old lesson, so undoing the new one leads to the scenario on screen.
            self.start = self.session.scenario.as_saved

    def do_look(self, chance):
        press(chance.choice(["P", "P", "P", "V", "M", "X", "H", "E", "S", "L", "Y", "W", "F5"]))

    def do_what_if(self, chance):
        press(chance.choice(["I", "I", "+", "+", "-", "U", "Shift+U", "Z", "Shift+H"]))

    def do_advance(self, chance):
        press(chance.choice(["PgDown", "PgDown", "PgDown", "PgUp", "Space"]))

    def do_undo(self, chance):
        press(chance.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Y"]))

    def finish(self):
        """Apply what is half typed, and wait for its run."""
        self.window.plot_area.take_focus()
        QApplication.processEvents()
        Lecturer.settle(self)

    def do_undo_all(self, chance):
        """Undoing everything restores the start, and redoing it all comes back."""
        self.finish()
        documents, session = self.window.documents, self.session
        if session.game:  # which keeps undo from ending it by mistake
            return
        before, history = documents.document, session.history
        steps = history.index()
        for _ in range(steps):
            self.window.commands["undo"].trigger()
            session.set_game(None)
        names = [history.text(step) for step in range(history.count())]
        assert _on_latest_slides(documents.document) == _on_latest_slides(self.start), names
        if steps and session.bookmark:
            page = self.window.lesson_player.page  # whose own beats are no edits
            assert session.scenario in [page.scene(n).scenario for n in page.stops]
        for _ in range(steps):
            self.window.commands["redo"].trigger()
            session.set_game(None)
        assert _on_latest_slides(documents.document) == _on_latest_slides(before)

    def do_remove(self, chance):
        """What is on show survives the removal of something else."""

        def on_show():
            """The shrinking group's parts by identity. The other's may be remade, but stay put."""
            parts = getattr(self.session.scenario, shrinking)
            groups = ("policies", "policies", "arms", "arms")
            places = zip(groups, self.session.view.positions.values(), strict=True)
            return [
                id(parts[place]) if group == shrinking and place is not None else place
                for group, place in places
            ]

        if popup := QApplication.activePopupWidget():  # The first click would only close it.
            popup.close()
        self.finish()
        setup = self.window.setup
        scenario = self.session.scenario
        if setup.visibleRegion().isEmpty():
            return
        shrinking = "policies" if chance.random() < 0.5 else "arms"
        before = on_show()
        if shrinking == "policies":
            position = chance.randrange(len(scenario.policies))
            removed = scenario.policies[position]
            self.remove_policy(position)
        else:
            position = chance.randrange(len(scenario.arms))
            removed = scenario.arms[position]
            click(self.arm_details(position).remove_button)
        if id(removed) not in before:
            assert on_show() == before, scenario

    def do_retitle(self, chance):
        panel = self.window.lesson_commands.panel
        if panel and not panel.visibleRegion().isEmpty():
            panel.editing.setChecked(True)
            click(panel.form.fields["title"].editor)
            self.finish_typing(chance)

    def do_key(self, chance):
        press(
            chance.choice(
                ["Esc", "Esc", "Tab", "Shift+Tab", "Return", "1", "2", "3", "Down", "+", "-"]
            )
        )

    def do_type(self, chance):
        if field := self.some(TextField):
            click(field.editor)
            self.finish_typing(chance)

    def do_cell(self, chance):
        if self.window.setup.isVisible():
            click(self.mean(chance.randrange(len(self.session.scenario.arms))).editor)
            self.finish_typing(chance)

    def finish_typing(self, chance, texts=TYPED):
        focus = QApplication.focusWidget()
        if isinstance(focus, QLineEdit) or (
            focus and focus.findChild(QLineEdit, options=Qt.FindChildOption.FindDirectChildrenOnly)
        ):
            type_text(chance.choice(texts))
            press(*chance.choice([["Return"], ["Return"], ["Tab"], ["Esc"], []]))

    def do_tick(self, chance):
        button = self.some(QAbstractButton)
        if button and not (hasattr(button, "menu") and button.menu()):
            click(button)

    def do_select(self, chance, within=None):
        if (box := self.some(QComboBox, within)) and box.count():
            text = box.itemText(chance.randrange(box.count()))
            if text and text not in ("10,000 runs", "100,000 runs"):  # those only take longer
                choose(box, text)

    def do_policy(self, chance):
        if self.window.setup.policies.add_button.isEnabled() and self.window.setup.isVisible():
            titles = [kind.title for family in FAMILIES.values() for kind in family]
            self.add_policy(chance.choice([*titles, *["Type an index"] * 3]))

    def do_drag_mean(self, chance, keys=PLAIN):
        if self.arms.isVisible() and self.arms.places:
            arms = self.arms.snapshot.scenario.arms
            arm = chance.randrange(len(arms))
            axes, snapshot = self.arms.places.axes, self.arms.snapshot
            mean = snapshot.trace.means(snapshot.cursor.round)[arm]
            start = QPoint(round(axes.x(float(arm))), round(axes.clamp(axes.y(mean))))
            self.drag(self.arms, start, start + QPoint(0, chance.randint(-90, 90)), keys)

    def do_structure(self, chance):
        """Give the arms features, θ or a context, or take them away."""
        editor = self.window.setup.arms
        if not editor.visibleRegion().isEmpty():
            unfold(editor.fold.button)
            if editor.structure and (box := editor.structure.box).isEnabled():
                choose(box, box.itemText(chance.randrange(box.count())))

    def do_drag_in_plane(self, chance):
        """Drag an arm or θ in the view `ellipse`."""
        if self.chart.isVisible() and isinstance(self.chart.drawing, EllipseDrawing):
            picture = self.chart.pose()
            start = self.point(self.chart, *chance.choice([*picture.vectors, *picture.truths]))
            if self.chart.rect().contains(start):
                self.drag(self.chart, start, self.anywhere(self.chart))

    def do_edit_features(self, chance):
        editor = self.window.setup.arms
        if editor.visibleRegion().isEmpty() or not self.session.scenario.environment.has_features:
            return
        unfold(editor.fold.button)
        if chance.random() < 0.5 and (button := self.some(QAbstractButton, editor.features)):
            click(button)
        elif field := self.some(TextField, editor.features):
            click(field.editor)
            self.finish_typing(chance, VECTORS)

    def do_drag_line(self, chance):
        """Drag a true line in the view `lines`."""
        if self.chart.isVisible() and isinstance(self.chart.drawing, LinesDrawing):
            lines = self.chart.pose().lines
            place = chance.randrange(len(lines.x))
            height = chance.choice(lines.truth[:, place].tolist())
            if self.chart.places.axes.holds_y(self.chart.places.axes.y(height)):
                start = self.point(self.chart, lines.x[place], height)
                if self.chart.rect().contains(start):
                    self.drag(self.chart, start, self.anywhere(self.chart))

    def do_edit_context(self, chance):
        editor = self.window.setup.arms.context
        if editor is None or not editor.isVisible():
            return
        unfold(editor.button)
        kind = chance.choice([QComboBox, QAbstractButton, TextField])
        if kind is QComboBox:
            self.do_select(chance, editor)
        elif kind is QAbstractButton and (button := self.some(kind, editor.contents)):
            click(button)
        elif field := self.some(TextField, editor):
            click(field.editor)
            self.finish_typing(chance, CONTEXT_ENTRIES)

    def do_change_mean(self, chance):
        self.do_drag_mean(chance, Qt.KeyboardModifier.ShiftModifier)

    def do_flag(self, chance):
        """Drag or double-click a change on the timeline."""
        timeline, scenario = self.window.transport.timeline, self.session.scenario
        rounds = [change.round for arm in scenario.arms for change in arm.changes]
        if not (rounds and timeline.isVisible()):
            return
        share = min((chance.choice(rounds) - 0.5) / scenario.horizon, 1)
        x = timeline.track.left() + share * timeline.track.width()
        at = QPoint(int(x), timeline.height() // 3)
        if chance.random() < 0.5:
            self.drag(timeline, at, self.anywhere(timeline))
        else:
            handle = self.window.windowHandle()
            QTest.mouseDClick(handle, LEFT, PLAIN, timeline.mapTo(self.window, at))
            self.finish_typing(chance)

    def do_slide(self, chance):
        if (slider := self.some(QSlider)) and not slider.visibleRegion().isEmpty():
            self.drag(slider, self.anywhere(slider), self.anywhere(slider))

    def do_formula(self, chance):
        keys = ("index", "epsilon", "temperature", "mean_from", "prior")
        forms = self.window.findChildren(ParameterForm)
        fields = [form.fields[key] for form in forms for key in keys if key in form.fields]
        if fields := [field for field in fields if field.editor.isVisible()]:
            click(chance.choice(fields).editor)
            self.finish_typing(chance, FORMULAS)

    def do_paste(self, chance):
        if self.session.bookmark and chance.random() < 0.5:
            QApplication.clipboard().setImage(picture())
        else:
            QApplication.clipboard().setText(chance.choice(PASTED))
        press("Ctrl+V")

    def do_edit_page(self, chance):
        press("F2")

    def do_chart(self, chance):
        self.do_select(chance, self.window.regret.controls)

    def do_mouse(self, chance):
        if not (plots := [plot for plot in self.window.plot_layout.plots if plot.isVisible()]):
            return
        plot = chance.choice(plots)
        at = self.anywhere(plot)
        self.hover(plot, at)
        if not plot.isVisible():  # a run has come in meanwhile, with another layout
            return
        chance.choice(
            [
                lambda: click(plot, at),
                lambda: self.wheel(plot, at, chance.randint(-30, 30)),
                lambda: self.drag(plot, at, self.anywhere(plot)),
                lambda: QTest.mouseDClick(
                    self.window.windowHandle(), LEFT, PLAIN, plot.mapTo(self.window, at)
                ),
            ]
        )()

    def do_scrub(self, chance):
        if (timeline := self.window.transport.timeline).isVisible():
            self.drag(timeline, self.anywhere(timeline), self.anywhere(timeline))

    def do_resize(self, chance):
        self.window.resize(*chance.choice(SIZES))

    def do_wait(self, chance):
        QTest.qWait(chance.choice([20, 100, 300]))

    def do_export(self, chance):
        press("Ctrl+E")

    def do_page(self, chance):
        press("Ctrl+M")

    def do_open(self, chance):
        if files := files_in(self.folder):
            self.drop(chance.choice(files))

    def do_elsewhere(self, chance):
        """Another program rewrites, annotates, damages or deletes the open file."""
        path = self.window.documents.path
        if not (path and path.is_file() and path.suffix == ".toml"):
            return
        text = path.read_text(encoding="utf-8")
        chance.choice(
            [
                lambda: document_file.write(chance.choice(self.documents), path),
                lambda: path.write_text(
                    re.sub(r"horizon = \d*(\d\d)", r"horizon = 1\1", text), "utf-8"
                ),
                lambda: path.write_text(f"# mine\n{text}", "utf-8"),
                lambda: path.write_text(text[: len(text) // 2], "utf-8"),
                path.unlink,
            ]
        )()
        if chance.random() < 0.5:
            press("Ctrl+S")
        else:
            QTest.qWait(250)

    def do_recompile(self, chance):
        """LaTeX writes the slides again, or is halfway through that."""
        lesson = self.window.lesson_player.lesson
        if not (lesson and lesson.files):
            return
        path = write_slides(self.folder / PDF_NAME, chance.choice(VERSIONS_OF_SLIDES))
        if chance.random() < 0.2:
            path.write_bytes(path.read_bytes()[:500])
        QTest.qWait(chance.choice([20, 400]))

    def do_show_chart(self, chance):
        """Choose any chart from the menu. Most are too rare among the commands."""
        key = chance.choice(list(CHARTS))
        commands = self.window.commands
        commands.get(f"chart-{key}", commands.get(key)).trigger()

    def do_search(self, chance):
        press("Ctrl+K")

    def do_grade(self, chance):
        if chance.random() < 0.4:  # Grading starts processes, and so is kept rare.
            self.drop(self.folder / LAB_NAME)

    def do_leaderboard(self, chance):
        """Use a leaderboard's keys or its bar, or open a submission."""
        if not self.window.commands["leaderboard"].isEnabled():
            return
        bar = self.window.grading.bar
        kind = chance.choice(["key", "line", "bar"])
        if kind == "key" or bar is None:
            press(chance.choice(["Shift+L", "Shift+L", "Shift+I", "Right", "Left", "Esc"]))
        elif kind == "line" and self.chart.isVisible():
            click(self.chart, self.anywhere(self.chart))
        elif button := self.some(QAbstractButton, bar):
            click(button)

    def do_own_class(self, chance):
        """Add a class from a file or a notebook; or use its card, or search for its bug."""
        card = self.some(ClassCard)
        if card is None:
            self.drop(self.folder / chance.choice(list(CLASSES)))
        elif card.check_button.isVisible() and chance.random() < 0.5:
            menu = card.check_button.menu()
            menu.aboutToShow.emit()
            chance.choice(menu.actions()).trigger()
        elif button := self.some(QAbstractButton, card.answers):
            click(button)
        elif field := self.some(TextField, card):
            click(field.editor)
            self.finish_typing(chance)

    def answer_dialog(self):
        dialog, chance = QApplication.activeModalWidget(), self.chance
        if dialog is None or dialog in self.working or not dialog.isVisible():
            return
        is_grading = isinstance(dialog, QProgressDialog) and "Grading…" in dialog.labelText()
        if is_grading and chance.random() > _CHANCE_OF_CANCELLING:
            return
        self.working.append(dialog)
        self.answered.append(type(dialog).__name__)
        try:
            activate(dialog)
            if chance.random() < 0.8:
                fill_in(self, dialog, chance)
        finally:
            if dialog.isVisible():
                QDialog.reject(dialog)
            self.working.remove(dialog)
