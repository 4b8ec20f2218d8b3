"""How the searches spend their games: as few as will tell a good plan from a bad one.

A search is decided by its seed and the games' outcomes, so with those stored it resumes by
starting over.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from warnings import catch_warnings

from attrs import define, evolve, field

from rtsai.lab.match.playing import Player
from rtsai.lab.tournament.schedule import Game, Played, Referee
from rtsai.lab.tournament.worker import Job, Outcome
from rtsai.skirmish.plan.fields import Plan

if TYPE_CHECKING:
    from optuna import Study, Trial

Design = TypeVar("Design")

MARGIN_WEIGHT = 0.25
"""How much of a game's merit is the share of all losses that were the enemy's."""
HEATS = 3
"""A trial plays this many heats at most. The worse half drop out after each."""
TRIALS_AT_ONCE = 5
FINALISTS = 4
FINAL_SHARE = 0.3
"""The share of a search's games that go to its final."""


@define(eq=False)
class Entrant(Generic[Design]):
    design: Design
    """What its plan was made from."""
    plan: Plan
    played: list[Played] = field(factory=list)
    source: str = "TRIAL"
    """What stands for it in the command that replays a game."""

    @property
    def player(self) -> Player:
        return Player(self.plan.id, self.source, self.plan)

    @property
    def scores(self) -> list[float]:
        return [game.score(outcome) for game, outcome in self.played]

    @property
    def score(self) -> float:
        return fmean(self.scores)

    def merit(self, games: int | None = None) -> float:
        """Its score in its first games, and a little for the margins, which tell losers apart."""
        return fmean(_merit(*played) for played in self.played[:games])

    @property
    def noise(self) -> float:
        """The standard error of its score, at most."""
        return 0.5 / math.sqrt(len(self.played))


