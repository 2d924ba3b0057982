"""Lessons, built-in names and the proofs, from the command line and from Python."""

import re
import shutil
import unicodedata
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.presentation.charts.registry import PROOFS
from bandit_explorer.presentation.charts.traits import ChartInput
from tests.support.samples import DATA, coins

SAMPLE = str(DATA / "lesson.toml")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def test_lessons_lists_the_built_in_ones(command):
    header, *rows = command("lessons")
    assert header == ["name", "title", "pages"]
    assert [row[0] for row in rows] == [
        "tour",
        "ucb-lecture",
        "chapter-8",
        "thompson-sampling",
        "linear-bandits",
        "ten-armed-testbed",
        "changing-arms",
        "ab-test",
    ]
    for name, title, pages in rows:
        text = (Path(be.__file__).parent / "lessons" / f"{name}.toml").read_text(encoding="utf-8")
        assert (f'\ntitle = "{title}"' in text, int(pages)) == (True, text.count("[[pages]]"))


@pytest.mark.parametrize(
    "words",
    ["run", "bounds", "compare --runs 3", "sweep --vary horizon --values 5,9 --runs 3"],
)
@pytest.mark.parametrize(("name", "page"), [("easy", None), ("tour", None), ("ucb-lecture", 2)])
def test_a_name_works_wherever_a_file_does(command, words, name, page):
    read = library.built_in(name)
    be.save(read if name == "easy" else read.pages[(page or 1) - 1].scenario, "copy.toml")
    verb, *options = words.split()
    chosen = ["--page", page] if page else []
    assert command(verb, name, *chosen, *options) == command(verb, "copy.toml", *options)


def test_a_file_comes_before_a_built_in_name_but_a_folder_does_not():
    shutil.copy(SAMPLE, "tour")
    Path("easy").mkdir()
    assert [be.load("tour").horizon, be.load("tour", page=4).horizon] == [40, 10]
    assert be.load("easy").title.startswith("Easy")


def test_a_deck_has_a_page_for_each_page_with_its_words(qapp, command):
    command("export", "tour", "-o", "tour.pdf")
    deck, lesson = PdfReader("tour.pdf"), library.built_in("tour")
    assert deck.metadata.title == lesson.title
    for number, (printed, page) in enumerate(zip(deck.pages, lesson.pages, strict=True), 1):
        text = squeezed(printed.extract_text())
        words = [
            page.title,
            *page.caption.replace("**", "").replace("- ", "").split(),
            f"{number} / {len(lesson.pages)}",
        ]
        assert [word for word in words if squeezed(word) not in text] == []


def test_a_page_is_printed_as_it_stands_after_its_beats(qapp):
    shares = []
    be.save_deck(SAMPLE, "all.pdf", theme="projector", notation="slides", progress=shares.append)
    first, _, game, last = (squeezed(page.extract_text()) for page in PdfReader("all.pdf").pages)
    assert ("Whichisbetter?Heads." in first, "Asample" in last) == (True, True)
    assert ("Collectallyoucan" in game, "Heads" in game) == (True, False)
    assert 0 <= min(shares) < max(shares) <= 1


def test_a_page_that_does_not_suit_its_proof_says_so_in_print(qapp):
    text = Path(SAMPLE).read_text(encoding="utf-8").replace('"tail"', '"ledger"')
    Path("unsuited.toml").write_text(text, encoding="utf-8")
    be.save_deck("unsuited.toml", "page.pdf", page=4)
    (page,) = PdfReader("page.pdf").pages
    assert squeezed("This proof is about Hoeffding UCB") in squeezed(page.extract_text())


def test_one_page_in_any_format(qapp, command):
    command("export", SAMPLE, "--page", 2, "-o", "page.png", "--size", "640x360")
    with Image.open("page.png") as image:
        assert image.size == (640, 360)
    command("export", SAMPLE, "--page", 4, "-o", "page.csv")
    be.save_figure(be.load(SAMPLE, page=4), "own.csv", view="tail", arm=2, epsilon=0.4)
    assert Path("page.csv").read_bytes() == Path("own.csv").read_bytes()


