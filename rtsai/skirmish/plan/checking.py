"""Checking a plan against a game, and making the blueprint of its tree."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from py_trees.behaviour import Behaviour

from rtsai.core.doubts import doubts
from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.geometry import Point
from rtsai.core.located import Faults, Located, Problem, collecting, fold, locate
from rtsai.core.reader import read
from rtsai.skirmish.host.capabilities import PLACES
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.mechanics.table import nodes_for
from rtsai.skirmish.nodes import Blueprint
from rtsai.skirmish.plan.barren import makes_nothing
from rtsai.skirmish.plan.expansion import blueprint_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer, any_fields
from rtsai.skirmish.plan.library import read_plan
from rtsai.skirmish.plan.names import names_in, with_own_names
from rtsai.skirmish.plan.untagged import untagged
from rtsai.skirmish.plan.variants import VariedPlans, document_of
from rtsai.skirmish.plan.warnings import beside_a_tree, empty_waves, record_warnings, warnings_of
from rtsai.skirmish.tree.registry import OURS, NodeTypes
from rtsai.skirmish.tree.resolving import Record, Resolver
from rtsai.skirmish.tree.subtrees import uses_in
from rtsai.skirmish.tree.variables import variable_kind
from rtsai.skirmish.view.places import places_off_the_map


class Checked(NamedTuple):
    plan: Plan
    """In the game's own spelling."""
    warnings: list[Problem]
    blueprint: Blueprint


def check_plan(
    plan: Plan,
    catalogue: Catalogue,
    nodes: NodeTypes | None = None,
    capabilities: Collection[str] | None = None,
    places: Collection[str] | None = None,
    map_size: Point | None = None,
) -> Checked:
    """Errors are a `DocumentError`, and what cannot work as written is a warning.

    The plan's use of the game's own `nodes`, of the host's `capabilities` and of the map's
    `places` and size is checked only if they are given.
    """
    if capabilities is not None and PLACES.name not in capabilities:
        places = ()
    warnings = [plan.origin.problem(*finding) for finding in empty_waves(plan)]
    names, rules = with_own_names(catalogue, [plan], places), Rules(catalogue)
    plan = read_plan(document_of(plan), names, nodes)
    variants, found = VariedPlans(plan), dict[object, Problem]()
    resolver = Resolver.of(plan.origin, nodes, names)
    resolver.mechanics = mechanics_of(plan, rules, capabilities)
    for name in variants.simple:
        variant = untagged(variants[name], rules)
        resolver.problems += (variant.origin.problem(*fault) for fault in _errors(variant, rules))
        for at, cause in warnings_of(variant, rules, capabilities):
            problem = variant.origin.problem(at, cause + (name and f" (in {name})"))
            found.setdefault((at, cause), problem)
        found |= {idle: idle for idle in _idle_edits(variant)}
    blueprint = blueprint_of(variants, resolver)
    for name in resolver.subtrees.unused(resolver.problems):
        warnings.append(plan.origin.problem(("trees", name), "nothing uses it"))
    if resolver.problems:
        raise resolver.error()

    def kind_of(variable: str) -> object:
        return variable_kind(variable) if variable in names["variable"] else None

    def faults(record: object, origin: Located) -> Faults:
        yield from doubts(record, origin, kind_of)
        yield from record_warnings(record, capabilities, names["variable"])
        yield from places_off_the_map(record, map_size) if map_size else ()

    warnings += [*_in_records(plan, resolver, faults), *found.values()]
    warnings += (plan.origin.problem(*fault) for fault in makes_nothing(blueprint, rules))
    return Checked(plan, [*warnings, *beside_a_tree(plan)], blueprint)


def mechanics_of(plan: Plan, rules: Rules, capabilities: Collection[str] | None) -> list[str]:
    """The nodes that its game adds to a plan's tree."""
    placed = {fold(name.removeprefix(OURS)) for name in uses_in(document_of(plan))}
    return [id for id in nodes_for(rules, capabilities, plan.ignore) if fold(id) not in placed]


