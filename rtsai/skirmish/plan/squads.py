"""A plan's squads, their tasks, and what it does for its allies."""

from collections.abc import Iterator
from math import inf
from typing import Any

from attrs import frozen

from rtsai.core.located import Faults, FieldPath
from rtsai.core.settings import Scalar, Seconds, setting
from rtsai.skirmish.plan.parts import (
    LONGEST_SECONDS,
    MOST_ENTRIES,
    Conditions,
    conditions,
    counted,
    listed,
    not_blank,
)
from rtsai.skirmish.plan.places import Place

BRANCHES = ("sequence", "selector", "do")
VERBS = ("move", "attack", "hold", "patrol", "escort", "wait", "scout", "use", *BRANCHES)
MOST_LEVELS = 6
"""How deep the tasks of one squad may nest."""
ANY = "any"
"""In a squad's `units`, any type of soldier."""


def _time(description: str, key: str | None = None) -> Any:
    return setting(description, default=None, minimum=0, maximum=LONGEST_SECONDS, key=key)


def _tasks(description: str) -> Any:
    return listed(description, default=(), one_or_more=True)


@frozen
class Task:
    """One thing for a squad to do, or a branch of such things."""

    move: Place | None = setting("Walk there without stopping to fight.", default=None)
    attack: Place | None = setting(
        "Fight its way there and clear the place. `enemy` lasts until no target is left.",
        default=None,
    )
    hold: Place | None = setting("Stay there, and fight what comes near.", default=None)
    patrol: tuple[Place, ...] = listed("Go round these places, fighting on the way.", default=())
    escort: str | None = setting(
        "Stay with a squad, or with the nearest own or allied thing of a type, until it is gone.",
        default=None,
        names="squad or type",
    )
    wait: Seconds | None = _time("Stand for this long.")
    scout: Scalar | None = setting(
        "Look round a named place without fighting. `true` looks round the whole map.",
        default=None,
        names="place",
    )
    use: str | None = setting("Run the node of this name.", default=None, names="node")
    sequence: "tuple[Task, ...]" = _tasks("Do these in order.")
    selector: "tuple[Task, ...]" = _tasks("At each think, do the first of these that can be done.")
    do: "tuple[Task, ...]" = _tasks("The same as `sequence`.")

    when: Conditions = conditions("It can be done only while these hold.")
    until: Conditions = conditions("It is finished as soon as these hold.")
    seconds: Seconds | None = _time("It is finished after this long.", key="for")
    targets: tuple[str, ...] = listed(
        "With `attack`: the enemy types to go for first.",
        default=(),
        names="type",
        one_or_more=True,
    )
    settings: dict[str, Any] = setting("With `use`: the node's settings.", factory=dict, key="with")

    def _verbs(self) -> list[str]:
        return [verb for verb in VERBS if getattr(self, verb) not in (None, ())]

    @property
    def verb(self) -> str:
        return self._verbs()[0]

    @property
    def children(self) -> "tuple[Task, ...]":
        return self.sequence or self.selector or self.do

    def problems(self) -> Faults:
        if not (verbs := self._verbs()):
            yield (), f"a task needs one of {', '.join(VERBS)}"
        elif verbs[1:]:
            yield (verbs[1],), f"a task does one thing; list `{verbs[0]}` and `{verbs[1]}` as two"
        if self.targets and not self.attack:
            yield ("targets",), "belongs with `attack`"
        if self.settings and not self.use:
            yield ("with",), "belongs with `use`"
        if len(self.patrol) == 1:
            yield ("patrol",), "needs two places or more; to stay at one, write `hold`"
        if not (self.scout is None or self.scout is True or isinstance(self.scout, str)):
            yield ("scout",), "must be the name of a place, or true for the whole map"


@frozen
class SquadPlan:
    """An entry of `squads`: units that act together. Waves and strikes never take them."""

    name: str = setting("What trees, events and `escort` call it.", convert=not_blank)
    units: dict[str, int] = counted(
        "How many of each type or tag; `any` is any soldier. By default, all free soldiers.",
        1,
        factory=dict,
        names="member",
        most=MOST_ENTRIES,
    )
    do: tuple[Task, ...] = listed(
        "Its tasks, in order. After the last one, its units are free.", one_or_more=True
    )
    when: Conditions = conditions("It is formed when these hold, and takes nothing before.")
    until: Conditions = conditions("While these hold, it is dismissed and not formed again.")
    time_limit: Seconds | None = _time("This long after it is formed, it leaves with what it has.")
    again_after: Seconds | None = _time("Another is formed this long after one sets out.")
    times: int | None = counted(
        "How many are formed in all. By default one, or no limit with `againAfter`.",
        1,
        default=None,
    )
    refill: bool = setting("Whether its losses are replaced.", default=False)
    lend: bool = setting("Whether the defence of the base may borrow its units.", default=False)
    repeat: bool = setting("Whether it starts its tasks again after the last.", default=False)

    @property
    def most(self) -> float:
        """How many such squads may set out in one match."""
        return self.times or (1 if self.again_after is None else inf)

    def tasks(self) -> Iterator[tuple[FieldPath, Task]]:
        """Each task and branch in the order written, after its path from the squad."""

        def walk(tasks: tuple[Task, ...], path: FieldPath) -> Iterator[tuple[FieldPath, Task]]:
            for index, task in enumerate(tasks):
                yield (*path, index), task
                yield from walk(task.children, (*path, index, task.verb))

        return walk(self.do, ("do",))

    def first_place(self) -> Place | None:
        for _, task in self.tasks():
            if place := task.move or task.attack or task.hold or next(iter(task.patrol), None):
                return place
            if isinstance(task.scout, str):
                return Place(name=task.scout)
        return None

    def problems(self) -> Faults:
        if not self.do:
            yield ("do",), "needs a task"
        if self.refill and not self.units:
            yield ("refill",), "needs `units`, to know what to replace"
        if deep := next((path for path, _ in self.tasks() if len(path) > 2 * MOST_LEVELS), None):
            yield deep, f"past the limit of {MOST_LEVELS} levels of tasks"


@frozen
class Allies:
    """What it does for its team. It also leaves its allies their nodes and building ground."""

    defend: bool = setting(
        "Whether free soldiers meet an attack on an ally's base, once its own is safe.",
        default=False,
    )
    join: bool = setting("Whether free soldiers go along with an ally's attack.", default=False)
