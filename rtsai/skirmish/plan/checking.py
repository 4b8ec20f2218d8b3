"""Checking a plan against a game: errors for what cannot be, warnings for what cannot work."""

from collections.abc import Collection, Sequence

from rtsai.core.doubts import doubts
from rtsai.core.geometry import Point
from rtsai.core.located import DocumentError, Faults, FieldPath, Problem, collecting
from rtsai.skirmish.economy.provisions import Provisions
from rtsai.skirmish.host.capabilities import PLACES
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.plan.campaign_checks import campaign_warnings, empty_waves, recruits_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import document_of, names_in, read_plan, variants_of
from rtsai.skirmish.plan.own_names import with_own_names
from rtsai.skirmish.plan.places import places_off_the_map
from rtsai.skirmish.plan.unsupported import unsupported
from rtsai.skirmish.plan.untagged import untagged
from rtsai.skirmish.plan.variables import variable_kind
from rtsai.skirmish.registry import NodeTypes, Registry


def check_plan(
    plan: Plan,
    catalogue: Catalogue,
    nodes: NodeTypes | None = None,
    capabilities: Collection[str] | None = None,
    places: Collection[str] | None = None,
) -> tuple[Plan, list[Problem]]:
    """The plan in the game's own spelling, and its warnings. Errors are a `DocumentError`.

    The plan's use of the game's own `nodes`, of the host's `capabilities` and of the map's
    `places` is checked only if they are given.
    """
    if capabilities is not None and PLACES.name not in capabilities:
        places = ()
    errors: list[Problem] = []
    warnings = [plan.origin.problem(*finding) for finding in empty_waves(plan)]
    names, rules = with_own_names(names_in(catalogue), [plan], places), Rules(catalogue)
    plan = read_plan(document_of(plan), names)
    known: set[tuple[FieldPath, str]] = set()
    for name, tagged in variants_of(plan).items():
        variant = untagged(tagged, rules)
        errors += (variant.origin.problem(*finding) for finding in _errors(variant, rules))
        for index, use in enumerate(variant.nodes if nodes is not None else ()):
            with collecting(errors):
                Registry(nodes or {}).settings_of(use, variant.origin, ("nodes", index))
        for index, squad in enumerate(variant.squads if nodes is not None else ()):
            with collecting(errors):
                Registry(nodes or {}).check_tasks(squad, variant.origin, ("squads", index))
        for path, cause in (*_warnings(variant, rules), *unsupported(variant, capabilities)):
            if (path, cause) not in known:
                known.add((path, cause))
                warnings.append(variant.origin.problem(path, cause + (name and f" (in {name})")))
        warnings += (idle for idle in _idle_edits(variant) if idle not in warnings)
    if errors:
        raise DocumentError(errors)
    return plan, warnings


def unknown_places(plan: Plan, catalogue: Catalogue, on_map: Collection[str]) -> list[Problem]:
    """For a plan that has been checked without its map."""
    problems: list[Problem] = []
    with collecting(problems):
        read_plan(document_of(plan), with_own_names(names_in(catalogue), [plan], on_map))
    return problems


def off_the_map(plan: Plan, size: Point) -> list[Problem]:
    variants = variants_of(plan).values()
    faults = (v.origin.problem(*fault) for v in variants for fault in places_off_the_map(v, size))
    return list(dict.fromkeys(faults))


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


def _warnings(plan: Plan, rules: Rules) -> Faults:
    yield from doubts(plan, plan.origin, variable_kind)
    yield from _out_of_order(plan, rules)
    yield from _untrainable(plan, rules)
    yield from _unpaid(plan, rules)
    kinds = rules.types.values()
    house, planned = (
        Provisions.of(plan).house(rules),
        _given(plan, rules) | {step.type for step in plan.build},
    )
    yield from campaign_warnings(plan, rules, planned)
    if plan.supply_margin and not house:
        yield ("supplyMargin",), "has no effect: no building adds supply in this game"
    elif plan.supply_margin and house and (need := rules.lacking(house.id, planned)):
        cause = f"{house.id} needs {need}, which is not in the build order, so supply runs out"
        yield ("house" if plan.house else "supplyMargin",), cause
    if plan.repair and not any(kind.repairs for kind in kinds):
        yield ("repair",), "has no effect: no unit repairs in this game"
    if plan.soldiers_gather and not any(rules.types[id].gathers for id in rules.soldiers):
        yield ("soldiersGather",), "has no effect: no soldier gathers in this game"
    if plan.rebalance and len(plan.gather) < 2:
        yield ("rebalance",), "has no effect unless `gather` names two items or more"
    if plan.guard and not plan.defend:
        yield ("guard",), "has no effect while `defend` is false"


def _given(plan: Plan, rules: Rules) -> set[str]:
    """What a faction has without a build step: units, headquarters and buildings on demand."""
    return (
        rules.starting()
        | Provisions.of(plan).on_demand(rules)
        | {troop.unit for troop in plan.army}
    )


def _out_of_order(plan: Plan, rules: Rules) -> Faults:
    have = _given(plan, rules) | {step.type for step in plan.build if step.standing}
    everything = have | {step.type for step in plan.build}
    for index, step in enumerate(plan.build):
        if not rules.makers[step.type]:
            yield ("build", index), f"nothing in this game makes {step.type}"
        elif need := rules.lacking(step.type, everything if step.standing else have):
            where = "comes later" if need in everything else "is not in the build order"
            yield ("build", index), f"{step.type} needs {need} first, which {where}"
        have.add(step.type)


def _untrainable(plan: Plan, rules: Rules) -> Faults:
    have = _given(plan, rules) | {step.type for step in plan.build}
    for index, troop in enumerate(plan.army):
        if troop.weight and (need := rules.lacking(troop.unit, have)):
            yield (
                ("army", index),
                f"nothing in the build order trains {troop.unit}: it needs {need}",
            )


def _unpaid(plan: Plan, rules: Rules) -> Faults:
    gathered = {item for item, share in plan.gather.items() if share} or set(rules.items[:1])
    house = Provisions.of(plan).house(rules) if plan.supply_margin else None
    bought: list[tuple[FieldPath, str]] = [
        *((("build", index), step.type) for index, step in enumerate(plan.build)),
        *((("army", index), troop.unit) for index, troop in enumerate(plan.army) if troop.weight),
        *recruits_of(plan, rules),
        *((("workers",), id) for id in plan.worker_mix or rules.workers[:1] if plan.workers),
        *((("supplyMargin",), kind.id) for kind in [house] if kind),
    ]
    for path, id in bought:
        for item, cost in rules.types[id].cost.items():
            if cost and item not in gathered:
                gathered.add(item)
                yield path, f"{id} costs {item}, which nobody gathers; give it a share of `gather`"
