"""Which games a tournament has, and getting an outcome for each."""

import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from itertools import combinations, product

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.lab.match.players import Players
from rtsai.lab.match.playing import Player
from rtsai.lab.tournament.pool import GameFailed, Runner
from rtsai.lab.tournament.results import Results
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


@frozen
class Terms:
    """What all the games of a run have in common."""

    loaded: Players
    maps: Sequence[str | None] = (None,)
    minutes: float | None = None
    fog: bool | None = None

    def game(self, player: Player, opponent: Player, map: str | None, seed: int, seat: int) -> Game:
        seated = (opponent, player) if seat else (player, opponent)
        fixture = evolve(self.loaded.fixture(seated, self.fog, map), seed=seed)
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
    """`games` for each pair and map, seats alternating. Without `against`, all play all."""
    every = product(players, against) if against else combinations(players, 2)
    pairs = {(one.label, other.label): (one, other) for one, other in every}.values()
    if len(pairs) * len(terms.maps) * games > MAX_GAMES:
        raise RtsaiError(f"past the limit of {MAX_GAMES:,} games in one tournament")
    return [
        terms.game(player, opponent, map, seed + number, seat=number % 2)
        for (player, opponent), map, number in product(pairs, terms.maps, range(games))
    ]


@frozen
class Referee:
    """Looks a game up in the results, or has it played and stores its outcome."""

    terms: Terms
    runner: Runner
    results: Results
    advance: Callable[[int], None] = lambda _games: None

    def outcomes(self, games: Sequence[Game]) -> list[Outcome]:
        known = {n: found for n, game in enumerate(games) if (found := self.results.get(game.job))}
        missing = [number for number in range(len(games)) if number not in known]
        self.advance(len(known))
        try:
            for index, outcome in self.runner([games[number].job for number in missing]):
                known[missing[index]] = outcome
                self.results.add(games[missing[index]].job, outcome)
                self.advance(1)
        except GameFailed as failure:
            replay = self.terms.replay(games[missing[failure.number]])
            raise RtsaiError(f"{failure}, in `{replay}`") from failure
        return [known[number] for number in range(len(games))]
