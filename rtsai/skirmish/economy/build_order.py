"""The build order: steps that are each done once, of which the first that is open has its turn."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from attrs import Factory, define, evolve, frozen
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from rtsai.core.geometry import Point, distance, point
from rtsai.core.located import Faults
from rtsai.core.saves import digest
from rtsai.core.settings import Share, setting
from rtsai.skirmish.command.ledger import Barrier
from rtsai.skirmish.economy.wants import PATIENCE_SECONDS, Asking, Books, Project, Want, Wanting
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import BUILT, UNITS
from rtsai.skirmish.nodes import DONE, EVENTS, PLACES, VARIABLES, Blueprint, PlanBranch, Scheduled
from rtsai.skirmish.settings import Conditions, conditions, counted, listed
from rtsai.skirmish.state import FactionState, recall
from rtsai.skirmish.view.memory import Intel
from rtsai.skirmish.view.places import CHOKE, Place


@frozen
class Step:
    """An entry of `build`. One that has only a type is written as that name alone."""

    shorthand: ClassVar[str] = r"(?P<type>.+)"

    type: str = setting("The building, or a technology to research.", names="building")
    count: int = counted("How many to build before the next step starts.", 1, default=1)
    keep: int | None = counted(
        "Build whenever there are fewer than this, counting any that it started with.",
        1,
        default=None,
    )
    when: Conditions = conditions("The step is skipped until these hold.")
    forward: Share = setting(
        "Where to build: a share of the way to the enemy, or behind the base if negative.",
        default=0.0,
        minimum=-1,
        maximum=1,
    )
    at: Place | None = setting("Where to build, in place of `forward`.", default=None)
    along: Place | None = setting(
        "For a wall: the place to close, such as `choke`. It leaves a gap.", default=None
    )
    spread: bool = setting(
        "Whether to build at the headquarters that is furthest from any other of this type.",
        default=False,
    )

    def problems(self) -> Faults:
        if self.keep and self.count > 1:
            yield ("count",), "a step has `count` or `keep`, not both"
        if self.along and (self.at or self.forward or self.spread or self.keep or self.count > 1):
            yield ("along",), "says where and how many, so the step needs only a `type` and `when`"
        if self.at and (self.forward or self.spread):
            yield ("at",), "a step with `at` cannot have `forward` or `spread`"

    @property
    def standing(self) -> bool:
        """Whether it may come up at any time, rather than once in its turn."""
        return bool(self.keep or self.when or self.along)


@define
class Progress:
    """Steps count from 1."""

    mark: str | None = None
    """Which build order this is the progress of."""
    built: dict[int, int] = Factory(dict)
    """How many of each step's buildings are behind it."""
    dropped: list[int] = Factory(list)
    """The steps that were skipped or vetoed."""
    passed: list[int] = Factory(list)
    """Those that have been reported as skipped, because the host has not allowed them yet."""
    vetoed: list[str] = Factory(list)
    """The types of the vetoed steps, which stay dropped in every variant of the plan."""


def count_as_built(state: FactionState, project: Project) -> None:
    if project.step:
        built = recall(state.memories, project.key, Progress).built
        built[project.step] = built.get(project.step, 0) + 1


class BuildOrder(PlanBranch, Scheduled):
    """Builds or researches each step in turn. Its starting buildings count toward no step."""

    @frozen
    class Settings(Wanting):
        steps: tuple[Step, ...] = listed("What to build, in order.")

    settings: Settings
    Memory = Progress

    def label(self) -> str:
        return "BuildOrder"

    def parts(self) -> Iterator[Behaviour]:
        self.mark, blueprint = digest(self.settings.steps), self.blueprint
        for index, step in enumerate(self.settings.steps):
            amount = f"keep {step.keep} " if step.keep else f"{step.count} of " * (step.count > 1)
            name = f"BuildOrderStep {index + 1} ({amount}{step.type})"
            place = blueprint.origin.place_of("steps", index)
            yield BuildOrderStep(evolve(blueprint, name=name, place=place), index + 1)

    def tick(self) -> Iterator[Behaviour]:
        self.follow()
        for step in self.children:
            yield from step.tick()
            if step.status is Status.RUNNING:
                break
        behind, steps = self.summary()["step"], len(self.children)
        self.status = Status.SUCCESS if behind == steps else Status.RUNNING
        self.reason = "{} of {} steps are behind it", (behind, steps)
        yield self

    def summary(self) -> dict[str, object]:
        progress, steps = self.peek(), enumerate(self.settings.steps, 1)
        done = {n for n, step in steps if progress.built.get(n, 0) >= (step.keep or step.count)}
        return {"step": len(done.union(progress.dropped))}

    def change_plan(self) -> None:
        self.recalled().vetoed, self.recalled().mark = [], None

    def join(self) -> None:
        """What stands already counts toward it."""
        progress, books, slot = self.recalled(), self.state.record(Books), self.blueprint.slot
        spare, vetoed = self.view.owned(), Counter(progress.vetoed)
        books.projects = [p for p in books.projects if p.key != slot or p.placement]
        awaited = []
        for project in (p for p in books.projects if p.key == slot):
            project.step = None
            if project.placement and not self.view.shows(project.type, project.placement):
                awaited.append(project)
        progress.built, progress.dropped, progress.passed = {}, [], []
        for number, step in enumerate(self.settings.steps, 1):
            types = self.rules.with_upgrades(self.rules.named(step.type, *BUILT))
            standing = [id for id in types for _ in range(spare[id])][: step.keep or step.count]
            progress.built[number] = len(standing)
            spare.subtract(standing)
            if len(standing) == (step.keep or step.count):
                continue
            if ordered := next((p for p in awaited if p.type in types and not p.step), None):
                ordered.step = number
            elif cancelled := next((id for id in types if vetoed[id] > 0), None):
                vetoed[cancelled] -= 1
                progress.dropped.append(number)


