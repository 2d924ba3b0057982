"""Reading an exported web page, as a file and in a real browser."""

import base64
import json
import re
import shutil
import zlib
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
# With these, the browser makes no connections of its own.
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
_REEL = re.compile(r'<script type="text/plain" class="reel">(.*?)</script>')


def reels_in(path):
    """The reel of each page that has a figure."""
    packed = _REEL.findall(path.read_text(encoding="utf-8"))
    return [json.loads(zlib.decompress(base64.b64decode(each))) for each in packed]


def everything_in(path):
    """The file and its unpacked reels, as one text."""
    return path.read_text(encoding="utf-8") + json.dumps(reels_in(path), ensure_ascii=False)


def rounds_of(reel, track):
    return [reel["frames"][frame]["round"] for frame in track]


def chromium_path():
    """The browser's program, or None if it is not installed."""
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield browser
        browser.close()


@contextmanager
def opened(browser, address, screen, **options):
    """A tab on a file's address. At the end, there must have been no error and no other request."""
    context = browser.new_context(**screen, **({"reduced_motion": "reduce"} | options))
    tab = context.new_page()
    complaints = []
    requests = []
    tab.on("pageerror", complaints.append)
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("request", lambda request: requests.append(request.url))
    try:
        tab.goto(address)
        yield tab
    finally:
        context.close()
    assert complaints == []
    assert {url.partition("#")[0] for url in requests} == {address.partition("#")[0]}
