"""Who would win a fight, and with how much left.

The two sides are put on a line, in groups of one type. Each group walks until it can hit the
nearest enemy group, and then hits it. The cost depends on the types, and not on the numbers.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import ceil, hypot, inf, sqrt
from operator import itemgetter
from typing import NamedTuple, Protocol

from rtsai.core.geometry import Spot, centre, distance, nearest
from rtsai.skirmish.host.rules import PLAIN, Figures, Rules

CERTAIN = 100.0
"""The odds of a side that loses nothing."""
SLICES = 3
"""One step of a prediction takes at most one part in this many from a group's health."""
MOST_STEPS = 80
SPREAD = 0.7
"""1 would be perfect focus of fire, and 0 that all fall at the same moment."""
DEPTH = 0.7
"""The share of its spare range over which a group spreads its fire, beyond the nearest enemy."""
WALK_CELLS = 2
"""How far a melee unit walks between two victims."""
FIGHT_SECONDS = 12
"""A spell that takes longer than this to be ready again is taken to be cast once in a fight."""
MOST_HEALED = 0.75
"""The share of the damage that healers can undo, since some falls on units that die at once."""
BANDS = 4
"""Units of one type form this many groups at most, by their distance from the enemy."""
MANY = 30
"""A larger side has half as many, since each group more costs the prediction several steps."""


class Fighter(Spot, Protocol):
    """An entity, in sight or remembered."""

    @property
    def type(self) -> str: ...

    @property
    def health(self) -> float: ...


class Group(NamedTuple):
    type: str
    units: float
    health: float = 1.0
    """The mean fraction of their hit points that is left."""
    back: float = 0.0
    """How far behind its side's front it stands."""


Side = tuple[Group, ...]


class Edge(NamedTuple):
    """What counts in a fight, besides those who fight it."""

    ours: Figures = PLAIN
    theirs: Figures = PLAIN
    detected: bool = False
    """Whether their hidden units can be hit even if we bring no detector."""


EVEN = Edge()


class Outcome(NamedTuple):
    """The share of each side's fighting power that is left when the fight ends."""

    ours: float
    theirs: float

    @property
    def odds(self) -> float:
        """Above 1 for a win. At 2, it is as if twice as many of the same units fought them."""
        dealt, taken = 1 - self.theirs**2, 1 - self.ours**2  # Lanchester's square law.
        if taken <= 0:
            return CERTAIN if dealt > 0 else 1.0
        return min(sqrt(max(dealt, 0) / taken), CERTAIN)


def outcome(
    rules: Rules, ours: Iterable[Fighter], theirs: Iterable[Fighter], edge: Edge = EVEN
) -> Outcome:
    """If they went for each other from where they stand. Those far off arrive late."""
    combatants, cell = rules.combatants, rules.catalogue.cell
    ours, theirs = ([each for each in side if each.type in combatants] for side in (ours, theirs))
    if not (ours and theirs):
        return Outcome(float(bool(ours)), float(bool(theirs)))
    our_first = nearest(ours, centre(theirs)) or ours[0]
    their_first = nearest(theirs, our_first) or theirs[0]
    gap = distance(our_first, their_first)
    sides = _lined_up(rules, ours, their_first, gap), _lined_up(rules, theirs, our_first, gap)
    return _play_out(rules, *sides, cell * round(min(gap, _out_of_range(rules)) / cell), edge)


def outcome_in_the_open(
    rules: Rules, ours: Mapping[str, float], theirs: Mapping[str, float], *, edge: Edge = EVEN
) -> Outcome:
    """If so many of each type met, each side together."""
    sides = (
        tuple(Group(id, round(n, 1)) for id, n in sorted(army.items()) if id in rules.combatants)
        for army in (ours, theirs)
    )
    return _play_out(rules, *sides, _out_of_range(rules), edge)


