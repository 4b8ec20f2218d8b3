"""Watching a game for a search: what each side has lost, and whether the game is decided."""

from collections.abc import Iterable

from rtsai.hosts.game import Game
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity

LOOK_SECONDS = 5.0
COLLAPSE = 0.85
"""The loser is down to this share of the most units that it ever had, and of the most workers..."""
OUTNUMBERED = 1.5
"""...the winner has this many times its units and its strength..."""
LOOKS = 2
"""...and so it has been this many looks running."""


class _Side:
    """One seat. Things are weighed by the time they take to make, which has one scale."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._owned: dict[int, float] = {}
        self._most_units = self._most_workers = 0.0
        self.units = self.workers = self.strength = self.lost = 0.0

    def count(self, entities: Iterable[Entity]) -> None:
        rules, things = self._rules, [entity for entity in entities if entity.progress >= 1]
        owned = {thing.id: rules.types[thing.type].seconds or 1 for thing in things}
        self.lost += sum(seconds for id, seconds in self._owned.items() if id not in owned)
        self._owned = owned
        self.units = sum(owned[thing.id] for thing in things if thing.type not in rules.buildings)
        self.workers = sum(owned[thing.id] for thing in things if thing.type in rules.workers)
        self.strength = rules.strength(things)
        self._most_units = max(self._most_units, self.units)
        self._most_workers = max(self._most_workers, self.workers)

    def beaten_by(self, other: "_Side") -> bool:
        """A side that has lost its army and kept its workers often comes back.

        One that has had no workers lives by its buildings, so the lead must outweigh those.
        """
        buildings = sum(self._owned.values()) - self.units
        return (
            self.units <= COLLAPSE * self._most_units
            and self.workers <= COLLAPSE * self._most_workers
            and (self._most_workers > 0 or other.units - self.units > buildings)
            and other.units > OUTNUMBERED * self.units
            and other.strength > OUTNUMBERED * self.strength
        )


class Judge:
    """For two seats."""

    def __init__(self, game: Game) -> None:
        self._game, rules = game, Rules(game.catalogue())
        self._sides = _Side(rules), _Side(rules)
        self._due, self._looks = 0.0, 0

    @property
    def losses(self) -> tuple[float, ...]:
        return tuple(side.lost for side in self._sides)

    def look(self) -> int | None:
        """The winner's seat, once the game is decided. Call it on every frame."""
        game, sides = self._game, self._sides
        if game.clock() < self._due:
            return None
        self._due = game.clock() + LOOK_SECONDS
        for side, faction in zip(sides, game.factions(), strict=False):
            side.count(game.entities(faction.id))
        leader = int(sides[1].units > sides[0].units)
        self._looks = self._looks + 1 if sides[1 - leader].beaten_by(sides[leader]) else 0
        return leader if self._looks >= LOOKS else None
