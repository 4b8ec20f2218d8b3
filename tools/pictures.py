"""Draw the manual's pictures again: `python tools/pictures.py`. It needs Graphviz and Chromium."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from rtsai.core.drawing import dot_tree
from rtsai.core.files import write_whole
from rtsai.lab import Recorder
from rtsai.lab.lineup import Lineup, Sources
from rtsai.lab.match import Match
from rtsai.skirmish.compiler import compile_plan
from rtsai.skirmish.library import shipped_plans

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MARCH_SECONDS = 14
"""How long after the first wave has left the picture is taken."""

FLAWED_PLAN = """\
id: mine
name: Mine
extends: hard
waves:
  - {at: 160, size: 20}
  - {at: 340, size: 14}
"""


def tree() -> bytes:
    hard = next(plan for plan in shipped_plans() if plan.id == "hard")
    source = dot_tree(compile_plan(hard)).encode()
    return subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, check=True).stdout


def report(folder: Path) -> bytes:
    """A plan with a flaw, so that the picture shows a finding."""
    plan, page_file = folder / "mine.yaml", folder / "match.html"
    plan.write_text(FLAWED_PLAN, encoding="utf-8")
    lineup = Lineup(Sources())
    fixture = lineup.fixture(lineup.players([str(plan), "normal"]), None)
    with Match(fixture) as match, Recorder(match.ai) as recorder:
        match.run()
    recorder.write_report(page_file)
    waves = (e for e in match.events if (e["event"], e["faction"]) == ("rts.ai.wave", "p1"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768}, device_scale_factor=1.5)
        page.goto(f"{page_file.as_uri()}#t={next(waves)['at'] + MARCH_SECONDS}")
        page.locator(".node", has_text="WaveGate").click()
        return page.screenshot()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    write_whole(IMAGES / "tree.svg", tree())
    with TemporaryDirectory() as folder:
        write_whole(IMAGES / "report.png", report(Path(folder)))
