"""Draw the manual's pictures again: `python tools/pictures.py`. It needs Chromium."""

import asyncio
import shutil
from collections.abc import Callable
from html import escape
from itertools import count
from math import inf
from pathlib import Path
from queue import Queue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import cast

from attrs import evolve
from playwright.sync_api import Page, sync_playwright
from py_trees.behaviour import Behaviour

from rtsai import RtsAi
from rtsai.core.files import write_whole
from rtsai.core.nodes import Node
from rtsai.core.tree import NodeKind, kind_of
from rtsai.lab import Recorder
from rtsai.lab.documents.nodes import STOCK
from rtsai.lab.live.server import Server
from rtsai.lab.live.session import Session
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.skirmish.host.services import Faction, Host
from rtsai.skirmish.plan.checking import compile_plan
from rtsai.skirmish.plan.library import load_plans, whole_plans

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MARGIN, ROW, GAP, LETTER = 22, 25, 16, 7.2
"""The tree's measures, in pixels."""
FILLS = {
    "each": "#e2e4e8",
    "sequence": "#f9d89c",
    "selector": "#b5ddf5",
    "decorator": "#d5ecd0",
    "leaf": "#fff",
}
MEANINGS: dict[NodeKind, str] = {
    "each": "runs every child",
    "sequence": "stops at a failure",
    "selector": "stops at a success",
    "decorator": "decides if its child runs",
}

MARCH_SECONDS = 11
"""How long after the first wave has left the picture is taken."""

FLAWED_PLAN = """\
id: mine
name: Mine
extends: hard
waves:
  - {at: 160, size: 20}
  - {at: 340, size: 14}
"""


def tree() -> str:
    """The example's tree in little height: stock subtrees are folded, and the frame is left out."""
    [plan] = whole_plans(load_plans(IMAGES.parent / "examples" / "warband.yaml"))
    root = compile_plan(plan)
    root.children = [n for n in root.children if isinstance(n, Node) and n.place]
    shapes: list[str] = []
    rows, edges = count(), []

    def box(name: str, kind: NodeKind, x: float, y: float) -> float:
        """Draw a node, and give its right edge."""
        width, radius = LETTER * len(name) + 14, 10 if kind == "leaf" else 3
        shapes.append(
            f'<rect x="{x:g}" y="{y - 10:g}" width="{width:g}" height="20" rx="{radius}"'
            f' fill="{FILLS[kind]}" stroke="#8a919c"/>'
            f'<text x="{x + 7:g}" y="{y + 4:g}" textLength="{width - 14:g}">{escape(name)}</text>'
        )
        edges.append(x + width)
        return x + width

    def line(path: str) -> None:
        shapes.append(f'<path d="{path}" fill="none" stroke="#8a919c"/>')

    def draw(node: Behaviour, x: float, y: float) -> None:
        if node.name.partition(" (")[0] in STOCK:
            box(f"{node.name} ...", kind_of(node), x, y)
            return
        edge = box(node.name, kind_of(node), x, y)
        for index, child in enumerate(node.children):
            below = ROW * next(rows) + MARGIN if index else y
            line(f"M{edge:g} {y:g}h{GAP / 2:g}V{below:g}h{GAP / 2:g}")
            draw(child, edge + GAP, below)

    draw(root, 12, ROW * next(rows) + MARGIN)
    width, height = round(max(edges)) + 12, ROW * next(rows) + MARGIN - 6
    for index, (kind, meaning) in enumerate(MEANINGS.items()):
        box(meaning, kind, width - LETTER * len(meaning) - 26, ROW * index + MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="Menlo, Consolas, monospace"'
        f' font-size="12" fill="#1b2028">\n<rect width="100%" height="100%" rx="8" fill="#fff"/>\n'
        + "\n".join([*shapes, "</svg>\n"])
    )


def report(folder: Path) -> bytes:
    """A plan with a flaw, so that the picture shows a finding."""
    plan, page_file = folder / "mine.yaml", folder / "match.html"
    plan.write_text(FLAWED_PLAN, encoding="utf-8")
    loaded = Players(Sources())
    fixture = loaded.fixture(loaded.players([str(plan), "normal"]), None)
    with Match(fixture) as match, Recorder(match.ai) as recorder:
        match.run()
    recorder.write_report(page_file)
    waves = (e for e in match.events if (e["event"], e["faction"]) == ("rts.ai.wave", "p1"))
    address = f"{page_file.as_uri()}#t={next(waves)['at'] + MARCH_SECONDS}"
    return screenshot(address, lambda page: page.locator(".node", has_text="WaveGate").click())


class StandIn:
    """A game as it would be if `normal` had the first seat, and nobody the others."""

    def __init__(self, game: Host) -> None:
        self._game = game

    def factions(self) -> list[Faction]:
        return [evolve(f, ai="normal" if f.id == "p1" else None) for f in self._game.factions()]

    def __getattr__(self, name: str) -> object:
        return getattr(self._game, name)


def play() -> bytes:
    """A wave of `hard` comes for the person's base, which `normal` has built for them."""
    loaded = Players(Sources())
    match = Match(loaded.fixture(loaded.seated(["you", "hard"]), None))
    stand_in = RtsAi(cast(Host, StandIn(match.game)))
    session = Session(match, speed=1)
    until = inf
    while match.game.clock() < until:
        stand_in.update()
        match.step()
        waves = (event["at"] for event in match.events if event["event"] == "rts.ai.wave")
        until = next(waves, inf) + MARCH_SECONDS
    server, addresses = Server(session), Queue[str]()
    Thread(target=lambda: asyncio.run(server.serve(0, addresses.put)), daemon=True).start()

    def arrange(page: Page) -> None:
        page.keyboard.press("o")
        page.wait_for_selector(".node")
        page.hover("#map", position={"x": 20, "y": 280})
        page.mouse.wheel(0, 120)
        page.mouse.down(button="middle")
        page.mouse.move(200, 330)
        page.mouse.up(button="middle")
        page.keyboard.press("f")
        page.locator(".node", has_text="WaveGate").first.dispatch_event("click")
        page.wait_for_selector("#editor [name=waves]")
        page.wait_for_timeout(1000)

    return screenshot(addresses.get(), arrange)


def screenshot(address: str, arrange: Callable[[Page], None]) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768}, device_scale_factor=1.5)
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        arrange(page)
        return page.screenshot()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    write_whole(IMAGES / "tree.svg", tree())
    with TemporaryDirectory() as folder:
        write_whole(IMAGES / "report.png", report(Path(folder)))
    write_whole(IMAGES / "play.png", play())
