"""The branch for the squads that a plan lists, and for those that the game forms."""

from collections.abc import Iterable, Iterator

from py_trees.behaviour import Behaviour

from rtsai.core.located import FieldPath, Located
from rtsai.core.nodes import Each, Node
from rtsai.core.tree import TREE
from rtsai.skirmish.army.recruiting import Recruit, SquadGate
from rtsai.skirmish.army.squad_trees import EachSquad
from rtsai.skirmish.army.task_trees import squad_tree
from rtsai.skirmish.keys import RECRUITMENT, SQUADS, STATE, VARIABLES, VIEW, Recruitment
from rtsai.skirmish.plan.squads import SquadPlan
from rtsai.skirmish.registry import Registry
from rtsai.skirmish.squad_state import Squad


class SquadsBranch(Each):
    """A gate for each entry, then `Recruit`, then a tree for each squad that has been formed."""

    view = VIEW.read()
    variables = VARIABLES.read()
    state = STATE.write()
    squads = SQUADS.write()
    recruitment = RECRUITMENT.write()
    tree = TREE.write()

    def __init__(self, listed: Iterable[SquadPlan], registry: Registry, document: Located) -> None:
        self._registry, self._document = registry, document
        self._listed = {plan.name: plan for plan in listed}
        self._paths: dict[str, FieldPath] = {n: ("squads", i) for i, n in enumerate(self._listed)}
        self._plans, self._games = self._listed, dict[str, SquadPlan]()
        """The entries in force, and those of them that the game has given."""
        self._leading: list[Node] = [Recruit(), _Formed(self)]
        super().__init__("Squads", self._steps())

    def tick(self) -> Iterator[Behaviour]:
        state = self.state
        if ours := self.squads.of_kind("plan"):
            self._end_dismissed(ours)
        if state.games_squads or self._games:
            self._follow_the_game()
        forming = {s.name for s in ours if s.phase != "ended" and not s.duty.counted}
        self.recruitment = Recruitment(self._plans, forming)
        self.reason = "" if self._plans else "there is none", ()
        yield from super().tick()

    def _end_dismissed(self, ours: list[Squad]) -> None:
        for squad in ours:
            known = squad.name in self._listed or squad.name in self.state.games_squads
            if squad.duty.dismissed or not known:
                self.squads.end(squad)

    def _follow_the_game(self) -> None:
        state, out = self.state, {squad.name for squad in self.squads.of_kind("plan")}
        for name, given in list(state.games_squads.items()):
            left, until = state.set_out.get(name), given.plan.until
            over = (left and left.count >= given.plan.most) or (
                until and not self.variables.unmet(until)
            )
            if over and name not in out:
                del state.games_squads[name]
                state.set_out.pop(name, None)
        games = {name: state.games_squads[name].plan for name in sorted(state.games_squads)}
        if games != self._games:
            self._games, self._plans = games, self._listed | games
            self.set_children(self._steps())
            for child in self.children:
                if child not in self._leading or not self._listed:
                    self.tree.add(child)

    def _steps(self) -> list[Node]:
        gates = [self._placed(SquadGate(plan), name) for name, plan in self._plans.items()]
        return [*gates, *self._leading] if gates else []

    def examples(self) -> Iterator[Node]:
        for name in self._listed:
            yield self._placed(Each(name, [self.tree_for(name)]), name)

    def tree_for(self, name: str) -> Node:
        if name in self._games:
            return squad_tree(self._games[name], self._registry, Located(None), ())
        tree = squad_tree(self._listed[name], self._registry, self._document, self._paths[name])
        return self._placed(tree, name)

    def _placed(self, node: Node, name: str) -> Node:
        if name in self._games:
            return node
        return node.written_at(self._document.place_of(*self._paths[name]))


class _Formed(EachSquad):
    def __init__(self, branch: SquadsBranch) -> None:
        super().__init__("Formed", "plan", tuple)
        self.set_children(branch.examples())
        self._tree_for = branch.tree_for

    def steps_for(self, squad: Squad) -> Iterable[Behaviour]:
        return [self._tree_for(squad.name)]
