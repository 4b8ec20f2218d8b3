"""`LookAhead`: how far to look, what each type is worth, and the most that an enemy could have."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil, inf

from attrs import Factory, define, evolve

from rtsai.core.blackboard import Blackboard
from rtsai.core.geometry import Point, distance
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.economy.prices import seconds_for
from rtsai.skirmish.forecast.model import Course, Curve, Economy
from rtsai.skirmish.forecast.outlook import FORESIGHT, Foresight, Outlook, Rival, Temper
from rtsai.skirmish.forecast.playing import play
from rtsai.skirmish.forecast.sides import TOWER, Side, enemy_economy, progress_of
from rtsai.skirmish.forecast.worth import expected, shortlist, weigh
from rtsai.skirmish.host.services import Faction
from rtsai.skirmish.nodes import EVENTS, GROUND, ODDS, SKILL, PlanLeaf, Variable
from rtsai.skirmish.view.memory import Intel

HORIZON = 2.0
"""It looks this many times as far ahead as it takes for a new worker's pay to reach the enemy."""
SECONDS_A_TURN, MOST_THINKS_A_TURN = 120, 3
"""A turn comes one think later for each so many seconds of the horizon, up to a limit."""
FIRST_TURNS = 12
"""At the start, every think has a turn."""
FEW, LONGEST_PAYBACK = 5, 120
WEIGHED_A_TURN = 4
STALE = 0.5
"""For this share of the horizon, it fears what an unseen enemy could have done since a look."""
TOLD_SECONDS, TOLD_AHEAD = 30, 120
"""How often it tells the game what it expects, and for how far ahead."""


def _age(board: Blackboard) -> float:
    foresight = FORESIGHT(board)
    seen_at = min((rival.seen_at for rival in foresight.rivals), default=inf)
    return max(foresight.view.now - seen_at, 0) / foresight.outlook.horizon * foresight.skill


