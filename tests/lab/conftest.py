import base64
import gzip
import importlib.util
import json
import re
import shutil

import pytest

LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="module")
def chromium(require):
    # Playwright runs an event loop in this thread, which must be gone before Dask's tests start.
    require(importlib.util.find_spec("playwright"), "Playwright")
    program = require(shutil.which("chromium"), "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(chromium):
    """Open a report. A console error, or a request for anything else, fails the test."""
    faults, pages = [], []

    def open_(path, scheme="light", fragment=""):
        address = path.resolve().as_uri()
        page = chromium.new_page(viewport=LAPTOP, color_scheme=scheme, offline=True)
        pages.append(page)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address + fragment)
        page.wait_for_selector("body[data-ready]", state="attached")
        return page

    yield open_
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="session")
def page_data():
    """The `data` that a report holds, read without a browser."""

    def read(path):
        packed = re.search(r'id="data"[^>]*>([^<]*)<', path.read_text(encoding="utf-8"))
        return json.loads(gzip.decompress(base64.b64decode(packed[1])))

    return read
