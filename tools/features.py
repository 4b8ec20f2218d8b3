"""Measure what single features are worth: `python tools/features.py [ROW ...]`.

In each row, a side that has the feature plays the same plans without it. Sides change seats from
one seed to the next.
"""

import argparse
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve, frozen

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.lab.tournament.scores import tally
from rtsai.lab.tournament.tables import in_words

LAYERS = {
    "sandbox": "{id: allies, layer: true, allies: {defend: true, join: true}}",
    "isles": """
- {id: mute, layer: true, abilities: false}
- {id: marooned, layer: true, transport: null}
- {id: unaware, layer: true, counter: 0}
- id: winged
  layer: true
  army: [{unit: dervish, weight: 4}, {unit: slinger, weight: 1}, {unit: hawk, weight: 4}]
  counter: 2
  add: {build: [roost]}
- id: flock
  layer: true
  army: [{unit: dervish, weight: 1}, {unit: hawk, weight: 1}]
  counter: 0
  add: {build: [roost]}
- {id: watchful, layer: true, add: {army: [{unit: slinger, weight: 2, when: enemy.hawk >= 1}]}}
""",
    "frontline": "{id: pointless, layer: true, ignore: points}",
    "dustbowl": """
- id: shady
  layer: true
  build: [refinery, camp, lab, camp, factory]
  saveUp: true
  add: {army: [{unit: shade, weight: 3}]}
- {id: blind, layer: true, ignore: detection}
- id: infantry
  layer: true
  workers: 3
  armyCap: null
  waveCap: null
  build: [refinery, camp, camp]
  army: [{unit: rifle, weight: 1}, {unit: brawler, weight: 1}]
  waves: false
  strikes: [{size: 12, when: time > 4:00 and chance < 1%}, {size: 4, when: odds >= 2}]
  rally: 10%
- {id: learned, layer: true, add: {build: [lab, rounds, plating]}}
- {id: capped, layer: true, armyCap: 30}
- {id: few, layer: true, armyCap: 12, army: [{unit: rifle, weight: 1}]}
- {id: studious, layer: true, nodes: [{use: ResearchWhatPays, before: army}]}
- {id: sheltered, layer: true, add: {build: [{type: bunker, at: choke, count: 2}]}}
- id: storming
  layer: true
  build: [refinery, camp, {type: turret, at: choke}, camp]
  army: [{unit: brawler, weight: 1}]
  squads: [{name: watch, units: {rifle: 5}, refill: true, do: {move: choke}}]
  strikes: [{size: 10, when: time > 3:00 and chance < 2%}]
  rally: null
- {id: walled, layer: true, add: {build: [{type: wall, along: choke}]}}
""",
}


@frozen
class Row:
    """Each seat is a player and its race."""

    host: str
    has: list[tuple[str, str]]
    lacks: list[tuple[str, str]]


def mirror(race: str, layer: str, plan: str = "expert") -> Row:
    return Row("isles", [(plan, race)], [(f"{plan}+{layer}", race)])


def versus(host: str, has: str, lacks: str) -> Row:
    return Row(host, [(has, "")], [(lacks, "")])


def gain(plan: str, layer: str) -> Row:
    return versus("dustbowl", f"{plan}+{layer}", plan)


ROWS = {
    "allies": Row("sandbox", [("hard+allies", "")] * 2, [("hard", "")] * 2),
    "abilities-north": mirror("north", "mute"),
    "abilities-south": mirror("south", "mute"),
    "transport-north": mirror("north", "marooned"),
    "transport-south": mirror("south", "marooned"),
    "anti-air": Row("isles", [("expert+flock+watchful", "south")], [("expert+flock", "south")]),
    "counter": mirror("south", "unaware", "expert+winged"),
    "north-south": Row("isles", [("expert", "north")], [("expert", "south")]),
    "points": versus("frontline", "hard", "hard+pointless"),
    "detection": versus("dustbowl", "hard+shady", "hard+shady+blind"),
    "research": gain("normal+infantry+capped", "studious"),
    "research-first": gain("normal+infantry", "learned"),
    "garrisons": gain("normal+infantry+few", "sheltered"),
    "garrisons-large": gain("normal+infantry", "sheltered"),
    "walls": gain("normal+infantry+storming", "walled"),
    **{
        f"{host}-{better}": versus(host, better, worse)
        for host in ("dustbowl", "frontline")
        for worse, better in pairwise(("easy", "normal", "hard", "expert"))
    },
}


def play(row: Row, layers: Path, seed: int) -> float:
    """The score of the side that has the feature."""
    seats = [(*seat, team) for team, side in enumerate((row.has, row.lacks), 1) for seat in side]
    names, races, teams = zip(*seats[:: -1 if seed % 2 else 1], strict=True)
    players = Players(Sources(row.host, [layers], races=",".join(filter(None, races)) or None))
    with Match(evolve(players.fixture(players.players(names)), teams=teams, seed=seed)) as match:
        match.run()
        standing = {faction.team for faction in match.game.factions() if not faction.defeated}
    return (1 in standing) / len(standing) if standing else 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--seed", type=int, default=9100)
    parser.add_argument("--games", type=int, default=20)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        layers = Path(folder, "layers.yaml")
        for name in options.rows or ROWS:
            layers.write_text(LAYERS[ROWS[name].host], encoding="utf-8")
            seeds = range(options.seed, options.seed + options.games)
            scores = [play(ROWS[name], layers, seed) for seed in seeds]
            print(f"{name:16}", in_words(tally(scores)), dict(Counter(scores)), flush=True)


if __name__ == "__main__":
    main()
