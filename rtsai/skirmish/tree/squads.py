"""The node that forms squads and ticks a tree for each, and the one for a game's own squads."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from attrs import Factory, define
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from rtsai.core.located import DocumentError, Located, locate
from rtsai.core.nodes import SUCCESS
from rtsai.core.tree import TREE
from rtsai.skirmish.army.marching import SquadLeaf
from rtsai.skirmish.army.recruiting import Departures, Recruitment
from rtsai.skirmish.command.squads import MUSTER, SQUADS
from rtsai.skirmish.nodes import SQUAD, VARIABLES, Blueprint, PlanBranch
from rtsai.skirmish.state import Priority, Squad, Task
from rtsai.skirmish.tree.branches import Selector

NO_SQUAD = "there is none"


class SquadBranch(PlanBranch):
    """Its first child forms squads, and each other child leads one.

    It is running while any is there. Until its first tick it shows an example of their tree.
    """

    squads = SQUADS.write()
    muster = MUSTER.give()
    squad = SQUAD.give()
    tree = TREE.write()

    def parts(self) -> Iterator[Behaviour]:
        self._muster, example = super().parts()
        self._unused, self._trees = [example], dict[Squad, Behaviour]()
        yield from (self._muster, example)

    def tick(self) -> Iterator[Behaviour]:
        squads, self.muster = self.squads, self.blueprint.slot
        for squad in squads.led_by(self.muster):
            if squad.dismissed:
                squads.end(squad)
        yield from self._muster.tick()
        # A wave that is gathering is led by its gate, and ends if that does not.
        ours = [s for s in squads.led_by(self.muster) if s.priority != Priority.GATHERING]
        if ours != list(self._trees) or len(self.children) != len(ours) + 1:
            self._follow(ours)
        for squad, tree in self._trees.items():
            if squad not in squads.tended:
                squads.tended.add(squad)
                self.squad = squad
                yield from tree.tick()
        self.tree_values.pop(SQUAD.name, None)
        out = squads.led_by(self.muster)
        self.status = Status.RUNNING if out else SUCCESS if ours else self._muster.status
        self.reason, self.current_child = ("{} out", (len(out),)), None if ours else self._muster
        yield self

    def _follow(self, squads: list[Squad]) -> None:
        old, self._trees = self._trees, {}
        for squad in squads:
            if squad not in old and not self._unused:
                self._unused.append(self.blueprint.children[1].build())
                self.tree.add(self._unused[0])
            self._trees[squad] = old.pop(squad) if squad in old else self._unused.pop()
        for ended in old.values():
            self.tree.remove(ended)
        self.set_children([self._muster, *self._trees.values()])


class SquadTree(Selector):
    """The root of one squad's tree. Its reason is the squad's phase and size."""

    squad = SQUAD.read()

    def tick(self) -> Iterator[Behaviour]:
        squad = self.squad
        yield from super().tick()
        size, self.name, self.current_child = len(squad.units), squad.name, None
        self.reason = "{}, {} unit" if size == 1 else "{}, {} units", (squad.phase, size)


class StartAgain(SquadLeaf):
    needs_units = False

    def act(self) -> bool:
        self.squad.progress, self.squad.task = {}, Task()
        return self.succeed("its tree has ended, and begins again")


class StandBy(SquadLeaf):
    """Stops a squad that can do none of its tasks just now."""

    def act(self) -> bool | None:
        if self.squad.task != Task():
            self.halt()
            self.squad.task, self.squad.goal = Task(), None
        return self.wait("it stands until a task can be done")


class HandOver(SquadLeaf):
    """Leaves the squad to the game's node after it."""

    needs_units = False

    def act(self) -> bool:
        if self.squad.task.slot != self.blueprint.task:
            self.squad.task, self.squad.goal = Task(self.blueprint.task, self.view.now), None
        return self.succeed("the game's node gives the orders")


@define
class GivenSquad:
    plan: Any
    """An entry of `squads`, as plain data."""
    members: list[int]


@define
class GivenSquads:
    by_name: dict[str, GivenSquad] = Factory(dict)


class GamesSquads(PlanBranch):
    """Leads the squads that the game forms from its own code.

    A tree that does not place it gets one at its start.
    """

    for_the_faction = True
    variables = VARIABLES.read()
    squads = SQUADS.write()
    tree = TREE.write()
    settings: Callable[[Located], Blueprint]
    """Resolves an entry as if it were written here."""

    def label(self) -> str:
        return "GamesSquads"

    def parts(self) -> Iterator[Behaviour]:
        self._built: dict[str, tuple[Any, list[Behaviour]]] = {}
        yield from ()

    def tick(self) -> Iterator[Behaviour]:
        given = self.state.record(GivenSquads).by_name
        self.reason = "" if given else NO_SQUAD, ()
        if given or self._built:
            self._follow(given)
        self.squads.picked = {name: entry.members for name, entry in given.items()}
        yield from super().tick()
        for name, (_, (*_, branch)) in self._built.items():
            given[name].members = self.squads.picked.get(name, [])
            if branch.status is SUCCESS and self._is_over(branch):
                del given[name]
                self.state.record(Departures).forget(name)

    def _is_over(self, branch: Behaviour) -> bool:
        assert isinstance(branch, SquadBranch)
        plan: Recruitment = branch.settings
        count = self.state.record(Departures).counts.get(plan.name, 0)
        return count >= plan.most or bool(plan.until and not self.variables.unmet(plan.until))

    def _follow(self, given: dict[str, GivenSquad]) -> None:
        old, self._built = self._built, {}
        for name, entry in sorted(given.items()):
            if name in old and old[name][0] == entry.plan:
                self._built[name] = old.pop(name)
            elif nodes := self._nodes_for(entry):
                self._built[name] = entry.plan, nodes
        for _, nodes in old.values():
            for node in nodes:
                self.tree.remove(node)
        self.set_children(node for _, nodes in self._built.values() for node in nodes)

    def _nodes_for(self, entry: GivenSquad) -> list[Behaviour]:
        """None for one that no longer fits, as when a subtree that it uses is gone."""
        # A save need not keep the order of the keys, so nothing may depend on it.
        document = locate(json.loads(json.dumps(entry.plan, sort_keys=True)), "squad")
        try:
            squad = self.settings(document)
        except DocumentError as error:
            self.reason = "{}", (error,)
            return []
        nodes = [each.build() for each in (*squad.preludes(), squad)]
        for node in nodes:
            self.tree.add(node)
        return nodes
