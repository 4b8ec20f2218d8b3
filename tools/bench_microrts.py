"""Measure `expert`'s CPU time a cycle on microRTS against Mayari's, in games between the two.

    python tools/bench_microrts.py

Mayari's share is the time inside its `getAction`. Ours is all the rest: the brain, the host and,
to be on the safe side, the engine's own work too.
"""

from time import thread_time
from typing import Any

from rtsai import RtsAi
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.microrts import ENGINE
from rtsai.hosts.microrts.game import MicroRtsGame
from rtsai.hosts.microrts.maps import DEFAULT_MAP, cycle_limit
from rtsai.skirmish.plan.library import shipped_plans

WARM_UP_GAMES = 6
"""Java compiles Mayari's code as it runs, so these are not counted."""
GAMES = 12


def play(seed: int) -> tuple[float, float, int]:
    """Our CPU seconds, Mayari's, and the cycles of one game."""
    seats = (Seat("p1", 1, ai="expert"), Seat("p2", 2, bot="Mayari"))
    game = MicroRtsGame(Setup(seats[::-1] if seed % 2 else seats, seed, DEFAULT_MAP))
    ai = RtsAi(game, plans=shipped_plans(ENGINE.plans), seed=seed)
    ask, limit = game.link.ask, cycle_limit(DEFAULT_MAP)
    theirs, cycles = 0.0, 0

    def timed_ask(player: int) -> Any:
        nonlocal theirs
        before = thread_time()
        actions = ask(player)
        theirs += thread_time() - before
        return actions

    game.link.ask = timed_ask  # type: ignore[method-assign]
    start = thread_time()
    while not game.over() and cycles < limit:
        ai.update()
        game.step()
        cycles += 1
    return thread_time() - start - theirs, theirs, cycles


def seconds_a_cycle() -> tuple[float, float]:
    """Ours and Mayari's."""
    games = [play(seed) for seed in range(WARM_UP_GAMES + GAMES)][WARM_UP_GAMES:]
    ours, theirs, cycles = map(sum, zip(*games, strict=True))
    return ours / cycles, theirs / cycles


def cpu_vs_mayari() -> float:
    ours, theirs = seconds_a_cycle()
    return ours / theirs


if __name__ == "__main__":
    ours, theirs = seconds_a_cycle()
    print(f"expert {ours * 1e6:.0f} µs, Mayari {theirs * 1e6:.0f} µs: {ours / theirs:.1f} times")
