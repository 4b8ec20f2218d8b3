import asyncio
from pathlib import Path
from queue import Queue
from threading import Thread
from types import SimpleNamespace

import pytest
from attrs import evolve

from rtsai.lab.live.server import Server
from rtsai.lab.live.session import Session
from rtsai.lab.match.edits import Edits
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match

ARMS = Path(__file__).parents[2] / "arms.yaml"
LAKE = [
    "..ooo" + "." * 11 + "~" * 6 + "." * 18,
    *["." * 16 + "~" * 6 + "." * 18] * 3,
    ".....1" + "." * 10 + "~" * 6 + "." * 12 + "2.....",
    *["." * 16 + "~" * 6 + "." * 18] * 15,
]


@pytest.fixture
def start(tmp_path):
    """A session. With `things`, it is played with one of everything, on a map with a lake."""

    def start_(*names, things=None, speed=1, fog=False, teams=(), map=None, rules=None):
        names = names or ("you", "bot:idle")
        if things is not None:
            map, rules = str(tmp_path / "lake.yaml"), ARMS
            Path(map).write_text(repr({"rows": LAKE, "things": things}))
        sources = Sources(rules=rules)
        loaded = Players(sources)
        fixture = evolve(loaded.fixture(loaded.seated(names), fog, map), teams=teams)
        edits = Edits(loaded.plan_files(), lambda: Players(sources).seated(names))
        return Session(Match(fixture), edits, speed)

    return start_


@pytest.fixture
def serve(start):
    """The same, served on a free port from a thread of its own."""
    running = []

    def serve_(*names, **options):
        server, addresses = Server(start(*names, **options)), Queue()
        thread = Thread(target=lambda: asyncio.run(server.serve(0, addresses.put)))
        thread.start()
        running.append((server, thread))
        address = addresses.get(timeout=30)
        return SimpleNamespace(address=address, session=server.session, thread=thread)

    yield serve_
    for server, thread in running:
        server.quitting = True
        thread.join()
