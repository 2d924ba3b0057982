"""Random tables against a plain calculation, and damaged ones, which may only be refused."""

import random
from collections import Counter, defaultdict
from fractions import Fraction
from functools import partial

import pytest

from bandit_explorer import BanditError
from bandit_explorer.io.tables.means import read_means
from bandit_explorer.io.tables.rewards import observations
from bandit_explorer.io.tables.rewards.starter import starting_scenario
from bandit_explorer.io.tables.sources import source
from tests.support.fuzzing import EFFORT
from tests.support.tables import as_text, read, save_workbook

NAMES = ("A", "b c", "Größe", "10 mg", 'say "hi"', "x;y", "p,q", "=1+1", "红", "it's")
WORDS = ("Total", "nan", "inf", "1e999", "-", "1,250", "0", "9" * 400, "²", "٣", "1/0", "$", "TRUE")
SCRAPS = (*'",;\t\n\r \0()[]{}:=#%', *WORDS)
LOG = "Title\n\narm,reward\nA,1\nB,0.5\nA,0\nB,\nTotal,1.5\n"
DAYS = "day\tarm\tdid\tn\n2024-01-01\tA\tclick\t3\n2024-01-02\tB\tleft\t2\n2024-01-02\tB\tleft\t1\n"
# Each has the call that reads it.
SAMPLES = {
    LOG: read,
    "ad;clicks;views\nOld banner;40;3.756\nNew banner;24;3.694\nNo banner;2;950\n": read,
    ",A,B\n0,0.5,1.5\n1,2.5,\n": partial(read, wide=True),
    DAYS: partial(read, arm=2, reward=3, win="click", weight=4),
    "id,ad,y\n1,A,0\n1,A,1\n2,B,0\n3,B,1\n": partial(read, arm=2, reward=3, unit=1),
    "p = np.array([0.3, 0.5])  # the chances of a click on each": read_means,
    "red 0.3\nblue 50%\n": read_means,
    "{'a': 0.3, 'b': 0.5}": read_means,
}
LAYOUTS = (
    {},
    {},
    {"wide": True},
    {"wide": True, "win": "0"},
    {"arm": 1, "reward": 2},
    {"arm": 1, "reward": 2, "out_of": 3},
    {"arm": 2},
    {"reward": 2},
    {"win": "click"},
    {"weight": 3},
    {"unit": 1},
    {"empty": "zero"},
    {"header": 0},
    {"delimiter": ";"},
)


def test_a_random_log_gives_its_means_and_accounts_for_every_row(monkeypatch):
    monkeypatch.setattr(source, "_CHUNK_ROWS", 7)
    monkeypatch.setattr(observations, "_BLOCK", 20)
    chance = random.Random(1)
    for _ in range(50 * EFFORT):
        names, mark = chance.sample(NAMES, chance.randint(2, 5)), chance.choice(".,")
        rows, rewards = [["arm", "reward", "n"]], defaultdict(list)
        empty = 0
        for name in [*names, *chance.choices(names, k=chance.randint(0, 50))]:
            cents, weight = (
                chance.choice([0, 100, chance.randint(-9999, 9999)]),
                chance.randint(1, 3),
            )
            rows.append([name, f"{cents / 100:.2f}".replace(".", mark), weight])
            rewards[name] += [Fraction(cents, 100)] * weight
            if chance.random() < 0.1:
                rows.append([name, chance.choice(["", "NA", "#N/A"]), 1])
                empty += 1
        order = chance.sample(range(3), 3)
        rows = [["A title"]] * chance.randint(0, 2) + [[row[at] for at in order] for row in rows]
        text = as_text(rows, delimiter=chance.choice(",;\t"), quoting=chance.randint(0, 1))
        found = read(text, arm="arm", reward="reward", weight="n")
        assert [arm.name for arm in found.arms] == names, text
        assert found.observations == [len(rewards[name]) for name in names], text
        means = [float(sum(rewards[name]) / len(rewards[name])) for name in names]
        assert [arm.mean for arm in found.arms] == pytest.approx(means, abs=1e-12), text
        told = [int(notice.split()[0]) for notice in found.notices if "no 'reward'" in notice]
        assert sum(told) == empty, text


def damaged(text, chance):
    for _ in range(chance.randint(0, 4)):
        at = chance.randint(0, len(text))
        text = text[:at] + chance.choice(["", *SCRAPS]) + text[at + chance.choice([0, 0, 1, 9]) :]
    return text


def outcome(call, *arguments, **keywords):
    try:
        return call(*arguments, **keywords)
    except BanditError as error:
        message = str(error)
    assert message
    assert "\n" not in message
    return None


def test_damaged_text_is_read_or_refused_in_one_line():
    chance = random.Random(2)
    tried, opened = Counter(), Counter()
    for _ in range(500 * EFFORT):
        sample = chance.choice(list(SAMPLES))
        text = damaged(sample, chance)
        outcome(read_means, text)
        if found := outcome(read, text, **chance.choice(LAYOUTS)):
            assert len(starting_scenario(found.arms).arms) == len(found.observations)
        if text != sample:
            tried[sample] += 1
            opened[sample] += outcome(SAMPLES[sample], text) is not None
    # A reader that refused nearly everything would pass the rest of this test.
    shares = {sample: opened[sample] / tried[sample] for sample in SAMPLES}
    assert all(0.1 < share < 0.9 for share in shares.values()), shares.values()


def test_damaged_bytes_are_read_or_refused_in_one_line(tmp_path):
    chance, path = random.Random(3), tmp_path / "a.csv"
    rows = [("x", "y", "z"), ("A", 1, "=B2"), ("B", 0)]
    files = {encoding: LOG.encode(encoding) for encoding in ("utf-8", "utf-16")}
    files["workbook"] = save_workbook(tmp_path / "a.xlsx", Log=rows).read_bytes()
    opened = Counter()
    for kind in list(files) * 50 * EFFORT:
        data = bytearray(files[kind])
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data[: chance.choice([None, None, chance.randrange(len(data))])])
        opened[kind] += outcome(read, path, arm=1, reward=2) is not None
    assert all(0.1 < opened[kind] / (50 * EFFORT) < 0.9 for kind in files), opened
