"""From a tree document to its blueprint: names are looked up, and settings are read and checked."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any

from attrs import Factory, define, evolve, frozen

from rtsai.core.errors import unknown
from rtsai.core.located import (
    DocumentError,
    FieldPath,
    Located,
    Problem,
    SourceLocation,
    collecting,
    fold,
    locate,
)
from rtsai.core.nodes import FAILURE, SUCCESS
from rtsai.core.reader import Names, read
from rtsai.core.saves import digest
from rtsai.core.settings import fields_of, plain
from rtsai.skirmish.army.marching import Disband
from rtsai.skirmish.army.recruiting import FormSquad, Recruit
from rtsai.skirmish.army.targets import AttackStyle
from rtsai.skirmish.nodes import Blueprint, PlanLeaf, labelled
from rtsai.skirmish.tree import branches, squads
from rtsai.skirmish.tree.document import STYLE, SquadPlan, TreeNode
from rtsai.skirmish.tree.parameters import filled
from rtsai.skirmish.tree.registry import BUILT_IN, GAMES, VERBS, NodeType

MOST_NODES = 5000
"""That a plan's own subtrees may come to, once each use is written out."""
MOST_LEVELS = 80
_FOLDED = {fold(name): kind for name, kind in BUILT_IN.items()}
_NAMED = {kind.__name__: kind for kind in (branches.EconomyBranch, branches.DefendReaction)}
_BRANCHES = {
    "each": branches.Each,
    "selector": branches.Selector,
    "random": branches.Random,
    "sequence": branches.Sequence,
    "do": branches.Sequence,
}


@frozen
class Scope:
    """What a node takes from those round it."""

    slots: Counter[str] = Factory(Counter)
    prefix: str = ""
    task: str = ""
    in_squad: bool = False
    style: Mapping[str, Located] = Factory(dict)
    """What holds for attacks."""
    within: tuple[str, ...] = ()
    """The plan's subtrees that are being written out."""
    stock: bool = False
    choosing: bool = False
    """Whether its parent goes on to the next child when one fails."""
    depth: int = 0

    def slot(self, name: str) -> str:
        self.slots[name] += 1
        return f"{self.prefix}{name} {self.slots[name] - 1}"


class Unregistered(PlanLeaf):
    """Stands for a game's node in a tree that is only drawn."""

    def act(self) -> bool:
        return self.fail("no node is registered under this name")


