"""A unit with enemies close by: whom to strike, and whether to step, wait or carry on."""

from rtsai.hosts.microrts.duels import WORTH, Stance, duel, harm
from rtsai.hosts.microrts.grid import HORIZON, each
from rtsai.hosts.microrts.rules import BLOW_CYCLES, HARVEST_CYCLES, RETURN_CYCLES
from rtsai.hosts.microrts.turn import Turn
from rtsai.hosts.microrts.world import Action, Unit, Verb

CONTACT_STEPS = 6
"""An enemy further off than this has no bearing on a unit's next action."""
FRIEND_STEPS = 3
"""Friends this close would join a fight."""
DRIVE = 0.1
"""The worth of carrying on with the order, in the units of `WORTH`."""
STRAYING = 0.5
"""What a step the wrong way costs, as a share of that."""
HOMING = 0.0
WORK_DRIVE = 0.3
WORK_ZEAL = 0.5
"""How much a kill counts for a unit with work to do."""
LEAST_CAUTION, MOST_CAUTION = 1.1, 1.4
"""The least and the most that a loss counts against a gain, as the odds about the unit change."""
EVEN_CAUTION = 1.0
HOME_CAUTION = 0.7
"""What is left of that caution when an enemy is at one of our buildings."""
WORKER_CAUTION = 1.0
PATIENCE_CYCLES = 100
"""A unit held up for this long minds its losses half as much."""
CROWDING = 0.5
"""How much the threats after the worst one count."""
MOST_LOSS = 9.0
AID_BLOWS = 2.0
SUPPORT = 0.3
"""The share of a loss that is spared when friends have the enemy, or the cell, in range."""
BUILDER_WORTH = 3.0
"""How many workers a builder is worth, since its site goes with it."""
LEAD_CYCLES = 20
"""Being ready earlier than this before an enemy makes no further difference."""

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
            worth = WORTH.get(enemy.kind.name, 1.0) / blows
            rank = (enemy.id == unit.target and not armed, worth, -enemy.free_at)
            if best is None or rank > best_rank:
                best, best_rank = enemy, rank
    return Action(Verb.ATTACK, best.cell) if best else None


def weigh(turn: Turn, unit: Unit, planned: Action | None, way: int) -> Action | None:
    """The planned action, a step or a wait (None): whichever promises most against those near."""
    grid, here = turn.grid, unit.cell
    zone = grid.zone(here, CONTACT_STEPS)
    foes = [
        (foe, hp, grid.reach(foe.dest, foe.kind.range), _stance(turn, unit, foe))
        for foe in turn.threats
        if zone >> foe.dest & 1 and (hp := turn.hp_left.get(foe, foe.hp)) > 0
    ]
    exposed = 0
    for foe, _, reach, _ in foes:
        exposed |= reach[HORIZON] if foe.kind.range >= unit.kind.range else zone
    if not exposed >> here & 1:
        return planned

    working = unit.order in ("gather", "build")
    drive, zeal = (WORK_DRIVE, WORK_ZEAL) if working else (DRIVE, 1.0)
    near = grid.zone(here, FRIEND_STEPS)
    friends = [u for u in turn.own.values() if u.kind.damage and near >> u.dest & 1]
    caution = _caution(unit, friends, foes)
    if any(turn.home >> foe.dest & 1 for foe, *_ in foes):
        caution *= HOME_CAUTION
    cover = [
        (grid.reach(u.dest, u.kind.range)[0], u.kind.damage)
        for u in friends
        if u is not unit and u.free_at - turn.now < LEAD_CYCLES
    ]
    options: list[tuple[Action | None, int, int, float]] = [(None, here, 0, 0.0)]
    if planned and planned.verb is not Verb.MOVE:
        options.append((planned, here, _CYCLES.get(planned.verb, LEAD_CYCLES), drive))
    for cell in each(grid.spread(1 << here) & turn.vacant):
        bonus = drive if way >> cell & 1 else -drive * STRAYING
        if HOMING and not way >> cell & 1:
            bonus += HOMING * sum(
                grid.distance(here, u.dest) - grid.distance(cell, u.dest)
                for u in friends
                if u is not unit
            )
        if planned and planned.cell == cell:
            bonus = drive * 1.1
        options.append((Action(Verb.MOVE, cell), cell, unit.kind.step, bonus))

    best, best_score = None, float("-inf")
    for action, cell, cycles, bonus in options:
        gain, loss = _prospect(turn, unit, cell, cycles, foes, cover)
        score = zeal * gain - caution * loss + bonus
        if score > best_score:
            best, best_score = action, score
    if best is None and any(stance != "standing" for *_, stance in foes):
        unit.wake = turn.now + 1
    return best


