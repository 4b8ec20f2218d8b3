"""Measure the prediction of fights, and what tactics gain: `python tools/fights.py [--seed N]`."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

from rtsai import RtsAi, plan_from
from rtsai.core.geometry import centre
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import EXTENDED_RULES, Scenario, read_rules
from rtsai.hosts.sandbox.dustbowl import Dustbowl
from rtsai.hosts.sandbox.frontline import Frontline
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.fights import Edge, outcome

ROWS = [
    "".join({(3, 12): "1", (44, 12): "2"}.get((x, z), ".") for x in range(48)) for z in range(25)
]
SOLDIERS = ("soldier", "archer", "knight")
SIDES = ("p1", "p2")
LONGEST_SECONDS = 150
CHARGE = {
    "name": "Charge",
    "think": 0.5,
    "workers": 0,
    "supplyMargin": 0,
    "build": [],
    "army": [],
    "waves": False,
    "defend": False,
    "strikes": [{"size": 1}],
    "retarget": 30,
}
"""A plan that sends all that it has at the enemy."""
Data = dict[str, Any]
Stage = Callable[[list[Seat], Random], Any]


def mix(dice: Random, types: Iterable[str]) -> Callable[[], str]:
    """Draws types in random proportions."""
    weights = {type: dice.random() ** 2 for type in types}
    return lambda: dice.choices(list(weights), list(weights.values()))[0]


def fight_out(game: Any, each_step: Callable[[], object]) -> None:
    while all(map(game.entities, SIDES)) and game.clock() < LONGEST_SECONDS:
        each_step()
        game.step()


def armoured(dice: Random) -> dict[str, Any]:
    """Rules with drawn armour, classes, minimum ranges, sights and research."""

    def unit(id: str, tag: str, hp: float, dps: float, reload: float, **facts: float) -> Data:
        hp, dps = (figure * dice.uniform(0.7, 1.4) for figure in (hp, dps))
        bonus = {dice.choice(["foot", "vehicle"]): dice.choice([0.4, 0.7, 1, 1.5, 2])}
        price = (
            hp * (1 + facts.get("armour", 0) / 6) * dps * (1 + facts.get("range", 1) / 5)
        ) ** 0.5
        fighting = {"hp": hp, "damage": dps * reload, "reload": reload, "bonus": bonus}
        return {"id": id, "tags": tag, "cost": {"ore": 2 * price}, "seconds": 1} | fighting | facts

    sight, draw = dice.choice([8, 10, 12]), dice.randint
    units = [
        unit("rifle", "foot", 50, 8, 1, range=draw(3, 5)),
        unit("pike", "foot", 100, 10, 1, armour=draw(0, 2), speed=dice.choice([2, 3])),
        unit("tank", "vehicle", 160, 14, 2, range=draw(4, 6), armour=draw(2, 5)),
        unit("gun", "vehicle", 90, 15, 4, range=draw(8, 11), minRange=draw(2, 4), sight=sight),
    ]
    research = [
        {"id": tag + figure, "seconds": 1, "improves": [tag], figure: dice.uniform(1.1, 1.5)}
        for tag in ("foot", "vehicle")
        for figure in ("damage", "armour")
    ]
    game = {"base": "hq", "start": {}, "items": [{"id": "ore"}], "units": units}
    return game | {"buildings": [{"id": "hq", "hp": 1, "seconds": 1}], "research": research}


EXTENDED = read_rules(EXTENDED_RULES)
SHIPPED = [
    (Dustbowl.own_rules(), ("rifle", "brawler", "tank", "gun")),
    (Frontline.own_rules(), ("rifles", "gunners", "rockets", "mortar", "tank")),
]
GAMES: dict[str, Callable[[int], tuple[Data | None, Iterable[str]]]] = {
    "plain": lambda seed: (EXTENDED, (*SOLDIERS, "balloon")) if seed % 2 else (None, SOLDIERS),
    "armoured": lambda seed: (armoured(Random(-seed)), ("rifle", "pike", "tank", "gun")),
    "shipped": lambda seed: SHIPPED[seed % 2],
}
"""For a seed, the rules and the types that fight."""


def predictions(seed: int, data: Data | None, types: Iterable[str]) -> tuple[bool, bool]:
    """Whether the prediction, and `strength`, name the winner of two armies of about one price."""
    dice, game = Random(seed), Scenario(ROWS, rules=data, bare=True, endless=True, seed=seed)
    rules, price = Rules(game.catalogue()), dice.uniform(500, 2000)
    for side, x in zip(SIDES, (14, 33), strict=True):
        draw, left = mix(dice, types), price * dice.uniform(0.95, 1.05)
        while (cost := sum(rules.types[type := draw()].cost.values())) < 2 * left:
            game.spawn(side, type, x + dice.uniform(-2, 2), 12 + dice.uniform(-4, 4))
            left -= cost
        for technology in sorted(rules.improvements) if data is not EXTENDED else ():
            if dice.random() < 0.4:
                game.grant(side, technology)
    ours, theirs = (rules.figures(frozenset(game.researched(side))) for side in SIDES)
    edge = Edge(ours, theirs)

    def stronger() -> bool:
        return rules.strength(game.entities("p1")) > rules.strength(game.entities("p2"))

    def charge() -> None:
        for side, other in (SIDES, SIDES[::-1]) if game.clock() % 1 == 0 else ():
            idle = [unit.id for unit in game.entities(side) if unit.order == "idle"]
            game.attack_move(side, idle, *centre(game.entities(other)))

    guesses = outcome(rules, game.entities("p1"), game.entities("p2"), edge).odds > 1, stronger()
    fight_out(game, charge)
    return guesses[0] == stronger(), guesses[1] == stronger()


def sandbox(seats: list[Seat], dice: Random) -> Scenario:
    game = Scenario(ROWS, seats, bare=True, endless=True, seed=dice.randrange(10**6))
    draw = mix(dice, SOLDIERS)
    for _ in range(dice.randint(8, 24)):
        type, x, z = draw(), dice.randrange(10, 15) + 0.5, dice.uniform(8, 16)
        game.spawn("p1", type, x, z)
        game.spawn("p2", type, len(ROWS[0]) - x, z)
    return game


def pygame_example(seats: list[Seat], dice: Random) -> Any:
    sys.path.append(str(Path(__file__).parents[1] / "docs/examples/pygame_game"))
    world, Vector2 = import_module("world"), import_module("pygame").Vector2
    game = import_module("adapter").Adapter(Setup(tuple(seats)))
    game.world.things.clear()
    game.over = lambda: False  # Nobody has a hall.
    game.factions = game.factions().copy
    draw = mix(dice, ("footman", "archer"))
    for _ in range(dice.randint(8, 24)):
        kind, at = world.KINDS[draw()], Vector2(dice.uniform(250, 330), dice.uniform(260, 400))
        game.world.add(kind, "p1", at)
        game.world.add(kind, "p2", Vector2(world.WIDTH, world.HEIGHT) - at)
    return game


def score(stage: Stage, seed: int, fields: Mapping[str, Any]) -> float:
    """1 if an army with these fields beats the same army without. The seats take turns."""
    ours, theirs = SIDES if seed % 2 else SIDES[::-1]
    seats = [
        Seat(side, team, "ours" if side == ours else "theirs") for team, side in enumerate(SIDES)
    ]
    game = stage(seats, Random(seed))
    plans = [plan_from(CHARGE | {"id": "ours", **fields}), plan_from(CHARGE | {"id": "theirs"})]
    fight_out(game, RtsAi(game, plans, seed=seed).update)
    left = [sum(unit.health for unit in game.entities(side)) for side in (ours, theirs)]
    return 0.5 if left[0] == left[1] else float(left[0] > left[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100_000)
    first = parser.parse_args().seed
    for kind, game in GAMES.items():
        right = [predictions(seed, *game(seed)) for seed in range(first, first + 500)]
        for name, column in zip(("prediction", "strength"), zip(*right, strict=True), strict=True):
            print(f"{name} names the winner of {mean(column):.1%} of {len(column)} {kind} fights")
    for stage in (sandbox, pygame_example):
        scores = [score(stage, seed, {"tactics": True}) for seed in range(first, first + 100)]
        print(f"tactics score {mean(scores):.2f} in {len(scores)} fights: {stage.__name__}")


if __name__ == "__main__":
    main()
