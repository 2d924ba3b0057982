"""A problem set is read back from its files, and solved from what they print."""

import csv
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace

import pypdfium2
import pytest

import bandit_explorer as be
from bandit_explorer.cli import program
from bandit_explorer.io.problem_sets import latex, selection, sheets, variants
from tests.oracles.by_hand import SOLVERS, Printed, plain_words
from tests.support.samples import EVERY_KIND, alone, coins, each, gaussians, label

pytestmark = pytest.mark.filterwarnings("ignore::bandit_explorer.AssumptionWarning")

COINS = coins(0.4137, 0.5261, 0.4719)
BELLS = gaussians(0.1137, 0.5261, 0.3719)
HOSTILE = [r"\input{x} 50% & $y_1$", "<b>#2</b> ~^", "[Zoë] 腕"]
REFUSED = {
    "follow-the-leader": "no bonus",
    "greedy": "no bonus",
    "etc": "no bonus",
    "uniform": "no bonus",
    "peeker": "no bonus",
    "fixed-arm": "no bonus",
    "lin-greedy": "no bonus and ε is 0",
    "dmed": "gives the answer away",
    "bayes-ucb": "a calculator cannot",
    "ucb-known-variance": "would give away the means",
}


def on_built_in(name, policy):
    scenario = be.load(name)
    arms = [replace(arm, name="") for arm in scenario.arms]
    return replace(scenario, arms=arms, policies=[policy])


ON_COINS = [each for each in EVERY_KIND if each.kind not in (*REFUSED, "one-armed-ucb")]
SOLVABLE = [
    *(alone(policy, COINS) for policy in ON_COINS),
    *(alone(policy, BELLS) for policy in (be.BayesUcb(), be.UcbKnownVariance(), be.KlUcb())),
    alone(be.OneArmedUcb(), [be.Gaussian(-0.7), be.Gaussian(0, 0)]),
    on_built_in("circle", be.LinUcb(alpha=1)),
    on_built_in("three-lines", be.LinUcb()),
    on_built_in("three-lines", be.LinGreedy(epsilon=0.3)),
    on_built_in("three-audiences", be.Ucb1(per_context=True)),
]


class Question(Printed):
    """One variant of a sheet in LaTeX, with the words at the head of the sheet."""

    def __init__(self, opening, section):
        self.words = plain_words(opening + section.partition(r"\begin{tabular}")[0])
        lines = [line for line in section.splitlines() if line.startswith("{Arm")]
        rows = [line.removesuffix(r"\\ \hline").replace("$", "").split("&") for line in lines]
        self.pulls = [float(row[1]) for row in rows]
        self.estimates = [float(row[2]) for row in rows]
        self.blanks = [cell.strip() for row in rows for cell in row[3:]]
        self.round = int(self.after("(?:round|has) t ="))


def sections_of(text):
    opening, *sections = re.split(r"Variant \d+: ", text)
    return opening, sections


def pages_of(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]


@pytest.fixture(scope="module")
def problem_sets():
    """Each solvable scenario's six exercises, which are found only once."""
    found = {}

    def exercises_of(scenario):
        if scenario not in found:
            found[scenario] = variants.choose(scenario, 0, 6)
        return found[scenario]

    return exercises_of


@pytest.mark.parametrize("scenario", SOLVABLE, ids=lambda scenario: label(scenario.policies[0]))
def test_each_variant_is_solved_from_its_printed_numbers(scenario, problem_sets):
    exercises = problem_sets(scenario)
    listed = variants.listed(exercises)
    text = latex.encode(sheets.sheet(exercises, one_per_page=False)).decode()
    opening, sections = sections_of(text)
    questions = [Question(opening, section) for section in sections]
    for question, variant in zip(questions, listed, strict=True):
        assert SOLVERS[scenario.policies[0].kind](question) == variant.answer
        assert question.lead >= 0.01
        assert question.highest(question.estimates) == variant.greedy
        assert not any(question.blanks)
    assert len({(*each.pulls, *each.estimates) for each in questions}) == 6
    assert sum(each.answer != each.greedy for each in listed) >= 3
    assert max(Counter(each.answer for each in listed).values()) <= 4
    assert not re.search("4137|5261|4719|1137|3719|Norm|%|[Rr]un |[Aa]nswer", text)


