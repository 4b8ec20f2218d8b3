import asyncio
from pathlib import Path
from queue import Queue
from threading import Thread
from types import SimpleNamespace

import pytest
from attrs import evolve

from rtsai.lab.live.server import Server
from rtsai.lab.live.session import Session
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match

ARMS = Path(__file__).parents[2] / "arms.yaml"
LAKE = [
    "..ooo" + "." * 11 + "~" * 6 + "." * 18,
    *["." * 16 + "~" * 6 + "." * 18] * 3,
    ".....1" + "." * 10 + "~" * 6 + "." * 12 + "2.....",
    *["." * 16 + "~" * 6 + "." * 18] * 15,
]

CLOCK_PAST = """seconds =>
  document.querySelector('#clock').value.split(':').reduce((m, s) => 60 * m + +s) >= seconds"""
AT_REST = """() => new Promise((done) => {
  let before;
  requestAnimationFrame(function look() {
    const now = document.querySelector('#map').toDataURL();
    if (now === before) done();
    else (before = now), requestAnimationFrame(look);
  });
})"""


@pytest.fixture
def start(tmp_path):
    """A session. With `things`, it is played with one of everything, on a map with a lake."""

    def start_(*names, things=None, speed=1, fog=False, teams=(), map=None, **sources):
        names = names or ("you", "bot:idle")
        if things is not None:
            map, sources["rules"] = str(tmp_path / "lake.yaml"), sources.get("rules", ARMS)
            Path(map).write_text(repr({"rows": LAKE, "things": things}))
        loaded = Players(Sources(**sources))
        fixture = evolve(loaded.fixture(loaded.seated(names), fog, map), teams=teams)
        match = Match(fixture)
        match.notes |= loaded.sources.notes()
        return Session(match, speed)

    return start_


@pytest.fixture
def serve(start):
    """The same, served on a free port from a thread of its own."""
    running = []

    def serve_(*names, session=None, **options):
        server, addresses = Server(session or start(*names, **options)), Queue()

        def announce(address):
            addresses.put((address, asyncio.get_running_loop()))

        thread = Thread(target=lambda: asyncio.run(server.serve(0, announce)))
        thread.start()
        running.append((server, thread))
        address, loop = addresses.get(timeout=30)
        return SimpleNamespace(
            address=address, loop=loop, server=server, session=server.session, thread=thread
        )

    yield serve_
    for server, thread in running:
        server.quitting = True
        thread.join()


class Person:
    def __init__(self, page, served):
        self.page, self.served, self.session = page, served, served.session
        page.evaluate("document.querySelector('#help').open = false")
        self.see_all()

    @property
    def game(self):
        return self.session.match.game

    def see_all(self):
        self.page.hover("#map")
        self.page.mouse.wheel(0, 5000)
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def pixel(self, x, z, canvas="#map"):
        box, (across, down) = self.page.locator(canvas).bounding_box(), self.game.map_size()
        scale = min(box["width"] / across, box["height"] / down)
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return middle[0] + (x - across / 2) * scale, middle[1] + (z - down / 2) * scale

    def click(self, x, z, button="left"):
        self.page.mouse.click(*self.pixel(x, z), button=button)

    def drag(self, start, end):
        self.page.mouse.move(*self.pixel(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end))
        self.page.mouse.up()

    def command(self, label):
        self.page.locator("#commands button", has=self.page.get_by_text(label, exact=True)).click()

    def hears(self, words):
        from playwright.sync_api import expect

        expect(self.page.locator("#answer")).to_contain_text(words, timeout=20_000)

    def find(self, type, faction="p1"):
        return [entity for entity in self.game.entities(faction) if entity.type == type]

    def waits_until(self, second):
        self.page.wait_for_function(CLOCK_PAST, arg=second)

    def lets_pass(self, seconds):
        """Play on, and pause again unless the match has ended.

        The match gets just that much time, so it goes the same way however busy the machine is.
        """
        session, until = self.session, int(self.game.clock() + seconds)

        def advance(_):
            while not (session.paused or session.outcome) and self.game.clock() < until:
                Session.advance(session, 0.25 / session.speed)

        session.advance = advance
        self.page.keyboard.press("Space")
        passed = f"s => document.querySelector('#end').open || ({CLOCK_PAST})(s)"
        self.page.wait_for_function(passed, arg=until)
        self.page.keyboard.press("Space")
        self.page.wait_for_selector("#pause[aria-pressed=true], #end[open]")
        self.rests()

    def rests(self):
        self.page.evaluate(AT_REST)


@pytest.fixture
def sit(serve, open_page):
    def sit_(*names, **options):
        served = serve(*names, **options)
        return Person(open_page(served.address), served)

    return sit_