class LookAhead(PlanLeaf):
    """Plays each side's economy forward, for the nodes that choose by it."""

    for_the_faction = True
    foresight = FORESIGHT.give()
    ledger = LEDGER.read()
    ground = GROUND.read()
    odds = ODDS.read()
    skill = SKILL.read()
    events = EVENTS.write()
    offers = (
        Variable(
            "forecast.danger",
            "The most that an enemy could bring to its base, as a multiple of what it would have"
            " there by then.",
            lambda board: FORESIGHT(board).outlook.danger,
        ),
        Variable(
            "forecast.age",
            "The time since it saw an enemy's base, as a share of how far it looks ahead.",
            _age,
        ),
    )
    Settings = Temper
    settings: Temper

    @define
    class Memory:
        first_stock: dict[str, float] = Factory(dict)
        first_types: dict[str, int] = Factory(dict)
        """An enemy is taken to have begun with as much."""
        weighed: int = 0
        tell_at: float = 0.0

    memory: Memory

    def act(self) -> bool:
        view, state, outlook = self.view, self.state, self.state.record(Outlook)
        facts = self.ledger, self.settings, self.skill.level, outlook
        first, hidden = outlook.horizon == inf, state.record(Intel).unseen
        self.foresight = Foresight(self.rules, view, state, *facts, None)
        if first:
            self.memory.first_stock, self.memory.first_types = dict(view.stock()), dict(view.done)
            self._weigh_types(outlook, every=True)
        self.foresight = foresight = Foresight(self.rules, view, state, *facts, _turn(outlook))
        for id, rival in outlook.rivals.items():
            rival.seen_at = rival.seen_at if id in hidden else view.now
        if foresight.is_my_turn() and not first:
            self._weigh_types(outlook)
        if (foresight.is_my_turn() or first) and view.rivals:
            drawn = {id: rival.strength.start for id, rival in outlook.rivals.items()}
            self._watch(min(view.rivals, key=lambda faction: drawn.get(faction.id, -inf)))
        if view.now >= self.memory.tell_at and outlook.thinks > FIRST_TURNS:
            self._tell(outlook)
        return self.succeed("at the worst, {}", outlook.threat or "nobody comes")

    def _tell(self, outlook: Outlook) -> None:
        foresight, due = self.foresight, self.view.now + TOLD_AHEAD
        own = play(foresight.economy, foresight.course(), TOLD_AHEAD).soldiers.at(due)
        enemy = sum(rival.soldiers.at(due) for rival in foresight.rivals)
        self.events.tell("rts.ai.forecast", due=due, soldiers=round(own, 1), enemy=round(enemy, 1))
        self.memory.tell_at = self.view.now + TOLD_SECONDS

    def _weigh_types(self, outlook: Outlook, *, every: bool = False) -> None:
        """The new ones, and a few of the others in turn. An enemy's are on the same scale."""
        rules, side, memory = self.rules, self.foresight.side, self.memory
        towers = {id: TOWER * n for id, n in self.view.enemy_types.items() if id in rules.buildings}
        army = {
            id: n for id, n in (self.odds.enemy_army | towers).items() if n and rules.power.get(id)
        }
        enemy = expected(army, map(self._side_of, self.view.rivals))
        trains = self._of_use(shortlist(side, rules.soldiers, enemy))
        others = [
            *shortlist(side, rules.towers, enemy, 2),
            *shortlist(side, rules.workers, most=2),
            *enemy,
        ]
        ids = list(dict.fromkeys([*trains, *others]))
        first = memory.weighed % len(ids) if ids else 0
        due = sorted(ids[first:] + ids[:first], key=outlook.worth.__contains__)
        outlook.worth = {id: outlook.worth[id] for id in ids if id in outlook.worth}
        for id in due if every else due[:WEIGHED_A_TURN]:
            guess, edge = outlook.worth.get(id, rules.power[id]), self.view.edge
            outlook.worth[id] = weigh(rules, id, enemy, guess, edge)
        memory.weighed += WEIGHED_A_TURN
        outlook.trains = trains
        if trains or every:
            outlook.horizon = self._horizon(evolve(side, worth=outlook.worth, trains=trains))

    def _of_use(self, ids: Sequence[str]) -> list[str]:
        """Those that the host does not forbid. Until its army can raze, only those that can."""
        rules, ledger, view = self.rules, self.ledger, self.view
        ids = [id for id in ids if not ((b := ledger.barrier(rules.types[id])) and b.ban)]
        walls = [type for type in view.enemy_types or view.done if type in rules.buildings]

        def razes(id: str) -> bool:
            return any(rules.can_hit(id, wall) for wall in walls)

        army = [unit.type for unit in view.units if unit.type in rules.fighters]
        razers = sum(n for id, n in Counter(army).items() if razes(id))
        return ids if army and razers >= len(army) / 2 else [*filter(razes, ids)] or ids

    def _horizon(self, side: Side) -> float:
        types, seconds = self.rules.types, 0.0
        for hire in side.products(side.gatherers)[:1]:
            seconds += hire.price + hire.seconds
        for troop in side.products(side.trains[:2])[:1]:
            if not seconds:  # With no workers to pay back, it is the time to earn a few soldiers.
                seconds = min(
                    FEW * troop.price / (self.foresight.economy.trickle or inf), LONGEST_PAYBACK
                )
            seconds += troop.seconds + (troop.hall.seconds if troop.hall else 0)
            seconds += sum(seconds_for(types[id]) for id in sorted(troop.needs - {troop.maker})) / 2
        seconds += min((self._walk(rival, side) for rival in self.view.rivals), default=0)
        return round(HORIZON * max(seconds, 1), 6)

    def _walk(self, rival: Faction, side: Side) -> float:
        """The seconds from one base until the other is in reach. With no way, it takes twice."""
        view, types, start = self.view, self.rules.types, Point(*rival.start)
        speeds = [types[id].speed for id in side.trains if types[id].speed]
        way = self.ground.walk(view.base, start) or 2 * distance(view.base, start)
        return max(way - self.rules.near, way / 2) * len(speeds) / (sum(speeds) or 1)

    def _start_of(self, rival: Faction) -> Counter[str]:
        types, first = self.rules.types, Counter(dict(sorted(self.memory.first_types.items())))
        starts = next((r.starts for r in self.rules.catalogue.races if r.id == rival.race), None)
        if starts is None or rival.race == self.view.faction.race:
            return first
        ours, theirs = (Counter(types[id].role for id in ids) for ids in (first.elements(), starts))
        return Counter(
            {id: max(ours[types[id].role] // theirs[types[id].role], 1) for id in starts}
        )

    def _side_of(self, rival: Faction) -> Side:
        """What it has not seen, it takes to be as at the start."""
        rules, view, foresight = self.rules, self.view, self.foresight
        have = Counter(
            [e.type for e in view.known if e.faction == rival.id and progress_of(e) >= 1]
        )
        if rival.id in self.state.record(Intel).unseen:
            blind = rules.buildings.isdisjoint(have)
            for id, count in self._start_of(rival).items():
                have[id] += count * (blind and id in rules.buildings)
        shown = [need for id in have for need in rules.types[id].requires]
        shown += view.researched if rival.race == view.faction.race else ()
        have.update(sorted({id for id in shown if rules.types[id].role == "research"}))
        outlook = foresight.outlook
        facts = outlook.horizon, rival, have, outlook.worth, (), foresight.flows
        side = Side(rules, view, foresight.prices, *facts)
        side.trains = shortlist(side, rules.soldiers)
        return side

    def _watch(self, faction: Faction) -> None:
        view, outlook, intel = self.view, self.foresight.outlook, self.state.record(Intel)
        side, hidden = self._side_of(faction), intel.unseen.get(faction.id)
        things = [enemy for enemy in view.known if enemy.faction == faction.id]
        bought = Counter([thing.type for thing in things]) - self._start_of(faction)
        spent = sum(n * side.prices.of(self.rules.types[id].cost) for id, n in bought.items())
        funds = max(side.prices.of(dict(sorted(self.memory.first_stock.items()))) - spent, 0)
        funds *= max(1 - 2 * view.now / outlook.horizon, 0)
        economy = enemy_economy(side, things, hidden or {}, funds, self.foresight.economy.trickle)
        economy.staff = economy.workers + economy.helpers
        futures = [play(economy, course, outlook.horizon) for course in _all_out(side, economy)]
        strengths, soldiers = [f.strength for f in futures], [f.soldiers for f in futures]
        earlier, killed = outlook.rivals.get(faction.id), sum(intel.killed.values())
        seen_at = earlier.seen_at if earlier else view.now
        unchanged = earlier and (earlier.killed, True) == (
            killed,
            seen_at <= earlier.strength.start,
        )
        if earlier and unchanged and view.now - seen_at < STALE * outlook.horizon:
            strengths.append(earlier.strength)
            soldiers.append(earlier.soldiers)
        facts = round(self._walk(faction, side), 6), seen_at, killed
        outlook.rivals[faction.id] = Rival(_most(strengths), _most(soldiers), *facts)


def _turn(outlook: Outlook) -> int | None:
    outlook.thinks += 1
    every = min(ceil(outlook.horizon / SECONDS_A_TURN), MOST_THINKS_A_TURN)
    if outlook.thinks > FIRST_TURNS and outlook.thinks % every:
        return None
    outlook.turn, outlook.askers = (outlook.turn + 1) % max(outlook.askers, 1), 0
    return outlook.turn


def _all_out(side: Side, economy: Economy) -> Iterator[Course]:
    """With its workers; with what it has; with one more producer; and that after more workers."""
    rate = 0.0
    for hire in economy.hires[:1]:
        rate = side.have.get(hire.maker, 0) / hire.seconds
        if hire.strength:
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