class BuildOrderStep(Asking):
    """While it is running, the steps after it wait."""

    internal = True
    variables = VARIABLES.read()
    places = PLACES.read()
    events = EVENTS.write()
    settings: BuildOrder.Settings
    Memory = Progress
    memory: Progress

    def __init__(self, blueprint: Blueprint, number: int) -> None:
        super().__init__(blueprint)
        self.number, self.step = number, self.settings.steps[number - 1]

    def act(self) -> bool | None:
        step, number, progress, slot = self.step, self.number, self.memory, self.blueprint.slot
        project = self.books.project("order", slot, number)
        if project and project.verdict is False and number not in progress.dropped:
            progress.dropped.append(number)
            progress.vetoed.append(project.type)
        if number in progress.dropped:
            return self.fail("skipped or cancelled")
        if step.keep:
            owned = self.rules.count(self.ledger.owned, step.type, *BUILT)
            progress.built[number] = min(owned, step.keep)
        elif progress.built.get(number) and self._was_lost_in_the_making():
            progress.built[number] = 0
        if step.along:
            progress.built[number] = int(not self._spots(self.ledger.best(step.type, *BUILT)))
        if progress.built.get(number, 0) >= (step.keep or step.count):
            return self.succeed(DONE)
        if project and project.placement:
            return self.wait("{}: its builder is on the way", step.type)
        if unmet := self.variables.unmet(step.when):
            return self.fail("waiting for {}", unmet)
        kind, settings = self.ledger.best(step.type, *BUILT), self.settings
        if step.at and not self.places.find(step.at):
            return self.fail("{}: there is no {}", kind.id, step.at)
        in_turn = not step.standing and number not in progress.passed
        barrier = self.ledger.barrier(kind)
        if barrier and not (barrier.missing and settings.prerequisites):
            self.books.needed.update(barrier.missing)
            if not in_turn:
                return self.fail("{}: {}", kind.id, barrier.cause)
            if not barrier.lifting:
                return self._skip(kind, barrier)
        want = Want(kind, "order", key=slot, step=number, prerequisites=settings.prerequisites)
        want.patience, want.around = min(settings.patience, PATIENCE_SECONDS), self._around()
        want.spots, want.radius = self._spots(kind), 0 if step.along else None
        self.ask(want)
        no_site = project and self.view.now < project.retry_at
        return False if step.standing and no_site else None

    def _was_lost_in_the_making(self) -> bool:
        """A technology cannot be lost once it is done, so it went with the building's queue."""
        technologies = self.rules.named(self.step.type, "research")
        return bool(technologies) and not any(self.ledger.owned[id] for id in technologies)

    def _skip(self, kind: EntityType, barrier: Barrier) -> bool:
        progress = self.memory
        need = self.rules.types[barrier.missing[-1]] if barrier.missing else None
        if need and self._may_come(need):
            return self.fail("{}: {}", kind.id, barrier.cause)
        (progress.passed if barrier.ban else progress.dropped).append(self.number)
        self.events.tell("rts.ai.skip", type=kind.id, step=self.number, reason=barrier.cause)
        return self.fail("{} is skipped: {}", kind.id, barrier.cause)

    def _may_come(self, need: EntityType) -> bool:
        """Whether a prerequisite may be made for a need of its own, again, or by another step."""
        progress, lost = self.memory, self.state.record(Intel).lost
        if need.provides or need.accepts or need.yields or need.role in UNITS or need.id in lost:
            return True
        return any(
            need.id in self.rules.named(step.type, *BUILT)
            and number not in progress.dropped
            and (step.standing or (number < self.number and not progress.built.get(number)))
            for number, step in enumerate(self.settings.steps, 1)
        )

    def _spots(self, kind: EntityType) -> list[Point]:
        place = self.step.along or self.step.at
        if kind.id in self.rules.walls and not place:
            place = Place(forward=self.step.forward) if self.step.forward else CHOKE
        return self.places.spots(place, kind) if place else []

    def _around(self) -> Point | None:
        view, types, step = self.view, self.rules.types, self.step
        if area := step.at and self.places.find(step.at):
            return point(area)
        home, alike = None, self.rules.named(step.type)
        if step.spread and (others := [b for b in view.buildings if b.type in alike]):
            homes = (b for b in view.finished if types[b.type].accepts and types[b.type].makes)
            home = max(
                homes, key=lambda b: min(distance(b, other) for other in others), default=None
            )
        return view.forward(step.forward, home) if step.forward or home else None
