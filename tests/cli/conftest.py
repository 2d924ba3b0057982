import csv
import io

import pytest

from bandit_explorer.cli import main


@pytest.fixture
def command(capsys):
    """A function that runs a command, which must succeed quietly, and gives the rows it prints."""

    def run(*words):
        assert main([str(word) for word in words]) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return list(csv.reader(io.StringIO(out, newline="")))

    return run
