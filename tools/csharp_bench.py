"""What a think costs a C# game, pipe included: `python tools/csharp_bench.py [COMMAND ...]`.

It records the match of `bench_bridge.py`, and plays it back through the package on Mono and .NET.
The command runs another version's `bench_bridge.py`, in turns with them. It needs Linux.
"""

import json
import re
import subprocess
import sys
import sysconfig
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve
from bench_bridge import SECONDS, crowded
from csharp_build import Builder

from rtsai import Entity, Point, RtsAi
from rtsai.core.settings import plain

ROUNDS = 3
SHAKE = 0.01
"""How far every entity is moved at each think in the worst case, in which all must be sent."""
CASES = {"as played": 0, "all moving": SHAKE}


def record(shake: float) -> tuple[dict[str, Any], Any]:
    """What the computer faction is told at each think, and its save at the end."""
    game, random = crowded(), Random(1)
    thinks: list[dict[str, Any]] = []

    def shaken(entity: Entity) -> Entity:
        return evolve(entity, x=entity.x + shake * random.random())

    class Recorded:
        """The game, with the services that the C# side has."""

        def __getattr__(self, name: str) -> Any:
            if name in ("in_sight", "path_length", "water_map", "allied_entities"):
                raise AttributeError(name)
            if name in ("stock", "supply", "entities", "enemies", "nodes"):
                return lambda _: thinks[-1][name]
            return getattr(game, name)

        def find_site(self, faction: str, type: str, spots: list[Point]) -> Point | None:
            thinks[-1]["sites"].append(site := game.find_site(faction, type, spots))
            return site

    host: Any = Recorded()
    ai = RtsAi(host)
    while game.clock() < SECONDS:
        if game.clock() >= ai.next_think():
            seen = {name: getattr(game, name)("p1") for name in ("stock", "supply", "nodes")}
            for name in ("entities", "enemies"):
                seen[name] = list(map(shaken, getattr(game, name)("p1")))
            thinks.append(seen | {"clock": game.clock(), "sites": []})
        ai.update()
        game.step()
    about = {"catalogue": game.catalogue(), "mapSize": game.map_size(), "factions": game.factions()}
    return plain(about | {"thinks": thinks}), ai.save()


def replay(command: list[str], recording: Path, save: Any) -> list[float]:
    """The median CPU time of both processes together, and the median time that the game waits."""
    bridge = Path(sysconfig.get_path("scripts"), "rtsai")
    times, saved = map(
        json.loads, subprocess.check_output([*command, bridge, recording]).splitlines()
    )
    if saved != save:
        raise SystemExit("the replay went apart from the match")
    return [1000 * median(column) for column in zip(*times, strict=True)]


def bridge_alone(command: list[str]) -> list[float]:
    printed = subprocess.check_output(command, text=True)
    return list(map(float, re.findall(r"the bridge alone +(\S+) ms", printed)))


def main() -> None:
    rows: dict[str, list[list[float]]] = defaultdict(list)
    with TemporaryDirectory() as scratch:
        commands = Builder(Path(scratch)).program("Bench", [Path(__file__).with_suffix(".cs")])
        saves = {}
        for case, shake in CASES.items():
            recording, saves[case] = record(shake)
            Path(scratch, case).write_text(json.dumps(recording), "utf-8")
        for _ in range(ROUNDS):
            if other := sys.argv[1:]:
                rows["the other bridge, alone"].append(bridge_alone(other))
            for case, save in saves.items():
                for runtime, command in commands.items():
                    rows[f"{runtime}, {case}"].append(replay(command, Path(scratch, case), save))
    print(f"{'median think, in ms':40}{'CPU':>8}{'elapsed':>8}")
    for name, rounds in rows.items():
        print(f"{name:40}" + "".join(f"{median(c):8.2f}" for c in zip(*rounds, strict=True)))


if __name__ == "__main__":
    main()
