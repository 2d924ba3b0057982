"""A range of rounds, as frames, pages or a table."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader

from bandit_explorer import BanditError, Bernoulli, Moss, Ucb1, load, save_figure
from bandit_explorer.cli import main
from bandit_explorer.render.export import series
from tests.oracles import plain
from tests.support.exports import pixels, unlike, words
from tests.support.samples import COURSE_EXAMPLE

COURSE = load(COURSE_EXAMPLE)
ROUNDS = [4, 30, 200]
SIZE = (640, 360)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("stills")
    for round in ROUNDS:
        save_figure(COURSE, tmp_path / f"{round}.png", view="arms", round=round, size=SIZE)
    return [pixels(tmp_path / f"{round}.png") for round in ROUNDS]


def frames_of(path):
    if path.suffix == ".gif":
        with Image.open(path) as gif:
            return [pixels(frame) for frame in ImageSequence.Iterator(gif)]
    if path.suffix == ".png":
        return [pixels(each) for each in sorted(path.parent.glob("a-00?.png"))]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24"]
    raw = subprocess.run([*command, "-"], capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, *SIZE[::-1], 3).astype(int)


@pytest.mark.parametrize("format", ["png", "gif", "mp4"])
def test_each_frame_is_the_figure_of_its_round_and_of_no_other(out, stills, format):
    save_figure(COURSE, out / f"a.{format}", view="arms", rounds=ROUNDS, size=SIZE)
    frames = frames_of(out / f"a.{format}")
    alike = [[unlike(still, frame) < 0.03 for still in stills] for frame in frames]
    assert alike == np.eye(3).tolist()


def test_a_gif_loops_at_its_rate_and_rests_at_the_end(out):
    save_figure(COURSE, out / "a.gif", rounds="1:3", size=SIZE, fps=4)
    with Image.open(out / "a.gif") as gif:
        assert gif.info["loop"] == 0
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(gif)] == [250, 250, 2000]


@pytest.mark.parametrize("fps", [30, 40, 50])
def test_a_gif_keeps_a_rate_that_is_no_whole_number_of_hundredths(out, fps):
    save_figure(COURSE, out / "a.gif", view="arms", rounds="1:13", size=(320, 200), fps=fps)
    with Image.open(out / "a.gif") as gif:
        *delays, _ = (frame.info["duration"] for frame in ImageSequence.Iterator(gif))
    assert sum(delays) == 12 * 1000 / fps
    assert min(delays) >= 20  # browsers slow down anything shorter


def test_an_mp4_is_bt_709_and_says_so(out, monkeypatch):
    green = bytes([0, 160, 80, 255]) * 100 * 100
    monkeypatch.setattr(series, "_pixels", lambda frame, spec: green)
    save_figure(COURSE, out / "a.mp4", rounds=[1], size=(100, 100))
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", out / "a.mp4", "-f", "rawvideo", "-"]
    decoded = subprocess.run(command, capture_output=True, check=True)
    assert b"yuv420p(tv, bt709, progressive)" in decoded.stderr  # one name, if all three agree
    luma = 0.7152 * 160 + 0.0722 * 80  # by BT.601 it would be 103.0, not 120.2
    planes = [
        16 + 219 / 255 * luma,
        *(128 + 224 / 255 * c for c in ((80 - luma) / 1.8556, -luma / 1.5748)),
    ]
    assert [decoded.stdout[at] for at in (0, 10_000, 12_500)] == pytest.approx(planes, abs=1.5)


@pytest.mark.parametrize(
    ("text", "rounds"),
    [("3:5", [3, 4, 5]), ("10:35:10", [10, 20, 30]), ("1:1000:log4", [1, 10, 100, 1000])],
)
def test_the_command_prints_a_page_a_round_and_the_beamer_frame(out, capsys, text, rounds):
    assert main(["export", str(COURSE_EXAMPLE), "-o", str(out / "a.pdf"), "--rounds", text]) == 0
    pages = range(len(PdfReader(out / "a.pdf").pages))
    found = [re.search(r"Round (\S+)", words(out / "a.pdf", page))[1] for page in pages]
    assert found == [f"{round:,}" for round in rounds]
    overlays = re.findall(r"includegraphics<(\d+)>\[page=\1\]\{a.pdf\}", capsys.readouterr().out)
    assert overlays == [str(page + 1) for page in pages]


def test_the_chart_of_a_series_ends_with_its_last_round(out):
    save_figure(COURSE, out / "a.pdf", view="regret", rounds="1:20:19")
    assert all(" 20 round t" in words(out / "a.pdf", page) for page in (0, 1))


def test_the_csv_holds_what_a_plain_loop_finds(out):
    save_figure(COURSE, out / "a.csv", rounds="4:9")
    rows = list(csv.DictReader((out / "a.csv").read_text().splitlines()))
    expected = plain.play(COURSE, COURSE.policies[0])
    assert [(row["round"], row["arm"]) for row in rows] == [
        (str(t), str(k)) for t in range(4, 10) for k in (1, 2, 3)
    ]
    for row in rows:
        step, arm = expected[int(row["round"]) - 1], int(row["arm"]) - 1
        index = pytest.approx(step.indices[arm])
        assert (int(row["pulls"]), float(row["index"])) == (step.pulls[arm], index)
        assert float(row["estimate"]) + float(row["bonus"]) == index
        assert (row["pulled"] == "true") == (row["reward"] != "") == (step.arm == arm + 1)


def test_the_latex_table_has_the_same_numbers(out):
    save_figure(COURSE, out / "a.tex", rounds="9:9")
    step = plain.play(COURSE, COURSE.policies[0])[8]
    rows = [line.split(" & ") for line in (out / "a.tex").read_text().splitlines()[5:-1]]
    assert [row[2] for row in rows] == list(map(str, step.pulls))
    assert [row[5] for row in rows] == [f"${index:.3f}$" for index in step.indices]


def test_names_stay_text_in_both_tables(out):
    names = ["=B1+1", r"\input{x} & 5% $a_1$ #~|", "[μ₁é 红"]
    scenario = replace(COURSE, arms=[Bernoulli(0.5, name=name) for name in names])
    for format in ("csv", "tex"):
        save_figure(scenario, out / f"a.{format}", rounds=[1])
    rows = csv.DictReader((out / "a.csv").read_text("utf-8").splitlines())
    assert [row["name"] for row in rows] == ["'=B1+1", *names[1:]]
    cells = [line.split(" & ") for line in (out / "a.tex").read_text("utf-8").splitlines()[5:-1]]
    assert list(map(len, cells)) == [7] * 3
    assert cells[1][1] == (
        r"{{\textbackslash}input\{x\} \& 5\% \$a\_1\$ \#{\textasciitilde}\textbar{}}"
    )
    assert cells[2][1].startswith(r"{[\ensuremath{\mu}\ensuremath{_1}\'e ")
    assert r"红\else[U+7EA2]\fi" in cells[2][1]


@pytest.mark.parametrize("format", ["png", "svg", "pdf", "gif", "mp4", "csv", "tex"])
def test_a_stopped_export_leaves_nothing_and_harms_nothing(out, format):
    old = out / f"{'a-001' if format in ('png', 'svg') else 'a'}.{format}"
    old.write_text("mine")

    def stop(share):
        if share > 0.005:
            raise KeyboardInterrupt

    size = None if format in ("csv", "tex") else SIZE
    with pytest.raises(KeyboardInterrupt):
        save_figure(COURSE, out / f"a.{format}", rounds="1:400", size=size, progress=stop)
    assert [(path, path.read_text()) for path in out.iterdir()] == [(old, "mine")]


FULL_DISK = """
import json, resource, sys
from bandit_explorer.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
for command in json.loads(sys.argv[1]):
    print("status", main(command), file=sys.stderr, flush=True)
