import errno
import io
import os
import subprocess
import sys
from dataclasses import replace
from math import log, sqrt
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from bandit_explorer import Ucb1, __version__, load, save
from bandit_explorer.api import window
from bandit_explorer.cli import main, output
from tests.oracles import plain
from tests.support.samples import COURSE_EXAMPLE, alone, coins

EXAMPLE = str(COURSE_EXAMPLE)
MODULE = ["-m", "bandit_explorer"]
PROGRAM = [sys.executable, *MODULE]


@pytest.mark.parametrize(("options", "run"), [([], 1), (["--run", "7"], 7)])
def test_run_prints_the_plain_loop_at_full_precision(command, options, run):
    header, *rows = command("run", EXAMPLE, *options)
    assert ",".join(header) == (
        "policy,round,arm,reward,regret,"
        "pulls_1,mean_1,index_1,pulls_2,mean_2,index_2,pulls_3,mean_3,index_3"
    )
    scenario, expected = load(EXAMPLE), []
    for policy in scenario.policies:
        for t, step in enumerate(plain.play(scenario, policy, run), 1):
            expected.append([t, step.arm, step.reward, step.regret])
            for pulls, total, index in zip(step.pulls, step.totals, step.indices, strict=True):
                expected[-1] += [pulls, total / pulls if pulls else np.nan, index]
    assert [row[0] for row in rows] == ["ucb-hoeffding"] * 1000 + ["ucb-anytime"] * 1000
    assert rows[0][5:8] == ["0", "", "inf"]
    numbers = [[float(cell or "nan") for cell in row[1:]] for row in rows]
    np.testing.assert_allclose(numbers, expected, rtol=1e-13)


def test_a_long_run_has_every_round_once(command, tmp_path):
    save(alone(Ucb1(), coins(0.1, 0.9), 8200), tmp_path / "long.toml")
    _, *rows = command("run", tmp_path / "long.toml")
    assert [int(row[1]) for row in rows] == list(range(1, 8201))
    assert [int(row[5]) + int(row[8]) for row in rows] == list(range(8200))


def test_bounds_prints_a_row_for_each_policy_and_bound(command):
    header, *rows = command("bounds", EXAMPLE)
    assert header == ["policy", "bound", "kind", "applies", "value", "reason"]
    found = {(policy, bound): rest for policy, bound, *rest in rows}
    assert len(found) == len(rows) == 2 * len({bound for _, bound in found})
    kind, applies, value, reason = found["ucb-hoeffding", "slides"]
    assert (kind, applies) == ("1-delta", "true")
    assert float(value) == pytest.approx(6 * sqrt(2000 * log(120_000)), rel=1e-14)
    assert reason == "vacuous: above the trivial ceiling of 700"
    assert found["ucb-anytime", "slides"] == ["1-delta", "false", "", "is for Hoeffding UCB only"]


