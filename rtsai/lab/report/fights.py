"""The fights of a match, pieced together from the hits that the host reports."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from attrs import define, field, frozen

from rtsai.core.geometry import distance, within
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit

LULL_SECONDS = 10
"""A fight is over when nobody has been hit in it for this long."""
OPENING_SECONDS = 6
"""Whoever arrives within this time of the first hit was there from the start."""
REACH = 1.5
"""How far a fight extends from its latest hit, in the catalogue's `near`."""


def price_of(counts: Mapping[str, int], rules: Rules) -> float:
    return sum(n * sum(rules.types[id].cost.values()) for id, n in counts.items())


def listed(entities: Iterable[Entity]) -> str:
    """`3 archer, 1 knight`. A type's id is a name, and gets no plural."""
    counts = Counter(entity.type for entity in entities).most_common()
    return ", ".join(f"{count} {type}" for type, count in counts) or "nothing"


@frozen
class Death:
    at: float
    victim: Entity


@frozen
class Side:
    """A fight as one faction had it. Its allies count as its own."""

    fight: "Fight"
    faction: str
    team: Collection[str]

    def ours(self, entities: Iterable[Entity]) -> list[Entity]:
        return [entity for entity in entities if entity.faction in self.team]

    def theirs(self, entities: Iterable[Entity]) -> list[Entity]:
        return [entity for entity in entities if entity.faction not in self.team]

    @property
    def lost(self) -> list[Entity]:
        return self.ours(death.victim for death in self.fight.deaths)

    @property
    def killed(self) -> list[Entity]:
        return self.theirs(death.victim for death in self.fight.deaths)

    def gain(self, rules: Rules) -> float:
        """The price of what was killed, less that of what was lost."""
        killed, lost = (Counter(e.type for e in dead) for dead in (self.killed, self.lost))
        return price_of(killed, rules) - price_of(lost, rules)


@define
class Fight:
    first: Hit
    last: Hit
    opening: list[Entity] = field(factory=list)
    """Those who were there from the start."""
    present: dict[int, Entity] = field(factory=dict)
    """All who were ever there, each as it arrived."""
    deaths: list[Death] = field(factory=list)

    def side_of(self, faction: str, team: Collection[str]) -> Side | None:
        """None if the faction was not there, or if nobody died."""
        there = any(entity.faction == faction for entity in self.present.values())
        return Side(self, faction, team) if there and self.deaths else None


class FightLog:
    def __init__(self, near: float) -> None:
        self.fights: list[Fight] = []
        self._reach = REACH * near
        self._open: list[Fight] = []
        self._before: Mapping[int, Entity] = {}

    def add(self, at: float, entities: Mapping[int, Entity], hits: Iterable[Hit]) -> None:
        """Add a frame, with the hits since the one before. Who was hit and is gone has died."""
        self._open = [fight for fight in self._open if at - fight.last.at < LULL_SECONDS]
        for hit in {hit.target: hit for hit in hits}.values():
            fight = self._fight_at(hit)
            if hit.target in self._before and hit.target not in entities:
                fight.deaths.append(Death(hit.at, self._before[hit.target]))
        for fight in self._open:
            for entity in within(self._before.values(), self._reach, fight.last):
                if entity.id not in fight.present and at - fight.first.at <= OPENING_SECONDS:
                    fight.opening.append(entity)
                fight.present.setdefault(entity.id, entity)
        self._before = entities

    def _fight_at(self, hit: Hit) -> Fight:
        fight = next((f for f in self._open if distance(f.last, hit) <= self._reach), None)
        if fight is None:
            self._open.append(fight := Fight(hit, hit))
            self.fights.append(fight)
        fight.last = hit
        return fight
