"""The fights of a match, pieced together from the hits that the host reports."""

from collections import Counter
from collections.abc import Iterable, Mapping

from attrs import define, field

from rtsai.core.geometry import distance, nearest, within
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit

LULL_SECONDS = 10
"""A fight is over when nobody has been hit in it for this long."""
OPENING_SECONDS = 6
"""Whoever arrives within this time of a faction's first blow was there from its start."""
REACH = 1.5
"""How far a fight extends from its latest hit, in the catalogue's `near`."""


def price_of(counts: Mapping[str, int], rules: Rules) -> float:
    return sum(n * sum(rules.types[id].cost.values()) for id, n in counts.items())


def listed(entities: Iterable[Entity]) -> str:
    """`3 archer, 1 knight`. A type's id is a name, and gets no plural."""
    counts = Counter(entity.type for entity in entities).most_common()
    return ", ".join(f"{count} {type}" for type, count in counts) or "nothing"


@define
class Side:
    """A fight as one faction had it, from the first blow that it gave or took to the last."""

    faction: str
    start: float
    end: float
    foes: set[str] = field(factory=set)
    """The factions that it hit, or was hit by."""
    allies: list["Side"] = field(factory=list, repr=False, eq=False)
    opening: list[Entity] = field(factory=list)
    """Those of any faction who were there from the start."""
    present: dict[int, Entity] = field(factory=dict)
    """All who were ever there, each as it arrived."""
    lost: list[Entity] = field(factory=list)
    killed: list[Entity] = field(factory=list)
    """The enemies to whom it gave the last blow."""
    landed: bool = False
    """Whether a transport had carried any that it lost."""

    def own(self, entities: Iterable[Entity]) -> list[Entity]:
        return [entity for entity in entities if entity.faction == self.faction]

    def helpers(self, entities: Iterable[Entity]) -> list[Entity]:
        allies = {ally.faction for ally in self.allies}
        return [entity for entity in entities if entity.faction in allies]

    def theirs(self, entities: Iterable[Entity]) -> list[Entity]:
        return [entity for entity in entities if entity.faction in self.foes]

    def gain(self, rules: Rules) -> float:
        """The price of what it killed, less that of what it lost."""
        killed, lost = (Counter(e.type for e in dead) for dead in (self.killed, self.lost))
        return price_of(killed, rules) - price_of(lost, rules)

    def is_defeat(self, rules: Rules) -> bool:
        """To take the losses in a fight that its team wins is no defeat."""
        gain = self.gain(rules)
        return gain < 0 and gain + sum(ally.gain(rules) for ally in self.allies) < 0


@define
class _Fight:
    last: Hit
    sides: dict[str, Side] = field(factory=dict)


class FightLog:
    def __init__(self, rules: Rules, teams: Mapping[str, int]) -> None:
        self._rules, self._teams, self._reach = rules, teams, REACH * rules.near
        self._sides: list[Side] = []
        self._open: list[_Fight] = []
        self._before: Mapping[int, Entity] = {}
        self._carried: set[int] = set()

    def of(self, faction: str) -> list[Side]:
        """The fights in which it lost or killed anything."""
        return [s for s in self._sides if s.faction == faction and (s.lost or s.killed)]

    def add(self, at: float, entities: Mapping[int, Entity], hits: Iterable[Hit]) -> None:
        """Add a frame, with the hits since the one before. Who was hit and is gone has died."""
        self._open = [fight for fight in self._open if at - fight.last.at < LULL_SECONDS]
        last_blows: dict[int, tuple[Side, Side | None]] = {}
        for hit in hits:
            fight, by = self._fight_at(hit), self._attacker(hit, entities)
            victim, attacker = self._side(fight, hit.faction), None
            if by and not self._are_allies(by.faction, hit.faction):
                attacker = self._side(fight, by.faction)
                victim.foes.add(attacker.faction)
                attacker.foes.add(victim.faction)
            last_blows[hit.target] = victim, attacker
        for id, (victim, attacker) in last_blows.items():
            if id in self._before and id not in entities:
                victim.lost.append(self._before[id])
                victim.landed |= id in self._carried
                if attacker:
                    attacker.killed.append(self._before[id])
        for fight in self._open:
            there = within(self._before.values(), self._reach, fight.last)
            for side in (side for side in fight.sides.values() if at - side.end < LULL_SECONDS):
                arrivals = [entity for entity in there if entity.id not in side.present]
                side.present.update((entity.id, entity) for entity in arrivals)
                if at - side.start <= OPENING_SECONDS:
                    side.opening += arrivals
        self._before = entities
        for id, entity in entities.items():
            carrier = None if entity.aboard is None else entities.get(entity.aboard)
            if carrier and carrier.type not in self._rules.buildings:
                self._carried.add(id)

    def _attacker(self, hit: Hit, entities: Mapping[int, Entity]) -> Entity | None:
        """If the victim could not tell, it is taken to be the nearest enemy that can hurt it."""
        if hit.attacker is not None:
            return self._before.get(hit.attacker) or entities.get(hit.attacker)
        enemies = (e for e in self._before.values() if not self._are_allies(e.faction, hit.faction))
        return nearest([e for e in enemies if self._rules.damage(e.type, hit.type)], hit)

    def _are_allies(self, one: str, other: str) -> bool:
        return self._teams.get(one, one) == self._teams.get(other, other)

    def _fight_at(self, hit: Hit) -> _Fight:
        fight = next((f for f in self._open if distance(f.last, hit) <= self._reach), None)
        if fight is None:
            self._open.append(fight := _Fight(hit))
        fight.last = hit
        return fight

    def _side(self, fight: _Fight, faction: str) -> Side:
        """That of a faction which has a part in the fight's last hit."""
        if faction not in fight.sides:
            side = Side(faction, fight.last.at, fight.last.at)
            side.allies = [s for s in fight.sides.values() if self._are_allies(s.faction, faction)]
            for ally in side.allies:
                ally.allies.append(side)
            fight.sides[faction] = side
            self._sides.append(side)
        fight.sides[faction].end = fight.last.at
        return fight.sides[faction]
