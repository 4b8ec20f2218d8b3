"""The most that an enemy could have, from what has been seen of it.

Under fog, it is taken to have spent as much for each worker as this faction has. What it has not
been seen to buy may be soldiers.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from attrs import Factory, define, evolve

from rtsai.core.geometry import Point
from rtsai.skirmish.forecast.model import Course, Curve, Economy
from rtsai.skirmish.forecast.outlook import Foresight, Rival
from rtsai.skirmish.forecast.playing import can_enlist, play
from rtsai.skirmish.forecast.sides import Side, enemy_economy, progress_of
from rtsai.skirmish.forecast.worth import shortlist
from rtsai.skirmish.host.services import Faction
from rtsai.skirmish.view.memory import Intel

STALE = 0.5
"""For this share of the horizon, it fears what an unseen enemy could have done since a look."""
UNSEEN_ARMY = 0.8
"""The share of an enemy's unexplained spending that is taken to be soldiers."""
UNSEEN_BUILDINGS = 0.7
"""An enemy's buildings are taken to have cost at least this share of its own."""
LOOKED = 0.3
"""The share of that spending which a look at the enemy's base rules out."""
LANDED = 0.65
"""What an army that must be carried counts for, since it lands a part at a time."""


@define
class Start:
    """What it began with. An enemy is taken to have begun with as much."""

    stock: dict[str, float] = Factory(dict)
    types: dict[str, int] = Factory(dict)


@define
class Enemy:
    foresight: Foresight
    start: Start
    faction: Faction

    def side(self) -> Side:
        """What it has not seen, it takes to be as at the start."""
        foresight, rival = self.foresight, self.faction
        rules, view, outlook = foresight.rules, foresight.view, foresight.outlook
        have = Counter(
            [e.type for e in view.known if e.faction == rival.id and progress_of(e) >= 1]
        )
        if rival.id in foresight.state.record(Intel).unseen:
            blind = rules.buildings.isdisjoint(have)
            for id, count in self._first_types().items():
                have[id] += count * (blind and id in rules.buildings)
        shown = [need for id in have for need in rules.types[id].requires]
        shown += view.researched if rival.race == view.faction.race else ()
        have.update(sorted({id for id in shown if rules.types[id].role == "research"}))
        facts = outlook.horizon, rival, have, outlook.worth, (), foresight.flows
        side = Side(rules, view, foresight.prices, *facts)
        side.trains = shortlist(side, rules.soldiers)
        return side

    def watch(self, rival: Rival) -> None:
        """Bring what it expects of this enemy up to date."""
        foresight, side = self.foresight, self.side()
        view, intel, horizon = foresight.view, foresight.state.record(Intel), side.horizon
        things = [enemy for enemy in view.known if enemy.faction == self.faction.id]
        known, hidden = Counter([t.type for t in things]), intel.unseen.get(self.faction.id, {})
        bought = known - self._first_types()
        spent = sum(n * side.prices.of(side.rules.types[id].cost) for id, n in bought.items())
        funds = max(side.prices.of(dict(sorted(self.start.stock.items()))) - spent, 0)
        funds *= max(1 - 2 * view.now / horizon, 0)
        unexplained = self._unexplained(rival, side, known, hidden) if view.has_fog else 0
        economy = enemy_economy(side, things, hidden, UNSEEN_ARMY * unexplained)
        economy.funds, economy.trickle = funds, foresight.economy.trickle
        futures = [play(economy, course, horizon) for course in _all_out(side, economy)]
        strengths, soldiers = [f.strength for f in futures], [f.soldiers for f in futures]
        killed, unseen = sum(intel.killed.values()), rival.seen_at <= rival.strength.start
        if unseen and rival.killed == killed and view.now - rival.seen_at < STALE * horizon:
            strengths.append(rival.strength)
            soldiers.append(rival.soldiers)
        rival.strength, rival.soldiers, rival.killed = _most(strengths), _most(soldiers), killed
        rival.walk = round(foresight.walk_to(self.faction, side), 6)
        overseas = foresight.ground.is_ferried(view.base, Point(*self.faction.start))
        rival.lands = LANDED if overseas else 1

    def _unexplained(
        self, rival: Rival, side: Side, known: Counter[str], hidden: Mapping[str, float]
    ) -> float:
        own, view, intel = self.foresight.side, side.view, self.foresight.state.record(Intel)
        ours = Counter([thing.type for thing in view.units + view.buildings])
        bought = ours + Counter(dict(sorted(intel.lost.items()))) - Counter(self.start.types)
        hands = sum(known[id] for id in side.gatherers) + hidden.get("worker", 0)
        ratio = (hands + 1) / (self.foresight.economy.workers + 1) if own.gatherers else 1
        units, buildings = _prices(own, bought)
        rival.spent += (units + buildings - rival.matched) * ratio
        rival.matched = round(units + buildings, 6)

        seen = _prices(side, known)
        dead = _prices(side, dict(sorted(intel.killed.items())))
        first, share = _prices(side, self._first_types()), 1 / len(view.rivals)
        hire = side.price(side.rules.types[side.gatherers[0]]) if side.gatherers else 0
        explained = seen[0] + share * dead[0] - first[0] + hire * hidden.get("worker", 0)
        explained += max(seen[1] + share * dead[1] - first[1], UNSEEN_BUILDINGS * buildings)
        unexplained = max(rival.spent - explained, 0)
        unexplained *= 1 - LOOKED * (rival.seen_at > rival.strength.start)
        rival.spent = round(min(rival.spent, explained + unexplained), 6)
        return unexplained

    def _first_types(self) -> Counter[str]:
        rules, race = self.foresight.rules, self.faction.race
        types, first = rules.types, Counter(dict(sorted(self.start.types.items())))
        starts = next((r.starts for r in rules.catalogue.races if r.id == race), None)
        if starts is None or race == self.foresight.view.faction.race:
            return first
        ours, theirs = (Counter(types[id].role for id in ids) for ids in (first.elements(), starts))
        return Counter(
            {id: max(ours[types[id].role] // theirs[types[id].role], 1) for id in starts}
        )


def _prices(side: Side, counts: Mapping[str, float]) -> tuple[float, float]:
    """Of the units with their houses, and of the other buildings."""
    kinds = [(side.rules.types[id], n) for id, n in counts.items()]
    units = sum(n * side.price(k) for k, n in kinds if k.role != "building")
    halls = (n * side.price(k) for k, n in kinds if k.role == "building" and not k.provides)
    return units, sum(halls)


def _all_out(side: Side, economy: Economy) -> Iterator[Course]:
    """With its workers; with what it has; with one more producer; and that after more workers."""
    rate = 0.0
    for hire in economy.hires[:1]:
        rate = side.have.get(hire.maker, 0) / hire.seconds
        if can_enlist(economy):
            yield Course(max(rate * hire.price, economy.workers / 2), militia=True)
    yield Course(economy.workers)
    owned = {*side.have, *(purchase.type for _, purchase in economy.rising)}
    for troop in sorted(economy.troops, key=lambda troop: len(troop.needs - owned))[:1]:
        steps = side.purchases(side.route(troop.type, owned) or [troop.maker] * bool(troop.hall))
        for more in {0: None, rate * side.horizon / 4: None}:
            yield Course(economy.workers + more, steps)


def _most(curves: Sequence[Curve]) -> Curve:
    first = curves[0]
    times = (first.start + index * first.step for index in range(len(first.values)))
    return evolve(first, values=[max(c.at(time) for c in curves) for time in times]).rounded()
