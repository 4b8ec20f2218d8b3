"""Play a plan against simple, sharp plans on every sandbox map: `python tools/gauntlet.py`.

Each rival gets one game a map, a seat and a kind of sight, for each of `--seeds` seeds.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from attrs import evolve

from rtsai import Plan, RtsAi, load_plans, plan_from
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import EXTENDED_RULES, Sandbox, read_rules
from rtsai.hosts.sandbox.maps import MAPS
from rtsai.skirmish.plan.library import whole_plans

ROOT = Path(__file__).parents[1]
LONGEST_SECONDS = 1800
RUSH: dict[str, Any] = {
    "think": 1,
    "workers": 9,
    "supplyMargin": 2,
    "defend": True,
    "retarget": 30,
    "strikes": [{"size": 6}, {"size": 1, "when": "attacking >= 2"}],
    "waves": False,
}
MASS = RUSH | {
    "workers": 22,
    "supplyMargin": 5,
    "rebalance": 200,
    "assemble": 15,
    "strikes": [{"size": 24}, {"size": 3, "when": "attacking >= 8"}],
}
UNITS = {
    "archer": ({"ore": 0.55, "wood": 0.45}, ["range"] * 4),
    "soldier": ({"ore": 0.85, "wood": 0.15}, ["barracks"] * 4),
    "knight": ({"ore": 0.65, "wood": 0.35}, ["forge", *["stable"] * 3]),
}
LAND_MAPS = [name for name, kind in MAPS.items() if not kind.islands]
ON_EXTENDED_RULES = ("tower rush",)


def army(*units: str) -> list[dict[str, Any]]:
    return [{"unit": unit, "weight": 1} for unit in units]


def documents() -> Iterator[tuple[str, dict[str, Any]]]:
    for unit, (gather, build) in UNITS.items():
        own = {"gather": gather, "army": army(unit)}
        yield f"{unit} rush", RUSH | own | {"build": build[:2]}
        late = [
            {"type": type, "when": f"own.workers >= {6 + 4 * n}"} for n, type in enumerate(build)
        ]
        yield f"{unit} mass", MASS | own | {"build": late}
    archers, soldiers = ({"gather": UNITS[u][0], "army": army(u)} for u in ("archer", "soldier"))
    at_once = {"strikes": [{"size": 1}], "targets": "worker"}
    yield "worker rush", RUSH | at_once | {"workers": 0, "build": [], "army": army("worker")}
    swarm = {"workers": 4, "build": [], "army": army("worker"), "targets": "worker"}
    yield "worker swarm", RUSH | swarm | {"gather": {"ore": 0.9, "wood": 0.1}}
    towers = [{"type": "tower", "count": 6, "forward": "88%"}, "range"]
    yield "tower rush", RUSH | archers | {"build": towers, "gather": {"ore": 0.4, "wood": 0.6}}
    yield "first soldiers", RUSH | soldiers | at_once | {"workers": 5, "build": ["barracks"]}
    three = {"workers": 13, "build": ["range"] * 3, "assemble": 15}
    yield (
        "archer timing",
        RUSH | archers | three | {"strikes": [{"size": 12}, *RUSH["strikes"][1:]]},
    )
    both = {"army": army("archer", "soldier"), "gather": {"ore": 0.7, "wood": 0.3}}
    yield "mixed rush", RUSH | both | {"workers": 11, "build": ["barracks", "range"]}
    raids = {"army": army("knight"), "build": ["forge", "stable"], "strikes": [{"size": 2}]}
    yield "knight raids", RUSH | at_once | raids | {"workers": 12, "gather": UNITS["knight"][0]}


def rivals() -> dict[str, Plan]:
    plans = {
        name: plan_from(fields | {"id": "rival", "name": name}) for name, fields in documents()
    }
    [released] = whole_plans(load_plans(ROOT / "tests/samples/plans-1/expert.yaml"))
    return plans | {"first expert": evolve(released, id="rival")}


def play(plan: Plan, name: str, rival: Plan, seed: int, map: str, fog: bool) -> Sandbox:
    """The plan's faction is `us`, and the seed decides its seat."""
    seats = [Seat("us", 1, plan.id), Seat("them", 2, rival.id)][:: 1 if seed % 2 else -1]
    rules = read_rules(EXTENDED_RULES) if name in ON_EXTENDED_RULES else None
    game = Sandbox(Setup(tuple(seats), seed, map, fog, rules=rules))
    ai = RtsAi(game, [plan, rival], seed=seed)
    while not game.over() and game.clock() < LONGEST_SECONDS:
        ai.update()
        game.step()
    return game


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", nargs="?", default=ROOT / "plans/expert.yaml")
    parser.add_argument("--seed", type=int, default=9200)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--against", action="append")
    options = parser.parse_args()
    [plan] = whole_plans(load_plans(options.plan))
    seeds = range(options.seed, options.seed + options.seeds)
    for name, rival in rivals().items():
        if options.against and name not in options.against:
            continue
        scores = {
            case: {"us": 1, None: 0.5}.get(play(plan, name, rival, *case).winner(), 0)
            for case in product(seeds, LAND_MAPS, (False, True))
        }
        lost = [f"{map}{' fog' * fog} {seed}" for (seed, map, fog), n in scores.items() if n < 1]
        print(f"{name:16}{mean(scores.values()):.2f} of {len(scores)}", *lost, sep="  ", flush=True)


if __name__ == "__main__":
    main()
