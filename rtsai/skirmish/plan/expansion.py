"""A plan as one tree document, and as the blueprint that is played.

Where an opening or a stance changes a part of the tree, that part becomes a selector among its
versions. Where that cannot be, or would be too large, `Play` holds a tree for each variant.
"""

from collections.abc import Container, Iterator, Mapping
from functools import cache, partial

from attrs import evolve

from rtsai.core.errors import RtsaiError
from rtsai.core.located import Located
from rtsai.core.scalars import scalar
from rtsai.skirmish.nodes import Blueprint
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.names import squads_in
from rtsai.skirmish.plan.parts import Stance
from rtsai.skirmish.plan.shorthand import Part, Writer, choosing, parts, rebuilding
from rtsai.skirmish.plan.variants import VariedPlans, changed_by, document_of
from rtsai.skirmish.tree.document import STYLE
from rtsai.skirmish.tree.frame import flattened, framed, steps_of
from rtsai.skirmish.tree.resolving import Resolver
from rtsai.skirmish.tree.scope import Scope
from rtsai.skirmish.tree.variants import JOINT, Play

MOST_VERSIONS = 48
"""The variants times the squads, counted as four at least, that one tree may hold."""


def expanded(plan: Plan, taken: Container[str] = ()) -> Located:
    """The tree that a plan stands for. `taken` are the names of the game's own nodes."""
    if cause := obstacle(plan):
        raise RtsaiError(f"{plan.id} cannot be written as one tree: {cause}")
    return _document(VariedPlans(plan), taken)


def obstacle(plan: Plan) -> str | None:
    """Why a plan's variants cannot be branches of one tree, if they cannot."""
    changed = {field.key for _, variant in plan.variants() for field in changed_by(variant)}
    sets_a_tree = any(variant.changes.get("tree") for _, variant in plan.variants())
    if (plan.tree and changed) or sets_a_tree or ("trees" in changed and [*squads_in(plan.trees)]):
        return "a stance or an opening changes a tree that is written by hand"
    values = [_as_compared(variant.name) for _, variant in plan.variants()]
    if None in values or len(set(values)) < len(values):
        return "a condition could not tell its stances and openings by their names"
    return None


def _as_compared(name: str) -> object:
    if any(sign in name for sign in ("$", JOINT)):
        return None
    try:
        return scalar(name.casefold())
    except ValueError:
        return None


def _document(variants: Mapping[str, Plan], taken: Container[str], skipped: int = 0) -> Located:
    plan = variants[""]
    w = Writer(plan, taken)
    first = [*choosing(plan, w)]
    if tree := w.field("tree"):
        first += rebuilding(plan, w)
        tree, style = evolve(tree, path=("tree",)), w.fields(*STYLE)
        if not (first or any(style.values())):
            return tree
        style |= {key: own for key in STYLE if (own := tree.get(key))}  # For the game's squads.
        return w.node("id", **style, each=[*first, tree])
    steps = (node for _, nodes in parts_in(variants, taken, skipped) for node in nodes)
    return w.node("id", each=[*first, *steps])


def parts_in(
    variants: Mapping[str, Plan], taken: Container[str], skipped: int = 0
) -> Iterator[tuple[str, list[Located]]]:
    """The named parts of the tree that a plan's shorthand stands for, each with its nodes."""
    writers = {
        name: Writer(each, taken, len(variants) > 1, skipped) for name, each in variants.items()
    }
    return parts(writers[""], partial(_versions, writers))


def _versions(writers: Mapping[str, Writer], part: Part) -> list[Located]:
    """A part's nodes, under a selector if they differ from variant to variant."""
    w, nodes = writers[""], {name: [*part(w.plan, w)] for name, w in writers.items()}

    def select(
        field: str, cases: list[list[Located]], usual: list[Located], unless: list[Located]
    ) -> list[Located]:
        variants: tuple[Stance, ...] = getattr(w.plan, f"{field}s")
        branches = [
            w.node((f"{field}s", n), when=[{"var": field, "value": variant.name}], each=case)
            for n, (variant, case) in enumerate(zip(variants, cases, strict=True))
            if not _same(case, usual if variant.layer else unless)
        ]
        otherwise = w.node("id", name="Otherwise", each=usual)
        return (
            [w.node("id", name="ByVariant", selector=[*branches, otherwise])] if branches else usual
        )

    def by_opening(stance: str) -> list[Located]:
        names = (JOINT.join(filter(None, [each.name, stance])) for each in w.plan.openings)
        return select("opening", [nodes[name] for name in names], nodes[stance], nodes[stance])

    # Under a stance that takes the opening's place, no `opening` holds.
    stances = [by_opening(s.name) if s.layer else nodes[s.name] for s in w.plan.stances]
    return select("stance", stances, by_opening(""), nodes[""])


def _same(nodes: list[Located], others: list[Located]) -> bool:
    """The order of the keys counts too, as it does in `gather`."""
    return repr([node.data() for node in nodes]) == repr([node.data() for node in others])


def blueprint_of(variants: VariedPlans, resolver: Resolver) -> Blueprint:
    """Its faults are added to the resolver's `problems`."""
    plan, taken = variants[""], resolver.games_own or ()
    squads = len(plan.squads) + len([*squads_in(plan.trees)])
    if (len(variants) - 1) * max(squads, 4) <= MOST_VERSIONS and not obstacle(plan):
        return framed(
            plan.id,
            plan.origin.place_of("id"),
            steps_of(_document(variants, taken), resolver),
            resolver,
        )

    @cache
    def played(name: str) -> list[Blueprint]:
        return resolved(variants.get(name, plan))

    def resolved(own: Plan, skipped: int = 0) -> list[Blueprint]:
        document = _document(
            {"": evolve(own, triggers={}, skill=1.0, never=(), openings=(), stances=())},
            taken,
            skipped,
        )
        subtrees = evolve(resolver.subtrees, values=0)
        if own.trees is not plan.trees:  # Their squads have been scaled.
            subtrees.own = document_of(own).at("trees").value or {}
        return steps_of(document, evolve(resolver, subtrees=subtrees))

    checked: list[Blueprint] = []
    for _, variant in plan.variants():
        if variant.changes.keys() & {"tree", "squads"}:
            checked += played(variant.name)
        elif not plan.tree:  # The squads that it shares with the plan are checked there.
            checked += resolved(variants[variant.name], len(plan.squads))
    w = Writer(plan, taken)
    first = resolver.tree(w.node("id", each=[*choosing(plan, w)]), Scope.at_the_root())
    play = Blueprint(Play, played, [*checked, *played("")], "Play")
    return framed(plan.id, plan.origin.place_of("id"), [*flattened(first), play], resolver)
