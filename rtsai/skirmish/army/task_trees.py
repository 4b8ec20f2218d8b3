"""From a squad's `do` to its tree, and the nodes that keep its place in that tree."""

from collections.abc import Iterable, Iterator

from py_trees.behaviour import Behaviour

from rtsai.core.located import FieldPath, Located
from rtsai.core.nodes import FAILURE, SUCCESS, Node, Selector, Sequence
from rtsai.core.saves import digest
from rtsai.core.scalars import clock
from rtsai.skirmish.army.marching import Marching
from rtsai.skirmish.army.recruiting import SetOut
from rtsai.skirmish.army.squad_trees import Disband, SquadLeaf
from rtsai.skirmish.game_nodes import GameNode
from rtsai.skirmish.keys import SQUAD
from rtsai.skirmish.leaves import Clock, When, guarded
from rtsai.skirmish.plan.parts import NodeUse
from rtsai.skirmish.plan.squads import SquadPlan, Task
from rtsai.skirmish.registry import TASKS, Registry
from rtsai.skirmish.squad_state import Errand


def squad_tree(plan: SquadPlan, registry: Registry, document: Located, path: FieldPath) -> Node:
    """`path` leads to the squad in the `document`."""

    def branch(tasks: Iterable[Task], at: FieldPath, outer: str) -> Iterator[Node]:
        for index, task in enumerate(tasks):
            node = compiled(task, (*at, index), f"{outer}{index + 1}.")
            yield node.written_at(document.place_of(*at, index))

    def compiled(task: Task, at: FieldPath, number: str) -> Node:
        # A task that is edited in a running match gets a new mark, and so is done again.
        mark = f"{number} {digest(task)[:8]}"
        steps: list[Behaviour]
        if task.use:
            use = NodeUse(use=task.use, settings=task.settings)
            own = registry.make(use, document, at, slot="")
            steps = [HandOver(mark, own), own]
        elif task.children:
            steps = list(branch(task.children, (*at, task.verb), number))
            steps = [Selector("Selector", steps)] if task.selector else steps
        else:
            leaf = TASKS[task.verb](task)
            leaf.mark, steps = mark, [leaf]
        limits = [seconds for seconds in (task.wait, task.seconds) if seconds is not None]
        ends = [*(TimeUp(mark, seconds) for seconds in limits), *guarded(task.until)]
        if ends:
            steps = [Selector("Until", [*ends, Sequence("Do", steps) if steps[1:] else steps[0]])]
        elif not (task.when or task.use or task.children):
            return leaf
        return Once(number, mark, [*guarded(task.when), *steps])

    tasks = branch(plan.do, (*path, "do"), "")
    last = StartAgain() if plan.repeat else Disband()
    return Selector("Lead", [Sequence("Do", [SetOut(plan), *tasks, last]), StandBy()])


class Once(Sequence):
    """A sequence that stays done once it has passed. If its `when` fails, it will start afresh."""

    squad = SQUAD.write()

    def __init__(self, number: str, mark: str, steps: Iterable[Behaviour]) -> None:
        super().__init__(f"Task {number.rstrip('.')}", steps)
        self.number, self.mark = number, mark

    def tick(self) -> Iterator[Behaviour]:
        duty = self.squad.duty
        if self.mark in duty.done:
            self.status, self.current_child = SUCCESS, None
            yield self
            return
        yield from super().tick()
        if self.status is SUCCESS:
            duty.done.append(self.mark)
        elif self.status is FAILURE and isinstance(self.current_child, When):
            duty.forget(self.number)


class TimeUp(SquadLeaf):
    """Passes some time after its task was first begun."""

    def __init__(self, mark: str, seconds: float) -> None:
        super().__init__(f"after {clock(seconds)}")
        self.mark, self.seconds = mark, seconds

    def act(self) -> bool:
        now = self.view.now
        end = round(self.squad.duty.begun.setdefault(self.mark, now) + self.seconds, 6)
        return (self.succeed if now >= end else self.fail)("the time is up at {}", Clock(end))


class HandOver(SquadLeaf):
    """Leaves the squad to the named node after it, which has a memory for each squad."""

    def __init__(self, mark: str, node: Behaviour) -> None:
        super().__init__()
        self.mark, self.node = mark, node

    def act(self) -> bool:
        squad = self.squad
        if squad.errand.task != self.mark:
            squad.errand, squad.goal = Errand(self.mark), None
        if isinstance(self.node, GameNode):
            self.node.slot = squad.tag + self.mark
        return self.succeed("{} gives the orders", self.node.name)


class StartAgain(SquadLeaf):
    def act(self) -> bool:
        self.squad.duty.forget()
        self.squad.errand = Errand()
        return self.succeed("its tasks are done, and begin again")


class StandBy(Marching):
    """Stops a squad that can do none of its tasks just now."""

    def act(self) -> bool | None:
        if self.squad.errand != Errand():
            self.halt()
            self.squad.errand = Errand()
        return self.wait("it stands until a task can be done")
