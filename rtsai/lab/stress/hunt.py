"""Drawing the matches of a stress run, and cutting each that shows a symptom down to its cause."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import ceil

from attrs import evolve, frozen

from rtsai.core.dice import Dice
from rtsai.core.errors import RtsaiError
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.hosts.engines import BUILT_IN
from rtsai.hosts.sandbox.maps import MAPS
from rtsai.lab.match.players import BOT, Players
from rtsai.lab.match.playing import Fixture, Player
from rtsai.lab.plan_tests.director import is_a_sandbox, staged_match
from rtsai.lab.plan_tests.fields import Happening
from rtsai.lab.stress.mishaps import Mishap, Stage
from rtsai.lab.tournament.schedule import Terms
from rtsai.lab.tournament.worker import Job, Outcome, Shown

MINUTES = 10
MOST_MISHAPS = 4
TEAMS = (*[(1, 2)] * 6, (1, 2, 3), (1, 2, 1, 2))
"""The seatings, each as often as it is drawn."""
RIVALS = ("easy", "normal", "hard", f"{BOT}idle")
SLACK_SECONDS = 60
"""A match with fewer mishaps may take this much longer to show the same symptom."""

Play = Callable[[Sequence[Job]], Sequence[Outcome]]


@frozen
class Trial:
    fixture: Fixture
    mishaps: tuple[Mishap, ...]
    seconds: float

    @property
    def job(self) -> Job:
        entries = [entry for mishap in self.mishaps for entry in mishap.entries]
        happen = read(tuple[Happening, ...], locate(entries))
        return Job(self.fixture, self.seconds / 60, happen=happen)


@frozen
class Catch:
    """A symptom, and a match that shows it."""

    trial: Trial
    symptom: Shown


def usual_rivals(loaded: Players, player: Player) -> list[Player]:
    """The plan itself, and those of the usual ones that this game can play."""
    rivals = [player]
    for name in RIVALS:
        with suppress(RtsaiError):
            rivals += loaded.players([name])
    return rivals


def draw(
    terms: Terms, player: Player, rivals: Sequence[Player], seed: int, mishaps: int = MOST_MISHAPS
) -> Trial:
    """The match of one seed. An engine that cannot be staged plays an ordinary one."""
    dice, loaded, host = Dice(f"stress {seed}"), terms.loaded, terms.loaded.sources.host
    maps, sandbox = terms.maps, is_a_sandbox(host)
    if sandbox and list(maps) == [None]:
        maps = [None, *(name for name, kind in MAPS.items() if not kind.islands)]
    map, teams = dice.choice(maps), dice.choice(TEAMS)
    fog = dice.random() < 0.5 if terms.fog is None else terms.fog
    seated = [player, *(dice.choice(rivals) for _ in teams[1:])]
    races = [race.id for race in loaded.catalogue.races if loaded.sources.races is None]
    drawn = tuple(dice.choice(races) for _ in teams if races)
    seconds = 60 * (MINUTES if terms.minutes is None else terms.minutes)

    def fixture(seats: int, fog: bool | None) -> Fixture:
        plain = loaded.fixture(seated[:seats], fog, map)
        return evolve(plain, teams=teams[:seats], seed=seed, races=plain.races or drawn[:seats])

    def staged(fixture: Fixture) -> Trial:
        with staged_match(fixture) as match:
            count = mishaps and dice.choice(range(1, mishaps + 1))
            return Trial(fixture, tuple(Stage(match.game, dice).draw(count, seconds)), seconds)

    if host in BUILT_IN and not sandbox:
        return Trial(fixture(2, terms.fog), (), seconds)
    with suppress(RtsaiError):  # The game or its map may have no room for so many, or no fog.
        return staged(fixture(len(teams), fog))
    return staged(fixture(2, terms.fog))


def catches(trials: Sequence[Trial], play: Play) -> list[Catch]:
    """The first symptom of each kind in each match."""
    found: list[Catch] = []
    for trial, outcome in zip(trials, play([trial.job for trial in trials]), strict=True):
        kinds = dict.fromkeys(symptom.kind for symptom in outcome.symptoms)
        found += (Catch(trial, first) for kind in kinds if (first := _first(outcome, kind)))
    return found


def cut_down(found: Sequence[Catch], play: Play) -> list[Catch]:
    """Each with no mishap left that it can do without. A round plays one try for each of them."""
    best = [_shortened(catch.trial, catch.symptom) for catch in found]
    tries = {number: _smaller(catch.trial) for number, catch in enumerate(best)}
    while batch := {n: trial for n, left in tries.items() if (trial := next(left, None))}:
        outcomes = play([trial.job for trial in batch.values()])
        for (number, trial), outcome in zip(batch.items(), outcomes, strict=True):
            if symptom := _first(outcome, best[number].symptom.kind):
                best[number] = _shortened(trial, symptom)
                tries[number] = _smaller(best[number].trial)
    return best


def _first(outcome: Outcome, kind: str) -> Shown | None:
    alike = (symptom for symptom in outcome.symptoms if symptom.kind == kind)
    return min(alike, key=lambda symptom: symptom.plain_at, default=None)


def _shortened(trial: Trial, symptom: Shown) -> Catch:
    seconds = min(trial.seconds, ceil(symptom.plain_at) + SLACK_SECONDS)
    return Catch(evolve(trial, seconds=seconds), symptom)


def _smaller(trial: Trial) -> Iterator[Trial]:
    """With no mishap, and then without each one."""
    mishaps = trial.mishaps
    if mishaps[1:]:
        yield evolve(trial, mishaps=())
    for index in range(len(mishaps)):
        yield evolve(trial, mishaps=mishaps[:index] + mishaps[index + 1 :])
