"""Measure what the brains cost a frame: `python tools/bench.py [--json] [--only NAME]`.

Times are CPU time, and the two sides of each ratio take turns within one run.
"""

import argparse
import gc
import json
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median, quantiles
from time import thread_time
from typing import Any

from bench_battle import battles, squads_vs_expert
from bench_microrts import cpu_vs_mayari
from bench_roles import npc_frame_share
from py_trees.behaviours import Success
from py_trees.composites import Sequence

from rtsai import RtsAi, RtsaiError, plan_from
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox, Scenario
from rtsai.skirmish.plan.library import shipped_plans

Figures = dict[str, float]

MID_GAME_SECONDS = 240
TARGETS = {
    "thinkVsBareTick": 6,
    "thinkTail": 5,
    "idleVsBareTick": 0.03,
    "growth10x": 12,
    "battle100": 18,
    "battle1000": 75,
    "squadsVsExpert": 2,
    "cpuVsMayari": 8,
    "npcFrameShare": 0.3,
    "leakMb": 0.5,
}


def timed(action: Callable[[], object], times: int = 1) -> float:
    start = thread_time()
    for _ in range(times):
        action()
    return (thread_time() - start) / times


class MidGame:
    """A real match, four minutes in, in which each side is then given that many units."""

    def __init__(self, plan: str, units: int, seed: int, node_factor: int = 1) -> None:
        seats = Seat("p1", 1, plan), Seat("p2", 2, "hard")
        self.game = game = Scenario(seats=seats, seed=seed, endless=True)
        self.ai = RtsAi(game)
        game.run_until(MID_GAME_SECONDS, self.ai.update)
        game.set_ai("p2", None)
        buildings = game.catalogue().ids("building")
        for faction in game.factions():
            have = sum(entity.type not in buildings for entity in game.entities(faction.id))
            for n in range(units - have):
                type = ("soldier", "archer", "knight", "worker")[n % 4]
                game.spawn(faction.id, type, faction.start.x + n % 7, faction.start.z + n % 5)
        self._add_nodes(len(game.nodes("p1")) * node_factor)
        self.searched = False
        find_site = game.find_site

        def noting(*args: object) -> object:
            self.searched = True
            return find_site(*args)  # type: ignore[arg-type]

        game.find_site = noting  # type: ignore[assignment]

    def _add_nodes(self, wanted: int) -> None:
        width, depth = map(int, self.game.map_size())
        for x, z in ((x, z) for z in range(1, depth, 3) for x in range(1, width, 3)):
            if len(self.game.nodes("p1")) >= wanted:
                return
            try:
                self.game.add_node("ore", x + 0.5, z + 0.5)
            except RtsaiError:
                continue

    def thinks(self, count: int) -> Iterator[float]:
        """Play on, and time each of p1's thinks. `searched` says if it looked for a site."""
        for _ in range(count):
            while self.game.clock() + 1e-6 < self.ai.next_think():
                self.game.step()
            self.searched = False
            yield timed(self.ai.update)

    def bare_tick(self) -> Callable[[], object]:
        root = self.ai.tree("p1")
        nodes = sum(1 for _ in root.iterate()) if root else 0
        leaves = [Success(name=str(n)) for n in range(nodes - 1)]
        return Sequence("bare", memory=False, children=leaves).tick_once


def think_cost(plan: str) -> tuple[list[float], list[float], float, float]:
    """The plain thinks, those with a site search, the bare tick and the idle update."""
    thinks: list[float] = []
    searches: list[float] = []
    bare, idle = [], []
    for seed in range(10):
        match = MidGame(plan, 100, seed)
        tick = match.bare_tick()
        for seconds in match.thinks(60):
            (searches if match.searched else thinks).append(seconds)
            bare.append(timed(tick, 3))
            idle.append(timed(match.ai.update, 100))
    return thinks, searches, median(bare), median(idle)


def hard_think() -> Figures:
    thinks, searches, bare, idle = think_cost("hard")
    return {
        "thinkVsBareTick": median(thinks) / bare,
        "thinkTail": quantiles(thinks, n=100)[-1] / median(thinks),
        "idleVsBareTick": idle / bare,
        "thinkMs": 1000 * median(thinks),
        "bareTickMs": 1000 * bare,
        "longestSearchMs": 1000 * max(searches),
    }