@each([policy for policy in EVERY_KIND if policy.kind in REFUSED])
def test_a_policy_that_cannot_have_exercises_says_why_and_names_one_that_can(policy, tmp_path):
    scenario = be.Scenario(arms=COINS, policies=[policy, be.Ucb1()], horizon=1000)
    with pytest.raises(be.BanditError, match=f"{REFUSED[policy.kind]}.*try policy 2, UCB1"):
        be.exercises(scenario, tmp_path / "sheet.tex", variants=3)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_pdflatex_sets_every_sheet_and_key_within_the_margins(tmp_path, problem_sets):
    arms = [replace(arm, name=name) for arm, name in zip(COINS, HOSTILE, strict=True)]
    named = variants.choose(alone(be.EpsilonGreedy(0.5), arms), 0, 2, "book")
    parts = []
    for exercises in (named, *(problem_sets(scenario)[:2] for scenario in SOLVABLE)):
        parts += [*sheets.sheet(exercises, one_per_page=False).parts, *sheets.key(exercises).parts]
    (tmp_path / "all.tex").write_bytes(latex.encode(sheets.key(named)._replace(parts=parts)))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout
    assert r"\input{x} 50% & $y" in pages_of(tmp_path / "all.pdf")[0]


def test_the_command_lists_the_pulls_of_real_runs_and_the_key_agrees(tmp_path, capsys):
    sheet, key = tmp_path / "sheet.pdf", tmp_path / "key.pdf"
    words = ["exercises", "easy", "--variants", "9", "--policy", "2", "--one-per-page"]
    assert program.run([*words, "-o", str(sheet), "--key", str(key)]) == 0
    heading, *rows = csv.reader(capsys.readouterr().out.splitlines())
    assert heading == ["variant", "run", "round", "answer", "greedy"]
    pages = pages_of(sheet)
    solutions = " ".join(pages_of(key))
    for page, row in zip(pages, rows, strict=True):
        variant, run, round, answer, greedy = map(int, row)
        state = be.simulate(be.load("easy"), run=run)[1].at(round)
        assert (state.arm, state.estimates.argmax() + 1) == (answer, greedy)
        title = f"Variant {variant}: round t = {round}"
        assert title in page
        assert f"{title} Answer: {'ABC'[answer - 1]}" in solutions
        assert all(f"{each:.3f}" in page for each in (*state.estimates, *state.indices))
        assert "Thompson sampling, K = 3" in page
        assert re.search(r"Set \w{4}", page)[0] in solutions
    answers = [row[3] for row in rows]
    assert Counter(answers) == {"1": 3, "2": 3, "3": 3}
    assert answers != sorted(answers)
    assert answers[3:] != answers[:-3]


def test_a_pdf_keeps_names_as_text_and_holds_nothing_of_the_scenario(tmp_path):
    arms = [replace(arm, name=name) for arm, name in zip(COINS, HOSTILE, strict=True)]
    scenario = replace(alone(be.Ucb1(), arms), title="Zoë is worst")
    be.exercises(scenario, tmp_path / "sheet.pdf", variants=2)
    (page,) = pages_of(tmp_path / "sheet.pdf")
    assert HOSTILE[0] in page
    assert HOSTILE[1] in page
    assert not re.search("worst|Answer|4137", page)
    with pypdfium2.PdfDocument(tmp_path / "sheet.pdf") as pdf:
        assert pdf.get_metadata_dict()["Title"] == "Exercises: UCB1"


def test_long_names_that_start_alike_are_told_apart(tmp_path):
    arms = [replace(arm, name=f"{'Treatment ' * 5}{k}") for k, arm in enumerate(COINS)]
    be.exercises(alone(be.Ucb1(), arms), tmp_path / "sheet.tex", variants=1)
    assert re.findall(r"\((\d)\) Treat", (tmp_path / "sheet.tex").read_text()) == ["1", "2", "3"]


