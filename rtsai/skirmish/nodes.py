"""What every built-in node is made of, and the keys that are on the blackboard at every think."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from attrs import Factory, define, has
from py_trees.behaviour import Behaviour

from rtsai.core.blackboard import Blackboard, Key, NotGiven
from rtsai.core.conditions import Condition, unmet
from rtsai.core.lazy import lazy
from rtsai.core.located import FieldPath, Located, SourceLocation
from rtsai.core.nodes import FAILURE, Each, Leaf, Node
from rtsai.core.scalars import clock
from rtsai.core.settings import Seconds, Share, fields_of
from rtsai.skirmish.events import Events
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Host
from rtsai.skirmish.state import FactionState, Squad, recall
from rtsai.skirmish.view.danger import Danger
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.odds import Odds
from rtsai.skirmish.view.places import Places
from rtsai.skirmish.view.sight import View

LONGEST_LABEL = 60
DONE = "done"
"""The reason of a step that is finished, which reports mark as such."""


class Variable(NamedTuple):
    """Something that conditions can read."""

    name: str
    """Such as `odds`. A family has its member in capitals: `stock.ITEM`."""
    about: str
    value: Callable[..., object]
    """It takes the blackboard, and in a family the member."""
    kind: Any = float


class Variables:
    """The values of the variables in one think. One that nothing gives a value is None."""

    def __init__(self, board: Blackboard, table: Mapping[str, Variable]) -> None:
        """The `table` has a family under its first word and a dot, as in `stock.`."""
        self._board, self._table = board, table

    def __call__(self, name: str) -> object:
        try:
            if variable := self._table.get(name):
                return variable.value(self._board)
            family, dot, member = name.partition(".")
            variable = self._table.get(family + dot)
            return variable and variable.value(self._board, member)
        except NotGiven:
            return None

    def unmet(self, conditions: Collection[Condition]) -> Condition | None:
        return unmet(conditions, self)


@define
class Skill:
    """How well it plays in this think."""

    level: float = 1.0
    distracted: bool = False
    """Whether it has its mind on other things than production."""


HOST = Key[Host]("host")
RULES = Key[Rules]("rules")
STATE = Key[FactionState]("state")
VIEW = Key[View]("view")
GROUND = Key[Ground]("ground")
PLACES = Key[Places]("places")
DANGER = Key[Danger]("danger")
ODDS = Key[Odds]("odds")
EVENTS = Key[Events]("events")
VARIABLES = Key[Variables]("variables")
SKILL = Key[Skill]("skill")
SQUAD = Key[Squad]("squad")
"""The squad whose tree is being ticked."""


@define(eq=False, slots=False)
class Blueprint:
    """One node of a checked document. Each tree, and each squad, builds its own from it."""

    kind: Callable[["Blueprint"], Behaviour]
    settings: Any = None
    children: list["Blueprint"] = Factory(list)
    name: str = ""
    slot: str = ""
    """The name under which what it remembers is saved. Edits elsewhere do not change it."""
    task: str = ""
    """The slot of the task or the subtree that it is part of."""
    in_squad: bool = False
    lasts: bool = False
    """Whether it is a task or has one, and so stays done in a squad's sequence."""
    origin: Located = Factory(lambda: Located(None))
    """Its settings, as they were written."""
    path: FieldPath = ()
    place: SourceLocation | None = None

    def build(self) -> Behaviour:
        return self.kind(self)

    def walk(self) -> Iterator["Blueprint"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @lazy
    def slots(self) -> set[str]:
        """Its own and those of the nodes within it, except in the trees of its squads."""
        return {each.slot for each in self.walk() if each.in_squad == self.in_squad}

    def preludes(self) -> list["Blueprint"]:
        kinds = (getattr(each.kind, "prelude", None) for each in self.walk())
        return [Blueprint(kind) for kind in dict.fromkeys(kinds) if kind]


class PlanNode(Node):
    """A node that can be registered. Its docstring's first sentence says what it is for."""

    Settings: ClassVar[type | None] = None
    Memory: ClassVar[type | None] = None
    offers: ClassVar[tuple[Variable, ...]] = ()
    key: ClassVar[str] = ""
    """The key by which a document names it without `use`. It is one of its settings too."""
    internal: ClassVar[bool] = False
    """Whether it is only ever a part of another node, or of every tree, and so has no name."""
    headed: ClassVar[bool] = False
    """Whether it stands under a node of its bare name, by which programs can find it."""
    for_the_faction: ClassVar[bool] = False
    """Whether it cannot stand in a squad's tree."""
    prelude: ClassVar[type["PlanNode"] | None] = None
    """A node that begins each think of any tree that has this one."""

    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()
    blueprint: Blueprint
    settings: Any

    def _take(self, blueprint: Blueprint) -> str:
        """Keep the blueprint, and give the node's name."""
        self.blueprint, self.settings, self.place = blueprint, blueprint.settings, blueprint.place
        blueprint.name = blueprint.name or self.label()
        return blueprint.name

    def label(self) -> str:
        return labelled(type(self).__name__, self.settings)

    @property
    def keeper(self) -> Squad | FactionState:
        """Whose `progress` and `memories` it uses."""
        return SQUAD(self.tree_values) if self.blueprint.in_squad else self.state

    def recalled(self) -> Any:
        """Its `Memory`."""
        assert self.Memory
        return recall(self.keeper.memories, self.blueprint.slot, self.Memory)


class PlanLeaf(PlanNode, Leaf):
    """A guard or an action."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(self._take(blueprint))

    @property
    def memory(self) -> Any:
        return self.recalled()

    def tick(self) -> Iterator[Behaviour]:
        try:
            self.status = self.update()
        except NotGiven as missing:
            self.status = FAILURE
            self.fail("it needs `{}`, which no node has given this time", *missing.args)
        yield self


class PlanBranch(PlanNode, Each):
    """A node that makes its own children."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(self._take(blueprint), self.parts())

    def parts(self) -> Iterable[Behaviour]:
        return (child.build() for child in self.blueprint.children)


class Scheduled(PlanNode):
    """The base of a node that works through a list, such as a build order.

    Its `Memory` has a `mark`, which says what list that was. If it takes over from another, or is
    new to a match in progress, it joins in.
    """

    for_the_faction = True
    mark: str

    def follow(self) -> None:
        memory, state = self.recalled(), self.state
        if memory.mark != self.mark and state.under_way:
            self.join()
        memory.mark = self.mark

    def peek(self) -> Any:
        """Its memory, for those who must not change what is saved."""
        assert self.Memory
        slot = self.blueprint.slot
        return recall({slot: self.state.memories.get(slot)}, slot, self.Memory)

    def change_plan(self) -> None:
        """It is told when the faction has been playing a plan of another id."""
        raise NotImplementedError

    def join(self) -> None:
        raise NotImplementedError

    def summary(self) -> dict[str, object]:
        """Its part of what `RtsAi.factions` tells."""
        raise NotImplementedError


class Subtree:
    """A registered node whose body is the tree of the same name in `trees/`."""

    Settings: ClassVar[type | None] = None
    offers: ClassVar[tuple[Variable, ...]] = ()
    key: ClassVar[str] = ""


class Clock(float):
    """Match seconds that a reason shows as `3:30`."""

    def __format__(self, spec: str) -> str:
        return clock(self)


def labelled(name: str, settings: Any) -> str:
    """A node's name, with the settings that are not at their defaults."""
    detail = _in_words(settings) if settings else ""
    detail = detail if len(detail) <= LONGEST_LABEL else detail[: LONGEST_LABEL - 3] + "..."
    return f"{name} ({detail})" if detail else name


def _in_words(value: Any, kind: Any = None) -> str:
    if isinstance(value, float):
        if kind in (Seconds, Seconds | None) and value >= 60:
            return clock(value)
        return f"{value:.0%}" if kind in (Share, Share | None, dict[str, Share]) else f"{value:g}"
    if isinstance(value, dict):
        return " ".join(f"{_in_words(each, kind)} {key}" for key, each in value.items())
    if isinstance(value, tuple):
        return " ".join(map(_in_words, value))
    if has(type(value)) and "__str__" not in vars(type(value)):
        given = [(f, getattr(value, f.name)) for f in fields_of(value.__class__)]
        return ", ".join(
            f.key if each is True else f"{f.key} " * bool(index) + _in_words(each, f.type)
            for index, (f, each) in enumerate(given)
            if each != f.default
        )
    return str(value).lower() if isinstance(value, bool) else str(value)
