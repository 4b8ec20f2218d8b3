"""What a test file says: who plays, what happens when, and what must be true by when."""

from typing import Any, Literal

from attrs import frozen

from rtsai.core.conditions import comparisons
from rtsai.core.located import Faults, Located
from rtsai.core.reader import respell
from rtsai.core.settings import Scalar, Seconds, Share, origin, setting
from rtsai.hosts.engines import BUILT_IN
from rtsai.lab.report.symptoms.signs import SymptomKind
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
    kill: tuple[str, ...] = listed(
        "Removes what it has of these types.", default=(), names="type", one_or_more=True
    )
    health: dict[str, Share] = listed(
        "Sets the health of what it has of each type.",
        factory=dict,
        minimum=0.01,
        maximum=1,
        names="type",
    )
    drain: str | None = setting("Empties the nodes of this item.", default=None, names="item")
    attack: Place | None = setting(
        "Its soldiers attack this place; beside `spawn`, only the new ones.", default=None
    )
    flee: Place | None = setting(
        "With `attack`: they run towards this place whenever enemy soldiers come close.",
        default=None,
    )
    stock: dict[str, float] = listed("Sets its stock.", factory=dict, minimum=0, names="item")
    plan: str | None = setting("It changes to this plan.", default=None)
    takeover: bool = setting(
        "Its plan starts afresh, as if a person had played until now.", default=False
    )
    count: int | None = setting(
        "How many to spawn, kill, heal or drain. By default, it spawns one and takes all.",
        default=None,
        minimum=1,
        maximum=200,
    )
    spare: int | None = setting("With `kill`: how many are left.", default=None, minimum=1)
    near: Place | None = setting(
        "Where to spawn, by default at its base. The others are by default done anywhere.",
        default=None,
    )
    to: Place | None = setting(
        "With `spawn`: buildings stand in a row from `near` to here, wherever there is room.",
        default=None,
    )
    every: Seconds | None = setting(
        "It happens again after this long, `times` times in all.",
        default=None,
        minimum=1,
        maximum=LONGEST_SECONDS,
    )
    times: int = setting("With `every`: how often it happens.", default=1, minimum=1, maximum=200)
    optional: bool = setting("Whether the test goes on if it comes to nothing.", default=False)
    origin: Located = origin()

    def problems(self) -> Faults:
        deeds = ("story", "spawn" if self.spawn else "attack", "kill", "health", "drain", "stock")
        if sum(bool(getattr(self, key)) for key in (*deeds, "plan", "takeover")) != 1:
            listed = "story, spawn, kill, health, drain, attack, stock, plan, takeover"
            yield (), f"needs exactly one of {listed}"
        placed = self.spawn or self.kill or self.health or self.drain
        for key, fits, partner in (
            ("count", placed, "`spawn`, `kill`, `health` and `drain`"),
            ("near", placed, "`spawn`, `kill`, `health` and `drain`"),
            ("spare", self.kill and not self.count, "`kill`, in place of `count`"),
            ("to", self.spawn and not self.count, "`spawn`, in place of `count`"),
            ("flee", self.attack, "`attack`"),
        ):
            if getattr(self, key) and not fits:
                yield (key,), f"is only for {partner}"
        if (self.every is None) != (self.times == 1):
            yield ("times" if self.every is None else "every",), "`every` and `times` go together"

    @property
    def moments(self) -> list[float]:
        return [self.at + number * (self.every or 0) for number in range(self.times)]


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
        "This squad has units; with `units`, of that type. With `that`, whose `squad.*` is read.",
        default=None,
        names="squad",
    )
    phase: Phase | None = setting("With `squad`: it is in this phase.", default=None)
    near: Place | None = setting("Only the units near this place count.", default=None)
    at_least: int | None = setting(
        "The fewest events or units. By default 1, or 0 beside `atMost`.", default=None, minimum=0
    )
    at_most: int | None = setting("The most events or units.", default=None, minimum=0)
    symptom: SymptomKind | Literal["any"] | None = setting(
        "It has shown this symptom. With `atMost: 0`, it has not.", default=None
    )
    winner: str | None = setting("This faction's team has won.", default=None, names="faction")
    origin: Located = origin()

    def problems(self) -> Faults:
        yield from self._times()
        things = ("squad",) if self.squad else ("that", "units")
        yield from _one_of(self, *things, "event", "symptom", "winner")
        counts, told = self.units or self.squad, self.event or self.symptom
        for key, given, fits, partner in (
            ("with", self.payload, self.event, "`event`"),
            ("phase", self.phase, self.squad, "`squad`"),
            ("near", self.near, counts, "`units` or `squad`"),
            ("atLeast", self.at_least, counts or told, "`event`, `symptom`, `units` or `squad`"),
            ("atMost", self.at_most, counts or told, "`event`, `symptom`, `units` or `squad`"),
        ):
            if given not in (None, {}) and not fits:
                yield (key,), f"is only for {partner}"
        if self.at_most is None and self.at_least == 0:
            yield ("atLeast",), "is always so; for none, write `atMost: 0`"
        elif self.at_most is not None and self.least > self.at_most:
            yield ("atLeast",), "is more than `atMost`"
        elif told and self.by is not None and not self.least:
            yield ("by",), "is met at once, before any event; write `until`"
        read = (name for each in comparisons(self.that) for name in each.variables)
        if not self.squad and any(name.startswith("squad.") for name in read):
            yield ("that",), "reads `squad.*`, so it needs `squad` beside it"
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
    def only_conditions(self) -> bool:
        counts = (self.units, self.near, self.at_least, self.at_most)
        return bool(self.that) and all(each is None for each in counts)

    @property
    def least(self) -> int:
        return int(self.at_most is None) if self.at_least is None else self.at_least


@frozen
class PlanTest:
    """One test. Paths start from the folder of its file."""

    name: str | None = setting("What it shows.", default=None, convert=not_blank)
    host: str | None = setting(
        "The game. A file never imports code, so one of your own is named on the command line.",
        default=None,
        convert=lambda name: respell("host", name, BUILT_IN),
    )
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
        if sum((each.count or 1) * each.times for each in self.happen if each.spawn) > MOST_SPAWNED:
            yield ("happen",), f"past the limit of {MOST_SPAWNED} spawned units"

    @property
    def deadline(self) -> float:
        return max(expected.deadline for expected in self.expect)

    @property
    def title(self) -> str:
        return self.name or f"line {self.origin.place.line}"
