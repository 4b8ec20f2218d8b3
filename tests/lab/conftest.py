import base64
import gzip
import importlib.util
import json
import os
import re
import shutil
from functools import cache
from urllib.parse import urljoin

import pytest

LAPTOP = {"width": 1280, "height": 720}
BROWSER = os.environ.get("RTSAI_BROWSER", "chromium")
"""`chromium`, `firefox` or `firefox-esr`."""
QUIET = {
    "network.captive-portal-service.enabled": False,
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
"""The background requests of Firefox that Playwright does not turn off itself."""
LABELS = """() => {
  const [texts, pen] = [[], document.querySelector('#map').getContext('2d')];
  pen.fillText = (text) => texts.push(String(text));
  dispatchEvent(new Event('theme'));
  delete pen.fillText;
  dispatchEvent(new Event('theme'));
  return texts;
}"""


@pytest.fixture(scope="module")
def new_page(require):
    """A blank page on a laptop whose system is set to `light` or `dark`."""
    # Playwright runs an event loop in this thread, which must be gone before Dask's tests start.
    require(importlib.util.find_spec("playwright"), "Playwright")
    program = require(shutil.which(BROWSER), BROWSER)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if BROWSER == "chromium":
            browser = playwright.chromium.launch(executable_path=program)
            yield lambda scheme: browser.new_page(viewport=LAPTOP, color_scheme=scheme)
            return

        @cache
        def firefox(scheme):
            # A stock Firefox is driven through WebDriver BiDi, which cannot set a page's scheme.
            setting = {"layout.css.prefers-color-scheme.content-override": int(scheme == "light")}
            return playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=QUIET | setting
            )

        unset = ("color_scheme", "reduced_motion", "forced_colors", "contrast")
        options = dict.fromkeys(unset, "null")
        yield lambda scheme: firefox(scheme).new_page(viewport=LAPTOP, **options)


@pytest.fixture
def open_page(new_page):
    """Open a file or an address. A console error, or a request to elsewhere, fails the test."""
    faults, pages = [], []

    def open_(path, scheme="light", fragment=""):
        served = isinstance(path, str)
        address = path if served else path.resolve().as_uri()
        own = (urljoin(address, "/") if served else address, "data:")
        page = new_page(scheme)
        pages.append(page)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(address + fragment)
        page.wait_for_selector("body[data-ready]", state="attached")
        return page

    yield open_
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="session")
def labels():
    """The texts that a page writes on its map when it next paints it."""
    return lambda page: page.evaluate(LABELS)


@pytest.fixture(scope="session")
def page_data():
    """The `data` that a report holds, read without a browser."""

    def read(path):
        packed = re.search(r'id="data"[^>]*>([^<]*)<', path.read_text(encoding="utf-8"))
        return json.loads(gzip.decompress(base64.b64decode(packed[1])))

    return read
