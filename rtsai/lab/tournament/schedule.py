"""Which games a tournament has, and getting an outcome for each."""

import os
import shlex
import subprocess
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations, product, starmap
from typing import Self

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match, Player
from rtsai.lab.tournament.pool import GameFailed, Runner
from rtsai.lab.tournament.results import Results
from rtsai.lab.tournament.scores import Interval, Tally, tally
from rtsai.lab.tournament.worker import Job, Outcome

MAX_GAMES = 100_000


@frozen
class Game:
    """One of a pair's games."""

    player: Player
    opponent: Player
    seat: int
    """The player's seat, 0 or 1."""
    job: Job

    def score(self, outcome: Outcome) -> float:
        """The player's: 1 for a win, and half for a draw."""
        return 0.5 if outcome.winner is None else float(outcome.winner == self.seat)

    def seen_from(self, seat: int) -> "Game":
        """The same game, with whoever has that seat as the player."""
        return self if seat == self.seat else Game(self.opponent, self.player, seat, self.job)

    def course(self, outcome: Outcome) -> Hashable:
        """What two games share if the seed made no difference to them."""
        end = outcome.winner, outcome.seconds, outcome.position
        return self.job.fixture.map, outcome.races, end


Played = tuple[Game, Outcome]


def tally_of(played: Sequence[Played], bounds: Interval | None = None) -> Tally:
    return tally(starmap(Game.score, played), starmap(Game.course, played), bounds)


@frozen
class Terms:
    """What all the games of a run have in common."""

    loaded: Players
    maps: Sequence[str | None] = (None,)
    minutes: float | None = None
    fog: bool | None = None
    races: tuple[str, ...] = ()
    """The two seats' races, if the game gives them different ones when `--races` names none."""

    @classmethod
    def for_comparing(
        cls, sources: Sources, maps: Sequence[str] | None, minutes: float | None, fog: bool | None
    ) -> Self:
        """Terms under which a score says something of the players that were named."""
        loaded = Players(sources)
        for path, mod in zip(sources.mods, loaded.mods, strict=True):
            if mod.difficulty:
                raise RtsaiError(
                    f"{path}: its `difficulty` would make every plan play as {mod.difficulty};"
                    " to compare players, take that out of the mod"
                )
        terms = cls(loaded, list(dict.fromkeys(maps or ())) or [None], minutes, fog)
        return evolve(terms, races=terms._usual_races())

    def _usual_races(self) -> tuple[str, ...]:
        known = {race.id for race in self.loaded.catalogue.races}
        if self.loaded.sources.races is not None or len(known) < 2:
            return ()
        nobody = Player("nobody", "nobody")
        with Match(self.loaded.fixture([nobody, nobody], self.fog, self.maps[0])) as match:
            races = tuple(f.race for f in match.game.factions()[:2] if f.race and f.race in known)
        return races if len(set(races)) == 2 else ()

    def game(
        self, player: Player, opponent: Player, map: str | None, seed: int, seat: int, swapped: bool
    ) -> Game:
        """If `swapped`, the races have changed seats."""
        seated = (opponent, player) if seat else (player, opponent)
        fixture = self.loaded.fixture(seated, self.fog, map)
        races = fixture.races or self.races
        fixture = evolve(fixture, seed=seed, races=races[::-1] if swapped else races)
        return Game(player, opponent, seat, Job(fixture, self.minutes))

    def replay(self, game: Game, *more: str) -> str:
        """The command that plays this game again, with `more` options."""
        fixture = game.job.fixture
        sources = [player.source for player in fixture.players]
        options = evolve(self.loaded.sources, races=",".join(fixture.races) or None)
        flags = [*options.flags(), "--seed", str(fixture.seed)]
        flags += ["--map", fixture.map] if fixture.map else []
        flags += [] if self.minutes is None else ["--minutes", str(self.minutes).removesuffix(".0")]
        flags += [] if self.fog is None else ["--fog" if self.fog else "--no-fog"]
        flags += more
        dashed = any(source.startswith("-") for source in sources)
        words = ["rtsai", "play", *([*flags, "--", *sources] if dashed else [*sources, *flags])]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def schedule(
    terms: Terms, players: Sequence[Player], against: Sequence[Player], games: int, seed: int
) -> list[Game]:
    """`games` for each pair and map. Without `against`, all play all.

    The players change seats after each game, and the races after every second one.
    """
    every = product(players, against) if against else combinations(players, 2)
    pairs = {(one.label, other.label): (one, other) for one, other in every}.values()
    if len(pairs) * len(terms.maps) * games > MAX_GAMES:
        raise RtsaiError(f"past the limit of {MAX_GAMES:,} games in one tournament")
    return [
        terms.game(player, opponent, map, seed + number, seat=number % 2, swapped=number % 4 >= 2)
        for (player, opponent), map, number in product(pairs, terms.maps, range(games))
    ]


@frozen
class Referee:
    """Looks a game up in the results, or has it played and stores its outcome."""

    terms: Terms
    runner: Runner
    results: Results
    advance: Callable[[int], None] = lambda _games: None
    expect: Callable[[int], None] = lambda _games: None
    """Is told how many games there will be in all, by a run that learns that as it goes."""

    def outcomes(self, games: Sequence[Game]) -> list[Outcome]:
        return self.play([game.job for game in games])

    def play(self, jobs: Sequence[Job]) -> list[Outcome]:
        known = {n: found for n, job in enumerate(jobs) if (found := self.results.get(job))}
        missing = [number for number in range(len(jobs)) if number not in known]
        self.advance(len(known))
        try:
            for index, outcome in self.runner([jobs[number] for number in missing]):
                known[missing[index]] = outcome
                self.results.add(jobs[missing[index]], outcome)
                self.advance(1)
        except GameFailed as failure:
            job = jobs[missing[failure.number]]
            if job.happen is not None or not all(each.source for each in job.fixture.players):
                raise RtsaiError(f"{failure}, in the match of seed {job.fixture.seed}") from failure
            first, second = job.fixture.players
            replay = self.terms.replay(Game(first, second, 0, job))
            raise RtsaiError(f"{failure}, in `{replay}`") from failure
        return [known[number] for number in range(len(jobs))]
