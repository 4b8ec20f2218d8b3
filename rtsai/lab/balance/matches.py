"""The matches of a study of balance: played in rounds, each where the last left the most doubt.

In an *open* match both sides may make anything. In a *ban*, one side does without one type.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations, islice
from typing import Any
from zlib import crc32

from attrs import evolve

from rtsai.lab.balance.prices import PriceList
from rtsai.lab.balance.sides import is_in_doubt, is_nearly_proved, is_settled, sides
from rtsai.lab.match.playing import Player
from rtsai.lab.tournament.census import Record
from rtsai.lab.tournament.schedule import MAX_GAMES, Game, Played, Referee, Terms, tally_of
from rtsai.lab.tournament.scores import Tally, running_interval
from rtsai.skirmish.host.rules import Rules

USUAL_PLAY_SECONDS = 4 * 3600
"""Without a number of games, the matches' clocks add up to about this..."""
FEWEST_GAMES, MOST_GAMES = 8, 80
"""...within these limits. No round but the last has fewer than the first."""
OVERTIME = 2
"""While a race or a seat is nearly proved to be ahead, there may be so many times that number."""
OPEN_SHARE_IN_DOUBT, OPEN_SHARE = 0.75, 0.25
"""The open matches' share of a round while a race or a seat may be ahead, and otherwise."""
BAN_SEEDS = 10_000
"""Each type's bans have a run of seeds of their own, one of this many."""
SEEDS = MAX_GAMES * (BAN_SEEDS + 1)
"""No match's seed is further than this beyond the first."""


