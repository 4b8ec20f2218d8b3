"""What `odd_games.py --mechanics` does to a game. It has dice of its own, so that a seed without
the option gives the game that it always did.
"""

from random import Random
from typing import Any

Data = dict[str, Any]

CHANCES = {
    "yard": 0.5,
    "no_workers": 0.25,
    "derrick": 0.5,
    "larva": 0.25,
    "veteran": 0.2,
    "blimp": 0.3,
    "armour": 0.6,
    "stealth": 0.35,
    "bunker": 0.3,
    "wall": 0.3,
    "points": 0.35,
    "power": 0.5,
}
"""Each is a method, and they are tried in this order."""


class OddMechanics:
    def __init__(self, rules: Data, troops: list[str], scales: dict[str, float], seed: int) -> None:
        self.rules, self.scales, self.dice = rules, scales, Random(f"odd mechanics {seed}")
        self.keep, self.first = rules["buildings"][0], rules["items"][0]["id"]
        self.troops = [unit for unit in rules["units"] if unit["id"] in troops]
        self.toughness = self.keep["hp"] / 1200
        self.drawn = [name for name, chance in CHANCES.items() if self.dice.random() < chance]
        for name in self.drawn:
            getattr(self, name)()

    def _workers(self) -> list[Data]:
        return [unit for unit in self.rules["units"] if unit["id"] in ("serf", "mason", "picker")]

    def _add(self, section: str, id: str, price: float, hp: float, **facts: Any) -> Data:
        cost = {self.first: round(price * self.scales[self.first], 2)}
        kind = {"id": id, "cost": cost, "seconds": 10, "hp": max(hp * self.toughness, 1), **facts}
        self.rules[section].append(kind)
        for builder in (self.keep, *self._workers()) if section == "buildings" else ():
            if self.rules["buildings"][1]["id"] in builder.get("makes", ()):
                builder["makes"] = [*builder["makes"], id]
        return kind

    def _hall_of(self, unit: Data) -> Data:
        makers: tuple[Data, ...] = (*self.rules["buildings"], *self.rules["units"])
        return next(kind for kind in makers if unit["id"] in kind.get("makes", ()))

    def _drop(self, *ids: str) -> None:
        self.rules["start"] = {id: n for id, n in self.rules["start"].items() if id not in ids}
        self.rules["units"] = [unit for unit in self.rules["units"] if unit["id"] not in ids]
        self.keep["makes"] = [id for id in self.keep["makes"] if id not in ids]

    def yard(self) -> None:
        self.keep["makes"] += [
            kind["id"]
            for kind in self.rules["buildings"][1:]
            if kind["id"] not in self.keep["makes"]
        ]
        self._drop("mason")
        for worker in self._workers():
            worker.pop("makes", None)

    def no_workers(self) -> None:
        self.yard()
        self._drop("serf", "picker")
        self.keep["income"] = {item: 8 * n / len(self.scales) for item, n in self.scales.items()}
        self.rules["start"] = {self.troops[0]["id"]: self.dice.choice([0, 2])}

    def derrick(self) -> None:
        """It is the only source of the last item, or else one more source of the only one."""
        item = self.rules["items"][-1]
        item["nodes"], id = 3, item["id"]
        earns = {id: self.scales[id] * self.dice.choice([1, 2])}
        self._add(
            "buildings",
            "derrick",
            100,
            300,
            size=self.dice.choice([1, 2]),
            standsOn=id,
            income=earns,
        )
        if id != self.first:
            self.keep.get("income", {}).pop(id, None)
            for worker in self._workers():
                if "gathers" in worker:
                    worker["gathers"] = [each for each in worker["gathers"] if each != id] or [
                        self.first
                    ]

    def larva(self) -> None:
        hall = self._hall_of(self.troops[0])
        made = [unit["id"] for unit in self.troops if unit["id"] in hall["makes"]]
        hall["makes"] = [id for id in hall["makes"] if id not in made] + ["larva"]
        consumed = self.dice.random() < 0.7
        self._add("units", "larva", 5, 10, supply=0, consumed=consumed, makes=made)["seconds"] = 4

    def veteran(self) -> None:
        """A soldier can be had only by training a recruit first."""
        unit = self.dice.choice(self.troops)
        hall = self._hall_of(unit)
        hall["makes"] = ["recruit" if id == unit["id"] else id for id in hall["makes"]]
        self._add("units", "recruit", 20, 30, damage=2 * self.toughness)
        unit["upgradeOf"] = "recruit"

    def blimp(self) -> None:
        for hut in (kind for kind in self.rules["buildings"] if kind["id"] == "hut"):
            self._add("units", "blimp", 60, 150, provides=hut.pop("provides"), moves="air")
            self.keep["makes"].append("blimp")

    def armour(self) -> None:
        dice = self.dice
        for unit in self.troops:
            unit["tags"] = dice.choice(["light", "heavy"])
            unit["armour"] = dice.choice([0, 1, 2]) * self.toughness
            unit["minRange"] = dice.choice([0, 2]) * (unit["range"] >= 6)
        tags = sorted({unit["tags"] for unit in self.troops})
        dice.choice(self.troops)["bonus"][dice.choice(tags)] = 1.5
        drill = self._add("research", "drill", 150, 1, improves=tags[:1], damage=1.25)
        del drill["hp"]
        self.keep["makes"].append("drill")

    def stealth(self) -> None:
        self.dice.choice(self.troops)["hidden"] = True
        self._add("units", "owl", 40, 60, speed=4, detects=7)
        self.keep["makes"].append("owl")

    def bunker(self) -> None:
        self._add("buildings", "bunker", 100, 500, carries=4)

    def wall(self) -> None:
        self._add("buildings", "wall", 5, 400, size=1, tags="wall")["seconds"] = 2

    def points(self) -> None:
        income = {self.first: self.scales[self.first] / 2}
        self.rules["points"] = {"income": income, "victory": self.dice.choice([None, 2500])}

    def power(self) -> None:
        for kind in self.rules["buildings"][1:]:
            if kind.get("makes") or kind.get("damage") or kind.get("income"):
                kind["needs"] = {"power": self.dice.choice([10, 30, 60])}
        self._add("buildings", "plant", 60, 300, gives={"power": self.dice.choice([40, 100])})
