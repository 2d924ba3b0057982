"""Where the export dialog saves, and under what name."""

from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtWidgets import QMessageBox

from bandit_explorer import BanditError, load, save
from bandit_explorer.app.export import destination
from bandit_explorer.app.export.destination import Destination, descriptive_name, usual_folder
from bandit_explorer.app.export.settings import ExportSettings
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.figure_request import usual_scene
from tests.support.exports import export, fill, save_as, words
from tests.support.lecturer import answer, click, dialogs, pick, press
from tests.support.samples import COURSE_EXAMPLE

COURSE = load(COURSE_EXAMPLE)


@pytest.fixture(autouse=True)
def documents(tmp_path, monkeypatch):
    (folder := tmp_path / "Documents").mkdir()
    monkeypatch.setattr(destination, "documents_folder", lambda: folder)
    return folder


def test_save_alone_writes_the_file_that_is_shown_and_the_next_gets_a_free_name(launch, documents):
    shown = []

    def save_at_once(dialog):
        shown.append(Path(dialog.destination.folder.toolTip(), dialog.destination.name.text()))
        click(dialog.save_button)

    user = launch(COURSE)
    user.go_to(12)
    with dialogs(save_at_once):
        press("Ctrl+E")
    assert shown == [documents / "bandit-dashboard-round-12.png"] == list(documents.iterdir())
    with Image.open(shown[0]) as image:
        assert image.size == (1875, 2310)  # 6.25 by 7.7 inches, at 300 to the inch
    assert user.window.toast.text().startswith("Saved")
    assert user.window.toast.text().endswith("Documents")

    def look(dialog):
        assert dialog.destination.name.text() == "bandit-dashboard-round-12_2.png"
        fill(dialog, view="Regret", format="SVG")
        assert dialog.destination.name.text() == "bandit-regret-round-12.svg"
        dialog.reject()

    with dialogs(look):
        press("Ctrl+E")


def test_a_file_is_replaced_only_on_a_yes_and_a_bad_name_keeps_the_dialog_open(user, tmp_path):
    (path := tmp_path / "mine.pdf").write_text("mine")

    def try_names(dialog):
        save_as(dialog, tmp_path / "a.jpg")
        assert "must end in .png" in dialog.refusal.text()
        with dialogs(answer(QMessageBox.StandardButton.Ok), within=dialog):
            save_as(dialog, tmp_path / "nowhere" / "a.pdf")
        with dialogs(answer(QMessageBox.StandardButton.Cancel), within=dialog):
            save_as(dialog, tmp_path / "mine")  # The suffix is added before the file is looked for.
        assert (dialog.isVisible(), path.read_text()) == (True, "mine")
        dialog.reject()

    with dialogs(try_names):
        press("Ctrl+E")
    export(path, answer(QMessageBox.StandardButton.Yes))
    assert "Round 500" in words(path)


def test_the_folder_that_was_browsed_to_is_remembered_and_a_name_is_typed_over(launch, tmp_path):
    def browse(dialog):
        click(dialog.destination.browse_button)

    def type_over(dialog):
        press("X", "Return")

    (folder := tmp_path / "figures").mkdir()
    launch()
    with dialogs(browse, pick(folder / "a.pdf")):
        press("Ctrl+E")
    launch()
    with dialogs(type_over):
        press("Ctrl+E")
    assert sorted(path.name for path in folder.iterdir()) == ["a.pdf", "x.pdf"]


def test_the_name_of_the_open_file_is_proposed_only_while_nothing_is_hidden(user, tmp_path):
    names = []

    def look(dialog):
        assert dialog.destination.folder.toolTip() == str(tmp_path)
        names.append(dialog.destination.name.text())
        fill(dialog, means=not dialog.settings.means)
        names.append(dialog.destination.name.text())
        dialog.reject()

    save(COURSE, tmp_path / "middle-is-best.toml")
    user.drop(tmp_path / "middle-is-best.toml")
    for _ in range(2):
        with dialogs(look):
            press("Ctrl+E")
        user.press("H")
    stems = [name.partition("-dashboard")[0] for name in names]
    assert stems == ["middle-is-best", "bandit", "bandit", "bandit"]


@pytest.mark.parametrize(
    ("choices", "name"),
    [
        ({"view": "pulls"}, "week3-pulls-round-20.png"),
        ({"view": "mean-regret", "format": "pdf"}, "week3-mean-regret.pdf"),
        ({"spacing": "all", "last": 9, "format": "gif"}, "week3-dashboard-rounds-1-9.gif"),
        ({"format": "tex"}, "week3-arms-round-20.tex"),
    ],
)
def test_a_name_says_what_the_file_holds(choices, name):
    snapshot = snapshot_of(usual_scene(replace(COURSE, horizon=20)))
    assert descriptive_name(ExportSettings(**choices), snapshot, Path("week3.toml")) == name


def test_a_folder_that_has_gone_is_not_proposed(tmp_path, documents):
    gone = tmp_path / "gone" / "a.png"
    assert usual_folder(gone, tmp_path / "a.toml") == tmp_path
    assert usual_folder(gone, None) == documents


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("a", "a.svg"),
        (" a.PNG ", "a.svg"),
        ("δ-0.05", "δ-0.05.svg"),
        ("~no such user", "~no such user.svg"),
        ("sub/a.png", "sub/a.svg"),
        *((nameless, None) for nameless in ("", " ", ".png", "sub/", "..", ".", "~")),
    ],
)
def test_a_typed_name_is_kept_and_its_suffix_follows_the_format(qtbot, tmp_path, typed, name):
    qtbot.addWidget(fields := Destination())
    fields.propose(tmp_path / "first.png")
    fields.name.selectAll()
    fields.name.insert(typed)
    fields.propose(tmp_path / "second.svg")
    if name is None:
        with pytest.raises(BanditError, match="Give the file a name"):
            fields.path()
    else:
        assert fields.path() == tmp_path / name