def expert_think() -> Figures:
    return {"expertThinkMs": 1000 * median(think_cost("expert")[0])}


def growth() -> Figures:
    small, large = MidGame("hard", 200, 0), MidGame("hard", 2000, 0, node_factor=10)
    pairs = list(zip(small.thinks(30), large.thinks(30), strict=True))
    return {"growth10x": median(big for _, big in pairs) / median(little for little, _ in pairs)}


def start_up() -> Figures:
    """The time from a plan's data to its first think, and how that grows with a plan's size."""

    def squad(name: str) -> dict[str, object]:
        return {
            "name": name,
            "units": {"soldier": 2},
            "do": [{"move": "rally"}, {"attack": "enemy"}],
        }

    def seconds(change: Callable[[str, int], Any], variants: int, squads: int) -> float:
        data: dict[str, Any] = {"id": "large", "extends": "hard"}
        data["squads"] = [squad(f"squad{n}") for n in range(squads)]
        for field in ("openings", "stances"):
            own = {"layer": True, "when": "time > 60"} if field == "stances" else {}
            names = [f"{field}{n}" for n in range(variants)]
            data[field] = [{"name": name, **own, **change(name, n)} for n, name in enumerate(names)]
        game = Sandbox(Setup((Seat("p1", 1, "large"), Seat("p2", 2))))
        return timed(lambda: RtsAi(game, [plan_from(data)]).update())

    changes: dict[str, Callable[[str, int], Any]] = {
        "Workers": lambda name, n: {"scale": {"workers": 1 + n / 16}},
        "Attacks": lambda name, n: {"set": {"retarget" if "stance" in name else "assemble": 9 + n}},
        "AddsSquads": lambda name, n: {"add": {"squads": [squad(name)]}},
        "ScalesOne": lambda name, n: {"scale": {f"squads.squad{n}.units": 2}},
        "ScalesAll": lambda name, n: {"scale": {"squads.units": 1 + n / 4}},
    }
    figures = {}
    for id in ("hard", "expert"):
        game = Sandbox(Setup((Seat("p1", 1, id), Seat("p2", 2))))
        times = [timed(partial(RtsAi, game)) for _ in range(9)]
        figures[f"startUp{id.title()}Ms"] = 1000 * median(times)
    for name, change in changes.items():
        squads = 200 - 2 * (name == "AddsSquads")  # A plan may have 200 in all.
        figures[f"startUp{name}Seconds"] = whole = seconds(change, 16, squads)
        figures[f"startUp{name}VsSum"] = whole / (
            seconds(change, 16, 16) + seconds(change, 0, squads)
        )
    return figures


def leak() -> Figures:
    """All on one host, which outlives them."""
    game = Sandbox(Setup((Seat("p1", 1, "hard"), Seat("p2", 2))))
    plans = [plan for plan in shipped_plans() if plan.id == "hard"]
    tracemalloc.start()
    kept = []
    for opponents in (50, 500):  # The first ones fill the caches.
        for _ in range(opponents):
            RtsAi(game, plans).update()
        gc.collect()
        kept.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return {"leakMb": (kept[1] - kept[0]) / 1e6}


def games() -> Figures:
    def play(seed: int) -> None:
        game = Sandbox(Setup((Seat("p1", 1, "hard"), Seat("p2", 2, "normal")), seed))
        ai = RtsAi(game)
        while not game.over() and game.clock() < 1800:
            ai.update()
            game.step()

    seeds = iter(range(20))
    return {"sandboxGamesAMinute": 60 / timed(lambda: play(next(seeds)), 20)}


MEASURES: dict[str, Callable[[], Figures]] = {
    "think": hard_think,
    "expert": expert_think,
    "growth": growth,
    "battle": battles,
    "squads": squads_vs_expert,
    "startup": start_up,
    "games": games,
    "microrts": lambda: {"cpuVsMayari": cpu_vs_mayari()},
    "npcs": lambda: {"npcFrameShare": npc_frame_share()},
    "leak": leak,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", action="append", choices=MEASURES)
    options = parser.parse_args()
    figures: Figures = {}
    for name in options.only or MEASURES:
        figures |= MEASURES[name]()
    if options.json:
        print(json.dumps(figures))
        return
    for key, value in figures.items():
        print(f"{key:26}{value:10.3f}", f"(at most {TARGETS[key]})" if key in TARGETS else "")


if __name__ == "__main__":
    main()
