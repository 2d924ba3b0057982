"""Each built-in lesson as a web page: its size, and every click through it in Chromium.

Each lesson takes a minute or two, so pytest runs this file only when it is named.
"""

import pytest
from playwright.sync_api import expect

import bandit_explorer as be
from bandit_explorer.io import library
from tests.support.web_pages import LAPTOP, PHONE, chromium, opened

MOST_BYTES = 10_000_000


@pytest.mark.parametrize("name", library.LESSONS)
def test_a_lesson_is_small_and_fits_each_screen(qapp, tmp_path, name):
    lesson = library.built_in(name)
    path = tmp_path / f"{name}.html"
    be.save_deck(lesson, path)
    print(f"{name}: {path.stat().st_size:,} bytes")
    assert path.stat().st_size <= MOST_BYTES
    with chromium() as browser:
        for screen in (PHONE, LAPTOP):
            with opened(browser, path.as_uri(), screen) as tab:
                click_through(tab, lesson)


def click_through(tab, lesson):
    for number, page in enumerate(lesson.pages, 1):
        for clicks in range(len(page.stops)):
            expect(tab.locator("#page-number")).to_have_text(f"{number} / {len(lesson.pages)}")
            expect(tab.locator("#dots .taken")).to_have_count(clicks)
            assert tab.evaluate("main.scrollWidth") == tab.viewport_size["width"], number
            tab.keyboard.press("PageDown")