@pytest.mark.parametrize(
    ("view", "heading"),
    {
        "tape": "running_mean",
        "coverage": "miss_rate",
        "bias": "Arm 2, s.e.",
        "ledger": "Summed widths",
        "counts": "Count 1",
        "tail": "Subgaussian bound",
        "kappa": "Mean κ",
        "sum-f": "5/2",
    }.items(),
    ids=PROOFS,
)
def test_each_proof_exports_with_the_policy_that_it_is_about(qapp, command, view, heading):
    policies = [be.Greedy(), be.UcbHoeffding(), be.UcbAnytime()]
    be.save(be.Scenario(arms=coins(0.6, 0.4), policies=policies, horizon=30, runs=9), "s.toml")
    arm = ("--arm", 2) if ChartInput.ARM in PROOFS[view].takes else ()
    command("export", "s.toml", "--view", view, "-o", "proof.csv", *arm)
    command("export", "s.toml", "--view", view, "-o", "proof.png", "--size", "640x360", *arm)
    assert heading in Path("proof.csv").read_text(encoding="utf-8").splitlines()[0]
    with Image.open("proof.png") as image:
        assert len(image.getcolors(640 * 360)) > 50


def test_an_exported_proof_is_at_the_epsilon_asked_for():
    scenario = be.load(SAMPLE, page=4)
    for epsilon in (0.4, 0.25, 3):
        be.save_figure(scenario, "kappa.csv", view="kappa", epsilon=epsilon)
        row = Path("kappa.csv").read_text(encoding="utf-8").splitlines()[-1]
        a = 3.989344  # ln f(10)
        assert float(row.split(",")[-1]) == pytest.approx(2 * a / epsilon**2, rel=1e-3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("lessons tour", "unrecognized arguments: tour"),
        ("run chapter8", "chapter8: cannot be read: .*did you mean 'chapter-8'"),
        ("ucb-lectur", "did you mean 'ucb-lecture'"),
        ("run tour --page 99", "tour: page: must be a whole number from 1 to"),
        ("run tour --page 0", "tour: page: must be a whole number from 1 to"),
        ("run tour --page x", "--page"),
        ("bounds easy --page 1", "easy: is a scenario, which has no pages"),
        ("export easy --page 1 -o a.pdf", "easy: is a scenario, which has no pages"),
        ("export tour -o a.png", "a.png: must end in .pdf for a whole lesson"),
        ("export tour -o a.pdf --page 99", "page: must be a whole number from 1 to"),
        ("export tour -o a.pdf --round 3", "--round is for a scenario"),
        ("export tour -o a.pdf --view arms", "--view is for a scenario"),
        ("export tour -o a.pdf --notation latin", "--notation"),
        ("export tour -o gone/a.pdf --page 1", "its folder does not exist"),
        ("export bad.toml -o a.pdf", "bad.toml: pages.1.round: .*from 1 to 40"),
        ("export easy -o a.csv --view kappa", "view: This proof is about Anytime UCB"),
        ("export easy -o a.csv --view tail --arm 4", "arm: .*from 1 to 3"),
        ("export easy -o a.csv --view tail --epsilon 0", "epsilon: must be .*, not 0"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2_and_no_file(qapp, capsys, words, message):
    text = Path(SAMPLE).read_text(encoding="utf-8")
    Path("bad.toml").write_text(text.replace("round = 3", "round = 99"), encoding="utf-8")
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert re.fullmatch(f"bandit-explorer: .*{message}.*\n", err)
    assert (out, len(list(Path().iterdir()))) == ("", 1)


def test_a_scenario_is_no_deck():
    with pytest.raises(be.BanditError, match="easy: is a scenario, not a lesson"):
        be.save_deck("easy", "a.pdf")
