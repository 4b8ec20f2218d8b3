"""What a test file says: who plays, what happens when, and what must be true by when."""

from typing import Any

from attrs import frozen

from rtsai.core.located import Faults, Located
from rtsai.core.settings import Scalar, Seconds, origin, setting
from rtsai.skirmish.settings import Conditions, conditions, listed, not_blank
from rtsai.skirmish.state import Phase
from rtsai.skirmish.view.places import Place

EVENT_PREFIX = "rts.ai."
LONGEST_SECONDS = 7200
MOST_TESTS = 100
MOST_SEATS = 16
MOST_SPAWNED = 2000
"""In one test."""


def _time(description: str, default: float | None = None) -> Any:
    return setting(description, default=default, minimum=0, maximum=LONGEST_SECONDS)


def _faction(description: str) -> Any:
    return setting(description, default="p1", names="faction")


def _paths(description: str) -> Any:
    return listed(description, default=(), one_or_more=True)


def _one_of(record: object, *keys: str) -> Faults:
    if sum(getattr(record, key) not in (None, (), {}) for key in keys) != 1:
        yield (), f"needs exactly one of {', '.join(keys)}"


@frozen
class Happening:
    """An entry of `happen`: one thing that the test does to the game."""

    at: Seconds = _time("When it happens.", 0.0)
    faction: str = _faction("Whom it concerns: `p1` is the first of `players`.")
    story: dict[str, Scalar] = listed("Sets these story variables.", factory=dict)
    spawn: str | None = setting(
        "Puts down units, or a finished building, of this type.", default=None, names="body"
    )
    kill: str | None = setting("Removes what it has of this type.", default=None, names="type")
    attack: Place | None = setting("Its soldiers attack this place.", default=None)
    stock: dict[str, float] = listed("Sets its stock.", factory=dict, minimum=0, names="item")
    plan: str | None = setting("It changes to this plan.", default=None)
    count: int | None = setting(
        "How many to spawn or kill. By default, it spawns one and kills all.",
        default=None,
        minimum=1,
        maximum=200,
    )
    near: Place | None = setting(
        "Where to spawn, by default at its base; or where to kill, by default anywhere.",
        default=None,
    )
    origin: Located = origin()

    def problems(self) -> Faults:
        yield from _one_of(self, "story", "spawn", "kill", "attack", "stock", "plan")
        for key in ("count", "near"):
            if getattr(self, key) and not (self.spawn or self.kill):
                yield (key,), "is only for `spawn` and `kill`"