class Series:
    """The matches under one set of rules. They come in twos, with the seats changed between."""

    def __init__(self, terms: Terms, player: Player, seed: int) -> None:
        self.terms, self.player, self._seed = terms, player, seed
        self.rules = Rules(terms.loaded.catalogue)
        self.open: list[Played] = []
        """Each as the first seat saw it."""
        self.bans: dict[str, list[Played]] = defaultdict(list)
        """Each as the side that did without saw it."""

    @cached_property
    def races(self) -> list[str]:
        named = self.terms.loaded.fixture([self.player] * 2).races
        return list(dict.fromkeys(named or (race.id for race in self.rules.catalogue.races)))

    @cached_property
    def settings(self) -> list[tuple[str | None, tuple[str, ...]]]:
        """Each map with each pair of races, in an order that soon has every race playing."""
        places = sorted(combinations(range(len(self.races)), 2), key=lambda ab: ab[1] - ab[0])
        pairs = [tuple(self.races[n] for n in ab) for ab in places] or [tuple(self.races * 2)]
        return [(map, pair) for pair in pairs for map in self.terms.maps]

    def play(self, planned: Sequence[tuple[str | None, int]], referee: Referee) -> None:
        """Each match is known by what it bans, if anything, and by its number among those."""
        known = [(ban, n) for ban, n in planned if ban is None or ban in self.rules.types]
        games = [self._game(ban, number) for ban, number in known]
        outcomes = evolve(referee, terms=self.terms).outcomes(games)
        for (ban, _), game, outcome in zip(known, games, outcomes, strict=True):
            (self.open if ban is None else self.bans[ban]).append((game, outcome))

    def _game(self, ban: str | None, number: int) -> Game:
        """No two have one seed, or one piece of luck would count twice."""
        if ban is None:
            map, races = self.settings[number // 2 % len(self.settings)]
            player, seat, seed = self.player, 0, self._seed + number
            races = races[::-1] if number % 2 else races
        else:
            # A race meets itself, so that the score tells of the ban alone.
            owners = [race for race in self.races if ban in self.rules.of_race(race)]
            turn, place = divmod(number // 2, len(self.terms.maps))
            map, races = self.terms.maps[place], (owners[turn % len(owners)],) * 2 if owners else ()
            player, seat = _without(self.player, ban), number % 2
            seed = self._seed + MAX_GAMES * (1 + crc32(ascii(ban).encode()) % BAN_SEEDS) + number
        game = self.terms.game(player, self.player, map, seed, seat, swapped=False)
        fixture = evolve(game.job.fixture, races=races or game.job.fixture.races)
        return evolve(game, job=evolve(game.job, fixture=fixture, judged=True, counted=True))

    @property
    def played(self) -> list[Played]:
        return [*self.open, *(each for games in self.bans.values() for each in games)]

    @property
    def records(self) -> list[tuple[str | None, Record]]:
        """Each side of each open match, with its race."""
        return [each for _, o in self.open for each in zip(o.races, o.records, strict=True)]

    def prices(self) -> PriceList:
        return PriceList.measured(self.rules, [record for _, record in self.records])

    def sides(self) -> dict[str, Any]:
        return sides(self.open)

    def spending(self) -> dict[str, float]:
        """On each type that is worth banning: the soldiers and technologies that were made."""
        prices, spent = self.prices(), defaultdict[str, float](float)
        for _, record in self.records if self.player.plan else ():
            for id in self.rules.catalogue.ids("soldier", "research"):
                if count := record.made.get(id):
                    spent[id] += count * prices.of(id)
        return spent

    def ban(self, id: str) -> Tally | None:
        """The score of the side that did without."""
        bounds = partial(running_interval, questions=max(len(self.spending()), len(self.bans)))
        return tally_of(self.bans[id], bounds) if id in self.bans else None


def play(every: Sequence[Series], referee: Referee, games: int | None) -> None:
    """The same matches in each series: `games` at most, and fewer if all is settled."""
    counts = Counter[str | None]()
    first = max(FEWEST_GAMES, 2 * len(every[0].settings))
    coming: list[str | None] = [None] * (min(first, games or MOST_GAMES // 2) // 2)
    while coming:
        planned = []
        for ban in coming:
            planned += [(ban, counts[ban]), (ban, counts[ban] + 1)]
            counts[ban] += 2
        for series in every:
            series.play(planned, referee)
        done, limit = counts.total(), games or _usual_games(every)
        coming = _next_round(every, counts, min(max(FEWEST_GAMES, done // 3), limit - done) // 2)
        if not (coming or games) and any(map(is_nearly_proved, _questions(every))):
            coming = [None] * (min(FEWEST_GAMES, OVERTIME * limit - done) // 2)
        referee.expect(max(done + 2 * len(coming), limit) * len(every))


def _questions(every: Sequence[Series]) -> list[Tally]:
    return [row for series in every for row in series.sides()["questions"]]


def _usual_games(every: Sequence[Series]) -> int:
    lengths = [outcome.seconds for series in every for _, outcome in series.played]
    return min(int(USUAL_PLAY_SECONDS * len(lengths) / (sum(lengths) or 1)), MOST_GAMES) // 2 * 2


def _next_round(
    every: Sequence[Series], counts: Counter[str | None], twos: int
) -> list[str | None]:
    """What to ban in each two matches, with None for open ones."""
    if twos <= 0:
        return []
    scores = _questions(every)
    needs: dict[str, float] = {}
    for series in every:
        spent = series.spending()
        for id, price in spent.items():
            if not ((score := series.ban(id)) and is_settled(score)):
                need = (1 + price / max(spent.values())) * (
                    2 if score and is_in_doubt(score) else 1
                )
                needs[id] = max(need, needs.get(id, 0))
    if all(map(is_settled, scores)):
        unbanned = 0
    elif not needs:
        unbanned = twos
    else:
        unbanned = round(
            twos * (OPEN_SHARE_IN_DOUBT if any(map(is_in_doubt, scores)) else OPEN_SHARE)
        )
    return [*[None] * unbanned, *islice(_bans_in_turn(needs, counts), twos - unbanned)]


def _bans_in_turn(needs: dict[str, float], counts: Counter[str | None]) -> Iterator[str]:
    """Each has its first matches before any has more, and then more in proportion to its need."""
    counts = counts.copy()
    while needs:
        id = min(needs, key=lambda id: (counts[id] / needs[id], -needs[id]))
        counts[id] += 2
        yield id


def _without(player: Player, id: str) -> Player:
    """It has no `source`, since no name or file stands for it."""
    plan, *others = (evolve(plan, never=(*plan.never, id)) for plan in player.plans)
    by_race = dict(zip(player.by_race, others, strict=True))
    return Player(f"{player.label} without {id}", "", plan, by_race=by_race)