class Contest:
    """Games are numbered. A number gives the seed, and takes the seats, rivals and maps in turn."""

    def __init__(self, referee: Referee, seed: int) -> None:
        self.referee, self.seed = referee, seed
        self.races: tuple[str | None, str | None] = (None, None)
        """The entrants' race and the rivals', which change seats with them."""
        self.games = 0
        """How many have been played."""
        self._unused = 0

    @property
    def pairings(self) -> list[tuple[str | None, str | None]]:
        """Each race of `--races`, or else of the catalogue, against the one before it."""
        loaded = self.referee.terms.loaded
        listed = [race.id for race in loaded.catalogue.races]
        ids = loaded.possible_races() if loaded.sources.races else listed
        races: list[str | None] = [*dict.fromkeys(ids)] or [None]
        return [(race, races[index - 1]) for index, race in enumerate(races)]

    def fresh(self, count: int) -> range:
        """Numbers that no game has had."""
        self._unused += count
        return range(self._unused - count, self._unused)

    def play(
        self,
        entrants: Sequence[Entrant[Any]],
        rivals: Sequence[Player],
        numbers: Sequence[int],
        *,
        to_the_end: bool = False,
    ) -> None:
        games = [
            self._game(entrant.player, rivals, number, judged=not to_the_end)
            for entrant in entrants
            for number in numbers
        ]
        self.games += len(games)
        for index, played in enumerate(zip(games, self.referee.outcomes(games), strict=True)):
            entrants[index // len(numbers)].played.append(played)

    def _game(self, player: Player, rivals: Sequence[Player], number: int, judged: bool) -> Game:
        terms, (turn, rival) = self.referee.terms, divmod(number, len(rivals))
        # The rivals begin far apart among the maps, so that a trial of a few games sees many.
        ahead = rival * len(terms.maps) // len(rivals)
        map, seat = terms.maps[(turn // 2 + ahead) % len(terms.maps)], (turn + rival) % 2
        swapped = turn // (2 * len(terms.maps)) % 2 == 1
        game = terms.game(player, rivals[rival], map, self.seed + number, seat, swapped)
        fixture = game.job.fixture
        if races := tuple(filter(None, self.races)):
            fixture = evolve(fixture, races=races[::-1] if seat else races)
        return evolve(game, job=Job(fixture, terms.minutes, judged))

    def measured(
        self, entrant: Entrant[Design], rivals: Sequence[Player], numbers: Sequence[int]
    ) -> Entrant[Design]:
        """A final score: on games that had no part in any choice, each played to its end."""
        afresh = evolve(entrant, played=[])
        self.play([afresh], rivals, numbers, to_the_end=True)
        return afresh

    def race(
        self,
        entrants: Sequence[Entrant[Any]],
        rivals: Sequence[Player],
        heats: Sequence[Sequence[int]],
        field: Sequence[Entrant[Any]],
        end: int,
    ) -> None:
        """Play heat by heat. Whoever is in the worse half of the `field` so far drops out.

        So does whoever would take the count of games past `end`.
        """
        games = 0
        for heat in heats:
            if len(entrants) > (room := (end - self.games) // len(heat)):
                entrants = best_first(entrants)[:room]
            self.play(entrants, rivals, heat)
            games += len(heat)
            merits = [each.merit(games) for each in field if len(each.played) >= games]
            entrants = [each for each in entrants if each.merit() >= median(merits)]

    def final(
        self, entrants: Sequence[Entrant[Design]], rivals: Sequence[Player], games: int
    ) -> Entrant[Design]:
        """The winner of rounds on fresh seeds, in each of which the worse half drops out.

        The last entrants are left out if there are not enough games for all.
        """
        end = self.games + games
        # The games that chose them flatter them all.
        entrants = [evolve(entrant, played=[]) for entrant in entrants]
        while len(entrants) > 1:
            rounds = math.ceil(math.log2(len(entrants)))
            if not (turns := max(end - self.games, 0) // (rounds * len(entrants) * len(rivals))):
                entrants.pop()
                continue
            self.play(entrants, rivals, self.fresh(turns * len(rivals)))
            entrants = sorted(entrants, key=lambda e: -e.merit())[: (len(entrants) + 1) // 2]
        return entrants[0]

    def study(self, first: Iterable[Mapping[str, Any]]) -> "Study":
        """An Optuna study that maximises, and begins with these trials."""
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        # Optuna 4 calls `multivariate` experimental.
        with catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            seed = (self.seed + self._unused) % 2**32
            sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True)
        study = optuna.create_study(sampler=sampler, direction="maximize")
        for settings in first:
            study.enqueue_trial(dict(settings))
        return study

    def search(
        self,
        draw: Callable[["Trial"], Entrant[Design]],
        first: Iterable[Mapping[str, Any]],
        rivals: Sequence[Player],
        games: int,
    ) -> list[Entrant[Design]]:
        """The plans that so many games at most try, the best first. All meet the same seeds."""
        study, end = self.study(first), self.games + games
        heats = [self.fresh(max(len(rivals), 2)) for _ in range(HEATS)]
        met: list[Entrant[Design]] = []
        for _ in range(1 + games // TRIALS_AT_ONCE):  # A small space may run out of new plans.
            room = min((end - self.games) // len(heats[0]), TRIALS_AT_ONCE)
            trials = [study.ask() for _ in range(room)]
            drawn = [_known(draw(trial), met) for trial in trials]
            self.race([each for each in met if not each.played], rivals, heats, met, end)
            for trial, entrant in zip(trials, drawn, strict=True):
                study.tell(trial, entrant.merit())
            unbeaten = sum(
                each.score == 1 and len(each.played) > len(heats[0]) * (HEATS - 1) for each in met
            )
            if room < TRIALS_AT_ONCE or unbeaten >= FINALISTS:
                break
        return best_first(met)


def best_first(entrants: Iterable[Entrant[Design]]) -> list[Entrant[Design]]:
    """Those that got furthest in their races, and of those the ones that did best."""
    return sorted(entrants, key=lambda entrant: (-len(entrant.played), -entrant.merit()))


def _merit(game: Game, outcome: Outcome) -> float:
    score = game.score(outcome)
    if not any(outcome.losses):
        return score
    margin = outcome.losses[1 - game.seat] / sum(outcome.losses)
    return (1 - MARGIN_WEIGHT) * score + MARGIN_WEIGHT * margin


def _known(entrant: Entrant[Design], met: list[Entrant[Design]]) -> Entrant[Design]:
    """The one that has this plan already, or else this one, added to those met."""
    if not (same := next((other for other in met if other.plan == entrant.plan), None)):
        met.append(entrant)
    return same or entrant
