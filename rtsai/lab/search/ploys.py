"""The simple plans that players find first: rushes, massing, turtling and raids on workers.

Each is `auto` with fixed numbers in place of its choices, so it keeps house in any game.
"""

from math import inf
from typing import Any, Literal, Self

from attrs import frozen

from rtsai.lab.search.sheet import Sheet, listing
from rtsai.skirmish.economy.prices import Prices, seconds_for
from rtsai.skirmish.forecast.reach import Reach
from rtsai.skirmish.host.rules import Rules

Twist = Literal["none", "raid", "turtle", "towers"]

MOST_TYPES, FEWEST_TO_MASS = 5, 5
"""How many types of soldier are tried, and the lowest `limit` that one may have."""
RUSH_PRODUCERS = 2
"""With no more than this many, a plan is a rush."""
MOST_WORKERS = 60
TOWERS = 3
FORWARD = {"towers": "80%", "turtle": "10%"}


@frozen
class Arsenal:
    """What one race can make a simple plan of."""

    rules: Rules
    soldiers: list[str]
    """The soonest first, and then the best for their price."""
    gatherer: str | None
    tower: str | None
    reach: Reach

    @classmethod
    def of(cls, rules: Rules, race: str | None) -> Self:
        ours = rules.of_race(race)
        reach = Reach(rules, frozenset(rules.starting() & ours), race)

        def best(among: tuple[str, ...]) -> list[str]:
            ids = reach.armed(among, inf, False)
            return sorted(ids, key=lambda id: reach.before(id).steps)

        many = [i for i in best(rules.soldiers) if (rules.types[i].limit or inf) >= FEWEST_TO_MASS]
        towers = [id for id in best(rules.towers) if not rules.types[id].accepts]
        gatherers = (id for id in rules.workers if id in ours and rules.types[id].gathers)
        soldiers = many[:MOST_TYPES] or best(rules.workers)
        return cls(rules, soldiers, next(gatherers, None), next(iter(towers), None), reach)

    def producer(self, unit: str) -> str:
        return min(self.rules.makers[unit], key=self.reach.through)

    def workers_to_feed(self, unit: str) -> float:
        """The gatherers that it takes to keep one building training this type."""
        kind = self.rules.types[unit]
        return Prices(self.rules, {}).of(kind.cost) / seconds_for(kind)


@frozen(kw_only=True)
class Ploy:
    arsenal: Arsenal
    army: tuple[str, ...]
    producers: int
    greed: float
    """Its workers, as a multiple of those that keep its producers busy."""
    size: int
    """The soldiers that its attack waits for."""
    twist: Twist = "none"

    @property
    def workers(self) -> int:
        fed = self.greed * self.producers * self.arsenal.workers_to_feed(self.army[0])
        return min(max(round(fed), 1), MOST_WORKERS)

    @property
    def idea(self) -> str:
        """How it means to win, as the start of a sentence."""
        troops, tower = listing(self.army), self.arsenal.tower
        ideas = {
            "none": f"It {'masses' if self.producers > RUSH_PRODUCERS else 'rushes with'} {troops}",
            "raid": f"It raids the workers with {troops}",
            "turtle": f"It turtles behind {tower} and masses {troops}",
            "towers": f"It builds {tower} at the enemy's door and follows up with {troops}",
        }
        return ideas[self.twist] + f", on {self.workers} workers" * bool(self.arsenal.gatherer)

    def sheet(self, id: str) -> Sheet:
        army = [{"unit": unit, "weight": 1} for unit in self.army]
        workers: list[Any] = [{"use": "ChooseWorkers", "with": {"count": self.workers}}]
        if self.army[0] in self.arsenal.rules.workers:
            workers.append({"use": "EnlistSpareWorkers", "with": {"keep": self.workers}})
        trees = {
            "Workers": {"each": workers},
            "Investments": {"each": self._investments()},
            "Army": {"use": "ArmyWeights", "with": {"army": army}},
            "Attacks": self._attacks(),
        }
        return Sheet(id, f"{self.idea}.", {"think": 1, "trees": trees})

    def _investments(self) -> list[Any]:
        arsenal, counts = self.arsenal, dict[str, int]()
        for number in range(max(self.producers, len(self.army))):
            producer = arsenal.producer(self.army[number % len(self.army)])
            if arsenal.rules.makers[producer]:
                most = arsenal.rules.types[producer].limit or self.producers
                counts[producer] = min(counts.get(producer, 0) + 1, most)
        # The later producers come out of what its soldiers leave.
        first = {id: min(count, RUSH_PRODUCERS) for id, count in counts.items()}
        nodes: list[Any] = [{"want": first}] * bool(first)
        nodes += [{"want": counts, "saveUp": False}] * (counts != first)
        if self.twist in FORWARD:
            nodes.append({"want": {arsenal.tower: TOWERS}, "at": {"forward": FORWARD[self.twist]}})
        return [*nodes, {"use": "ClaimIncome"}]

    def _attacks(self) -> dict[str, Any]:
        size, follow = self.size, {"size": max(self.size // 5, 1)}
        gates = [
            {"use": "StrikeGate", "with": {"size": size}},
            {"when": f"attacking >= {max(size // 2, 1)}", "use": "StrikeGate", "with": follow},
        ]
        muster = {"sequence": [{"selector": gates}, {"use": "Depart"}]}
        targets = {"targets": [*self.arsenal.rules.workers]} if self.twist == "raid" else {}
        squad = {"name": "Wave", "muster": muster, "do": {"use": "Wave"}}
        return {"assemble": 10, "retarget": 30, **targets, "squad": squad}
