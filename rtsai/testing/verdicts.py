"""Trying every promise on a game.

They share one match, since a real engine is slow to start and to play. One that fails there is
tried again in a match of its own, so that it is not blamed for what the others did.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from attrs import frozen

from rtsai.core.errors import RtsaiError
from rtsai.hosts.checked import checked, raised
from rtsai.hosts.engines import close
from rtsai.hosts.game import Game, Setup
from rtsai.skirmish.host.capabilities import CAPABILITIES
from rtsai.testing import arms, fights, mechanics, orders, queries
from rtsai.testing.queries import Standing
from rtsai.testing.trial import Broken, Spent, Trial, Untried, expect

PATIENCE_SECONDS = 300.0
"""The match time that any one thing may take, such as a walk across the map."""
WATCH_SECONDS = 2.0
"""The time between two looks at the standing promises."""

STANDING = (Standing.entities, Standing.ids, Standing.nodes, Standing.secrets, Standing.sight)
OPENING = (
    queries.services,
    queries.start,
    queries.asking,
    queries.no_strategy,
    queries.sites,
    queries.paths,
    arms.water,
    queries.places,
    orders.refusals,
    orders.gather,
)
SEQUEL = (
    orders.move,
    orders.train,
    orders.place,
    orders.assist,
    orders.research,
    fights.attack,
    fights.attack_move,
    fights.hits,
    fights.repair,
    queries.allies,
    arms.abilities,
    arms.transports,
    arms.upgrades,
    mechanics.income,
    mechanics.cancel,
    mechanics.garrisons,
    mechanics.stealth,
    mechanics.points,
    queries.saves,
)
BUILDERS = (orders.place, orders.assist)
"""These put up the sources of soldiers and of research, which the next list needs."""
AFTER_BUILDERS = (orders.research, fights.attack, fights.attack_move, fights.hits, fights.repair)
PROMISES = {
    "interface": "The host has each method of the services, and answers in their types.",
    "seats": "`factions` lists the seats of the setup, in order, with their teams and plans.",
    **{p.__name__: str(p.__doc__) for p in (*STANDING, *OPENING, *SEQUEL)},
    "repeatable": "The same setup and orders give the same match, with lists in the same order.",
}


@frozen
class Verdict:
    promise: str
    outcome: Literal["kept", "broken", "untried"]
    cause: str = ""

    def __str__(self) -> str:
        if self.outcome == "broken":
            return (
                f"broken: {self.promise}\n  Promise: {PROMISES[self.promise]}\n  But: {self.cause}"
            )
        return f"{self.outcome}: {self.promise}{self.cause and f' ({self.cause})'}"


class Verdicts(dict[str, Verdict]):
    """The verdict on each promise. One that has been broken stays broken."""

    def __init__(self) -> None:
        super().__init__({p: Verdict(p, "untried", "fix the interface first") for p in PROMISES})
        self.in_doubt: set[str] = set()
        """The promises that were broken, or that lacked something which the match once had."""

    @contextmanager
    def trying(self, promise: str) -> Iterator[None]:
        try:
            yield
            verdict = Verdict(promise, "kept")
        except Untried as reason:
            verdict = Verdict(promise, "untried", str(reason))
            if isinstance(reason, Spent):
                self.in_doubt.add(promise)
        except (Broken, RtsaiError) as cause:
            verdict = Verdict(promise, "broken", str(cause))
        except Exception as error:
            verdict = Verdict(promise, "broken", f"trying it {raised(error)}")
        if verdict.outcome == "broken":
            self.in_doubt.add(promise)
        if self[promise].outcome != "broken":
            self[promise] = verdict


def examine(start: Callable[[Setup], Game], setup: Setup, patience: float) -> Verdicts:
    """Try every promise. Its games run one after the other, and all but the first are short."""
    verdicts = Verdicts()
    with verdicts.trying("interface"), _running(start(setup), patience) as trial:
        with verdicts.trying("seats"):
            found = [(seat.id, seat.team, seat.ai) for seat in trial.seats]
            wanted = [(seat.faction, seat.team, seat.ai) for seat in setup.seats]
            expect(found == wanted, f"as (id, team, ai) they are {found}, not {wanted}")
        first = _play(trial, verdicts)
    if verdicts["interface"].outcome == "kept":
        with verdicts.trying("repeatable"):
            trial.needs_repeats()
            with _running(start(setup), patience) as trial:
                queries.expect_same(first, _open(trial, Verdicts()), "in a second game")
        for promise in (*OPENING, *SEQUEL):
            if (name := promise.__name__) in verdicts.in_doubt:
                alone = _alone(promise, lambda: start(setup), patience)
                # A game in which it could not be tried does not clear it.
                if alone.outcome != "untried":
                    verdicts[name] = alone
    return verdicts


def _alone(promise: Callable[[Trial], None], start: Callable[[], Game], patience: float) -> Verdict:
    verdicts = Verdicts()
    with verdicts.trying("interface"), _running(start(), patience) as trial:
        trial.tick()
        for builder in BUILDERS if promise in AFTER_BUILDERS else ():
            _try(builder, trial, verdicts)
            trial.used = True
        _try(promise, trial, verdicts)
    return verdicts[promise.__name__]


def examine_running(game: Game, patience: float) -> Verdicts:
    """Try the promises on a game that somebody else has started, but for those about starting."""
    verdicts = Verdicts()
    del verdicts["seats"], verdicts["repeatable"]
    with verdicts.trying("interface"), _running(game, patience) as trial:
        _play(trial, verdicts)
    return verdicts


@contextmanager
def _running(game: Game, patience: float) -> Iterator[Trial]:
    try:
        trial = Trial(checked(game), patience)
        # An answer of the wrong type is reported once here, and not by each promise.
        for query in ("clock", "started", "over", "map_size"):
            getattr(trial.game, query)()
        queries.everything(trial)
        yield trial
    finally:
        close(game)


def _try(promise: Callable[[Trial], None], trial: Trial, verdicts: Verdicts) -> None:
    with verdicts.trying(promise.__name__):
        for capability in CAPABILITIES:
            if promise.__name__ in capability.promises and not capability.offered_by(trial.game):
                raise Untried(f"the host lacks the capability `{capability.name}`")
        promise(trial)


def _open(trial: Trial, verdicts: Verdicts) -> dict[str, Any]:
    """Try the first promises, and return what the queries answer after them."""
    for promise in OPENING:
        _try(promise, trial, verdicts)
    return queries.everything(trial)


def _play(trial: Trial, verdicts: Verdicts) -> dict[str, Any]:
    standing, due = Standing(), 0.0

    def watch() -> None:
        nonlocal due
        if trial.game.clock() >= due:
            due = trial.game.clock() + WATCH_SECONDS
            for promise in STANDING:
                _try(getattr(standing, promise.__name__), trial, verdicts)

    trial.watch = watch
    opening = _open(trial, verdicts)
    trial.used = True
    for promise in SEQUEL:
        _try(promise, trial, verdicts)
    return opening