@frozen
class Expectation:
    """An entry of `expect`: something that is looked for, and when it must or must not be so."""

    by: Seconds | None = _time("It must be so at some moment up to this time.")
    at: Seconds | None = _time("It must be so at this time.")
    until: Seconds | None = _time("It must be so all the time until then.")
    not_before: Seconds | None = _time("It must never be so before this time. May go with `by`.")
    after: Seconds = _time("What comes before this time is ignored, events too.", 0.0)
    faction: str = _faction("Whom it concerns: `p1` is the first of `players`.")

    that: Conditions = conditions("These conditions hold, as its plan would read them.")
    event: str | None = setting(
        "It has had this event, such as `wave` for `rts.ai.wave`.",
        default=None,
        names="event",
    )
    payload: dict[str, Scalar] = listed(
        'With `event`: values in its payload, such as `{name: raiders, size: ">= 4"}`.',
        factory=dict,
        key="with",
    )
    units: str | None = setting(
        "It has finished units or buildings of this type.", default=None, names="type"
    )
    squad: str | None = setting(
        "This squad of its plan has units; with `units`, of that type.", default=None, names="squad"
    )
    phase: Phase | None = setting("With `squad`: it is in this phase.", default=None)
    near: Place | None = setting("Only the units near this place count.", default=None)
    at_least: int | None = setting(
        "The fewest events or units. By default 1, or 0 beside `atMost`.", default=None, minimum=0
    )
    at_most: int | None = setting("The most events or units.", default=None, minimum=0)
    winner: str | None = setting("This faction's team has won.", default=None, names="faction")
    origin: Located = origin()

    def problems(self) -> Faults:
        yield from self._times()
        yield from _one_of(self, "that", "event", "squad" if self.squad else "units", "winner")
        counts = self.units or self.squad
        for key, given, fits, partner in (
            ("with", self.payload, self.event, "`event`"),
            ("phase", self.phase, self.squad, "`squad`"),
            ("near", self.near, counts, "`units` or `squad`"),
            ("atLeast", self.at_least, counts or self.event, "`event`, `units` or `squad`"),
            ("atMost", self.at_most, counts or self.event, "`event`, `units` or `squad`"),
        ):
            if given not in (None, {}) and not fits:
                yield (key,), f"is only for {partner}"
        if self.at_most is None and self.at_least == 0:
            yield ("atLeast",), "is always so; for none, write `atMost: 0`"
        elif self.at_most is not None and self.least > self.at_most:
            yield ("atLeast",), "is more than `atMost`"
        elif self.event and self.by is not None and not self.least:
            yield ("by",), "is met at once, before any event; write `until`"
        if self.phase == "ended":
            yield ("phase",), "an ended squad is gone; expect `event: squad` with this phase"

    def _times(self) -> Faults:
        given = [time is not None for time in (self.by, self.at, self.until, self.not_before)]
        if sum(given) != 1 and given != [True, False, False, True]:
            yield (), "needs one of by, at, until and notBefore, or else notBefore and by"
        elif self.not_before is not None and self.not_before <= self.after:
            yield ("notBefore",), "must be later than the start, and than `after`"
        elif self.deadline < max(self.after, self.not_before or 0):
            yield (), "ends before it begins"

    @property
    def deadline(self) -> float:
        return next(t for t in (self.by, self.at, self.until, self.not_before) if t is not None)

    @property
    def event_name(self) -> str:
        return (self.event or "").removeprefix(EVENT_PREFIX)

    @property
    def least(self) -> int:
        return int(self.at_most is None) if self.at_least is None else self.at_least


@frozen
class PlanTest:
    """One test. Paths start from the folder of its file."""

    name: str | None = setting("What it shows.", default=None, convert=not_blank)
    players: tuple[str, ...] = setting(
        "A plan's id, a file or a bot for each seat, as `rtsai play` takes them.", most=MOST_SEATS
    )
    teams: tuple[int, ...] = setting("Each seat's team.", default=(), minimum=1, most=MOST_SEATS)
    races: tuple[str, ...] = setting(
        "Each seat's race, or one for all.", default=(), one_or_more=True, most=MOST_SEATS
    )
    plans: tuple[str, ...] = _paths("Files and folders of plans and layers.")
    mods: tuple[str, ...] = _paths("Mod files.")
    rules: str | None = setting("A rules file.", default=None)
    map: str | None = setting("One of the host's maps, or a map file.", default=None)
    seed: int = setting("The match's seed.", default=0, minimum=0, maximum=2**53)
    fog: bool | None = setting("Fog of war. By default, the game decides.", default=None)
    happen: tuple[Happening, ...] = listed("What the test does to the game.", default=())
    expect: tuple[Expectation, ...] = listed("What must be true.")
    origin: Located = origin()

    def problems(self) -> Faults:
        if len(self.players) < 2:
            yield ("players",), "needs two players or more; `bot:idle` is one who does nothing"
        if self.teams and (len(self.teams) != len(self.players) or len(set(self.teams)) < 2):
            yield ("teams",), f"needs a team for each of {len(self.players)} seats, and two teams"
        if not self.expect:
            yield ("expect",), "is empty, so the test could never fail"
        if sum(each.count or 1 for each in self.happen if each.spawn) > MOST_SPAWNED:
            yield ("happen",), f"past the limit of {MOST_SPAWNED} spawned units"

    @property
    def deadline(self) -> float:
        return max(expected.deadline for expected in self.expect)

    @property
    def title(self) -> str:
        return self.name or f"line {self.origin.place.line}"
