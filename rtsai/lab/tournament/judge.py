"""Watching a game for a search: what each side has lost, and whether the game is decided."""

from rtsai.hosts.game import Game
from rtsai.skirmish.host.rules import Rules

LOOK_SECONDS = 5.0
COLLAPSE = 0.8
"""The loser is down to this share of the most units that it ever had..."""
OUTNUMBERED = 2.0
"""...the winner has this many times its units and its strength..."""
LOOKS = 2
"""...and so it has been this many looks running."""


class Judge:
    """For two seats. Things are weighed by the time they take to make, which has one scale."""

    def __init__(self, game: Game) -> None:
        self._game, self._rules = game, Rules(game.catalogue())
        self._due, self._looks = 0.0, 0
        self._owned: list[dict[int, float]] = [{}, {}]
        self._most = [0.0, 0.0]
        self.losses = [0.0, 0.0]

    def look(self) -> int | None:
        """The winner's seat, once the game is decided. Call it on every frame."""
        if self._game.clock() < self._due:
            return None
        self._due = self._game.clock() + LOOK_SECONDS
        (units, strength), (other_units, other_strength) = map(self._measure, (0, 1))
        loser = int(other_units < units)
        fewer, more = sorted([units, other_units])
        weaker, stronger = (other_strength, strength) if loser else (strength, other_strength)
        beaten = (
            fewer <= COLLAPSE * self._most[loser]
            and more > OUTNUMBERED * fewer
            and stronger > OUTNUMBERED * weaker
        )
        self._looks = self._looks + 1 if beaten else 0
        return 1 - loser if self._looks >= LOOKS else None

    def _measure(self, seat: int) -> tuple[float, float]:
        """A seat's units and its strength, towers included. It notes what has been lost."""
        rules = self._rules
        things = [e for e in self._game.entities(self._game.factions()[seat].id) if e.progress >= 1]
        owned = {thing.id: rules.types[thing.type].seconds or 1 for thing in things}
        self.losses[seat] += sum(n for id, n in self._owned[seat].items() if id not in owned)
        self._owned[seat] = owned
        units = sum(owned[thing.id] for thing in things if thing.type not in rules.buildings)
        self._most[seat] = max(self._most[seat], units)
        return units, rules.strength(things)
