"""From a tree document to its blueprint: names are looked up, and settings are read and checked."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from attrs import Factory, astuple, define, evolve

from rtsai.core.errors import unknown
from rtsai.core.located import (
    DocumentError,
    FieldPath,
    Located,
    Problem,
    SourceLocation,
    fold,
    locate,
)
from rtsai.core.reader import Names, read
from rtsai.skirmish.army.marching import Disband
from rtsai.skirmish.army.recruiting import FormSquad, Recruit
from rtsai.skirmish.army.targets import AttackStyle
from rtsai.skirmish.nodes import Blueprint, PlanNode, labelled
from rtsai.skirmish.tree import branches, squads
from rtsai.skirmish.tree.decorators import Not
from rtsai.skirmish.tree.document import BRANCHES, STYLE, SquadPlan, TreeNode
from rtsai.skirmish.tree.game_nodes import Unregistered
from rtsai.skirmish.tree.registry import (
    BUILT_IN,
    GAMES,
    GIVEN,
    OURS,
    VERBS,
    NodeType,
    NodeTypes,
    games_own,
)
from rtsai.skirmish.tree.scope import Scope, Use
from rtsai.skirmish.tree.subtrees import Subtrees
from rtsai.skirmish.tree.variants import ByVariant

MOST_LEVELS = 100
"""How deep a tree may be, with its subtrees written out. A key such as `when` is a level too."""
_BY_FOLDED_NAME = {fold(name): kind for name, kind in BUILT_IN.items()}
_BRANCHES = {"each": branches.Each, "selector": branches.Selector, "random": branches.Random}
_BY_NAME: dict[object, type[PlanNode]] = {
    ("EconomyBranch", branches.Each): branches.EconomyBranch,
    ("DefendReaction", branches.Sequence): branches.DefendReaction,
    ("ByVariant", branches.Selector): ByVariant,
}


class Record(NamedTuple):
    """A subtree or a node's settings, as it has been read."""

    value: Any
    origin: Located
    path: FieldPath


