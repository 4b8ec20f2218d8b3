"""A unit with enemies close by: whom to strike, and whether to step, wait or carry on."""

from typing import NamedTuple

from rtsai.hosts.microrts.duels import Stance, duel, harm, worth
from rtsai.hosts.microrts.grid import HORIZON, each
from rtsai.hosts.microrts.rules import BLOW_CYCLES, HARVEST_CYCLES, RETURN_CYCLES
from rtsai.hosts.microrts.turn import Turn
from rtsai.hosts.microrts.world import Action, Unit, Verb

CONTACT_STEPS = 6
"""An enemy further off than this has no bearing on a unit's next action."""
FRIEND_STEPS = 3
"""Friends this close would join a fight."""
LEAD_CYCLES = 20
"""Being ready earlier than this before an enemy makes no further difference."""

DRIVE, WORK_DRIVE = 0.1, 0.3
"""The worth of carrying on with an order to fight or to work, in minerals."""
PLANNED, STRAYING = 1.1, -0.5
"""The share of that which goes to the very step that was planned, and to one the wrong way."""
WORK_ZEAL = 0.5
"""How much a kill counts for a unit with work to do."""
BUILDER_WORTH = 3.0
"""How many workers a builder is worth, since its site goes with it."""

LEAST_CAUTION, MOST_CAUTION = 1.1, 1.4
"""What a loss counts against a gain, by the odds. Over 1, it waits for better than a trade."""
HOME_CAUTION = 0.7
"""What is left of that caution when an enemy is at one of our buildings."""
PATIENCE_CYCLES = 100
"""A unit held up for this long minds its losses half as much."""
CROWDING = 0.5
"""How much the threats after the worst one count."""
AID_BLOWS = 2
"""The blows that a friend lands on a lone enemy, if it has that enemy or our cell in range."""
AID_SPARES = 0.3
"""The share of a loss that such friends spare."""

_CYCLES = {Verb.HARVEST: HARVEST_CYCLES, Verb.RETURN: RETURN_CYCLES, Verb.ATTACK: BLOW_CYCLES}


