"""Counting what each seat earns, makes, loses and destroys, with the services that any host has."""

from collections import defaultdict

from attrs import Factory, define

from rtsai.core.geometry import distance, nearest
from rtsai.hosts.game import Game
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit

LOOK_SECONDS = 2.0


def _sums() -> dict[str, float]:
    return defaultdict(float)


@define
class Record:
    """One seat's match, by type and by item. It holds counts, so that prices can come later."""

    began: dict[str, float] = Factory(_sums)
    made: dict[str, float] = Factory(_sums)
    first: dict[str, float] = Factory(dict)
    """The match second at which the first one was made."""
    lost: dict[str, float] = Factory(_sums)
    destroyed: dict[str, dict[str, float]] = Factory(lambda: defaultdict(_sums))
    """By attacker and victim. Those that hit a victim share it, by their damage."""
    earned: dict[str, float] = Factory(_sums)
    worked: dict[str, float] = Factory(_sums)
    """The seconds that its gatherers spent on each item."""


class Census:
    """For two seats."""

    def __init__(self, game: Game) -> None:
        self._game, self._rules = game, Rules(game.catalogue())
        self._records = {faction.id: Record() for faction in game.factions()[:2]}
        self._things: dict[int, Entity] = {}
        """What stood finished at the last look."""
        self._counted: set[tuple[int, str]] = set()
        self._blame: dict[int, dict[str, float]] = defaultdict(_sums)
        """The damage that each thing has taken from each type."""
        self._stocks: dict[str, dict[str, float]] = {}
        self._looked: float | None = None
        game.on("combat.damaged", self._hit)

    def look(self) -> None:
        """Call it on every frame."""
        if not self._game.started():
            return
        for faction, record in self._records.items():
            stock = dict(self._game.stock(faction))
            for item, before in self._stocks.get(faction, {}).items():
                record.earned[item] += max(stock.get(item, 0) - before, 0)
            self._stocks[faction] = stock
        if self._looked is None or self._game.clock() >= self._looked + LOOK_SECONDS:
            self._count()

    def close(self) -> tuple[Record, ...]:
        """Each seat's record, up to this moment."""
        self._count()
        return tuple(self._records.values())

    def _count(self) -> None:
        game, now = self._game, self._game.clock()
        things = {e.id: e for each in self._records for e in game.entities(each) if e.progress >= 1}
        for thing in things.values():
            record = self._records[thing.faction]
            if self._looked is None:
                record.began[thing.type] += 1
            elif (thing.id, thing.type) not in self._counted:
                record.made[thing.type] += 1
                record.first.setdefault(thing.type, now)
            if thing.item and self._looked is not None:
                record.worked[thing.item] += now - self._looked
            self._counted.add((thing.id, thing.type))
        for faction, record in self._records.items():
            for id in sorted(getattr(game, "researched", lambda _: ())(faction)):
                record.made[id] = 1
                record.first.setdefault(id, now)
        for id, thing in self._things.items():
            if id not in things:
                self._bury(thing)
        self._things, self._looked = things, now

    def _hit(self, hit: Hit) -> None:
        if victim := self._things.get(hit.target):
            blame = self._blame[victim.id]
            attacker = self._things.get(hit.attacker) if hit.attacker is not None else None
            if attacker := attacker or self._suspect(victim):
                kind = self._rules.types[attacker.type]
                blow = self._rules.damage(kind.id, victim.type) * (kind.reload or 1)
                blame[kind.id] += blow or 1

    def _suspect(self, victim: Entity) -> Entity | None:
        """For a hit from out of sight: the nearest enemy that could have dealt it."""
        rules = self._rules
        able = [
            each
            for each in self._things.values()
            if each.faction != victim.faction
            and rules.damage(each.type, victim.type)
            and distance(each, victim) <= rules.span(each.type, victim.type) + rules.near / 2
        ]
        return nearest(able, victim)

    def _bury(self, thing: Entity) -> None:
        """What goes without ever being hit was used up, or has turned into something else."""
        if (blame := self._blame.pop(thing.id, None)) is None:
            return
        for faction, record in self._records.items():
            if faction == thing.faction:
                record.lost[thing.type] += 1
                continue
            for attacker, damage in blame.items():
                record.destroyed[attacker][thing.type] += damage / sum(blame.values())
