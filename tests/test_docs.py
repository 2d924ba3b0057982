"""The manual's examples work, and its tables name what the code has."""

import re
import shlex
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest

import bandit_explorer
from bandit_explorer.app.actions import MENUS, menu_path, plain_text
from bandit_explorer.cli import main
from bandit_explorer.cli.commands import COMMANDS
from bandit_explorer.io.class_file import STARTER
from bandit_explorer.lessons.page_keys import SCENE_KEYS
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.render.export.encoding import image
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.theory.bounds import BOUNDS
from tests.support.lecturer import painted_texts
from tests.support.samples import alone, coins, csv_of, shown

DOCS = Path(__file__).resolve().parent.parent / "docs"
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (*DOCS.parent.glob("*.md"), *DOCS.rglob("*.md"))
}


def reference(topic):
    return PAGES[DOCS / "reference" / f"{topic}.md"]


def examples(topic, language):
    return re.findall(rf"```{language}\n(.*?)```", reference(topic), re.DOTALL)


def test_the_example_files_open(tmp_path):
    means = []
    for scenario in examples("scenarios", "toml"):
        (tmp_path / "a.toml").write_text(scenario, encoding="utf-8")
        means.append([arm.mean for arm in bandit_explorer.load(tmp_path / "a.toml").arms])
    assert means == [[0.5, 0.7], [0.6, 1], [0.5, 0.6]]


def test_the_example_lesson_opens(tmp_path):
    (lesson,) = examples("lessons", "toml")
    (tmp_path / "a.toml").write_text(lesson, encoding="utf-8")
    assert bandit_explorer.load(tmp_path / "a.toml", page=1).horizon == 200


def test_the_python_example_runs(warm_python, tmp_path):
    script, _, _ = examples("python", "python")
    done = warm_python.run("-c", script, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "round-37.pdf").read_bytes().startswith(b"%PDF")


def test_the_example_of_features_and_contexts_runs(capsys):
    _, script, _ = examples("python", "python")
    exec(script, {})
    assert capsys.readouterr().out.startswith("[0.6, 1.0]\n")


def test_the_executor_example_runs(warm_python, tmp_path):
    _, _, script = examples("python", "python")
    (path := tmp_path / "cluster.py").write_text(script, encoding="utf-8")
    done = warm_python.run(path)
    assert done.returncode == 0, done.stderr
    scenario = alone(bandit_explorer.Ucb1(), coins(0.5, 0.7), horizon=1000)
    assert float(done.stdout) == bandit_explorer.compare(scenario, 1000, workers=1)[0].regret_mean


def test_every_public_name_is_documented():
    missing = {name for name in bandit_explorer.__all__ if f"`{name}" not in reference("python")}
    assert missing == {"__version__"}


def test_every_bound_is_listed_with_its_title_and_kind():
    text = PAGES[DOCS / "mathematics.md"].partition("## Bounds")[2]
    listed = re.findall(r"^\| ([^|]+) \| `(\S+)` \|[^|]*\| `(\S+)`", text, re.MULTILINE)
    assert listed == [(bound.title, bound.id, bound.kind.value) for bound in BOUNDS]


def test_every_chart_is_listed_with_its_name():
    listed = re.findall(r"^\| ([^|`]+) \| `([a-z-]+)` \|", reference("charts"), re.MULTILINE)
    assert sorted(listed) == sorted((chart.name, key) for key, chart in CHARTS.items())


def test_every_key_of_a_page_is_listed():
    first_cells = re.findall(r"^\| (`[^|]+) \|", reference("lessons"), re.MULTILINE)
    assert set(SCENE_KEYS) <= set(re.findall(r"`(\w+)`", " ".join(first_cells)))


def test_the_readme_counts_the_policies_and_bounds():
    readme = PAGES[DOCS.parent / "README.md"]
    built_in = set(POLICY_KINDS) - {"index", "python"}
    assert f"{len(built_in)} built-in policies" in readme
    assert f"{len(BOUNDS)} regret bounds" in readme


def test_the_first_lecture_quotes_the_numbers_of_the_opening_scenario():
    scenario = example()
    hoeffding, _ = bandit_explorer.simulate(scenario)
    bounds = {
        row.bound: row.value
        for row in bandit_explorer.bounds(scenario)
        if row.policy == "ucb-hoeffding"
    }
    regret = hoeffding.regret[398]  # At the draw of round 400, the chart counts 399 rounds.
    sentence = f"a regret of {regret:.1f}, and its Gap bound is {bounds['slides-gap']:.0f}."
    assert sentence in PAGES[DOCS / "first-lecture.md"]