def tally(fighters: Iterable[Fighter]) -> dict[str, float]:
    """An army by type. One unit at a quarter of its health is worth half of a fresh one."""
    army: dict[str, float] = defaultdict(float)
    for fighter in fighters:
        army[fighter.type] += sqrt(max(fighter.health, 0.01))
    return army


def _out_of_range(rules: Rules) -> float:
    return rules.longest_range + rules.near / 4


def _lined_up(rules: Rules, side: Sequence[Fighter], foe: Spot, gap: float) -> Side:
    x, z, cell = foe.x, foe.z, rules.catalogue.cell
    backs = [max(hypot(each.x - x, each.z - z) - gap, 0) for each in side]
    band = max(rules.near / 2, max(backs) / (BANDS if len(side) <= MANY else BANDS / 2) + cell)
    sums: dict[tuple[str, float], list[float]] = {}
    for each, back in zip(side, backs, strict=True):
        total = sums.setdefault((each.type, back // band), [0, 0.0, 0.0])
        total[0] += 1
        total[1] += each.health
        total[2] += back
    return tuple(
        Group(type, n, max(round(health / n, 2), 0.01), cell * round(back / n / cell))
        for (type, _), (n, health, back) in sorted(sums.items())
    )


@lru_cache(256)  # Armies change slowly, so most questions have been asked before.
def _play_out(rules: Rules, ours: Side, theirs: Side, gap: float, edge: Edge) -> Outcome:
    west = [_Body(rules, group, -group.back, edge.ours) for group in ours if group.units]
    east = [_Body(rules, group, gap + group.back, edge.theirs) for group in theirs if group.units]
    for body in east if edge.detected else ():
        body.hidden = False
    for side, foes in ((west, east), (east, west)):
        for body in side:
            body.learn(rules, foes, side)
    bodies = [body for body in west + east if body.life > 0]
    healed = [side for side in (west, east) if any(body.healing for body in side)]
    for _ in range(MOST_STEPS):
        for body in bodies:
            body.harm = 0.0
            # A hurt unit hits as hard as a fresh one.
            body.standing = min(body.count * (body.life / body.whole) ** SPREAD + 0.5, body.count)
        for body in bodies:
            body.act()
        for side in healed:
            _heal(side)
        seconds = min(map(_Body.next_change, bodies), default=inf)
        if seconds == inf:
            break
        for body in bodies:
            body.at += body.velocity * seconds
            body.life -= body.harm * seconds
        if any(body.life <= 0 for body in bodies):
            bodies = [body for body in bodies if body.life > 0]
            for body in bodies:
                body.choose_prey()
    return Outcome(_left(west), _left(east))


class _Body:
    """A group during a prediction."""

    def __init__(self, rules: Rules, group: Group, at: float, figures: Figures) -> None:
        kind = rules.types[group.type]
        self.hp, self.force = kind.hp * figures.toughness[kind.id], figures.damage[kind.id]
        self.hidden, self.detects, self.min_range = (
            kind.hidden,
            kind.detects,
            kind.min_range - rules.catalogue.cell,
        )
        self.type, self.count, self.at = group.type, group.units, at
        self.life = self.whole = group.units * group.health * self.hp
        self.healing, self.slack = rules.healing[group.type], rules.catalogue.cell
        spells = rules.spells[group.type]
        self.blasts = [
            (a.amount / min(max(a.cooldown, 1), FIGHT_SECONDS), a.radius) for a in spells
        ]
        """The damage a second of each of its spells, with its radius."""
        blasts = sum(dps * self._covers(radius) for dps, radius in self.blasts)
        force = kind.dps * self.force + self.healing + blasts
        self.power = group.units * sqrt(group.health * self.hp * force)
        mending = (a for a in kind.abilities if a.effect == "heal" and not kind.dps)
        blind = max(kind.range - (kind.sight or inf), 0)
        self.range = max([rules.reach(group.type) - blind, *(a.range for a in (*spells, *mending))])
        self.speed, self.splash, self.reload = kind.speed, kind.splash, kind.reload
        self.head_start = kind.reload / 2
        """The first hit comes at once, which is worth this many seconds of steady damage."""
        self.velocity = self.harm = self.gap = 0.0
        self.standing = group.units
        """How many still fight."""
        self.chased: _Body | None = None
        self.foes: list[tuple[_Body, float]] = []
        self.prey = self.foes
        self.detectors: list[_Body] = []

    def learn(self, rules: Rules, foes: list["_Body"], side: list["_Body"]) -> None:
        """Work out its damage to each. A melee unit walks from one victim to the next."""
        melee, reload = self.speed and "ranged" not in rules.tags(self.type), self.reload
        self.detectors = [friend for friend in side if friend.detects]
        walk = WALK_CELLS * self.slack / self.speed if melee else 0
        for foe in foes:
            dps, hp = rules.improved_damage(self.type, foe.type, self.force), foe.hp
            if dps and reload:  # What the last hit takes beyond the victim's life is wasted.
                dps = hp / ceil(hp / dps / reload) / reload
            dps = dps and dps * hp / (hp + dps * walk)
            if self.splash or self.blasts:
                crowd = max(foe.count / 2, 1)  # It thins out as the fight goes on.
                blows = [(dps, self.splash), *self.blasts]
                dps = sum(each * min(self._covers(radius), crowd) for each, radius in blows)
            self.foes.append((foe, dps))
        self.choose_prey()

    def choose_prey(self) -> None:
        alive = [each for each in self.foes if each[0].life > 0]
        if not any(friend.life > 0 for friend in self.detectors):
            alive = [each for each in alive if not each[0].hidden]
        self.prey = [each for each in alive if each[1]] or alive

    def _covers(self, radius: float) -> float:
        """How many units of a crowd a blast touches."""
        return 1 + 2 * (radius / self.slack) ** 2

    def act(self) -> None:
        """Hit the nearest groups, or walk towards them."""
        at, self.velocity, self.chased = self.at, 0.0, None
        away, first = inf, None
        for foe, _ in self.prey:
            if self.min_range <= (far := abs(foe.at - at)) < away:
                away, first = far, foe
        firing = self.standing
        if first is None and self.prey:  # All are too close, but not to every one of a group.
            away, first = min(((abs(f.at - at), f) for f, _ in self.prey), key=itemgetter(0))
            firing = max(firing - sqrt(firing), 0) / 2
        if first is None:
            return
        if away > self.range + self.slack / 4:
            self.velocity = self.speed if first.at > at else -self.speed
            self.chased, self.gap = first, away - self.range
            return
        reach = away + self.slack + DEPTH * max(self.range - away, 0)
        front = [each for each in self.prey if away <= abs(each[0].at - at) < reach]
        share = firing / sum([foe.standing for foe, _ in front])
        for foe, dps in front:
            foe.harm += (harm := dps * foe.standing * share)
            foe.life -= harm * self.head_start
        self.head_start = 0

    def next_change(self) -> float:
        """The time until it has lost a slice of its health, or has come into range."""
        seconds = inf
        if self.harm:
            seconds = min(self.whole / SLICES, max(self.life, 0) * 1.001) / self.harm
        if foe := self.chased:
            closing = (self.velocity - foe.velocity) * (1 if foe.at > self.at else -1)
            if closing > 0:
                seconds = min(seconds, self.gap / closing)
        return seconds


def _heal(side: list[_Body]) -> None:
    """Take what the healers restore off the harm that the side suffers."""
    if harm := sum(body.harm for body in side):
        healing = sum(body.healing * body.standing for body in side if body.life > 0)
        for body in side:
            body.harm *= 1 - min(healing / harm, MOST_HEALED)


def _left(side: list[_Body]) -> float:
    """A side with no power has nothing left."""
    left = sum(body.power * body.life / body.whole for body in side if body.life > 0)
    return left and left / sum(body.power for body in side)