Foe = tuple[Unit, int, tuple[int, ...], Stance]


def _stance(turn: Turn, unit: Unit, foe: Unit) -> Stance:
    victim = foe.action and foe.action.verb is Verb.ATTACK and turn.world.at.get(foe.action.cell)
    if victim and not victim.kind.step:
        return "striking"
    if foe.last == foe.dest or turn.now > foe.free_at:
        return "standing"
    distance = turn.grid.distance
    return "coming" if distance(foe.dest, unit.cell) < distance(foe.last, unit.cell) else "going"


def _caution(unit: Unit, friends: list[Unit], foes: list[Foe]) -> float:
    ours = sum(harm(friend.kind, friend.hp, friend.hp) for friend in friends)
    theirs = sum(harm(foe.kind, hp, hp) for foe, hp, _, _ in foes)
    caution = min(max(EVEN_CAUTION * theirs / ours, LEAST_CAUTION), MOST_CAUTION)
    caution *= WORKER_CAUTION if unit.kind.role == "worker" else 1
    return caution * PATIENCE_CYCLES / (PATIENCE_CYCLES + unit.stalled)


def _prospect(
    turn: Turn, unit: Unit, cell: int, cycles: int, foes: list[Foe], cover: list[tuple[int, int]]
) -> tuple[float, float]:
    """The gain and the loss to expect from being on `cell`, and ready, in so many cycles."""
    kind, now = unit.kind, turn.now
    own_reach = turn.grid.reach(cell, kind.range)
    # A blow begun in the last cycles of a step finds the cell empty.
    open_until = now + cycles - (BLOW_CYCLES if cell != unit.cell else 0)
    best_gain = worst_loss = all_loss = 0.0
    damage = 0
    for foe, hp, reach, stance in foes:
        free_at = max(foe.free_at, now)
        if free_at + _steps(reach, unit.cell) * foe.kind.step < open_until:
            damage += foe.kind.damage
        steps, their_steps = _steps(own_reach, foe.dest), _steps(reach, cell)
        if steps < HORIZON or their_steps < HORIZON:
            lead = min(free_at - now - cycles, LEAD_CYCLES)
            passing = foe.dest != foe.cell and bool(own_reach[0] >> foe.cell & 1)
            aid = sum(blow for covered, blow in cover if covered & (1 << foe.dest | 1 << cell))
            left = max(1, hp - int(AID_BLOWS * aid / len(foes) ** 0.5))
            gain, loss = duel(
                kind, unit.hp, foe.kind, left, steps, their_steps, lead, stance, passing
            )
            gain *= (hp + 1) / (left + 1)
            if foe.action and foe.action.kind:
                gain *= BUILDER_WORTH
            loss *= 1 - SUPPORT * min(1, aid / hp)
            best_gain, worst_loss = max(best_gain, gain), max(worst_loss, loss)
            all_loss += loss
    if damage >= unit.hp:
        best_gain = 0.0
    loss = worst_loss + CROWDING * (all_loss - worst_loss)
    loss += harm(kind, unit.hp, damage) if damage else 0.0
    return best_gain, min(loss, MOST_LOSS * harm(kind, unit.hp, unit.hp))


def _steps(reach: tuple[int, ...], cell: int) -> int:
    for steps, cells in enumerate(reach):
        if cells >> cell & 1:
            return steps
    return len(reach)