def test_the_commands_run(tmp_path, monkeypatch, capsys, qapp):
    monkeypatch.chdir(tmp_path)
    (commands,) = examples("commands", "sh")
    for line in commands.splitlines():
        program, *words = shlex.split(line)
        assert (program, main(words)) == ("bandit-explorer", 0)
        assert capsys.readouterr().out or (tmp_path / words[words.index("-o") + 1]).stat().st_size


def test_the_flags_of_the_manual_are_those_of_the_commands(capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            main([command, "--help"])
    offered, documented = (
        {flag.removeprefix("no-") for flag in re.findall(r"(?<![-\w])--(\w[-\w]+)", text)}
        for text in (capsys.readouterr().out, reference("commands"))
    )
    assert documented == offered - {"help", "output"}


def test_the_keys_and_menu_items_of_the_manual_exist():
    keys = {key for menu in MENUS.values() for command in menu for key in command.keys.split()}
    items = [f"{menu_path(t, c)} ▸ {plain_text(c)}" for t, menu in MENUS.items() for c in menu]
    for page, text in PAGES.items():
        named = re.findall(r"\b(?:(?:Ctrl|Shift)\+)+\w+|(?<=\*\*)[A-Z]\d*(?=\*\*)", text)
        assert {key.replace("Page", "Pg") for key in named} <= keys, page
        assert {" ".join(i.split()) for i in re.findall(r"\*(\w+ ▸ [^*]+)\*", text)} <= set(
            items
        ), page


def test_what_the_manual_links_to_or_tells_you_to_run_is_there():
    for page, text in PAGES.items():
        links = [page.parent / link for link in re.findall(r"\]\(([\w./-]+)", text)]
        links += [DOCS.parent / path for path in re.findall(r"\b(?:scripts|tests)/[\w/.]*\w", text)]
        modules = re.findall(r"-m (tests[\w.]+|bandit_explorer)", text)
        assert [link for link in links if not link.exists()] == []
        assert all(map(find_spec, modules))


def test_links_to_a_section_name_one_of_its_headings():
    for page, text in PAGES.items():
        for link, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", text):
            target = (page.parent / link).resolve() if link else page
            headings = re.findall(r"^#+ (.+)", PAGES[target], re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in anchors, page


def test_each_picture_is_shown_once():
    pictures = re.findall(r"\]\([./]*assets/([^)]+)\)", " ".join(PAGES.values()))
    assert sorted(pictures) == sorted(path.name for path in (DOCS.parent / "assets").iterdir())


def test_the_examples_of_a_new_policy_and_chart_work_once_registered(tmp_path, monkeypatch, qapp):
    made = {}
    for code in re.findall(r"```python\n(.*?)```", PAGES[DOCS / "contributing.md"], re.DOTALL):
        exec(code, made)
    for policy in (made["Curious"], made["WinStay"]):
        monkeypatch.setitem(POLICY_KINDS, policy.kind, policy)
    scenario = replace(
        alone(made["Curious"](2), coins(0, 1), 20), policies=[made["Curious"](2), made["WinStay"]()]
    )
    bandit_explorer.save(scenario, path := tmp_path / "a.toml")
    assert path.read_text(encoding="utf-8").startswith("version = 3")
    # The worse arm's score, 2/1, is pulled once more; at 2/2 it stays below 1 + 2/N for good.
    assert [
        each.regret_mean for each in bandit_explorer.compare(bandit_explorer.load(path), 5)
    ] == [2, 1]
    monkeypatch.setitem(CHARTS, "total", made["TotalReward"])
    monkeypatch.setitem(VIEWS, "total", "Total reward")
    snapshot = shown(scenario, "total")
    assert csv_of(snapshot, "total").splitlines()[-1] == b"20,18.0,19.0"
    painted = painted_texts(lambda: image(FigureContent(snapshot, "dashboard"), FigureSpec()))
    assert {"Total reward", "reward so far"} <= set(painted)
    assert "Win-stay, lose-shift 19" in " ".join(painted)


def test_the_page_on_ones_own_policy_works_as_written(warm_python, tmp_path, monkeypatch, capsys):
    page = PAGES[DOCS / "your-own-policy.md"]
    (mine, script), (commands,), (scenario,) = (
        re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
        for language in ("python", "sh", "toml")
    )
    assert mine == STARTER
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(mine, encoding="utf-8")
    Path("ucb1.toml").write_text(scenario, encoding="utf-8")
    assert [main(shlex.split(line)[1:]) for line in commands.splitlines()] == [0, 0]
    assert capsys.readouterr().out.splitlines()[-1] == "run,round,arm,allowed"
    done = warm_python.run("-c", script)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[1] == "[]"
