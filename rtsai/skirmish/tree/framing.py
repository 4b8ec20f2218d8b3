"""A whole tree: the plan's own within the nodes that every think has, and checked for its order."""

from collections.abc import Iterator

from rtsai.core.located import Located, Problem
from rtsai.core.reader import read
from rtsai.skirmish.army.recruiting import FormSquad, NotePosts
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.economy.producer import ConfirmSites, MeasureIncome, Produce
from rtsai.skirmish.economy.timeline import TIMELINE
from rtsai.skirmish.economy.wants import WANTS
from rtsai.skirmish.nodes import SQUAD, Blueprint
from rtsai.skirmish.tree import branches
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.frame import DismissUnled, RememberEnemies, SendOrders
from rtsai.skirmish.tree.registry import BUILT_IN, GAMES
from rtsai.skirmish.tree.resolving import Resolver, Scope
from rtsai.skirmish.tree.squads import GamesSquads, SquadBranch

_WHERE = {
    SQUAD.name: "can stand only in a squad's `do`",
    MUSTER.name: "can stand only in a squad's `muster`",
}


def framed(name: str, document: Located, resolver: Resolver) -> Blueprint:
    """The root for a tree document. Its faults are added to the resolver's `problems`."""
    scope = Scope()

    def resolved(at: Located) -> Blueprint:
        return resolver.node(read(TreeNode, at, resolver.names, ("tree",)), at, ("tree",), scope)

    own = resolved(document)
    kinds = {each.kind for each in own.walk()}
    preludes = sorted({p for k in kinds if (p := getattr(k, "prelude", None))}, key=str)
    steps = [Blueprint(kind) for kind in (RememberEnemies, MeasureIncome, ConfirmSites, *preludes)]
    posts = [b.settings for b in own.walk() if b.kind is FormSquad and b.settings.units]
    if posts[1:]:
        steps.append(Blueprint(NotePosts, posts, name="NotePosts"))
    if GamesSquads not in kinds:
        steps.append(resolved(Located({"use": Located("GamesSquads")})))
    steps += _flattened(own)
    if Produce not in kinds:
        steps.append(resolved(Located({"use": Located("Produce")})))
    claims = frozenset(b.slot for b, kind in resolver.types.items() if kind.group == GAMES)
    steps += [Blueprint(DismissUnled, claims, name="DismissUnled"), Blueprint(SendOrders)]
    root = Blueprint(branches.Each, None, steps, name, place=document.place)
    resolver.problems += _out_of_order(root, resolver, {TIMELINE.name}, root)
    resolver.problems += _never_granted(root, resolver)
    resolver.check_unused()
    return root


def _flattened(blueprint: Blueprint) -> list[Blueprint]:
    if blueprint.kind is branches.Each and blueprint.name == "Each":
        return [each for child in blueprint.children for each in _flattened(child)]
    return [blueprint]


def _out_of_order(
    node: Blueprint, resolver: Resolver, given: set[str], written: Blueprint
) -> Iterator[Problem]:
    """Each node that stands before what it needs. `written` is the nearest with a place."""
    written = node if node.place else written
    if kind := resolver.types.get(node):
        for key in sorted(kind.needs - given)[:1]:
            givers = " or ".join(other.name for other in BUILT_IN.values() if key in other.gives)
            cause = (
                _WHERE.get(SQUAD.name if SQUAD.name in kind.needs - given else key)
                or f"needs {givers} before it"
            )
            assert written.place
            yield Problem(written.place, written.path, f"{kind.name} {cause}")
        given |= kind.gives
    for index, child in enumerate(node.children):
        scoped = {(MUSTER.name, SQUAD.name)[index]} if node.kind is SquadBranch else set()
        given |= scoped
        yield from _out_of_order(child, resolver, given, written)
        given -= scoped


def _never_granted(root: Blueprint, resolver: Resolver) -> Iterator[Problem]:
    nodes = list(root.walk())
    last = max(index for index, node in enumerate(nodes) if node.kind is Produce)
    for node in nodes[last + 1 :]:
        kind = resolver.types.get(node)
        if node.place and (
            (node.kind is SquadBranch and node.settings.units) or (kind and WANTS.name in kind.uses)
        ):
            yield Problem(
                node.place,
                node.path,
                "its wants are never granted: it stands after the last Produce",
            )
