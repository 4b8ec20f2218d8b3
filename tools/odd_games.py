"""Make odd but playable games for the sandbox, to try `rtsai draft` on.

`python tools/odd_games.py SEED DIR` writes the game as `rules.json`, and two plans for it that owe
nothing to `draft`: `rush.json` and `steady.json`. Every tool reads JSON as it reads YAML.
`--mechanics` adds yards, power, points and the like, which the plans do not name, and `--economy`
scales all income. With `--play N`, the plans meet `bot:idle` in N games from that seed on.
"""

import argparse
import json
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import Any

from odd_mechanics import OddMechanics

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match

Data = dict[str, Any]

ITEMS = ["amber", "clay", "flax", "iron", "salt", "spice"]
HALLS = ["camp", "dojo", "foundry", "hatchery", "kennel", "lodge"]
LORE = ["alchemy", "archive", "guild", "kiln", "shrine", "smithing"]
TROOPS = ["beetle", "corsair", "dervish", "golem", "hound", "lancer", "sapper", "wisp"]
ECONOMIES = {"usual": 1, "slow": 0.25, "fast": 10}


class OddGame:
    def __init__(self, seed: int, mechanics: bool = False, economy: str = "usual") -> None:
        self.dice = dice = Random(f"odd game {seed}")
        self.items = dice.sample(ITEMS, dice.randint(1, 4))
        common = dice.choice([0.1, 1, 1, 10, 100])
        self.scales = {item: common * dice.choice([1, 1, 1, 0.1, 10]) for item in self.items}
        self.pace, self.toughness = dice.choice([0.6, 1, 1, 1.4]), dice.choice([0.1, 1, 1, 20])
        self.farmed = self.items[-1] if self.items[1:] and dice.random() < 0.3 else None
        self.stored = self.items[1] if self.items[2:] and dice.random() < 0.3 else None
        self.keep = self._made("keep", 400, 60, hp=1200, size=3, makes=[])
        self.keep["accepts"] = [item for item in self.items if item != self.stored]
        self.buildings: list[Data] = [self.keep]
        self.units: list[Data] = []
        self.research: list[Data] = []
        self.junk: list[str] = []
        self._economy()
        self._army(self._tech_tree())
        self.start = self._workers()
        self._rules, self.mechanics = self._plain_rules(), list[str]()
        if mechanics:
            self.mechanics = OddMechanics(self._rules, TROOPS, self.scales, seed).drawn
        if (factor := ECONOMIES[economy]) != 1:
            self._scale_income(factor)

    def _made(self, id: str, price: float, seconds: float, **facts: Any) -> Data:
        """A type whose price is split between one or two items."""
        dice = self.dice
        items = facts.pop("items", None) or dice.sample(self.items, min(len(self.items), 2))
        split = dice.choice([1, 0.7, 0.5]) if items[1:] else 1
        shares = zip(items, (split, 1 - split), strict=False)
        cost = {item: round(price * n * self.scales[item], 2) for item, n in shares if n}
        for figure in {"hp", "damage"}.intersection(facts):
            facts[figure] = round(facts[figure] * self.toughness, 2)
        return {"id": id, "cost": cost, "seconds": round(seconds * self.pace, 1), **facts}

    def _economy(self) -> None:
        dice, first = self.dice, self.items[:1]
        self.supply = dice.choice(["houses", "houses", "houses", "none", "keep"])
        if self.supply != "none":
            self.keep["provides"] = dice.choice([8, 12]) if self.supply == "houses" else 50
        if self.supply == "houses":
            room = dice.choice([4, 8, 15])
            self.buildings.append(
                self._made("hut", 7 * room, 15, hp=250, provides=room, items=first)
            )
        if self.farmed:
            plot = self._made("plot", 40, 12, hp=150, yields=self.farmed, slots=3, items=first)
            self.buildings.append(plot)
        if self.stored:
            self.buildings.append(
                self._made("silo", 60, 15, hp=300, accepts=self.items, items=first)
            )
        if dice.random() < 0.3:
            self.buildings.append(self._made("turret", 150, 30, hp=400, size=1, damage=12, range=7))
        if dice.random() < 0.15:
            self.keep |= {"damage": 8 * self.toughness, "range": 6}

    def _tech_tree(self) -> list[str]:
        """A chain of buildings and technologies, each of which needs the one before."""
        chain = self.dice.sample(LORE, self.dice.choice([0, 1, 2, 3, 5]))
        lab = self.keep
        for index, id in enumerate(chain):
            step = self._made(id, 100, 20, requires=chain[:index][-1:])
            if self.dice.random() < 0.4:
                lab["makes"].append(id)
                self.research.append(step)
            else:
                lab = step | {"hp": 400 * self.toughness, "makes": []}
                self.buildings.append(lab)
        return chain

    def _army(self, chain: list[str]) -> None:
        dice, names = self.dice, self.dice.sample(TROOPS, self.dice.randint(2, 6))
        depths = sorted(dice.randint(0, len(chain)) for _ in range(dice.randint(1, 3)))
        halls = [
            self._made(id, 130, 30, hp=550, size=3, makes=[], requires=chain[:depth][-1:])
            for id, depth in zip(dice.sample(HALLS, 3), depths, strict=False)
        ]
        self.buildings += halls
        for index, id in enumerate(names):
            bulk, reach = dice.choice([0.6, 1, 1, 2]), dice.choice([1, 1, 4, 6])
            price = 70 * bulk * dice.uniform(0.85, 1.2)
            unit = {
                "hp": (100 if reach == 1 else 55) * bulk,
                "damage": (8 if reach == 1 else 6.5) * bulk,
                "range": reach,
                "speed": dice.choice([1.5, 2, 2, 3]),
                "supply": round(bulk),
                "bonus": {dice.choice(names): 2} if dice.random() < 0.5 else {},
            }
            # The first is always sound. Others may be dear, harmless, or no use against buildings.
            flaw = dice.choice(["", "", "", "dear", "dear", "harmless", "soft"]) if index else ""
            price *= 4 if flaw == "dear" else 1
            unit |= {"damage": 0} if flaw == "harmless" else {}
            unit |= {"bonus": {b["id"]: 0 for b in self.buildings}} if flaw == "soft" else {}
            self.junk += [id] * bool(flaw)
            self.units.append(self._made(id, price, 17 * bulk**0.7, **unit))
            hall = self.keep if index and dice.random() < 0.1 else halls[index % len(halls)]
            hall["makes"].append(id)
        dice.shuffle(self.units)

    def _workers(self) -> dict[str, int]:
        dice, items, sites = self.dice, self.items, [kind["id"] for kind in self.buildings]
        crews: list[dict[str, Data]] = [
            {"serf": {"gathers": items, "makes": sites}},
            {"serf": {"gathers": items, "makes": sites}},
            {"serf": {"gathers": items}, "mason": {"makes": sites}},
            {
                "serf": {"gathers": items[:1], "makes": sites},
                "picker": {"gathers": items[1:] or items},
            },
        ]
        self.crew = dice.choice(crews)
        for id in dice.sample(list(self.crew), len(self.crew)):
            facts = {"hp": 40, "damage": dice.choice([0, 3, 3]), "items": items[:1]}
            self.units.append(self._made(id, 50, 12, **facts, **self.crew[id]))
            self.keep["makes"].append(id)
        others = {id: 1 for id in self.crew if dice.random() < 0.6}
        return others | {"serf": dice.choice([2, 4, 4, 6])}

    def rules(self) -> Data:
        return self._rules

    def _scale_income(self, factor: float) -> None:
        rules = self._rules
        for item in rules["items"]:
            item["load"] = max(item["load"] * factor, 0.1)
            item["amount"] *= max(factor, 1)
        for earner in (*rules["buildings"], rules.get("points", {})):
            for item in earner.get("income", ()):
                earner["income"][item] *= factor

    def _plain_rules(self) -> Data:
        dice = Random(str(self.scales))
        items = [
            {
                "id": item,
                "stock": round(dice.choice([200, 400, 600]) / len(self.items) * scale, 2),
                "load": round(10 * scale, 2),
                "seconds": dice.choice([4, 7, 10]),
                "nodes": 0 if item == self.farmed else 3,
                "amount": round(3000 / len(self.items) * scale, 2),
            }
            for item, scale in self.scales.items()
        ]
        rules = {
            "base": "keep",
            "start": self.start,
            "supplyCap": dice.choice([60, 100, 100, 200]),
            "items": items,
            "buildings": self.buildings,
            "units": self.units,
            "research": self.research,
        }
        return deepcopy(rules)

    def plans(self) -> list[Data]:
        """A rush of the earliest sound soldier, and a steady mix of all the sound ones."""
        sound = [unit["id"] for unit in self.units if unit["id"] in set(TROOPS) - set(self.junk)]
        halls = [b for b in self.buildings[1:] if set(b.get("makes", ())).intersection(sound)]
        first = next(id for id in halls[0]["makes"] if id in sound)
        return [
            self._plan("rush", 8, [halls[0]] * 2, [first], size=4),
            self._plan("steady", 16, (halls * 4)[:4], sound, size=12),
        ]

    def _plan(self, id: str, workers: int, halls: list[Data], army: list[str], size: int) -> Data:
        types = {kind["id"]: kind for kind in (*self.buildings, *self.research, *self.units)}
        build = ["silo"] * bool(self.stored)
        for hall in halls:
            chain = [hall["id"]]
            while needs := types[chain[0]].get("requires"):
                chain[:0] = needs
            build += [step for step in chain[:-1] if step not in build] + chain[-1:]
        bought = [*build, *army * (2 * workers // len(army)), *["serf"] * workers]
        work = {
            item: sum(types[id]["cost"].get(item, 0) for id in bought) / scale + 50
            for item, scale in self.scales.items()
        }
        gather = {item: int(100 * n / sum(work.values())) / 100 for item, n in work.items()}
        serfs = {"mason": 0.87, "picker": gather[self.items[0]]}
        mix = {other: max(1 - serfs[other], 0.01) for other in self.crew if other != "serf"}
        shares = {"serf": 1 - sum(mix.values()), **mix}
        plan: Data = {
            "id": id,
            "name": id,
            "think": 1,
            "gather": gather,
            "supplyMargin": 3 * (self.supply == "houses"),
            "build": build,
            "saveUp": True,
            "army": [{"unit": unit, "weight": 1} for unit in army],
            "strikes": [{"size": size}],
            "waves": [{"at": 900, "size": size}],
            "every": 120,
            "growth": 0,
            "retarget": 30,
            "defend": True,
        }
        crew = {unit["id"] for unit in self._rules["units"]}
        plan["workerMix"] = {id: n for id, n in shares.items() if id in crew}
        plan["workers"] = workers * ("serf" in crew)
        return plan | ({"farms": {"type": "plot", "within": 8}} if self.farmed else {})

    def few_lines(self) -> Data:
        """A tree that names its soldiers, and what nothing would lead it to: a farm or a silo."""
        rush = self.plans()[0]
        gate = {"sequence": [{"use": "StrikeGate", "with": {"size": 6}}, {"use": "Depart"}]}
        steps = [
            {"use": "TrainWorkers", "with": {"count": rush["workers"], "mix": rush["workerMix"]}},
            {"use": "Gather"},
            *[{"want": {"silo": 1}}] * bool(self.stored),
            *[{"use": "Farms", "with": {"type": "plot"}}] * bool(self.farmed),
            {"use": "ArmyWeights", "with": {"army": self.plans()[1]["army"]}},
            {"squad": {"name": "Wave", "muster": gate, "do": {"attack": "enemy"}}},
        ]
        return {"id": "few", "name": "few", "think": 1, "tree": {"each": steps}}

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        plans = [*self.plans(), *[self.few_lines()] * bool(self.mechanics)]
        for name, data in [("rules", self.rules()), *((p["id"], p) for p in plans)]:
            (folder / f"{name}.json").write_text(json.dumps(data, indent=1), encoding="utf-8")


def beats_idle(folder: Path, plan: str, minutes: float) -> bool:
    players = Players(Sources("sandbox", rules=folder / "rules.json"))
    fixture = players.fixture(players.players([str(folder / f"{plan}.json"), "bot:idle"]))
    with Match(fixture) as match:
        while not match.game.over() and match.game.clock() < 60 * minutes:
            match.step()
        return match.game.winner() == "p1"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mechanics", action="store_true")
    parser.add_argument("--economy", choices=[*ECONOMIES, "each"], default="usual")
    parser.add_argument("--play", type=int, default=0, metavar="N")
    options = parser.parse_args()
    for seed in range(options.seed, options.seed + max(options.play, 1)):
        economy = [*ECONOMIES][seed % 3] if options.economy == "each" else options.economy
        folder = options.folder / str(seed) if options.play else options.folder
        (game := OddGame(seed, options.mechanics, economy)).write(folder)
        if options.play:
            plans, minutes = (
                ["rush", "few"][: 1 + bool(game.mechanics)],
                30 / min(ECONOMIES[economy], 1),
            )
            lost = [plan for plan in plans if not beats_idle(folder, plan, minutes)]
            print(seed, economy, *game.mechanics, f"NO WIN: {lost}" if lost else "won", flush=True)


if __name__ == "__main__":
    main()
