"""Checking a plan against a game, and making the blueprint of its tree."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from py_trees.behaviour import Behaviour

from rtsai.core.doubts import doubts
from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.geometry import Point
from rtsai.core.located import DocumentError, Faults, FieldPath, Located, Problem, collecting
from rtsai.core.reader import Names
from rtsai.skirmish.host.capabilities import PLACES
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.nodes import Blueprint
from rtsai.skirmish.plan.expansion import expanded
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer, any_fields
from rtsai.skirmish.plan.library import read_plan
from rtsai.skirmish.plan.names import names_in, with_own_names
from rtsai.skirmish.plan.untagged import untagged
from rtsai.skirmish.plan.variants import changed_by, document_of, variants_of
from rtsai.skirmish.plan.warnings import empty_waves, record_warnings, warnings_of
from rtsai.skirmish.tree.framing import framed
from rtsai.skirmish.tree.registry import NodeTypes, games_own
from rtsai.skirmish.tree.resolving import Resolver, uses_in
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
) -> Checked:
    """Errors are a `DocumentError`, and what cannot work as written is a warning.

    The plan's use of the game's own `nodes`, of the host's `capabilities` and of the map's
    `places` is checked only if they are given.
    """
    if capabilities is not None and PLACES.name not in capabilities:
        places = ()
    warnings = [plan.origin.problem(*finding) for finding in empty_waves(plan)]
    names, rules = with_own_names(catalogue, [plan], places), Rules(catalogue)
    plan = read_plan(document_of(plan), names)
    variants, errors, found = variants_of(plan), list[Problem](), dict[object, Problem]()
    for name in variants.simple:
        variant = untagged(variants[name], rules)
        errors += (variant.origin.problem(*finding) for finding in _errors(variant, rules))
        for at, cause in warnings_of(variant, rules, capabilities):
            problem = variant.origin.problem(at, cause + (name and f" (in {name})"))
            found.setdefault((at, cause), problem)
        found |= {idle: idle for idle in _idle_edits(variant)}
    if errors:
        raise DocumentError(errors)
    blueprint, resolver = _resolved(plan, nodes, names)

    def faults(record: object, origin: Located) -> Faults:
        yield from doubts(record, origin, variable_kind)
        yield from record_warnings(record, capabilities)

    return Checked(
        plan, [*warnings, *_in_records(plan, resolver, faults), *found.values()], blueprint
    )


def off_the_map(plan: Plan, size: Point) -> list[Problem]:
    resolver = _resolved(plan, None, names_in(None))[1] if plan.tree or plan.trees else None
    return _in_records(plan, resolver, lambda record, _: places_off_the_map(record, size))


def _in_records(
    plan: Plan, resolver: Resolver | None, faults: Callable[[object, Located], Faults]
) -> list[Problem]:
    """Look over the plan, what each variant changes, and the subtrees and settings of its tree."""
    variants, found = variants_of(plan), dict[object, Problem]()
    records: list[tuple[object, Located, FieldPath, str]] = [(plan, plan.origin, (), "")]
    for _, variant in plan.variants():
        changed, fields = variants[variant.name], changed_by(variant)
        record = any_fields()(**{field.name: getattr(changed, field.name) for field in fields})
        records.append((record, changed.origin, (), f" (in {variant.name})"))
    if resolver and (plan.tree or plan.trees):
        records += ((*each, "") for each in resolver.records)
    for record, origin, path, suffix in records:
        for at, cause in faults(record, origin):
            problem = Problem(place := origin.place_of(*at), (*path, *at), cause + suffix)
            found.setdefault((place if place.line else at, cause), problem)
    return list(found.values())


def compile_plan(plan: Plan, nodes: NodeTypes | None = None, variant: str = "") -> Behaviour:
    """The plan's py_trees tree, to be drawn. With a `variant`, it is the plan as that leaves it."""
    if variant not in (plans := variants_of(plan)):
        raise RtsaiError(unknown("stance or opening", variant, [*filter(None, plans)]))
    return _resolved(plans[variant], nodes, names_in(None))[0].build()


def _resolved(plan: Plan, nodes: NodeTypes | None, names: Names) -> tuple[Blueprint, Resolver]:
    document = document_of(plan)
    own = None if nodes is None else games_own(nodes)
    resolver = Resolver(document.at("trees"), set(uses_in(document)), own, names)
    blueprint = framed(plan.id, expanded(plan), resolver)
    blueprint.place = plan.origin.place_of("id")
    if resolver.problems:
        raise DocumentError({(p.place, p.message): p for p in resolver.problems}.values())
    return blueprint, resolver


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
    if plan.farms and not types[plan.farms.type].yields:
        yield ("farms", "type"), f"{plan.farms.type} is no farm: it yields nothing"
    for index, id in enumerate(plan.drop_sites.types if plan.drop_sites else ()):
        if not types[id].accepts:
            yield ("dropSites", "types", index), f"{id} is no drop site: it accepts nothing"