@define
class Resolver:
    """A node that is at fault is left empty, so that all `problems` are found in one pass."""

    subtrees: Subtrees
    games_own: Mapping[str, NodeType] | None
    """None if the game's nodes are not known."""
    names: Names
    problems: list[Problem] = Factory(list)
    records: list[Record] = Factory(list)
    claimants: set[str] = Factory(set)
    """The slots of the game's own nodes."""
    mechanics: Sequence[str] = ()
    """The nodes that the game's mechanics add to the tree."""

    @classmethod
    def of(cls, plan: Located, nodes: NodeTypes | None, names: Names) -> "Resolver":
        return cls(Subtrees.of(plan), None if nodes is None else games_own(nodes), names)

    def error(self) -> DocumentError:
        """Each problem once, in the order of the lines."""
        once: dict[object, Problem] = {}
        for problem in sorted(self.problems, key=lambda problem: astuple(problem.place)):
            where = problem.place if problem.place.line else problem.path
            once.setdefault((where, problem.message), problem)
        return DocumentError(once.values())

    def tree(self, at: Located, scope: Scope) -> Blueprint:
        if scope.stock:
            return self._node(_stock_tree(json.dumps(at.data())), at, scope)
        try:
            doc = read(TreeNode, at, self.names, scope.path)
        except DocumentError as error:
            self.problems += error.problems
            self._look_within(at, scope)
            return Blueprint(branches.Each)
        if scope.within:
            self.records.append(Record(doc, at, scope.path))
        return self._node(doc, at, scope)

    def _look_within(self, at: Located, scope: Scope) -> None:
        """Find the other faults of a tree that cannot be read."""
        muster = scope.for_muster()
        parts: dict[FieldPath, Scope] = {(key,): scope for key in (*BRANCHES, "not")}
        parts |= {("squad", "muster"): muster, ("squad", "do"): muster.for_squad()}
        for steps, inner in parts.items():
            part = at.at(*steps)
            if isinstance(part.value, dict):
                self.tree(part, inner.down(*steps, *[0] * (steps[-1] in BRANCHES)))
            for index, child in enumerate(part.value if isinstance(part.value, list) else ()):
                self.tree(child, inner.down(*steps, index))
        if at.get("use"):
            scope.given.update(GIVEN)  # Or those that need it would be blamed too.

    def _node(self, doc: TreeNode, at: Located, scope: Scope) -> Blueprint:
        if not doc.enabled:
            return Blueprint(branches.Each, name="Switched off")
        style = {**scope.style, **{key: at.at(key) for key in STYLE if key in doc.given}}
        depth = scope.depth + 1 + len(scope.decorators_of(doc))
        scope = scope._replace(path=at.path or scope.path, style=style, depth=depth)
        self.problems += scope.misread(doc, at, self.names)
        try:
            found = self._bare(doc, at, scope)
        except DocumentError as error:
            self.problems += error.problems
            found = Blueprint(branches.Each)
        found.path, found.place = scope.path, _place(at) or found.place
        found.name = doc.name or found.name
        found.kind = _BY_NAME.get((found.name, found.kind), found.kind)
        return scope.decorated(found, doc)

    def _bare(self, doc: TreeNode, at: Located, scope: Scope) -> Blueprint:
        if scope.depth > MOST_LEVELS:
            raise _fault(at, scope, f"the subtrees are past the limit of {MOST_LEVELS} levels")
        if doc.squad:
            return self._squad(doc.squad, at.at("squad"), scope.down("squad"))
        if doc.inverted:
            inner = scope.down("not")._replace(choosing=not scope.choosing)
            return scope.blueprint(Not, None, self._node(doc.inverted, at.at("not"), inner))
        if doc.use is not None:
            return self._use(doc.use, doc, at, scope)
        if kind := VERBS.get(doc.verb):
            given = Located({key: at.at(key) for key in kind.keys if key in doc.given}, at.place)
            return self._registered(kind, doc, given, Use(kind.key, at.place, scope.path), scope)
        if doc.verb == "when":
            return scope.blueprint(branches.Check, doc.when)
        return self._branch(doc, at, scope)

    def _branch(self, doc: TreeNode, at: Located, scope: Scope) -> Blueprint:
        kind = _BRANCHES.get(doc.verb, branches.Sequence)
        inner = scope._replace(choosing=issubclass(kind, branches.Selector))
        found = scope.blueprint(kind, None, *self._children(doc.children, doc.verb, at, inner))
        found.name = kind.__name__
        if kind is branches.Random:
            found.settings = [child.weight for child in doc.children if child.enabled]
            found.slot = scope.slot_for(doc)
        return found

    def _children(
        self, docs: tuple[TreeNode, ...], key: str, at: Located, scope: Scope
    ) -> list[Blueprint]:
        enabled = ((index, doc) for index, doc in enumerate(docs) if doc.enabled)
        return [self._node(doc, at.at(key, n), scope.down(key, n)) for n, doc in enabled]

    def _use(self, name: str, doc: TreeNode, at: Located, scope: Scope) -> Blueprint:
        """A name means the plan's subtree first, then the game's node, and then a built-in one."""
        given, use = at.at("with"), Use(name, at.place, scope.path)
        given = given if isinstance(given.value, dict) else Located({}, at.place)
        kind, games = _BY_FOLDED_NAME.get(fold(name.removeprefix(OURS))), self.games_own or {}
        if not scope.stock:
            if self.subtrees.has(name) and not (name in BUILT_IN and name in scope.within):
                return self._subtree(name, None, given, use, scope, doc.id)
            kind = games.get(name, kind)
            # Not knowing the game's nodes, it takes any name in `nodes` and `squads` for one.
            if self.games_own is None and not (kind and scope.path[:1] in [("tree",), ("trees",)]):
                return evolve(scope.blueprint(Unregistered, None), name=name, lasts=True)
        if kind is None:
            cause = unknown("node", name, [*self.subtrees.own, *games, *BUILT_IN])
            scope.given.update(GIVEN)
            raise _fault(at.at("use"), scope.down("use"), cause)
        return self._registered(kind, doc, given, use, scope)

    def _registered(
        self, kind: NodeType, doc: TreeNode, given: Located, use: Use, scope: Scope
    ) -> Blueprint:
        self.problems += scope.misplaced(kind, use)
        scope.given.update(kind.gives)
        if kind.settings and issubclass(kind.settings, AttackStyle):
            given = Located({**scope.style}).overlaid(given)
            scope = scope._replace(style={key: each for key in STYLE if (each := given.get(key))})
        settings = self._settings(kind, given, scope.down("with") if doc.use else scope)
        if settings and doc.use and not scope.stock:
            self.records.append(Record(settings, given, (*scope.path, "with")))
        slot, is_task = scope.slot_of(kind, doc), bool(kind.key) or kind.group == GAMES
        scope = scope._replace(task=slot if is_task else scope.task or slot)
        if kind.make is None:
            own = self.subtrees.replacing.get(kind.name)
            own = None if own in scope.within else own  # Within it, the name is the stock one's.
            found = self._subtree(own, kind, given, use, scope, slot)
            found.name = labelled(kind.name, getattr(settings, kind.key)) if kind.key else kind.name
        else:
            leaf = scope.blueprint(kind.make, settings)
            leaf.slot, leaf.origin = slot, given
            found = self._wrapped(leaf, kind, scope)
        found.slot, found.lasts = slot, is_task or found.lasts
        found.place = next(filter(None, map(_place, given.value.values())), None)
        return found

    def _settings(self, kind: NodeType, given: Located, scope: Scope) -> Any:
        if kind.settings is None and given.value:
            raise _fault(given, scope, f"{kind.name} has no settings")
        names = {} if kind.group == GAMES else self.names
        return kind.settings and read(kind.settings, given, names, scope.path)

    def _wrapped(self, leaf: Blueprint, kind: NodeType, scope: Scope) -> Blueprint:
        """The few nodes that need more than their settings."""
        if kind.make is squads.GamesSquads:
            leaf.settings = partial(self._games_squad, scope._replace(given=scope.given.copy()))
        elif getattr(kind.make, "headed", False):
            return evolve(scope.blueprint(branches.Selector, None, leaf), name=kind.name)
        elif kind.group == GAMES:
            leaf.name = kind.name
            self.claimants.add(leaf.slot)
            if scope.in_squad:
                steps = scope.blueprint(squads.HandOver, None), leaf
                return evolve(scope.blueprint(branches.Sequence, None, *steps), name=kind.name)
        return leaf

    def _subtree(
        self,
        name: str | None,
        stock: NodeType | None,
        given: Located,
        use: Use,
        scope: Scope,
        slot: str,
    ) -> Blueprint:
        """The plan's subtree of that name, or else the stock one. Its slots are under `slot`."""
        if name in scope.within:
            circle = " -> ".join([*scope.within[scope.within.index(name) :], name])
            raise DocumentError([Problem(use.place, use.path, f"a subtree uses itself: {circle}")])
        if self.subtrees.too_large:
            return Blueprint(branches.Each)
        inner = scope._replace(slots=Counter(), prefix=f"{slot}/") if slot else scope
        if name is None:
            inner = inner._replace(stock=scope.stock or use)
        else:
            inner = inner._replace(stock=None, within=(*scope.within, name), path=("trees", name))
        body = self.subtrees.body(name, stock, given, (*scope.path, "with"))
        if inner.within:
            self.subtrees.count(body)
        root = self.tree(body, inner)
        if root.name not in ("Each", "Sequence", "Selector", "Random"):
            root = scope.blueprint(branches.Selector, None, root)
        root.name = name or ""
        return root

    def _squad(self, plan: SquadPlan, at: Located, scope: Scope) -> Blueprint:
        if scope.in_squad:
            raise _fault(at, scope, "a squad's tree cannot form a squad")
        scope = scope._replace(path=at.path or scope.path).for_muster()
        slot = f"{'muster' if plan.muster else 'squad'} {plan.name}"
        self.problems += scope.misread(plan, at, self.names)
        if plan.muster:
            muster = self._node(plan.muster, at.at("muster"), scope.down("muster"))
        else:
            muster = Blueprint(FormSquad, plan, slot=slot)
        own = (inner := scope.for_squad()).blueprint
        first = [] if plan.muster else [evolve(own(Recruit, plan), name="Recruit")]
        last = own(squads.StartAgain if plan.repeat or plan.refill else Disband, None)
        do = own(branches.Sequence, None, *first, *self._children(plan.do, "do", at, inner), last)
        tree = own(squads.SquadTree, None, do, own(squads.StandBy, None))
        do.name, tree.name = "Do", f"Each {plan.name}"
        return Blueprint(squads.SquadBranch, plan, [muster, tree], f"Squad {plan.name}", slot)

    def _games_squad(self, scope: Scope, entry: Located) -> Blueprint:
        """An entry of `squads` that the game has given, or a `DocumentError`."""
        names = {key: known for key, known in self.names.items() if key != "squad or type"}
        own = Resolver(evolve(self.subtrees, values=0), self.games_own, names)
        scope = scope._replace(path=(), slots=Counter(), task="")
        found = own._squad(read(SquadPlan, entry, names), entry, scope)
        if own.problems:
            raise own.error()
        return found


@lru_cache(256)
def _stock_tree(text: str) -> TreeNode:
    """Its settings have been checked, and most uses give it the same ones."""
    return read(TreeNode, locate(json.loads(text)))


def _fault(at: Located, scope: Scope, cause: str) -> DocumentError:
    return DocumentError([Problem(at.place_of(), scope.path, cause)])


def _place(at: Located) -> SourceLocation | None:
    """In a stock subtree, that of the setting which switches a node on."""
    place = at.place_of("enabled") if at.place == SourceLocation() else at.place_of()
    return None if place == SourceLocation() else place
