"""Wants: what nodes ask the producer for. The order in which they ask is that of importance."""

from collections.abc import Sequence
from math import inf
from typing import Literal

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot, centre, distance
from rtsai.core.settings import setting
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.economy.prices import Takings
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import PLACES, PlanLeaf
from rtsai.skirmish.settings import MOST_ENTRIES, counted
from rtsai.skirmish.view.places import CHOKE, EXPANSION, Circle, Place

Purpose = Literal[
    "want",
    "army",
    "prerequisite",
    "order",
    "supply",
    "rebuild",
    "dropSite",
    "farm",
    "surplus",
    "transport",
    "colony",
    "capacity",
    "income",
]

PATIENCE_SECONDS = 30
"""How long a building that does not save up at once waits for stock before it does."""


@define
class Option:
    """One type in a mix of units."""

    weight: float
    have: int
    room: float
    """How many more may be trained."""


@define(eq=False)
class Want:
    """So many more of a type. As a value in a reason, it reads as what has become of it."""

    kind: EntityType
    purpose: Purpose = "want"
    count: float = 1
    mix: dict[str, Option] = Factory(dict)
    """In place of one type of unit: each building trains the one that is furthest under."""
    key: str = ""
    """Tells a building from others of its purpose, from one think to the next."""
    step: int | None = None
    patience: float = 0
    """How long it waits for stock before it keeps that from the wants after it."""
    firm: bool = False
    """Whether it stays ahead of a build step that has waited too long."""
    prerequisites: bool = False
    """Whether the buildings, technologies and houses that it needs are made for it."""
    extra: bool = False
    """Whether it comes on top of what earlier wants of this think are given."""
    around: Point | None = None
    radius: float | None = None
    """Where a building goes; by default at the base."""
    spots: Sequence[Point] = ()
    """Places to try first, whatever stands beside them. With a `radius` of 0, no other will do."""
    builders: list[Entity] | None = None
    """The only workers who may build it."""
    outcome: tuple[object, ...] = ("{}", "no producer has run")
    """A reason's template and values."""

    @property
    def options(self) -> dict[str, Option]:
        """Its mix, or else its one type."""
        return self.mix or {self.kind.id: Option(1, 0, self.count)}

    def __format__(self, spec: str) -> str:
        return str(self.outcome[0]).format(*self.outcome[1:])


WANTS = Key[list[Want]]("wants")


@define
class Placement:
    """An order to build that has been given, and whose site has not been seen yet."""

    x: float
    z: float
    builder: int
    at: float


@define
class Project:
    """One building or technology, from when it is first wanted until its site is seen."""

    type: str
    purpose: Purpose
    step: int | None
    since: float
    key: str = ""
    wanted: bool = True
    """Whether a node has asked for it in this think. One that nobody asks for is dropped."""
    short_since: float | None = None
    verdict: bool | None = None
    """The hooks' answer, once they have been asked."""
    failed_searches: int = 0
    retry_at: float = 0.0
    placement: Placement | None = None


@define
class Books:
    """What the producer keeps from one think to the next."""

    projects: list[Project] = Factory(list)
    income: dict[str, float] = Factory(dict)
    """A second's, as measured lately."""
    takings: dict[str, Takings] = Factory(dict)
    left: dict[str, float] = Factory(dict)
    """The stock at the end of the last think."""
    spare: dict[str, float] = Factory(dict)
    """The part of it that no want was saving."""
    demand: dict[str, float] = Factory(dict)
    """The share of the gatherers that the open wants call for, by item."""
    short: set[str] = Factory(set)
    """The items that held up a want at the last think."""
    lacking: list[str] = Factory(list)
    """The items that the wants lacked at the last think, that of the first want first."""
    short_handed_since: float | None = None
    """Since when it has had under half of the workers that it wants, and has not been hit."""
    needed: set[str] = Factory(set)
    """The buildings for want of which something could not be made then."""
    free_at: dict[int, float] = Factory(dict)
    """When each building that takes one order at a time should have finished it."""
    on_demand: set[str] = Factory(set)
    """The types that have been built for a need, such as houses."""

    def project(self, purpose: Purpose, key: str = "", step: int | None = None) -> Project | None:
        same = (p for p in self.projects if (p.purpose, p.key, p.step) == (purpose, key, step))
        return next(same, None)

    def attempts(self, purpose: Purpose) -> int:
        """How many searches have found no site, so that the next can try another place."""
        return project.failed_searches if (project := self.project(purpose)) else 0


