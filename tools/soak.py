"""Play eight factions for four game hours, and show whether memory or think time drifts.

`python tools/soak.py [HOURS]`. Headquarters cannot fall and nodes cannot run dry, so that the
match stays a war to its end. It fails if the last hour is much dearer than the first.
"""

import gc
import json
import sys
from statistics import mean, median
from time import thread_time

from rtsai import RtsAi
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import DEFAULT_RULES, Sandbox, read_rules

PLANS = ("hard", "expert", "normal", "adaptive") * 2
PERIOD_SECONDS = 1200
DRIFT = 1.5


def main(hours: float = 4) -> None:
    rules = read_rules(DEFAULT_RULES)
    rules["items"] = [item | {"amount": 1e9} for item in rules["items"]]
    rules["buildings"][0] |= {"hp": 1e12, "damage": 60, "range": 9}
    seats = tuple(Seat(f"p{n}", n, plan) for n, plan in enumerate(PLANS, 1))
    game = Sandbox(Setup(seats, fog=True, rules=rules))
    ai = RtsAi(game)
    thinks: list[float] = []
    thinkers: list[object] = []
    ai.on("rts.ai.think", thinkers.append)
    print("minute  units  median think (ms)  save (KB)  Python blocks (thousands)")
    rows = []
    for end in range(PERIOD_SECONDS, int(hours * 3600) + 1, PERIOD_SECONDS):
        while game.clock() < end:
            began = thread_time()
            ai.update()
            thinks += [(thread_time() - began) / len(thinkers) for _ in thinkers]
            thinkers.clear()
            game.step()
        think = 1000 * median(thinks)
        thinks.clear()
        gc.collect()
        rows.append((think, len(json.dumps(ai.save())) / 1000, sys.getallocatedblocks() / 1000))
        units = sum(len(game.entities(seat.faction)) for seat in seats)
        print(
            "{:6.0f} {:6} {:18.2f} {:10.0f} {:26.0f}".format(end / 60, units, *rows[-1]), flush=True
        )
    for name, column in zip(
        ("think time", "the save", "memory"), zip(*rows, strict=True), strict=True
    ):
        if mean(column[-3:]) > DRIFT * mean(column[:3]):
            sys.exit(f"{name} drifts")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
