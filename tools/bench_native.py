"""What the module costs beside CPython: `python tools/bench_native.py`, after `same_replies.py`.

Each bridge plays its own copy of a game, and they take turns frame by frame. Times are CPU times,
without the engine's side.
"""

import json
import time
from collections.abc import Callable
from statistics import mean, median
from typing import Any

from bench_bridge import SECONDS, crowded
from native_build import CACHE, Library

from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.lab.freezing import MODULE
from rtsai.lab.freezing.running import Module

GAMES = {
    "hard, 200 units a side": (crowded, SECONDS),
    "expert against expert": (
        lambda: Scenario(seats=(Seat("p1", 1, "expert"), Seat("p2", 2, "expert"))),
        420,
    ),
}


class Timed:
    def __init__(self, game: Any, opening: Callable[[Any], Callable[[str], str]]) -> None:
        self.game, self._answering = game, 0.0
        began = time.process_time()
        self._tell = opening(self._answer)
        self.times: dict[str, list[float]] = {"open": [time.process_time() - began]}
        self.side = EngineSide(game, self._timed)
        self.side.hello()

    def _answer(self, question: str) -> str:
        began = time.process_time()
        answer = self.side.answer(question)
        self._answering += time.process_time() - began
        return answer

    def _timed(self, line: str) -> str:
        began, self._answering = time.process_time(), 0.0
        reply = self._tell(line)
        spent = time.process_time() - began - self._answering
        self.times.setdefault(json.loads(line)["kind"], []).append(spent)
        return reply


def main() -> None:
    openings = {
        "CPython": lambda ask: Bridge(ask).tell,
        "C library": Library(CACHE / "host").bridge,
        "wasmtime": Module(CACHE / "frozen" / MODULE).bridge,
    }
    for title, (start, seconds) in GAMES.items():
        peers = {name: Timed(start(), opening) for name, opening in openings.items()}
        first = peers["CPython"]
        while first.game.clock() < seconds and not first.game.over():
            for peer in peers.values():
                peer.side.update()
                if peer.game.clock() % 10 == 0:
                    peer.side.send("checksum")
                peer.game.step()
        columns = ("open", "hello", "checksum", "update")
        print(f"{title + ', median ms':36}", *(f"{c:>9}" for c in (*columns, "ratio", "of means")))
        for name, peer in peers.items():
            ratios = (f(peer.times["update"]) / f(first.times["update"]) for f in (median, mean))
            figures = (*(1000 * median(peer.times[kind]) for kind in columns), *ratios)
            print(f"  {name:34}", *(f"{figure:9.2f}" for figure in figures))


if __name__ == "__main__":
    main()