@frozen(slots=False)
class Saving:
    save_up: bool = setting(
        "Whether later wants may spend only what does not delay this one.", default=True
    )

    @property
    def patience(self) -> float:
        return 0 if self.save_up else inf


@frozen
class Wanting(Saving):
    prerequisites: bool = setting(
        "Whether the buildings, technologies and houses that it needs are made too.", default=True
    )


class Asking(PlanLeaf):
    """The base of the leaves that post wants."""

    ledger = LEDGER.read()
    wants = WANTS.write()

    @property
    def books(self) -> Books:
        return self.state.record(Books)

    def ask(self, want: Want, why: str = "", *values: object) -> bool | None:
        """Post a want. The node is running, and its reason will say what the producer did."""
        self.wants.append(want)
        return self.wait(why + "; " * bool(why) + "{}", *values, want)


class Have(Asking):
    """Has so many of a type or a tag, counting those under way. It succeeds when they stand."""

    key = "want"
    places = PLACES.read()

    @frozen
    class Settings(Wanting):
        want: dict[str, int] = counted(
            "How many of each type or tag to have.", names="type", most=MOST_ENTRIES
        )
        at: Place | None = setting("Where the buildings are to stand.", default=None)

    settings: Settings

    def label(self) -> str:
        wanted = ", ".join(f"{count} {name}" for name, count in self.settings.want.items())
        return f"Want {wanted}" + (f" at {self.settings.at}" if self.settings.at else "")

    def act(self) -> bool | None:
        at = self.settings.at
        if (area := self.places.find(at) if at else None) is None and at:
            return self.fail("there is no {}", at)
        wanted = self.settings.want.items()
        results = [(self._have(*each, area), self.reason) for each in wanted]
        worst = min(results, key=lambda each: (False, None, True).index(each[0]), default=None)
        status, self.reason = worst or (True, ("nothing is wanted", ()))
        return status

    def _have(self, name: str, count: int, area: Circle | None) -> bool | None:
        rules, ledger, settings = self.rules, self.ledger, self.settings
        kind, key = ledger.best(name), f"{self.blueprint.slot} {name}"
        done, owned = rules.count(self.view.done, name), rules.count(ledger.owned, name)
        want = Want(kind, key=key, patience=settings.patience, prerequisites=settings.prerequisites)
        if area and kind.role == "building" and not kind.upgrade_of:
            types = rules.with_upgrades(rules.named(name))
            alike = [b for b in self.view.buildings if b.type in types]
            ordered = [p.placement for p in self.books.projects if p.placement and p.type in types]
            there = [building for building in alike if self._is_there(building, area)]
            done = sum(building.progress >= 1 for building in there)
            owned = len(there) + sum(self._is_there(placement, area) for placement in ordered)
            want.around, want.radius = centre([area]), area.radius - rules.catalogue.cell
        if done >= count:
            return self.succeed("it has {} {}", done, name)
        if owned >= count:
            return self.wait("{} of {} {}, and the rest are under way", done, count, name)
        barrier = ledger.barrier(kind)
        if barrier and not (barrier.lifting or (barrier.missing and settings.prerequisites)):
            self.books.needed.update(barrier.missing)
            return self.fail("{}: {}", kind.id, barrier.cause)
        want.count = count - owned
        if place := settings.at or (CHOKE if kind.id in rules.walls else None):
            want.spots = self.places.spots(place, kind)
        return self.ask(want, "{} of {}", owned, count)

    def _is_there(self, spot: Spot, area: Circle) -> bool:
        """An expansion is the next free field, so all that are away from home count."""
        if self.settings.at == EXPANSION and self.places.is_found(EXPANSION):
            return distance(spot, self.view.base) > self.rules.near
        return distance(spot, area) <= area.radius
