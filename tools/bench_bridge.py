"""What a think costs through the bridge, as a ratio to the direct call, with 200 units a side.

Two copies of one sandbox match run in step, one played directly and one through a bridge.
Times are CPU times. The engine's side is `EngineSide`, in Python.
"""

import time
from statistics import median

from rtsai import RtsAi
from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario

UNITS = 200
WORKERS = 30
SECONDS = 150
"""It ends before the first wave, so that every think sees all the units."""


def crowded() -> Scenario:
    game = Scenario(seats=(Seat("p1", 1, ai="hard"), Seat("p2", 2)))
    for seat in game.factions():
        for number in range(len(game.find(seat.id, "worker")), UNITS):
            game.spawn(seat.id, "worker" if number < WORKERS else "soldier", *seat.start)
    return game


def main() -> None:
    direct, remote = crowded(), crowded()
    answering = longest = 0.0

    def answer(line: str) -> str:
        nonlocal answering, longest
        began = time.process_time()
        reply = side.answer(line)
        answering += time.process_time() - began
        longest = max(longest, len(reply))
        return reply

    ai, side = RtsAi(direct), EngineSide(remote, Bridge(answer).tell)
    side.hello()
    thinks = []
    while direct.clock() < SECONDS:
        due, answering = direct.clock() >= ai.next_think(), 0.0
        began = time.process_time()
        ai.update()
        between = time.process_time()
        side.update()
        through = time.process_time() - between
        if due:
            thinks.append((between - began, through - answering, through))
        direct.step()
        remote.step()
    if direct.save() != remote.save():
        raise SystemExit("the two matches went apart")

    names = ("direct", "the bridge alone", "with the engine's side")
    times = [median(column) for column in zip(*thinks, strict=True)]
    print(f"median of {len(thinks)} thinks; the longest line has {longest / 1024:.0f} KB")
    for name, seconds in zip(names, times, strict=True):
        print(f"{name:24}{seconds * 1000:6.2f} ms{seconds / times[0]:6.1f} x")


if __name__ == "__main__":
    main()
