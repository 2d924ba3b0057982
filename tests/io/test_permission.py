"""Opening a file never runs code; and how a class is saved in a scenario, a lesson or a figure."""

import importlib.util
import os
import shutil
import sys
import tomllib
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io.class_file import STARTER
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.model.class_code.user_code import CodeFiles
from tests.support.classes import TELLTALE, policy_in, scripted
from tests.support.samples import alone, coins

pytestmark = pytest.mark.usefixtures("shared_class_host")

FILES = ["scenario.toml", "lesson.toml", "figure.png", "figure.svg"]
COMMANDS = {
    "run": [],
    "bounds": [],
    "compare": ["--runs", "2"],
    "sweep": ["--vary", "horizon", "--values", "5", "--runs", "2"],
    "export": ["-o", "out.pdf"],
    "check": [],
    "exercises": ["--variants", "2", "-o", "out.pdf"],
}
SCENARIO = alone(be.Ucb1(), coins(0.3, 0.6), 12)


def with_class(policy):
    return replace(SCENARIO, policies=[be.Ucb1(), policy])


@pytest.fixture(scope="module")
def written(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    scenario = with_class(policy_in(folder, TELLTALE))
    be.save(scenario, folder / "scenario.toml")
    document_file.write(Lesson(pages=[Page.read(scenario)]), folder / "lesson.toml")
    for name in FILES[2:]:
        be.save_figure(scenario, folder / name, size=(320, 200), metadata=True)
    (folder / "mine.py.ran").unlink()
    return folder


@pytest.fixture
def has_run(written, tmp_path, monkeypatch):
    """In a copy of that folder, as a colleague would get it: whether the class's file has run."""
    monkeypatch.chdir(shutil.copytree(written, tmp_path / "copy"))
    return (tmp_path / "copy" / "mine.py.ran").exists


@pytest.mark.parametrize("file", FILES)
def test_the_functions_hold_a_class_back_until_it_is_allowed(has_run, file):
    scenario = be.load(file)
    for use in (
        lambda: be.simulate(scenario),
        lambda: be.compare(scenario, 2),
        lambda: be.sweep(scenario, "horizon", [5], 2),
        lambda: be.check(scenario, scenario.policies[1]),
        lambda: be.save_figure(scenario, "out.png"),
        lambda: (be.save_deck if "lesson" in file else be.save_figure)(file, "out.pdf"),
    ):
        with pytest.raises(be.BanditError, match=r"mine\.py, and has not been allowed.*allow_code"):
            use()
    with pytest.raises(be.BanditError, match="allow_code: must be true or false"):
        be.load(file, allow_code="no")
    allowed = be.load(file, allow_code=True)
    assert not has_run()
    assert be.simulate(allowed)[1].arms[:2].tolist() == [1, 2]
    assert has_run()
    assert be.load(file) == scenario != allowed


def test_a_figure_or_a_deck_of_a_file_takes_permission(has_run):
    be.save_figure("scenario.toml", "out.png", size=(320, 200), allow_code=True, metadata=True)
    be.save_deck("lesson.toml", "out.pdf", allow_code=True)
    assert has_run()
    assert be.load("out.png") == be.load("scenario.toml")


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_refuses_code_that_is_not_allowed(has_run, capsys, command, file):
    for others in ([], ["--python", "mine.py:Other"]):
        assert main([command, file, *COMMANDS[command], *others]) == 2
        out, err = capsys.readouterr()
        assert (out, "mine.py" in err, "--allow-code" in err) == ("", True, True)
    assert not has_run()


@pytest.mark.parametrize("flags", [["--allow-code"], ["--python", "../copy/mine.py:Mine"]])
def test_a_command_runs_code_that_is_allowed(has_run, capsys, flags):
    assert main(["compare", "scenario.toml", "--runs", "2", *flags]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 3
    assert has_run()


def test_permission_is_for_one_path(has_run, written):
    assert main(["run", "scenario.toml", "--python", f"{written / 'mine.py'}:Mine"]) == 2
    assert not has_run()


@pytest.mark.parametrize("line", ["allow_code = true", "code = 'mine.py:Mine'"])
def test_no_file_can_give_itself_permission(has_run, tmp_path, line):
    path = tmp_path / "copy" / "scenario.toml"
    path.write_text(f"{path.read_text()}{line}\n")
    with pytest.raises(be.BanditError, match="unknown key"):
        be.load(path)
    assert not has_run()


def test_listing_a_files_classes_runs_none_of_it(has_run):
    assert CodeFiles.read(os.path.realpath("mine.py")).policy_names() == ["Mine", "Other"]
    assert not has_run()


def test_a_missing_class_file_stops_only_its_running(has_run, tmp_path):
    (tmp_path / "copy" / "mine.py").unlink()
    assert be.load("scenario.toml").policies[1].class_name == "Mine"
    with pytest.raises(be.BanditError, match=r"mine\.py"):
        be.load("scenario.toml", allow_code=True)


def test_a_class_is_saved_as_its_path_from_the_file_and_no_more(tmp_path):
    (tmp_path / "week 2").mkdir()
    policy = policy_in(tmp_path, name="Ours", update="get_reward")
    be.save(with_class(policy), path := tmp_path / "week 2" / "a.toml")
    table = tomllib.loads(path.read_text())
    own = {"kind": "python", "name": "Ours", "file": "../mine.py", "class": "Mine"}
    assert (table["version"], table["policies"][1]) == (3, own | {"update": "get_reward"})
    assert be.load(path, allow_code=True) == with_class(policy)


def test_an_imported_class_is_saved_by_its_modules_file(tmp_path, monkeypatch):
    (tmp_path / "rules.py").write_text(STARTER)
    spec = importlib.util.spec_from_file_location("rules", tmp_path / "rules.py")
    monkeypatch.setitem(sys.modules, "rules", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    be.save(with_class(be.PythonPolicy(module.Mine)), tmp_path / "a.toml")
    read = be.load(tmp_path / "a.toml", allow_code=True)
    assert read == with_class(be.PythonPolicy(f"{tmp_path / 'rules.py'}:Mine"))


def test_a_class_with_no_file_is_neither_saved_nor_put_in_a_figure(qapp, tmp_path):
    scenario = with_class(be.PythonPolicy(scripted([1] * 12)))
    (path := tmp_path / "a.toml").write_text("earlier")
    with pytest.raises(be.BanditError, match="Scripted has no file of its own"):
        be.save(scenario, path)
    assert path.read_text() == "earlier"
    for name in ("a.png", "a.svg"):
        be.save_figure(scenario, tmp_path / name, size=(320, 200))
        assert b"bandit-explorer" not in (tmp_path / name).read_bytes()
