"""What is worth little by itself and much beside an army: healers, casters and superweapons."""

from collections.abc import Iterator, Mapping

from attrs import define

from rtsai.skirmish.economy.wants import Want
from rtsai.skirmish.forecast.outlook import Choosing
from rtsai.skirmish.forecast.sides import NEAR_STEPS
from rtsai.skirmish.nodes import ODDS
from rtsai.skirmish.view.fights import outcome_in_the_open, tally

BATCH = 2
"""How many casters are weighed at once."""
BATCHES = 3
"""The buildings that they need are taken to be paid for by this many batches."""
ARMY_PRICES = 4
"""It buys a superweapon once its army has cost this many times as much."""


class ChooseSupport(Choosing):
    """Wants healers and casters while they add more than soldiers would, and a superweapon."""

    odds = ODDS.read()

    @define
    class Memory:
        type: str | None = None
        count: int = 0
        why: str = ""

    memory: Memory

    def act(self) -> bool | None:
        memory, owned = self.memory, self.ledger.owned
        if self.rules.supporters and self.outlook.mix and self.foresight.is_my_turn():
            self._choose()
        if not memory.type or owned[memory.type] >= memory.count:
            return self.succeed("nothing would add more than soldiers")
        kind, lack = self.rules.types[memory.type], memory.count - owned[memory.type]
        return self.ask(Want(kind, count=lack, prerequisites=True), "{}: {}", kind.id, memory.why)

    def _choose(self) -> None:
        army = tally(u for u in self.view.units if self.rules.types[u.type].role == "soldier")
        options = [*self._superweapons(army)] or [*self._casters(army)]
        self.memory.type = None
        if options:
            _, id, more, self.memory.why = max(options)
            self.memory.type, self.memory.count = id, self.ledger.owned[id] + more

    def _casters(self, army: Mapping[str, float]) -> Iterator[tuple[float, str, int, str]]:
        """Each is tried in its army, against as strong a one of the enemy's kinds."""
        rules, side, mix = self.rules, self.foresight.side, self.outlook.mix
        best, foes = rules.types[max(sorted(mix), key=mix.__getitem__)], self.odds.enemy_army
        ours, theirs = (sum(n * side.strength_of(id) for id, n in a.items()) for a in (army, foes))
        if not ours:
            return
        foes = {id: n * ours / theirs for id, n in foes.items()} if theirs else dict(army)

        def odds_with(id: str, more: float) -> float:
            joined = {**army, id: army.get(id, 0) + more}
            return outcome_in_the_open(rules, joined, foes, edge=self.view.edge).odds

        for id, way in self._near("soldier"):
            price = BATCH * side.price(rules.types[id]) + way / BATCHES
            plain = odds_with(best.id, price / side.price(best))
            if plain and (gain := odds_with(id, BATCH) / plain) > 1:
                yield (
                    gain,
                    id,
                    BATCH,
                    f"its odds would be {gain - 1:.0%} better than with {best.id}",
                )

    def _superweapons(self, army: Mapping[str, float]) -> Iterator[tuple[float, str, int, str]]:
        side, types = self.foresight.side, self.rules.types
        spent = sum(n * side.price(types[id]) for id, n in army.items())
        for id, way in self._near("building"):
            times = spent / (side.price(types[id]) + way)
            if times >= ARMY_PRICES and not self.ledger.owned[id]:
                yield times, id, 1, f"its army has cost {times:.0f} times as much"

    def _near(self, role: str) -> Iterator[tuple[str, float]]:
        """Those that it could soon make, each with the price of what it must buy first."""
        side, types = self.foresight.side, self.rules.types
        for id in (id for id in self.rules.supporters if types[id].role == role):
            barrier, route = self.ledger.barrier(types[id]), side.route(id)
            if (not barrier or barrier.missing) and route is not None and len(route) <= NEAR_STEPS:
                yield id, sum(side.price(types[step]) for step in route)