"""


@pytest.mark.linux("a limit on a file's size")
def test_a_full_disk_is_reported_and_leaves_the_old_file(out):
    # A few frames of the chart overflow the limit. One process tries every format in turn.
    frames = ["--rounds", "1:5", "--view", "regret", "--size", "480x270"]
    options = dict.fromkeys(("png", "pdf", "gif", "mp4"), frames) | {"csv": ["--rounds", "1:30"]}
    old = dict.fromkeys(("a-001.png", "a.pdf", "a.gif", "a.mp4", "a.csv"), "mine")
    for name, text in old.items():
        (out / name).write_text(text)
    commands = [
        ["export", str(COURSE_EXAMPLE), "-o", str(out / f"a.{format}"), *flags]
        for format, flags in options.items()
    ]
    command = [sys.executable, "-B", "-c", FULL_DISK, json.dumps(commands)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    lines = done.stderr.splitlines()
    assert (done.returncode, lines[1::2]) == (0, ["status 2"] * len(options))
    for format, line in zip(options, lines[::2], strict=True):
        assert f"a.{format}: cannot be written" in line
    assert {path.name: path.read_text() for path in out.iterdir()} == old


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.gif", ["--rounds", "1:193"], "limit is 192"),
        ("a.gif", ["--rounds", "1:501", "--size", "200x200"], "limit is 500"),
        ("a.pdf", ["--rounds", "1:5", "--view", "histogram"], "the same in every round"),
        ("a.gif", [], "rounds: are needed"),
        ("a.gif", ["--rounds", "1:5", "--transparent"], "cannot be transparent"),
        ("a.pdf", ["--rounds", "9:3"], "must not end (3) before they start (9)"),
        ("a.pdf", ["--rounds", "1:1001"], "from 1 to 1,000"),
        ("a.pdf", ["--rounds", "1:9:0"], "from 1 to"),
        ("a.pdf", ["--rounds", "all"], "write them like 1:50"),
        ("a.pdf", ["--rounds", "1:5", "--round", "2"], "cannot go with a single round"),
    ],
)
def test_bad_rounds_are_refused_up_front(out, capsys, name, options, message):
    assert main(["export", str(COURSE_EXAMPLE), "-o", str(out / name), *options]) == 2
    assert message in capsys.readouterr().err
    assert list(out.iterdir()) == []


@pytest.mark.parametrize(
    ("system", "remedy"),
    [
        (
            {"platform": "linux", "executable": "/my env/python"},
            "Run: '/my env/python' -m pip install imageio-ffmpeg",
        ),
        (
            {"platform": "win32", "executable": r"C:\Ann Lee\pythonw\pythonw.exe"},
            r'Prompt: "C:\Ann Lee\pythonw\python.exe" -m pip install imageio-ffmpeg',
        ),
        ({"frozen": True}, "Save a GIF"),
    ],
)
def test_without_the_extra_an_mp4_gets_a_remedy_that_works_there(out, monkeypatch, system, remedy):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "imageio_ffmpeg", None)
        for name, value in system.items():
            patch.setattr(sys, name, value, raising=False)
        with pytest.raises(BanditError, match=re.escape(remedy)) as refusal:
            save_figure(COURSE, out / "a.mp4", rounds="1:3")
    assert ("pip" in str(refusal.value)) == ("frozen" not in system)


def test_an_exercise_gives_what_is_needed_and_leaves_the_last_round_open(out):
    for format in ("tex", "csv"):
        save_figure(COURSE, out / f"a.{format}", rounds="8:9", exercise=True)
    lines = (out / "a.tex").read_text("utf-8").splitlines()
    printed = " ".join(line for line in lines if not line.startswith("%"))
    for given in (r"\ensuremath{\delta} = 0.05", "K = 3, T = 1000", r"\ln(2KT/\delta)", "round 9"):
        assert given in printed
    rows = [line.removesuffix(r"\\").split("&") for line in lines if "coin" in line]
    assert [bool(row[5].strip()) for row in rows] == [True] * 3 + [False] * 3
    assert all(row[3].strip() for row in rows)
    rows = csv.DictReader((out / "a.csv").read_text().splitlines())
    assert [bool(row["index"] or row["pulled"]) for row in rows] == [True] * 3 + [False] * 3


def test_frames_can_stop_short_of_the_choice(out):
    save_figure(COURSE, out / "a.pdf", rounds="8:9", phase="compare")
    assert "paid" not in words(out / "a.pdf", 1)


def test_a_shorter_series_does_not_join_the_tail_of_a_longer_one(out):
    save_figure(COURSE, out / "a.png", rounds="1:3", size=SIZE)
    with pytest.raises(BanditError, match=r"a-003\.png: is left from a longer series"):
        save_figure(COURSE, out / "a.png", rounds="8:9", size=SIZE)


def test_a_bonus_that_has_run_out_is_zero(out):
    save_figure(replace(COURSE, policies=[Moss()]), out / "a.csv", rounds=[1000])
    _, best, _ = csv.DictReader((out / "a.csv").read_text().splitlines())
    assert int(best["pulls"]) > 1000 / 3
    assert float(best["bonus"]) == 0


def test_an_answer_key_is_the_exercise_filled_in(out):
    for name in ("exercise", "answers"):
        save_figure(COURSE, out / f"{name}.tex", rounds="8:9", **{name: True})
    sheet, key = ((out / f"{name}.tex").read_text("utf-8") for name in ("exercise", "answers"))
    step = plain.play(COURSE, COURSE.policies[0])[8]
    assert key.partition("tabular")[0] == sheet.partition("tabular")[0]
    last_round = [text.rpartition(r"\hline")[2] for text in (sheet, key)]
    assert [[f"{index:.3f}" in text for text in last_round] for index in step.indices] == [
        [False, True]
    ] * 3
    assert COURSE.arm_labels[step.arm - 1] in key.splitlines()[-1]


def test_a_chart_as_latex_has_that_charts_numbers(out):
    scenario = replace(COURSE, horizon=30, runs=5).with_policy(0, Ucb1(name="=a_b"))
    for format in ("tex", "csv"):
        save_figure(scenario, out / f"a.{format}", view="mean-regret")
    _, heading, *rows, _ = (out / "a.tex").read_text("utf-8").splitlines()
    expected = list(csv.DictReader((out / "a.csv").read_text("utf-8").splitlines()))
    assert (heading.split(" & ")[3], rows[0].split(" & ")[0]) == ("{mean regret}", r"{=a\_b}")
    means = [float(row.split(" & ")[3].strip("$")) for row in rows]
    assert means == pytest.approx([float(row["regret_mean"]) for row in expected], rel=1e-3)
    with pytest.raises(BanditError, match="limit of 3,000 rows"):
        save_figure(replace(COURSE, horizon=3001), out / "b.tex", view="regret")
    assert not (out / "b.tex").exists()
