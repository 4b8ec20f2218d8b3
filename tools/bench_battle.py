"""What an update costs in a battle, and with many squads. `bench.py` reports these."""

import gc
from collections.abc import Callable
from random import Random
from statistics import median
from time import thread_time
from typing import Any

from py_trees.behaviours import Success
from py_trees.composites import Sequence

from rtsai import Plan, RtsAi, plan_from
from rtsai.core.geometry import Point, within
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.skirmish.plan.library import shipped_plans

SIDE = 128
HOMES = {"p1": (20, 20), "p2": (107, 107)}
TYPES = ("soldier", "archer", "knight", "worker")
SECONDS = 12
REPEATS = 3
"""Each update counts by its quickest run, so that a pause of the machine is not its worst."""


class Stopwatch:
    """A host that adds up the time that is spent in it."""

    def __init__(self, host: object) -> None:
        self._host, self.seconds = host, 0.0

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self._host, name)

        def timed(*args: object) -> object:
            start = thread_time()
            answer = method(*args)
            self.seconds += thread_time() - start
            return answer

        setattr(self, name, timed)
        return timed


def field(units: int, raiding: float, fog: bool) -> Scenario:
    """Two bases, with that share of each army inside the other's."""
    marks = {at: name[1] for name, at in HOMES.items()}
    for x, z in HOMES.values():
        marks |= {(x + side, z + n): item for side, item in ((-7, "o"), (7, "w")) for n in range(3)}
    rows = ["".join(marks.get((x, z), ".") for x in range(SIDE)) for z in range(SIDE)]
    game, dice = Scenario(rows, (Seat("p1", 1, "expert"), Seat("p2", 2)), fog=fog), Random(0)
    for side, other in (("p1", "p2"), ("p2", "p1")):
        for n, type in enumerate(("barracks", "range", "house", "house", "forge", "stable")):
            game.spawn(side, type, HOMES[side][0] - 10 + 4 * n, HOMES[side][1] - 8)
        raiders = round(raiding * units)
        for n in range(units - 4):
            x, z = HOMES[other if n < raiders else side]
            type = TYPES[n % 3] if n < raiders else TYPES[n % 4]
            game.spawn(side, type, x + dice.uniform(-12, 12), z + dice.uniform(-12, 12))
        nodes = within(game.nodes(side), 10, Point(*HOMES[side]))
        for worker in game.find(side, "worker"):
            game.gather(side, [worker.id], dice.choice(nodes).id)
    return game


def updates(game: Scenario, plan: Plan, seconds: float) -> list[float]:
    """The time of each update that has a think or a reflex, less the host's own."""
    host: Any = Stopwatch(game)
    ai, times = RtsAi(host, [plan]), []
    gc.collect()
    while game.clock() < seconds:
        if game.clock() + 1e-6 >= ai.next_think():
            host.seconds, start = 0.0, thread_time()
            ai.update()
            times.append(thread_time() - start - host.seconds)
        game.step()
    return times


def bare_tick() -> float:
    tree = Sequence("bare", memory=False, children=[Success(name=str(n)) for n in range(49)])
    start = thread_time()
    for _ in range(200):
        tree.tick_once()
    return (thread_time() - start) / 200


def expert() -> Plan:
    return next(plan for plan in shipped_plans() if plan.id == "expert")


def battles() -> dict[str, float]:
    figures: dict[str, float] = {}
    for units in (100, 1000):
        runs, ticks = [], []
        for _ in range(REPEATS):
            runs.append(updates(field(units, 0.4, fog=True), expert(), SECONDS))
            ticks.append(bare_tick())
        worst = max(map(min, zip(*runs, strict=True)))
        figures |= {f"battle{units}": worst / min(ticks), f"battle{units}Ms": 1000 * worst}
    return figures


def squads_vs_expert() -> dict[str, float]:
    """200 units at peace, of which 150 are in 50 squads that hold, patrol and move."""
    places = [[30 + 6 * (n % 8), 10 + 6 * (n // 8)] for n in range(51)]
    tasks = [
        ({"hold": here}, {"patrol": [here, "base"]}, [{"move": here}, {"hold": "base"}])[n % 3]
        for n, here in enumerate(places[:50])
    ]
    squads = [{"name": f"s{n}", "units": {"any": 3}, "do": do} for n, do in enumerate(tasks)]
    peaceful = expert().document() | {"waves": False, "strikes": [], "openings": []}
    plans = plan_from(peaceful | {"squads": squads}), plan_from(peaceful)
    games = [field(204, 0, fog=False) for _ in plans]
    ais = [RtsAi(game, [plan]) for game, plan in zip(games, plans, strict=True)]
    ratios = []
    for think in range(120):
        times = []
        for game, ai in zip(games, ais, strict=True):
            game.run_until(think * plans[0].think)
            start = thread_time()
            ai.update()
            times.append(thread_time() - start)
        ratios.append(times[0] / times[1])
    return {"squadsVsExpert": median(ratios)}
