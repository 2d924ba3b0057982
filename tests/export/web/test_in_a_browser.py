"""A student goes through an exported lesson in Chromium, on a phone and on a laptop."""

import io
import re
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

import bandit_explorer as be
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.game import deal_game
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.export.web.vectors import Vectors
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import Parts, TextMetrics
from bandit_explorer.render.theme import LIGHT
from bandit_explorer.simulation.run import play
from tests.support.exports import pixels, unlike
from tests.support.samples import alone, shown
from tests.support.slides import write_slides
from tests.support.web_pages import LAPTOP, PHONE, chromium, chromium_path, opened

pytestmark = pytest.mark.skipif(not chromium_path(), reason="needs Chromium, on the PATH")
expect.set_options(timeout=30_000)

NASTY = "</script><img src=x onerror=alert(1)>&amp;"
ARMS = [be.Bernoulli(0.3, name='<i>"A"'), be.Bernoulli(0.8, name="B")]
COINS = alone(be.UcbHoeffding(delta=0.05), ARMS, horizon=60, seed=1)
# Each arm always pays its mean, so the first rounds of UCB can be worked out by hand.
SURE = alone(be.UcbAnytime(), [be.Bernoulli(0, name="Never"), be.Bernoulli(1, name="Always")], 4)
LESSON = Lesson(
    title=NASTY,
    credit=NASTY,
    pages=[
        Page(
            layout="text",
            title=NASTY,
            caption=f"- **Bold** and $\\sqrt{{a<b}}$.\n{NASTY}",
            question="Why?",
            answer="Because.",
            beats=["next line"],
        ),
        Page.read(
            COINS,
            view="arms",
            round=5,
            means_hidden=True,
            title="A run",
            caption="We are in round $\\live{round}$.",
            beats=["play to 20", "reveal means"],
        ),
        Page.read(SURE, view="arms", activity="predict", round=3, beats=["round", "round"]),
        Page.read(SURE, activity="game", title="A game"),
        Page.read(SURE, view="dashboard", round=1, title="Both", question="Open?"),
    ],
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lesson_file(qapp, tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "lesson.html"
    be.save_deck(LESSON, path)
    return path


@pytest.fixture
def visit(browser, lesson_file):
    """Opens the lesson on a page, and gives the tab."""
    with ExitStack() as tabs:

        def visit(page, screen, **options):
            address = f"{lesson_file.as_uri()}#{page}"
            tab = tabs.enter_context(opened(browser, address, screen, **options))
            if options.get("java_script_enabled", True):
                expect(tab.locator("#page-number")).to_have_text(f"{page} / 5")
            return tab

        yield visit


def on_show(tab, selector):
    return tab.locator(f"section:not([hidden]) {selector}")


def swipe(tab, start, end):
    """Drag a finger from one point to another."""
    touch = tab.context.new_cdp_session(tab)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        fingers = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def test_words_stay_text_and_come_with_their_beats(visit):
    tab = visit(1, LAPTOP)
    assert tab.title() == NASTY
    expect(on_show(tab, "h1")).to_have_text(NASTY)
    expect(on_show(tab, ".credit")).to_have_text(NASTY)
    expect(on_show(tab, "strong")).to_have_text("Bold")
    expect(tab.get_by_role("img", name="\\sqrt{a<b}")).to_be_visible()
    assert tab.locator("img, i:not(#dots i)").count() == 0
    late_line, answer = on_show(tab, ".caption").nth(1), on_show(tab, ".answer")
    expect(late_line).to_be_hidden()

    tab.keyboard.press("ArrowRight")
    expect(late_line).to_be_visible()
    expect(late_line).to_have_text(NASTY)
    box = tab.get_by_label("Your answer")
    box.press_sequentially("1 or p")  # None of these keys is a command here.
    expect(answer).to_be_hidden()
    tab.get_by_role("button", name="Next").click()
    expect(answer).to_be_visible()
    expect(box).to_have_value("1 or p")
    expect(box).to_be_disabled()

    tab.keyboard.press("PageDown")
    expect(on_show(tab, "h1")).to_have_text("A run")
    tab.keyboard.press("ArrowLeft")
    expect(answer).to_be_visible()  # The page before is entered at its end.
    tab.get_by_label("Go to a page").select_option("4. A game")
    expect(on_show(tab, "h1")).to_have_text("A game")


def test_a_run_is_scrubbed_and_played_but_not_past_a_secret(visit):
    tab = visit(2, LAPTOP, reduced_motion="no-preference")
    scrubber, round = tab.get_by_role("slider"), tab.locator("#round")
    scrubber.press("Home")
    expect(round).to_have_text("Round 1")
    expect(on_show(tab, ".sentence")).to_contain_text('<i>"A" and B are untried')
    scrubber.press("End")
    expect(round).to_have_text("Round 5")

    tab.keyboard.press("PageDown")
    expect(round).to_have_text("Round 20")
    expect(tab.locator("#what-if")).to_be_hidden()
    tab.keyboard.press("PageDown")
    expect(tab.locator("#what-if")).to_be_visible()
    scrubber.press("Home")
    seen = tab.evaluate(
        """() => Array.from({ length: Number(scrubber.max) + 1 }, (_, position) => {
            scrubber.value = position;
            scrubber.dispatchEvent(new Event("input"));
            const shown = document.querySelector("section:not([hidden])");
            const formula = shown.querySelector(".maths svg");
            const plot = shown.querySelector(".plot");
            return [byId("round").textContent, formula.ariaLabel, plot.innerHTML];
        })"""
    )
    assert len({picture for _, _, picture in seen}) >= 30
    assert all(label == f"Round {quoted}" for label, quoted, _ in seen)
    expect(round).to_have_text("Round 60")

    tab.get_by_role("button", name="Play").click()  # From the end, it starts again.
    expect(round).to_have_text(re.compile(r"Round [2-9]$"))
    tab.get_by_role("button", name="Pause").click()
    expect(tab.get_by_role("button", name="Play")).to_be_visible()


def test_what_if_shows_the_run_with_another_number(visit):
    tab = visit(2, PHONE)
    for _ in range(2):
        tab.get_by_role("button", name="Next").tap()
    values = tab.locator("#what-if button")
    expect(values).to_have_text(["0.001", "0.05", "0.3", "0.9"])
    sentences = []
    for position, delta in enumerate((0.001, 0.05, 0.3, 0.9)):
        values.nth(position).tap()
        expect(values.nth(position)).to_have_attribute("aria-pressed", "true")
        expect(tab.locator("#round")).to_have_text("Round 20")
        trace = play(replace(COINS, policies=[be.UcbHoeffding(delta=delta)]), 1).traces[0]
        expect(on_show(tab, ".sentence")).to_contain_text(
            f"{trace.state(20, updated=False).indices.max():.3f}"
        )
        sentences.append(on_show(tab, ".sentence").inner_text())
    assert len(set(sentences)) == 4
    expect(tab.locator("#remark")).to_have_text("The page was written for 0.05.")


def test_a_prediction_is_marked_and_counts_once(visit):
    tab = visit(3, PHONE)
    sentence, remark = on_show(tab, ".sentence"), tab.locator("#remark")
    expect(sentence).to_contain_text("Which arm")
    tab.get_by_role("button", name="Never").tap()  # Both have one pull, and Always has paid.
    expect(sentence).to_contain_text("Not Never. Always")
    expect(remark).to_have_text("Your score: 0 of 1.")
    tab.get_by_role("button", name="Back").tap()
    tab.get_by_role("button", name="Always").tap()
    expect(sentence).to_contain_text("Not Never.")

    # In round 4, ln f = ln(1 + 4 ln² 4) = 2.16. The indices are √4.32 = 2.08 and 1 + √2.16 = 2.47.
    tab.get_by_role("button", name="Next").tap()
    expect(tab.locator("#round")).to_have_text("Round 4")
    tab.keyboard.press("2")
    expect(sentence).to_contain_text("Right!")
    expect(remark).to_have_text("Your score: 1 of 2.")


def test_a_game_pays_from_its_tape(visit):
    tab = visit(4, PHONE)
    paying = deal_game(SURE, 1).deal.arm_names.index("Always")
    machines = on_show(tab, ".machines button")
    for arm in range(2):
        expect(machines.nth(arm)).to_have_css("--arm", LIGHT.arm(arm))
    for arm in (paying, 1 - paying, paying, paying):
        machines.nth(arm).tap()
    expect(on_show(tab, ".scores b")).to_have_text(["3", "0", "3"])
    expect(machines.nth(paying).locator(".rewards span")).to_have_text(["1", "1", "1"])
    expect(machines.nth(paying)).to_be_disabled()
    tab.get_by_role("button", name="Next").tap()
    expect(on_show(tab, ".key")).to_contain_text("true mean")


def test_a_phone_is_swiped_through_and_stacks_its_plots(visit):
    tab = visit(4, PHONE)
    for _ in range(2):
        swipe(tab, (300, 650), (100, 660))
    expect(on_show(tab, "h1")).to_have_text("Both")
    arms, chart = (plot.bounding_box() for plot in on_show(tab, ".plot > svg").all())
    assert arms["width"] == chart["width"] == 390
    assert chart["y"] >= arms["y"] + arms["height"]
    assert tab.evaluate("main.scrollWidth") == 390
    # Each text is a group of glyphs, which have an em of 400 units.
    type_sizes = tab.evaluate(
        """[...document.querySelectorAll("section:not([hidden]) .plot use")]
            .map((glyph) => glyph.getScreenCTM()).map(({ a, b }) => 400 * Math.hypot(a, b))"""
    )
    assert min(type_sizes) > 10

    tab.set_viewport_size(LAPTOP["viewport"])
    arms, chart = (plot.bounding_box() for plot in on_show(tab, ".plot").all())
    assert (chart["y"], chart["x"]) == (arms["y"], arms["x"] + arms["width"])
    tab.set_viewport_size(PHONE["viewport"])
    swipe(tab, (100, 300), (300, 300))
    expect(on_show(tab, "h1")).to_have_text("A game")


def test_a_slides_text_and_a_wide_block_keep_their_own_key_and_swipe(browser, qapp, tmp_path):
    slide = Page.of_slide(str(write_slides(tmp_path / "deck.pdf")), 1)
    code = Page(layout="text", title="Code", caption=f"```\n{'long line ' * 20}\n```")
    be.save_deck(Lesson(pages=[slide, code, slide]), tmp_path / "a.html")
    with opened(browser, (tmp_path / "a.html").as_uri(), PHONE) as tab:
        on_show(tab, "summary").press("Enter")
        expect(tab.locator("details[open]")).to_be_visible(timeout=5000)
        tab.keyboard.press("ArrowRight")
        expect(on_show(tab, "h1")).to_have_text("Code")
        height = on_show(tab, ".code-block").bounding_box()["y"] + 10
        swipe(tab, (300, height), (100, height))
        tab.evaluate("moves")  # This waits for any turn of the page.
        assert tab.locator("#page-number").text_content() == "2 / 3"


def test_a_tap_enlarges_a_slide_on_a_phone_and_a_drag_then_turns_no_page(browser, qapp, tmp_path):
    Image.new("RGB", (7, 7)).save(tmp_path / "private.png")
    slide = Page.of_slide(str(write_slides(tmp_path / "deck.pdf")), 1)
    picture = Page(image=str(tmp_path / "private.png"), layout="text")
    be.save_deck(Lesson(pages=[slide, picture]), tmp_path / "a.html")
    with opened(browser, (tmp_path / "a.html").as_uri(), PHONE) as tab:
        image = on_show(tab, "img")
        image.tap()
        assert image.bounding_box()["width"] > 2 * 390
        swipe(tab, (300, 200), (100, 200))
        tab.evaluate("moves")  # This waits for any turn of the page.
        assert tab.locator("#page-number").text_content() == "1 / 2"
        tab.get_by_role("button", name="Fit to the screen").press("Enter")
        assert image.bounding_box()["width"] == 390
        assert tab.locator("option").last.text_content() == "2. Picture"


def test_the_score_is_in_view_on_a_phone_though_two_plots_are_not(browser, qapp, tmp_path):
    page = Page.read(SURE, title="Which?", activity="predict", round=3, beats=["reveal choice"])
    be.save_deck(Lesson(pages=[page]), tmp_path / "a.html")
    with opened(browser, (tmp_path / "a.html").as_uri(), PHONE) as tab:
        tab.get_by_role("button", name="Always").tap()
        expect(tab.get_by_text("Your score: 1 of 1.")).to_be_in_viewport(ratio=1, timeout=5000)


def test_without_scripts_it_is_a_handout(visit):
    tab = visit(1, PHONE, java_script_enabled=False)
    expect(tab.get_by_text("Because.")).to_be_visible()
    expect(tab.locator(".plot > svg:visible")).to_have_count(5)
    expect(tab.locator("nav")).to_be_hidden()


def test_the_browser_is_told_to_load_nothing(browser, lesson_file, tmp_path):
    Image.new("RGB", (7, 7)).save(tmp_path / "beside.png")
    html = lesson_file.read_text(encoding="utf-8").replace("<main>", '<img src="beside.png"><main>')
    without_policy = re.sub("<meta http-equiv.*", "", html)
    tab = browser.new_page()
    widths = []
    for name, text in (("without.html", without_policy), ("with.html", html)):
        (tmp_path / name).write_text(text, encoding="utf-8")
        tab.goto((tmp_path / name).as_uri())
        widths.append(tab.evaluate("document.images[0].naturalWidth"))
    tab.close()
    assert widths == [7, 0]


@pytest.mark.parametrize("drawing_of", [ArmsDrawing, chart_drawing])
def test_the_browser_draws_what_the_painter_draws(qapp, browser, drawing_of):
    snapshot = shown(COINS, "regret", highlight_arm=1)
    size = QSizeF(1200, 900)
    metrics = TextMetrics(LIGHT, 32, Parts(medium="figure"))
    drawing = drawing_of(snapshot)
    layout = drawing.layout(size, metrics, drawing.frame(snapshot))
    image = QImage(size.toSize(), QImage.Format.Format_RGBX8888)
    image.fill(LIGHT.paper)
    with QPainter(image) as qpainter:
        drawing.draw(Painter(qpainter, metrics, outline_text=True), layout, snapshot)
    painted = np.frombuffer(image.constBits(), np.uint8).reshape(900, 1200, 4)[..., :3]

    vectors = Vectors()
    pieces = vectors.pieces(size, metrics, lambda painter: drawing.draw(painter, layout, snapshot))
    tab = browser.new_page(viewport={"width": 1200, "height": 900})
    tab.set_content(
        '<body style="margin: 0"><svg width="1200" height="900" style="display: block">'
        f"<defs>{vectors.definitions}</defs>{''.join(pieces)}</svg>"
    )
    drawn = pixels(Image.open(io.BytesIO(tab.screenshot())))
    tab.close()
    assert unlike(painted.astype(np.int16), drawn) < 0.01
