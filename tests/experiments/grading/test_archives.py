"""A student's archive is read as the folder that it holds, or is refused with the cause."""

import random
import zipfile
from pathlib import Path

import pytest

import bandit_explorer as be
from bandit_explorer.experiments.grading import archives
from bandit_explorer.experiments.grading.submissions import find_submissions, policy_of
from tests.support.submissions import RANDOM, UCB1, write_folder, zipped

PLAIN = zipped({"mine.py": UCB1})
FLAGS = PLAIN.index(b"PK\x01\x02") + 8  # The archive's directory has the file's flags here.


def policy_in(folder, files):
    (submission,) = find_submissions(write_folder(folder, files)).submissions
    return policy_of(submission, {})


@pytest.mark.parametrize(
    "files",
    [
        {"ann.ZIP": PLAIN},
        {"Ann_1_assignsubmission_file_/lab.zip": PLAIN, "Ann_1_assignsubmission_file_/a.pdf": ""},
        {"ann/mine.py": UCB1, "ann/old.zip": zipped({"mine.py": RANDOM})},
        {"ann.zip": zipped({"lab\\": "", "lab\\mine.py": UCB1})},
        {"ann.zip": zipped({"./mine.py": UCB1, "__MACOSX/a.py": RANDOM, ".venv/b.py": RANDOM})},
    ],
)
def test_a_zip_gives_its_class(tmp_path, files):
    policy = policy_in(tmp_path, files)
    assert (Path(policy.file).name, policy.class_name) == ("mine.py", "Ucb")
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == len(files)


def test_an_absolute_path_stays_in_the_unpacked_folder(tmp_path):
    outside = tmp_path / "mine.py"
    policy = policy_in(tmp_path / "lab", {"ann.zip": zipped({outside.as_posix(): UCB1})})
    assert (policy.class_name, outside.exists()) == ("Ucb", False)


REFUSED = {
    "is damaged": {"ann.zip": PLAIN[:-30]},
    "is damaged, or": {"ann.zip": PLAIN[:60] + bytes(20) + PLAIN[80:]},
    "but no zip": {"ann.rar": PLAIN},
    "needs a password": {"ann.zip": PLAIN[:FLAGS] + b"\1" + PLAIN[FLAGS + 1 :]},
    "an unusual way": {"ann.zip": zipped({"mine.py": UCB1}, zipfile.ZIP_BZIP2)},
    "leads out of it": {"ann.zip": zipped({"../mine.py": UCB1})},
    "more than 3 files": {"ann.zip": zipped(dict.fromkeys("abcd", ""))},
    "more than 1 MB": {"ann.zip": zipped(dict.fromkeys("ab", " " * 600_000))},
    "several archives": {"ann/a.zip": PLAIN, "ann/b.zip": PLAIN},
    "has no Python file": {"ann.zip": zipped({"inner.zip": PLAIN})},
}


@pytest.mark.parametrize("words", REFUSED)
def test_an_archive_that_cannot_be_graded_says_why(tmp_path, monkeypatch, words):
    monkeypatch.setattr(archives, "MAX_ARCHIVE_FILES", 3)
    monkeypatch.setattr(archives, "MAX_ARCHIVE_BYTES", 2**20)
    with pytest.raises(be.BanditError, match=f"^ann.*{words}"):
        policy_in(tmp_path, REFUSED[words])


def test_a_fuzzed_zip_gives_the_same_file_or_is_refused(tmp_path):
    generator = random.Random(0)
    outcomes = set()
    for _ in range(60):
        damaged = bytearray(PLAIN)
        damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        try:
            outcomes.add(policy_in(tmp_path, {"ann.zip": bytes(damaged)}).code.text.decode())
        except be.BanditError:
            outcomes.add("refused")
    assert outcomes == {UCB1, "refused"}