@pytest.mark.parametrize("seed", range(3))
def test_every_variant_needs_working_out_and_the_sheet_says_what_a_bonus_is(seed):
    exercises = variants.choose(replace(alone(be.Ucb1(), COINS), seed=seed), 0, 12)
    text = latex.encode(sheets.sheet(exercises, one_per_page=False)).decode()
    opening, sections = sections_of(text)
    assert "bonus is its index minus its estimate" in opening
    for question in (Question(opening, section) for section in sections):
        assert question.pulls[question.highest(question.estimates) - 1] > min(question.pulls)


def test_no_variant_is_another_with_its_arms_in_a_new_order():
    exercises = variants.choose(alone(be.Ucb1(), coins(0.5, 0.5, 0.5), 12), 0, 24)
    text = latex.encode(sheets.sheet(exercises, one_per_page=False)).decode()
    opening, sections = sections_of(text)
    questions = [Question(opening, section) for section in sections]
    tables = {tuple(sorted(zip(each.pulls, each.estimates, strict=True))) for each in questions}
    assert len(tables) == 24


def test_answers_in_blocks_count_as_a_pattern():
    assert selection._has_pattern([1, 1, 3, 3, 2, 2])
    assert not selection._has_pattern([1, 3, 3, 2, 1, 2])
    assert not selection._has_pattern([1, 3, 2])


def test_the_seed_fixes_the_sheet(tmp_path):
    texts = []
    for seed in (0, 0, 1):
        be.exercises(alone(be.Ucb1(), COINS, seed=seed), tmp_path / "sheet.tex", variants=3)
        texts.append((tmp_path / "sheet.tex").read_text())
    assert texts[0] == texts[1] != texts[2]


def test_a_scenario_with_few_exercises_says_how_many_it_has(tmp_path):
    scenario = alone(be.Ucb1(), gaussians(0.2, 0.5, 0.4, sd=0), horizon=12)
    with pytest.raises(be.BanditError, match=r"gives only \d different.*not 50") as refusal:
        be.exercises(scenario, tmp_path / "sheet.tex", variants=50)
    most = int(re.search(r"only (\d)", str(refusal.value))[1])
    assert len(be.exercises(scenario, tmp_path / "sheet.tex", variants=most)) == most


def test_runs_stay_short_while_they_give_enough_exercises(monkeypatch):
    # Once LinUCB has settled on the circle, nearly all of its rounds are near ties.
    monkeypatch.setattr(variants, "_STAGES", ((6, 12), (6, 12), (6, 384)))
    exercises = variants.choose(be.load("circle"), 0, 30)
    assert len(exercises) == 30
    assert max(each.round for each in exercises) <= 12 * 12


def test_a_typed_index_without_a_bonus_is_refused(tmp_path):
    with pytest.raises(be.BanditError, match="no exercise would turn on a bonus"):
        be.exercises(alone(be.Index("mean + 1"), BELLS, 6), tmp_path / "sheet.tex", variants=2)


@pytest.mark.parametrize(
    ("choices", "problem"),
    [
        ({"variants": 201}, "variants.*from 1 to 200"),
        ({"variants": 0}, "variants.*from 1 to 200"),
        ({"policy": 2}, "policy"),
        ({"key": "key.png"}, "must end in .pdf or .tex"),
        ({"key": "sheet.tex"}, "the key needs another"),
        ({"key": "missing/key.tex"}, "folder does not exist"),
    ],
)
def test_a_mistake_leaves_the_old_sheet(choices, problem, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sheet.tex").write_text("old")
    with pytest.raises(be.BanditError, match=problem):
        be.exercises(alone(be.Ucb1(), COINS), "sheet.tex", **{"variants": 2} | choices)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_sheet_is_not_replaced_if_the_key_fails_late(tmp_path):
    sheet, key = tmp_path / "sheet.tex", tmp_path / "key.tex"
    sheet.write_text("old")

    def block_the_key(share):
        key.mkdir(exist_ok=True)

    with pytest.raises(be.BanditError, match="not an ordinary file"):
        be.exercises(alone(be.Ucb1(), COINS), sheet, key=key, variants=2, progress=block_the_key)
    assert sheet.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [key, sheet]
