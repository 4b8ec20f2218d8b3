"""A process that plays the games it is sent, a JSON line each, until its input ends.

It answers with lines too: `{"clock": ...}` while a game advances, each `warning` that the game
gave rise to, then an `outcome` or an `error`.
"""

import gc
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache

from attrs import evolve, field, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.saves import digest
from rtsai.core.settings import plain, setting
from rtsai.hosts.checked import raised
from rtsai.hosts.game import Game
from rtsai.lab.match.playing import Fixture, Match
from rtsai.lab.plan_tests.director import Director, staged_match
from rtsai.lab.plan_tests.fields import Happening
from rtsai.lab.plan_tests.world import World
from rtsai.lab.report.recorder import Recorder
from rtsai.lab.report.symptoms.signs import SYMPTOMS
from rtsai.lab.tournament.census import Census, Record
from rtsai.lab.tournament.code import Code, Loads
from rtsai.lab.tournament.judge import Judge

PULSE_SECONDS = 0.2
YOUNG_OBJECTS = 50_000
"""A think makes many small objects, so Python is told to look for garbage less often."""


@frozen
class Job:
    fixture: Fixture
    minutes: float | None = None
    judged: bool = False
    """Whether it stops once it is decided, as a search's games do."""
    happen: tuple[Happening, ...] | None = None
    """With these, even none, they are done to the game, and its first seat is watched."""
    counted: bool = False
    """Whether a census is taken."""


@frozen
class Shown:
    """A symptom of the first seat."""

    kind: str
    title: str
    since: float
    plain_at: float


@frozen
class Outcome:
    winner: int | None
    """The winner's seat, counted from 0."""
    seconds: float
    hash: str
    """Empty for a game that was stopped as decided."""
    losses: tuple[float, ...] = ()
    """For a game that was judged, what each seat lost."""
    position: str = ""
    """A digest of where everything ended. Unlike `hash`, it leaves out the seed and the dice."""
    races: tuple[str | None, ...] = ()
    """Each seat's race as it was played, since a game may choose for itself."""
    code: dict[str, str] = field(factory=dict)
    """The marks of the code that played it."""
    symptoms: tuple[Shown, ...] = setting("For a game that was watched.", default=())
    records: tuple[Record, ...] = setting("Each seat's, for a game that was counted.", default=())


def play(job: Job, pulse: Callable[[float], None], warn: Callable[[str], None]) -> Outcome:
    with ExitStack() as stack:
        start = Match if job.happen is None else staged_match
        match = stack.enter_context(start(job.fixture, job.minutes))
        world, director = World(match), None
        if job.happen is not None:
            world.recorder = stack.enter_context(Recorder(match.ai, None, [world.ids["p1"]]))
            director = Director(world, job.happen)
        due, about_plans = 0.0, len(match.ai.warnings)
        judge, decided = Judge(match.game) if job.judged else None, None
        census = Census(match.game) if job.counted else None
        while decided is None and not match.finished:
            if (now := time.monotonic()) >= due:
                pulse(match.game.clock())
                due = now + PULSE_SECONDS
            if director and (failed := director.act()):
                raise failed[1]
            if census:
                census.look()
            match.step()
            decided = judge.look() if judge else None
        for warning in match.ai.warnings[about_plans:]:
            warn(warning)
        game, asked = match.game, job.fixture.races or (None, None)
        stopped = Outcome(
            winner=decided,
            seconds=game.clock(),
            hash="",
            losses=judge.losses if judge else (),
            position=_position(game),
            races=tuple(f.race or race for f, race in zip(game.factions(), asked, strict=False)),
            symptoms=_symptoms(world),
            records=census.close() if census else (),
        )
        if decided is not None:
            return stopped
        result = match.result()
    seats = {player["faction"]: seat for seat, player in enumerate(result["players"])}
    return evolve(stopped, winner=seats.get(result["winner"]), hash=result["hash"])


def _symptoms(world: World) -> tuple[Shown, ...]:
    findings = world.recorder.findings(world.ids["p1"]) if world.recorder else ()
    shown = (f for f in findings if f.kind in SYMPTOMS)
    return tuple(Shown(f.kind, f.title, f.spans[0][0], f.plain_at) for f in shown)


def _position(game: Game) -> str:
    """Without ids, which an engine may count on from one match to the next."""
    return digest(
        [
            [
                dict(game.stock(faction.id)),
                sorted((e.type, e.x, e.z, e.health) for e in game.entities(faction.id)),
                sorted((n.item, n.x, n.z, n.amount) for n in game.nodes(faction.id)),
            ]
            for faction in game.factions()
        ]
    )


def main() -> None:
    # Engines print, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    gc.set_threshold(YOUNG_OBJECTS)
    loads, code_of = Loads(), cache(Code)

    def send(**message: object) -> None:
        print(json.dumps(message), file=answers, flush=True)

    for line in sys.stdin:
        try:
            job = read(Job, locate(json.loads(line)))
            code = code_of(job.fixture.host)
            loads.marks(code)  # Now, since a file may be edited while the game is played.
            outcome = play(job, lambda clock: send(clock=clock), lambda text: send(warning=text))
            send(outcome=plain(evolve(outcome, code=loads.marks(code))))
        except RtsaiError as error:
            send(error=str(error))
        except Exception as error:
            send(error=f"the game {raised(error)}")


if __name__ == "__main__":
    main()