def strike(turn: Turn, unit: Unit, armed: bool) -> Action | None:
    """The best blow that will land and is still needed, among armed enemies or buildings."""
    in_range = turn.grid.reach(unit.cell, unit.kind.range)[0]
    best, best_rank = None, (False, 0.0, 0)
    for enemy, hp in turn.hp_left.items():
        if in_range >> enemy.cell & 1 and hp > 0 and bool(enemy.kind.damage) == armed:
            if not turn.stays_put(enemy):
                continue
            blows = -(-hp // unit.kind.damage)
            gain = (worth(enemy.kind) if armed else 1) / blows
            rank = (enemy.id == unit.target and not armed, gain, -enemy.free_at)
            if best is None or rank > best_rank:
                best, best_rank = enemy, rank
    return Action(Verb.ATTACK, best.cell) if best else None


class Foe(NamedTuple):
    unit: Unit
    hp: int
    """What it will have left after our blows under way."""
    reach: tuple[int, ...]
    stance: Stance


class Contact:
    """One unit, and the enemies and friends about it."""

    def __init__(self, turn: Turn, unit: Unit) -> None:
        self.turn, self.unit = turn, unit
        grid = turn.grid
        zone, near = grid.zone(unit.cell, CONTACT_STEPS), grid.zone(unit.cell, FRIEND_STEPS)
        self.foes = [
            Foe(foe, hp, grid.reach(foe.dest, foe.kind.range), self._stance(foe))
            for foe in turn.threats
            if zone >> foe.dest & 1 and (hp := turn.hp_left.get(foe, foe.hp)) > 0
        ]
        self.friends = [u for u in turn.own.values() if u.kind.damage and near >> u.dest & 1]
        self.cover = [
            (grid.reach(friend.dest, friend.kind.range)[0], friend.kind.damage)
            for friend in self.friends
            if friend is not unit and friend.free_at - turn.now < LEAD_CYCLES
        ]

    def choose(self, planned: Action | None, way: int) -> Action | None:
        """The planned action, a step or a wait (None): whichever promises most."""
        turn, unit, here = self.turn, self.unit, self.unit.cell
        if not any(
            foe.unit.kind.range < unit.kind.range or foe.reach[HORIZON] >> here & 1
            for foe in self.foes
        ):
            return planned
        drive, zeal = (WORK_DRIVE, WORK_ZEAL) if unit.order in ("gather", "build") else (DRIVE, 1)
        caution = self._caution()

        def promise(cell: int, cycles: int, progress: float) -> float:
            gain, loss = self._prospect(cell, cycles)
            return zeal * gain - caution * loss + drive * progress

        options: dict[Action | None, float] = {None: promise(here, 0, 0)}
        if planned and planned.verb is not Verb.MOVE:
            options[planned] = promise(here, _CYCLES.get(planned.verb, LEAD_CYCLES), 1)
        for cell in each(turn.grid.spread(1 << here) & turn.vacant):
            progress = 1 if way >> cell & 1 else STRAYING
            if planned and planned.cell == cell:
                progress = PLANNED
            options[Action(Verb.MOVE, cell)] = promise(cell, unit.kind.step, progress)
        best = max(options, key=options.__getitem__)
        if best is None and any(foe.stance != "standing" for foe in self.foes):
            unit.wake = turn.now + 1  # The time for an ambush lasts a few cycles only.
        return best

    def _stance(self, foe: Unit) -> Stance:
        turn, here = self.turn, self.unit.cell
        if foe.action and foe.action.verb is Verb.ATTACK:
            victim = turn.world.at.get(foe.action.cell)
            return "striking" if victim and not victim.kind.step else "standing"
        if foe.last == foe.dest or turn.now > foe.free_at:
            return "standing"
        closer = turn.grid.distance(foe.dest, here) < turn.grid.distance(foe.last, here)
        return "coming" if closer else "going"

    def _caution(self) -> float:
        ours = sum(harm(friend.kind, friend.hp, friend.hp) for friend in self.friends)
        theirs = sum(harm(foe.unit.kind, foe.hp, foe.hp) for foe in self.foes)
        caution = min(max(theirs / ours, LEAST_CAUTION), MOST_CAUTION)
        caution *= PATIENCE_CYCLES / (PATIENCE_CYCLES + self.unit.stalled)
        at_home = any(self.turn.home >> foe.unit.dest & 1 for foe in self.foes)
        return caution * HOME_CAUTION if at_home else caution

    def _prospect(self, cell: int, cycles: int) -> tuple[float, float]:
        """The gain and the loss to expect from being on `cell`, and ready, in so many cycles."""
        unit, now = self.unit, self.turn.now
        reach = self.turn.grid.reach(cell, unit.kind.range)
        gains, losses = zip(*(self._duel(f, cell, reach, cycles) for f in self.foes), strict=True)
        loss = max(losses) + CROWDING * (sum(losses) - max(losses))
        # A blow begun in the last cycles of a step finds the cell empty.
        open_until = now + cycles - (BLOW_CYCLES if cell != unit.cell else 0)
        meanwhile = sum(
            foe.kind.damage
            for foe, _, its_reach, _ in self.foes
            if max(foe.free_at, now) + _steps(its_reach, unit.cell) * foe.kind.step < open_until
        )
        return max(gains) if meanwhile < unit.hp else 0, loss + harm(unit.kind, unit.hp, meanwhile)

    def _duel(
        self, foe: Foe, cell: int, reach: tuple[int, ...], cycles: int
    ) -> tuple[float, float]:
        unit, enemy = self.unit, foe.unit
        steps, their_steps = _steps(reach, enemy.dest), _steps(foe.reach, cell)
        if steps >= HORIZON and their_steps >= HORIZON:
            return 0, 0
        lead = min(max(enemy.free_at - self.turn.now, 0) - cycles, LEAD_CYCLES)
        passing = enemy.dest != enemy.cell and bool(reach[0] >> enemy.cell & 1)
        aid = sum(blow for covered, blow in self.cover if covered & (1 << enemy.dest | 1 << cell))
        left = max(1, foe.hp - int(AID_BLOWS * aid / len(self.foes) ** 0.5))
        gain, loss = duel(
            unit.kind, unit.hp, enemy.kind, left, steps, their_steps, lead, foe.stance, passing
        )
        gain *= (foe.hp + 1) / (left + 1)
        if enemy.action and enemy.action.kind:
            gain *= BUILDER_WORTH
        return gain, loss * (1 - AID_SPARES * min(1, aid / foe.hp))


def _steps(reach: tuple[int, ...], cell: int) -> int:
    for steps, cells in enumerate(reach):
        if cells >> cell & 1:
            return steps
    return len(reach)