def off_the_map(plan: Plan, size: Point) -> list[Problem]:
    resolver = Resolver.of(document_of(plan), None, {})
    if plan.tree or plan.trees:
        blueprint_of(VariedPlans(plan), resolver)
    return _in_records(plan, resolver, lambda record, _: places_off_the_map(record, size))


def _in_records(
    plan: Plan, resolver: Resolver, faults: Callable[[object, Located], Faults]
) -> list[Problem]:
    """Look over the plan, what each variant writes, and the subtrees and settings of its tree."""
    records, found = [Record(plan, plan.origin, ())], dict[object, Problem]()
    for where, variant in plan.variants():
        for key, changes in (("set", variant.changes), ("add", variant.add)):
            at = locate(changes, plan.origin.at(*where, key))
            records.append(Record(read(any_fields(), at), at, (*where, key)))
    for record, origin, path in records + (resolver.records if plan.tree or plan.trees else []):
        for field, cause in faults(record, origin):
            problem = Problem(place := origin.place_of(*field), (*path, *field), cause)
            found.setdefault((place if place.line else problem.path, cause), problem)
    return list(found.values())


def compile_plan(
    plan: Plan, nodes: NodeTypes | None = None, variant: str = "", mechanics: Sequence[str] = ()
) -> Behaviour:
    """The plan's py_trees tree, to be drawn. With a `variant`, it is the plan as that leaves it."""
    if variant not in (plans := VariedPlans(plan)):
        raise RtsaiError(unknown("stance or opening", variant, [*filter(None, plans)]))
    resolver = Resolver.of(document_of(plans[variant]), nodes, names_in(None))
    resolver.mechanics = mechanics
    blueprint = blueprint_of(VariedPlans(plans[variant]), resolver)
    if resolver.problems:
        raise resolver.error()
    return blueprint.build()


def unknown_places(plan: Plan, catalogue: Catalogue, on_map: Collection[str]) -> list[Problem]:
    """For a plan that has been checked without its map."""
    problems: list[Problem] = []
    with collecting(problems):
        check_plan(plan, catalogue, places=on_map)
    return problems


def _idle_edits(plan: Plan) -> list[Problem]:
    """A warning for each entry of a `scale` that found no number."""
    return [
        Problem(edit.place, ("scale",), f"scales nothing: {plan.id} has no {edit.what}")
        for edit in plan.origin.edits
        if edit.idle
    ]


def idle_scales(layer: Layer, plans: Sequence[Plan]) -> list[Problem]:
    """A warning for each entry of a layer's `scale` that finds no number in any of these plans."""
    idle = [[edit for edit in layer.over(document_of(p)).edits if edit.idle] for p in plans]
    ids = ", ".join(plan.id for plan in plans)
    return [
        Problem(edit.place, ("scale",), f"scales nothing: no plan has {edit.what} (tried {ids})")
        for edit in (idle[0] if idle else ())
        if all(edit in others for others in idle)
    ]


def _errors(plan: Plan, rules: Rules) -> Faults:
    types = rules.types
    if plan.house and not types[plan.house].provides:
        yield ("house",), f"{plan.house} adds no supply"
    if (named := plan.transport) and not any(types[id].carries for id in rules.named(named.type)):
        yield ("transport",), f"{named.type} is no transport: it carries nobody"
    for index, step in enumerate(plan.build):
        if step.along and step.type not in rules.walls:
            yield ("build", index, "along"), f"{step.type} is no wall: it lacks the tag `wall`"
    if plan.farms and not types[plan.farms.type].yields:
        yield ("farms", "type"), f"{plan.farms.type} is no farm: it yields nothing"
    for index, id in enumerate(plan.drop_sites.types if plan.drop_sites else ()):
        if not types[id].accepts:
            yield ("dropSites", "types", index), f"{id} is no drop site: it accepts nothing"