@define
class Resolver:
    subtrees: Located
    """The plan's `trees`."""
    used: Collection[str]
    """The names that the plan itself writes after `use`."""
    games_own: Mapping[str, NodeType] | None
    """None if the game's nodes are not known."""
    names: Names
    problems: list[Problem] = Factory(list)
    records: list[tuple[Any, Located, FieldPath]] = Factory(list)
    """The subtrees and the settings that have been read, with their documents."""
    types: dict[Blueprint, NodeType] = Factory(dict)
    unused: set[str] = Factory(lambda self: set(self.subtrees.value or ()), takes_self=True)
    _written_out: int = 0

    def node(self, doc: TreeNode, at: Located, path: FieldPath, scope: Scope) -> Blueprint:
        """A node that is at fault is left empty, and its faults are added to `problems`."""
        self._written_out += bool(scope.within and not scope.stock)
        if self._written_out > MOST_NODES or scope.depth > MOST_LEVELS:
            limit = f"{MOST_LEVELS} levels" if scope.depth > MOST_LEVELS else f"{MOST_NODES} nodes"
            raise _TooLarge(
                [Problem(at.place, path, f"the subtrees are past the limit of {limit}")]
            )
        path = at.path or path
        style = {key: at.at(key) for key in STYLE if key in doc.given}
        inner = evolve(scope, style={**scope.style, **style}, depth=scope.depth + 1, choosing=False)
        found = Blueprint(branches.Each, name="Switched off")
        try:
            found = self._bare(doc, at, path, inner) if doc.enabled else found
        except _TooLarge:
            raise
        except DocumentError as error:
            self.problems += error.problems
        found.name, found.path = doc.name or found.name, path
        found.place = _place(at) or found.place
        if (named := _NAMED.get(found.name)) and named.__base__ is found.kind:
            found.kind = named
        return self._decorated(found, doc, scope)

    def _bare(self, doc: TreeNode, at: Located, path: FieldPath, scope: Scope) -> Blueprint:
        verb, here = doc.verb, partial(Blueprint, in_squad=scope.in_squad, task=scope.task)
        if verb == "when":
            return here(branches.Check, doc.when)
        if doc.squad:
            return self.squad(doc.squad, at.at("squad"), (*path, "squad"), scope)
        if doc.inverted:
            child = self.node(doc.inverted, at.at("not"), (*path, "not"), scope)
            return here(branches.Not, None, [child], lasts=child.lasts)
        if doc.use is not None:
            return self._use(doc.use, doc, at, path, scope)
        if verb in VERBS:
            kind = VERBS[verb]
            given = Located({key: at.at(key) for key in kind.keys if key in doc.given}, at.place)
            return self._registered(kind, doc, given, path, scope)
        docs = [(n, child) for n, child in enumerate(doc.children) if child.enabled]
        scope = evolve(scope, choosing=verb in ("selector", "random"))
        children = [self.node(child, at.at(verb, n), (*path, verb, n), scope) for n, child in docs]
        found = here(_BRANCHES[verb], None, children, lasts=any(child.lasts for child in children))
        found.name = _BRANCHES[verb].__name__
        if verb == "random":
            found.settings, found.slot = [child.weight for _, child in docs], _slot(doc, scope)
        return found

    def _use(
        self, name: str, doc: TreeNode, at: Located, path: FieldPath, scope: Scope
    ) -> Blueprint:
        given, own = at.at("with"), self.subtrees.value or {}
        given = given if isinstance(given.value, dict) else Located({}, at.place)
        built_in, games = _FOLDED.get(fold(name)), self.games_own or {}
        if name in self.used and not scope.stock:
            # Within a subtree that replaces a stock one, that name is the stock one's.
            if name in own and not (built_in and built_in.name == name and not built_in.make):
                if not (built_in and name in scope.within):
                    return self._subtree(name, None, doc, given, (*path, "with"), scope)
            elif name in games:
                return self._registered(games[name], doc, given, (*path, "with"), scope)
        elif name in own and not built_in:
            return self._subtree(name, None, doc, given, (*path, "with"), scope)
        if built_in and (self.games_own is not None or name in (built_in.name, "repair")):
            return self._registered(built_in, doc, given, (*path, "with"), scope)
        if self.games_own is None:
            return Blueprint(Unregistered, name=name, lasts=True, in_squad=scope.in_squad)
        cause = unknown("node", name, [*own, *games, *BUILT_IN])
        raise DocumentError([Problem(at.place_of("use"), (*path, "use"), cause)])

    def _registered(
        self, kind: NodeType, doc: TreeNode, given: Located, path: FieldPath, scope: Scope
    ) -> Blueprint:
        if kind.settings is None and given.value:
            raise DocumentError([Problem(given.place_of(), path, f"{kind.name} has no settings")])
        if kind.settings and issubclass(kind.settings, AttackStyle):
            given = evolve(given, value={**scope.style}).overlaid(given)
            scope = evolve(scope, style={key: each for key in STYLE if (each := given.get(key))})
        settings = kind.settings and read(kind.settings, given, self.names, path)
        if settings and doc.use and not scope.stock:
            self.records.append((settings, given, path))
        is_task = bool(kind.key) or kind.group == GAMES
        by_content = scope.in_squad and (is_task or kind.memory or not kind.make)
        slot = _slot(doc, scope) if by_content else doc.id or scope.slot(kind.name)
        scope = evolve(scope, task=slot) if is_task or not (kind.make or scope.task) else scope
        if kind.make is None:
            found = self._subtree(self._replacing(kind, scope), kind, doc, given, path, scope, slot)
            found.name = labelled(kind.name, getattr(settings, kind.key)) if kind.key else kind.name
        else:
            found = Blueprint(kind.make, settings, [], "", slot, scope.task, scope.in_squad)
            found.origin, found.name = given, kind.name * (kind.group == GAMES)
            self.types[found] = kind
        if getattr(kind.make, "headed", False):
            found = Blueprint(branches.Selector, None, [found], kind.name, in_squad=scope.in_squad)
        if kind.make is squads.GamesSquads:
            found.settings = partial(self.games_squad, scope)
        if kind.group == GAMES and scope.in_squad:
            hand_over = Blueprint(squads.HandOver, task=slot, in_squad=True)
            found = Blueprint(branches.Sequence, None, [hand_over, found], kind.name, in_squad=True)
        found.slot, found.lasts = slot, is_task or found.lasts
        found.place = next(filter(None, map(_place, given.value.values())), None)
        return found

    def _replacing(self, kind: NodeType, scope: Scope) -> str | None:
        """The plan's subtree that replaces a stock one. One that it uses as its own does not."""
        for name in self.subtrees.value or ():
            alike = fold(name) == fold(kind.name) and name not in self.used
            if (alike or name == kind.name) and name not in scope.within:
                return str(name)
        return None

    def _subtree(
        self,
        name: str | None,
        stock: NodeType | None,
        doc: TreeNode,
        given: Located,
        path: FieldPath,
        scope: Scope,
        slot: str = "",
    ) -> Blueprint:
        """The plan's subtree of that name, or else the stock one, whose settings it may use."""
        if name in scope.within:
            circle = " -> ".join([*scope.within[scope.within.index(name) :], name])
            raise DocumentError(
                [Problem(given.place, path[:-1], f"a subtree uses itself: {circle}")]
            )
        fields = fields_of(stock.settings) if stock and stock.settings else ()
        values = {f.key: locate(None if f.required else plain(f.default)) for f in fields}
        if name is None:
            assert stock
            body, inner = stock.body, evolve(scope, stock=True)
        else:
            body, inner = (
                self.subtrees.value[name],
                evolve(scope, stock=False, within=(*scope.within, name)),
            )
            self.unused.discard(name)
            takes = body.at("takes")
            if takes.value is not None:
                values |= read(dict[str, Located], takes, path=("trees", name, "takes"))
            body = body.without("takes", "about") if isinstance(body.value, dict) else body
        spelled = {fold(key): key for key in values}
        for key, value in given.value.items():
            if fold(key) not in spelled:
                raise DocumentError(
                    [Problem(value.place_of(), (*path, key), unknown("parameter", key, values))]
                )
            values[spelled[fold(key)]] = (
                value if value.value is not None else values[spelled[fold(key)]]
            )
        if stock or doc.id:
            inner = evolve(inner, slots=Counter(), prefix=f"{slot or doc.id}/")
        body, path = filled(body, values), ("trees", name) if name else path
        if isinstance(body.value, list):
            body = Located({"sequence": body}, body.place, body.key_place)
        typed = read(TreeNode, body, self.names if name else {}, path)
        if name:
            self.records.append((typed, body, path))
        root = self.node(typed, body, path, inner)
        if root.kind in _BRANCHES.values() and typed.verb in _BRANCHES:
            root.name = name or ""
            return root
        return Blueprint(
            branches.Selector, None, [root], name or "", in_squad=scope.in_squad, lasts=root.lasts
        )

    def squad(self, plan: SquadPlan, at: Located, path: FieldPath, scope: Scope) -> Blueprint:
        if scope.in_squad:
            raise DocumentError(
                [Problem(at.place_of(), path, "a squad's tree cannot form a squad")]
            )
        path = at.path or path
        slot = f"{'muster' if plan.muster else 'squad'} {plan.name}"
        if plan.muster:
            muster = self.node(plan.muster, at.at("muster"), (*path, "muster"), scope)
        else:
            muster = Blueprint(FormSquad, plan, slot=slot)
        inner = Scope(
            Counter(), "", "", True, scope.style, scope.within, scope.stock, depth=scope.depth
        )
        own: Callable[..., Blueprint] = partial(Blueprint, in_squad=True)
        tasks = [(n, task) for n, task in enumerate(plan.do) if task.enabled]
        steps = [self.node(task, at.at("do", n), (*path, "do", n), inner) for n, task in tasks]
        first = [] if plan.muster else [own(Recruit, plan, name="Recruit")]
        last = own(squads.StartAgain if plan.repeat or plan.refill else Disband)
        do = own(branches.Sequence, None, [*first, *steps, last], "Do")
        tree = own(squads.SquadTree, None, [do, own(squads.StandBy)], f"Each {plan.name}")
        return Blueprint(squads.SquadBranch, plan, [muster, tree], f"Squad {plan.name}", slot)

    def games_squad(self, scope: Scope, entry: object) -> Blueprint:
        """An entry of `squads` that the game has given, or a `DocumentError`."""
        document = locate(entry, "squad")
        own = Resolver(self.subtrees, set(uses_in(document)), self.games_own, self.names)
        own.names = {key: names for key, names in self.names.items() if key != "squad or type"}
        found = own.squad(
            read(SquadPlan, document, own.names), document, (), evolve(scope, slots=Counter())
        )
        if own.problems:
            raise DocumentError(own.problems)
        return found

    def check_unused(self) -> None:
        """A subtree that nothing uses is tried with its defaults, if it has them all."""
        while self.unused:
            name = min(self.unused)
            self.unused.remove(name)
            takes = self.subtrees.value[name].at("takes").value
            complete = not isinstance(takes, dict) or all(
                v.value is not None for v in takes.values()
            )
            if complete and fold(name) not in _FOLDED:
                with collecting(self.problems):
                    self._subtree(name, None, TreeNode(), Located({}), ("trees", name, ""), Scope())

    def _decorated(self, found: Blueprint, doc: TreeNode, scope: Scope) -> Blueprint:
        """From the inside out."""
        layers = [
            (branches.Until, doc.until or None),
            (branches.For, doc.seconds),
            (branches.Start, doc.start or None),
            (branches.When, (doc.verb != "when" and doc.when) or None),
            (branches.Cooldown, doc.cooldown),
            (branches.Once, (FAILURE if scope.choosing else SUCCESS) if doc.once else None),
        ]
        layers = [layer for layer in layers if layer[1] is not None and doc.enabled]
        remembers = any(kind not in (branches.When, branches.Until) for kind, _ in layers)
        lasts = found.lasts or bool(doc.until) or doc.seconds is not None
        slot = found.slot if scope.in_squad and found.slot and not doc.squad else ""
        if not slot and (remembers or (lasts and scope.in_squad)):
            slot = _slot(doc, scope)
            found.slot = found.slot or slot
        for kind, setting in layers:
            own = f"{slot} {kind.__name__}" if kind.Memory else slot
            found = Blueprint(
                kind,
                setting,
                [found],
                "",
                own,
                scope.task,
                scope.in_squad,
                lasts,
                path=found.path,
                place=found.place,
            )
        return found


class _TooLarge(DocumentError):
    """It ends the whole pass at once."""


def _slot(doc: TreeNode, scope: Scope) -> str:
    """It goes by what is written, so a node that is edited starts afresh and no other does."""
    return f"id {doc.id}" if doc.id else scope.slot(digest(doc)[:8])


def _place(at: Located) -> SourceLocation | None:
    """In a stock subtree, that of the setting which switches a node on."""
    place = at.place_of("enabled") if at.place == SourceLocation() else at.place_of()
    return None if place == SourceLocation() else place


def uses_in(document: Located, key: str = "use") -> Iterator[str]:
    """Each piece of text that stands after a key, anywhere in a document."""
    if isinstance(document.value, dict):
        for spelled, child in document.value.items():
            if isinstance(child.value, str) and fold(spelled) == key:
                yield child.value
            yield from uses_in(child, key)
    elif isinstance(document.value, list):
        for child in document.value:
            yield from uses_in(child, key)
