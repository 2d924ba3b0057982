"""What an exported web page holds, and what it must not."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, end
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.render.export.web import plan
from bandit_explorer.simulation.run import play
from tests.support.samples import alone, coins
from tests.support.web_pages import everything_in, reels_in, rounds_of

pytestmark = pytest.mark.usefixtures("qapp")

TINY = alone(be.UcbAnytime(), coins(0.3, 0.7), horizon=2)


def exported(folder, *pages, **choices):
    be.save_deck(Lesson(pages=pages), folder / "lesson.html", **choices)
    return folder / "lesson.html"


@pytest.mark.parametrize("horizon", [8, 29, 30, 36, 37, 100, 1000, 10**7])
def test_a_run_has_at_least_thirty_moments_from_its_start_to_its_end(horizon):
    moments = plan.moments(end(horizon), [Cursor(7), Cursor(horizon + 1)])
    assert len(set(moments)) >= 30
    assert moments == sorted(moments)
    assert (moments[0].round, moments[-1]) == (1, end(horizon))
    assert Cursor(7) in moments


def test_means_that_stay_hidden_leave_no_trace(tmp_path):
    scenarios = [alone(be.UcbAnytime(), coins(0.3, mean), horizon=500) for mean in (0.7, 0.71)]
    traces = [play(scenario, 1).traces[0] for scenario in scenarios]
    one, other = (trace.total_after(np.arange(3)).tolist() for trace in traces)
    assert one == other  # The first two rounds pay alike.

    def file_of(scenario, **keys):
        page = Page.read(scenario, view="dashboard", round=2, question="Which?", **keys)
        return exported(tmp_path, page).read_bytes()

    assert file_of(scenarios[0], means_hidden=True) == file_of(scenarios[1], means_hidden=True)
    assert file_of(scenarios[0]) != file_of(scenarios[1])


@pytest.mark.parametrize(
    "secret",
    [{"question": "What comes next?"}, {"means_hidden": True}, {"activity": "predict"}],
)
def test_no_page_goes_past_the_last_round_shown_of_a_secret_run(tmp_path, secret):
    scenario = replace(TINY, horizon=50)
    earlier = Page.read(scenario, view="arms", round=1)
    path = exported(tmp_path, earlier, Page.read(scenario, view="arms", round=2, **secret))
    for reel in reels_in(path):
        assert max(frame["round"] for frame in reel["frames"]) == 2
        assert not reel["steps"][0].get("whatIf")


def test_no_what_if_leads_to_a_secret_run(tmp_path):
    open_page = Page.read(replace(TINY, seed=1), view="arms", what_if=["seed"])
    secret = Page.read(replace(TINY, seed=2, title="Quiz"), view="arms", round=1, question="Next?")
    reel, _ = reels_in(exported(tmp_path, open_page, secret))
    assert [value["text"] for value in reel["steps"][0]["whatIf"]["values"]] == ["1", "3", "4"]


def test_a_secret_run_is_not_scrubbed_to_its_end_as_a_ghost():
    secret = replace(TINY, horizon=50)
    asking = Page.read(secret, round=9, question="What comes next?")
    with_ghost = Page.read(replace(secret, policies=[be.Ucb1()]), round=12, ghost=secret)
    steps = plan.steps_of_lesson(Lesson(pages=[asking, with_ghost]))
    assert [(step.reach, step.has_what_if) for (step,) in steps] == [(Cursor(12), False)] * 2


def test_an_answered_question_frees_the_run_only_after_its_answer():
    page = Page.read(replace(TINY, horizon=50), round=2, question="Why?", answer="So.")
    ((asking, answered),) = plan.steps_of_lesson(Lesson(pages=[page]))
    assert (asking.reach, asking.has_what_if) == (Cursor(2), False)
    assert (answered.reach, answered.has_what_if) == (end(50), True)


def test_notes_and_the_scenarios_of_words_stay_out(tmp_path):
    unseen = replace(TINY, title="SECRET", arms=[be.Bernoulli(0.731943, name="SECRET")] * 2)
    words = Page.read(unseen, layout="text", caption="Shown", notes="SECRET")
    plot = Page.read(replace(TINY, title="SECRET"), round=1, question="Asked", notes="SECRET")
    text = everything_in(exported(tmp_path, words, plot))
    assert ("Shown" in text, "Asked" in text) == (True, True)
    assert ("SECRET" in text, "731943" in text, str(tmp_path) in text) == (False, False, False)


def test_a_formulas_comment_stays_out_of_its_label(tmp_path):
    page = Page(layout="text", caption="$$5\\% + x % SECRET: it is 7\n= y$$")
    text = everything_in(exported(tmp_path, page))
    assert ('aria-label="5\\% + x = y"' in text, "SECRET" in text) == (True, False)


def test_a_class_is_shown_without_its_file_or_its_code(tmp_path):
    source = tmp_path / "SECRETfile.py"
    source.write_text(
        "class Mine:  # SECRETcode\n"
        "    def choose(self): return 0\n"
        "    def update(self, arm, reward): pass\n"
    )
    be.save(replace(TINY, title="SECRETtitle"), tmp_path / "SECRET.toml")
    path = tmp_path / "class.html"
    options = ["--python", str(source), "--policy", "2", "--no-means", "--view", "arms"]
    assert not main(["export", str(tmp_path / "SECRET.toml"), *options, "-o", str(path)])
    text = everything_in(path)
    assert "Mine" in text
    assert ("SECRET" in text, tmp_path.name in text) == (False, False)


def test_a_scenario_opens_on_its_round_and_offers_its_main_number(tmp_path):
    be.save_figure(TINY, tmp_path / "run.html", round=1, view="arms", theme="dark")
    (reel,) = reels_in(tmp_path / "run.html")
    (step,) = reel["steps"]
    assert rounds_of(reel, [step["frame"]]) == [1]
    assert rounds_of(reel, step["track"]) == [1] * 4 + [2] * 4
    assert step["whatIf"]["title"] == "f(t)"
    assert len(step["whatIf"]["values"]) == 4
    assert "--paper: #14171d" in everything_in(tmp_path / "run.html")


def test_what_if_keeps_the_value_from_before_a_beat():
    page = library.built_in("ucb-lecture").page(7)
    what_if = plan.what_if_of(page.scenes[-1], page.scenes)
    pulls = {
        text: scene and scene.scenario.policies[0].pulls for text, scene in what_if.scenes.items()
    }
    assert (pulls["3"], pulls["64"], len(pulls)) == (None, 64, 4)


def test_one_page_of_a_lesson(tmp_path):
    pages = [Page(layout="text", title=title) for title in ("First", "Second")]
    text = everything_in(exported(tmp_path, *pages, page=2))
    assert ("First" in text, "Second" in text) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tour --notes", "never holds the notes"),
        ("tour --page 99", "page"),
        ("tour --size 800x600", "would change nothing in a .html file"),
        ("tour --metadata", "only a .png or an .svg can be reopened"),
        ("easy --rounds 1:9", "has a scrubber"),
        ("easy --cursor", "has a scrubber"),
        ("easy --transparent", "would change nothing in a .html file"),
    ],
)
def test_a_choice_that_a_web_page_cannot_keep_is_refused(tmp_path, capsys, arguments, message):
    assert main(["export", *arguments.split(), "-o", str(tmp_path / "a.html")])
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_progress_never_falls_and_stopping_harms_no_file(tmp_path):
    shares = []

    def stop_late(share):
        shares.append(share)
        if share > 0.75:
            raise KeyboardInterrupt

    (tmp_path / "lesson.html").write_text("old")
    page = Page.read(TINY, view="arms", round=1, question="Why?")
    with pytest.raises(KeyboardInterrupt):
        exported(tmp_path, page, page, progress=stop_late)
    assert shares == sorted(shares)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_markdown_and_macros_reach_the_web_page_and_html_stays_text(tmp_path):
    caption = "*a* `<b>`\n| x | $\\E$ |\n|---|--:|\n| <i> | 2 |"
    page = Page(layout="text", caption=caption, beats=["next line"])
    be.save_deck(Lesson(pages=[page], macros=r"\def\E{\mathbb{E}}"), tmp_path / "a.html")
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<em>a</em> <code>&lt;b&gt;</code>" in html
    assert r'aria-label="\mathbb{E}"' in html
    row = '<td class="left">&lt;i&gt;</td><td class="right">2</td>'
    assert f'<tr class="caption" data-from="1">{row}</tr>\n</table>' in html
