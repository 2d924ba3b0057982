"""What a random user does in each kind of dialog. One that is left open is then cancelled."""

import re

from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QProgressDialog,
)

from bandit_explorer.app.dialogs.deck_dialog import DeckDialog
from bandit_explorer.app.dialogs.grade_dialog import GradeDialog
from bandit_explorer.app.dialogs.macros_dialog import MacrosDialog
from bandit_explorer.app.dialogs.page_dialog import PageDialog
from bandit_explorer.app.dialogs.paste_dialog import PasteDialog
from bandit_explorer.app.dialogs.picture_field import PictureField
from bandit_explorer.app.dialogs.table_dialog import TableDialog
from bandit_explorer.app.export.dialog import ExportDialog
from bandit_explorer.app.export.problem_set_dialog import ProblemSetDialog
from bandit_explorer.app.help.search import CommandSearch
from bandit_explorer.widgets.editors.fields import ChoiceField, Field, FlagField
from tests.support.lecturer import (
    activate,
    choose,
    click,
    enter,
    pick,
    press,
    type_text,
)
from tests.support.random_use.material import (
    LAB_NAME,
    MACROS,
    QUERIES,
    WORDS,
    files_in,
)

_NUMBERS = ("1", "3", "0.7", "150", "x")


def fill_in(user, dialog, chance):
    for kind, fill in _FILLERS.items():
        if isinstance(dialog, kind):
            fill(user, dialog, chance)
            return


def _new_path(user, chance):
    return user.folder / f"{chance.getrandbits(40)}"


def _click_ok(dialog):
    if (ok := dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)).isEnabled():
        click(ok)


def _change_a_field(user, dialog, chance):
    field = user.some(Field, dialog)
    if isinstance(field, ChoiceField):
        choose(field.box, field.box.itemText(chance.randrange(field.box.count())))
    else:
        click(field.editor)
    if not isinstance(field, ChoiceField | FlagField):
        type_text(chance.choice(_NUMBERS))
        press("Tab")


def _message(user, dialog, chance):
    click(chance.choice(dialog.buttons()))


def _file(user, dialog, chance):
    """Give a path within the test's own folder, which is mostly of the kind that is asked for."""
    endings = re.findall(r"\*(\.\w+)", dialog.selectedNameFilter())
    if dialog.fileMode() == dialog.FileMode.Directory:
        pick(user.folder / LAB_NAME)(dialog)
    elif dialog.acceptMode() == dialog.AcceptMode.AcceptSave:
        pick(_new_path(user, chance))(dialog)
    elif files := files_in(user.folder, endings if chance.random() < 0.7 else ()):
        pick(chance.choice(files))(dialog)


def _export(user, dialog, chance):
    # Save writes at once, so the file must first be put in the test's own folder.
    click(dialog.destination.name)
    type_text(str(_new_path(user, chance)))
    if chance.random() < 0.7:
        click(dialog.choices.fold.button)
    if chance.random() < 0.3 and dialog.choices.problem_set_button.isVisible():
        click(dialog.choices.problem_set_button)
        return
    for _ in range(3):
        _change_a_field(user, dialog, chance)
    if chance.random() < 0.7:
        browse = dialog.destination.browse_button
        click(chance.choice([dialog.save_button, browse, dialog.copy_button]))


def _problem_set(user, dialog, chance):
    _change_a_field(user, dialog, chance)
    click(dialog.save_button)


def _table(user, dialog, chance):
    for _ in range(chance.randrange(3)):
        user.do_select(chance, dialog)
    if dialog.ok.isEnabled():
        click(dialog.ok)


def _words(user, dialog, chance):
    if chance.random() < 0.7:
        type_text(chance.choice(WORDS))


def _page(user, dialog, chance):
    kind = chance.choice(["beats", "beats", "words", "words", "button"])
    if kind == "words":
        _words(user, dialog, chance)
        press("Return")
        return
    if kind == "beats":
        for _ in range(3):
            chance.choice(dialog.beats.add_button.menu().actions()).trigger()
            activate(dialog)
    else:  # These buttons lead to the macros and to the page's picture.
        row = dialog.findChild(PictureField)
        buttons = [dialog.macros_button, *row.findChildren(QAbstractButton)]
        click(chance.choice([button for button in buttons if button.isVisible()]))
        activate(dialog)
    _click_ok(dialog)


def _macros(user, dialog, chance):
    click(dialog.editor)
    type_text(chance.choice(MACROS))
    _click_ok(dialog)


def _input(user, dialog, chance):
    if items := dialog.comboBoxItems():
        dialog.setTextValue(chance.choice(items))
    else:
        _words(user, dialog, chance)
    press("Return")


def _paste(user, dialog, chance):
    _words(user, dialog, chance)
    if dialog.ok.isEnabled():
        click(dialog.ok)


def _deck(user, dialog, chance):
    click(user.some(QCheckBox, dialog))
    _click_ok(dialog)


def _grade(user, dialog, chance):
    enter(dialog.runs.editor, chance.choice(["1", "2", "2", "3", "x"]))
    user.do_select(chance, dialog)
    click(user.some(QCheckBox, dialog))
    click(dialog.run_button)


def _search(user, dialog, chance):
    type_text(chance.choice(QUERIES))
    press(*["Down"] * chance.randrange(2), "Return")


def _progress(user, dialog, chance):
    dialog.cancel()


_FILLERS = {
    QMessageBox: _message,
    QFileDialog: _file,
    QInputDialog: _input,
    QProgressDialog: _progress,
    ExportDialog: _export,
    ProblemSetDialog: _problem_set,
    TableDialog: _table,
    PageDialog: _page,
    MacrosDialog: _macros,
    PasteDialog: _paste,
    DeckDialog: _deck,
    GradeDialog: _grade,
    CommandSearch: _search,
}
