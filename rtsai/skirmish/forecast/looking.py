"""`LookAhead`: how far to look, what each type is worth, and the most that an enemy could have."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, inf

from attrs import Factory, define, evolve

from rtsai.core.blackboard import Blackboard
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.economy.prices import seconds_for
from rtsai.skirmish.forecast.enemies import Enemy, Start
from rtsai.skirmish.forecast.outlook import FORESIGHT, Foresight, Outlook, Rival, Temper
from rtsai.skirmish.forecast.playing import play
from rtsai.skirmish.forecast.sides import TOWER, Side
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
SWAYED = 0.3
"""How far one trial moves a worth. What it expects of the enemy follows, so more would swing."""
FIRST_ROUNDS = 2
"""At the start, it weighs all types this often, since each round changes what it expects."""
TOLD_SECONDS, TOLD_AHEAD = 30, 120
"""How often it tells the game what it expects, and for how far ahead."""


def _age(board: Blackboard) -> float:
    foresight = FORESIGHT(board)
    seen_at = min((rival.seen_at for rival in foresight.rivals), default=inf)
    seen_at = max(seen_at, foresight.outlook.scouted_at)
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
            "The time since it saw or scouted an enemy's base, as a share of its horizon.",
            _age,
        ),
    )
    Settings = Temper
    settings: Temper

    @define
    class Memory:
        start: Start = Factory(Start)
        is_scouting: bool = False
        weighed: int = 0
        tell_at: float = 0.0

    memory: Memory

    def act(self) -> bool:
        view, state, outlook = self.view, self.state, self.state.record(Outlook)
        facts = self.ledger, self.ground, self.settings, self.skill.level, outlook
        first, hidden = outlook.horizon == inf, state.record(Intel).unseen
        self.foresight = Foresight(self.rules, view, state, *facts, None)
        if first:
            self.memory.start = Start(dict(view.stock()), dict(view.done))
            for _ in range(FIRST_ROUNDS):
                self._weigh_types(outlook, every=True)
        self.foresight = foresight = Foresight(self.rules, view, state, *facts, _turn(outlook))
        for id, rival in outlook.rivals.items():
            rival.seen_at = rival.seen_at if id in hidden else view.now
        if foresight.is_my_turn() and not first:
            self._weigh_types(outlook)
        if (foresight.is_my_turn() or first) and view.rivals:
            drawn = {id: rival.strength.start for id, rival in outlook.rivals.items()}
            due = min(view.rivals, key=lambda faction: drawn.get(faction.id, -inf))
            self._enemy(due).watch(outlook.rivals.setdefault(due.id, Rival(seen_at=view.now)))
        scouting = any(squad.kind == "scout" for squad in state.squads)
        if self.memory.is_scouting > scouting:
            outlook.scouted_at = view.now
        self.memory.is_scouting = scouting
        if view.now >= self.memory.tell_at and outlook.thinks > FIRST_TURNS:
            self._tell(outlook)
        return self.succeed("at the worst, {}", outlook.threat or "nobody comes")

    def _enemy(self, faction: Faction) -> Enemy:
        return Enemy(self.foresight, self.memory.start, faction)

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
        enemy = expected(army, [self._enemy(rival).side() for rival in self.view.rivals])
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
            found = weigh(rules, id, enemy, guess, edge)
            share = SWAYED if id in outlook.worth else 1
            outlook.worth[id] = round(guess * (found / guess) ** share if guess else found, 6)
        memory.weighed += WEIGHED_A_TURN
        outlook.trains, outlook.claims = trains, len(side.claims())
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
        seconds += min(
            (self.foresight.walk_to(rival, side) for rival in self.view.rivals), default=0
        )
        return round(HORIZON * max(seconds, 1), 6)


def _turn(outlook: Outlook) -> int | None:
    outlook.thinks += 1
    every = min(ceil(outlook.horizon / SECONDS_A_TURN), MOST_THINKS_A_TURN)
    if outlook.thinks > FIRST_TURNS and outlook.thinks % every:
        return None
    outlook.turn, outlook.askers = (outlook.turn + 1) % max(outlook.askers, 1), 0
    return outlook.turn
