"""A tree for each squad, and the nodes that any kind of squad uses."""

from collections.abc import Callable, Iterable, Iterator

from py_trees.behaviour import Behaviour

from rtsai.core.nodes import Each, Leaf, Sequence
from rtsai.core.tree import TREE
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import ORDERS, RULES, SQUAD, SQUADS, STATE, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.squad_state import Phase, Squad, SquadKind

Steps = Callable[[], Iterable[Behaviour]]
NO_SQUAD = "there is none"


class EachSquad(Each):
    """Ticks a tree for each squad of one kind. Until its first tick it shows an example."""

    squads = SQUADS.read()
    tree = TREE.write()

    def __init__(self, name: str, kind: SquadKind, steps: Steps) -> None:
        super().__init__(name, [Each(f"Each {kind} squad", steps())])
        self.kind, self.steps = kind, steps
        self._trees: dict[Squad, SquadTree] = {}

    def tick(self) -> Iterator[Behaviour]:
        squads = self.squads.of_kind(self.kind)
        if len(squads) != len(self.children) or squads != list(self._trees):
            self._follow(squads)
        self.reason = "" if squads else NO_SQUAD, ()
        yield from super().tick()

    def steps_for(self, squad: Squad) -> Iterable[Behaviour]:
        return self.steps()

    def _follow(self, squads: list[Squad]) -> None:
        old, self._trees = self._trees, {}
        for squad in squads:
            if squad not in old:
                old[squad] = SquadTree(squad, self.steps_for(squad))
                self.tree.add(old[squad])
            self._trees[squad] = old.pop(squad)
        for ended in old.values():
            self.tree.remove(ended)
        self.set_children(self._trees.values())


class SquadTree(Each):
    """The root of one squad's tree. Its reason is the squad's phase and size."""

    current = SQUAD.write()

    def __init__(self, squad: Squad, steps: Iterable[Behaviour]) -> None:
        super().__init__(squad.name, steps)
        self.squad = squad

    def tick(self) -> Iterator[Behaviour]:
        self.current = squad = self.squad
        yield from super().tick()
        size = len(squad.units)
        self.name = squad.name
        self.reason = "{}, {} unit" if size == 1 else "{}, {} units", (squad.phase, size)


class SquadLeaf(PlanLeaf):
    """A leaf of a squad's tree."""

    squad = SQUAD.write()
    squads = SQUADS.write()
    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()
    orders = ORDERS.write()

    @property
    def members(self) -> list[Entity]:
        return self.squads.members(self.squad)


class PhaseIs(Leaf):
    squad = SQUAD.read()

    def __init__(self, phase: Phase) -> None:
        super().__init__(f"PhaseIs {phase}")
        self.phase = phase

    def act(self) -> bool:
        report = self.succeed if self.squad.phase == self.phase else self.fail
        return report("it is {}", self.squad.phase)


def in_phase(phase: Phase, step: Behaviour) -> Sequence:
    return Sequence(phase.capitalize(), [PhaseIs(phase), step])


class Disband(SquadLeaf):
    """Ends a squad that has nothing left to do."""

    def act(self) -> bool:
        size = len(self.squad.units)
        self.squads.end(self.squad)
        return self.succeed("it has nothing left to do, so {} are free", size)