@pytest.mark.parametrize("verb", ["run", "bounds", "compare"])
def test_names_are_text_in_a_spreadsheet(command, tmp_path, verb):
    shown = {name: name for name in ["<b>A</b> & =B1", "μ₁", "红", 'a,"b"\nc']}
    shown |= {name: f"'{name}" for name in ["=B1", "+1", "-1", "@A", "\t=B1"]}
    scenario = replace(load(EXAMPLE), horizon=1, policies=[Ucb1(name=name) for name in shown])
    save(scenario, tmp_path / "names.toml")
    assert {row[0] for row in command(verb, tmp_path / "names.toml")[1:]} == {*shown.values()}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--version"], [f"bandit-explorer {__version__}\n"]),
        (["--help"], ["[FILE]", "run", "bounds", "compare", "sweep", "export"]),
        (["run", "--help"], ["--run N"]),
        (["compare", "-h"], ["--runs R", "--workers W", "-o OUT"]),
        (["sweep", "-h"], ["--vary PATH", "--values", "--range", "--worst-gaps"]),
        (["export", "-h"], ["--view", "--round", "--size", "--theme"]),
    ],
)
def test_help_and_version(capsys, words, expected):
    with pytest.raises(SystemExit) as stop:
        main(words)
    out = capsys.readouterr().out
    assert stop.value.code == 0
    assert [text for text in expected if text not in out] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run"], "FILE; see bandit-explorer run --help"),
        (["run", "gone.toml"], "gone.toml: cannot be read"),
        (["run", "two\nlines.toml"], "two lines.toml: cannot be read"),
        (["gone.toml"], "gone.toml: cannot be read"),
        (["bounds", "bad.toml"], "bad.toml: arms.2.mean: must be from 0 to 1, not 8"),
        (["bound", EXAMPLE], "did you mean 'bounds'?"),
        (["--colour"], "--colour"),
        (["run", EXAMPLE, "--run", "0"], "from 1 to 1,000,000"),
        (["run", EXAMPLE, "--run", "x"], "--run"),
        (["export", EXAMPLE], "--output"),
        (["export", EXAMPLE, "-o", "a.png", "--size", "big"], "like 1920x1080"),
        (["compare", "bad.toml"], "bad.toml: arms.2.mean"),
        (["compare", EXAMPLE, "--runs", "0"], "runs: must be a whole number from 1 to 1,000,000"),
        (["compare", EXAMPLE, "--runs", "many"], "--runs"),
        (["compare", EXAMPLE, "--workers", "0"], "workers: must be"),
        (["compare", EXAMPLE, "--runs", "1e6", "-o", "a.jpg"], "must end in .png"),
        (["compare", EXAMPLE, "--runs", "1e6", "-o", "a.png", "--policy", "3"], "from 1 to 2"),
        (["sweep", EXAMPLE], "vary: is missing"),
        (["sweep", EXAMPLE, "--vary", "gap"], "values: are missing"),
        (["sweep", EXAMPLE, "--vary", "gap", "--values"], "--values"),
        (["sweep", EXAMPLE, "--vary", "gap", "--values", "0.1,x"], "--values"),
        (["sweep", EXAMPLE, "--vary", "horizn", "--values", "9"], "did you mean 'horizon'?"),
        (["sweep", EXAMPLE, "--vary", "arms.1.mean", "--values", "0.5,2"], "2 does not work"),
        (["sweep", EXAMPLE, "--vary", "gap", "--range", "0:1"], "like 0:1:21"),
        (["sweep", EXAMPLE, "--vary", "gap", "--range", "0:0.5:3:log"], "above 0"),
        (["sweep", EXAMPLE, "--vary", "gap", "--range", "0:0.5:1001"], "1,000"),
        (["sweep", EXAMPLE, "--values", "1", "--range", "0:1:2"], "not both"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(capsys, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    Path("bad.toml").write_bytes(COURSE_EXAMPLE.read_bytes().replace(b"0.8", b"8"))
    assert main(words) == 2
    out, err = capsys.readouterr()
    (line,) = err.splitlines()
    assert out == ""
    assert line.startswith("bandit-explorer: ")
    assert message in line


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (MemoryError, 2)])
def test_an_interruption_gives_a_status(monkeypatch, error, status):
    def open_window(document, file, *, stores_results):
        assert stores_results
        raise error

    monkeypatch.setattr(window, "open_window", open_window)
    assert main([]) == status


def test_a_reader_that_stops_early_is_no_error(warm_python, tmp_path):
    reader, writer = os.pipe()
    with (
        (tmp_path / "errors").open("wb") as errors,
        warm_python.start(
            *MODULE, "run", EXAMPLE, stdout=writer, stderr=errors.fileno()
        ) as process,
    ):
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            assert pipe.readline().startswith(b"policy,round,")
        status = process.wait(60)
    assert ((tmp_path / "errors").read_bytes(), status) == (b"", 0)


@pytest.mark.linux("/dev/full")
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_output_that_cannot_be_written_gives_one_line(redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *PROGRAM, "bounds", EXAMPLE]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=60)
    (line,) = result.stderr.splitlines()
    assert "the output cannot be written" in line
    assert result.returncode == 2


def test_tables_are_utf_8_whatever_the_consoles_encoding(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "UCB(δ)".encode() in subprocess.check_output([*PROGRAM, "bounds", EXAMPLE], timeout=60)


def test_help_and_names_survive_a_pipe_in_a_windows_encoding():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*PROGRAM, "export", "--help"], env=env, capture_output=True, check=True)
    assert "ε" in done.stdout.decode()


def test_errors_are_utf_8_in_a_pipe_with_a_windows_encoding():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*PROGRAM, "run", "δ.toml"], env=env, capture_output=True)
    assert done.stderr.decode().startswith("bandit-explorer: δ.toml: cannot be read")


@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 2)])
def test_on_windows_an_invalid_argument_is_a_closed_pipe(monkeypatch, tmp_path, platform, status):
    class Closed(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with Closed((tmp_path / "out").open("wb"), "utf-8") as pipe, monkeypatch.context() as patch:
        patch.setattr(output, "sys", SimpleNamespace(platform=platform, stdout=pipe, stderr=pipe))
        assert main(["bounds", "easy"]) == status


@pytest.mark.parametrize(("words", "status"), [(["--help"], 0), (["run", "gone.toml"], 2)])
def test_help_and_errors_may_go_to_a_closed_pipe(warm_python, words, status):
    reader, writer = os.pipe()
    os.close(reader)
    with warm_python.start(*MODULE, *words, stdout=writer, stderr=writer) as process:
        os.close(writer)
        assert process.wait(60) == status  # a failed flush at exit makes it 120


def test_a_command_does_its_work_without_any_stream(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        assert main(["compare", "easy", "--runs", "2", "-o", str(tmp_path / "a.csv")]) == 0
        assert main(["run", "gone.toml"]) == 2
    assert (tmp_path / "a.csv").read_text(encoding="utf-8").startswith("policy,")
