"""A plan with types in place of its tags, for those who judge it without playing it."""

from collections.abc import Sequence

from attrs import evolve

from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import BUILT, UNITS, Rules
from rtsai.skirmish.plan.fields import Plan


def house_of(plan: Plan, rules: Rules) -> EntityType | None:
    """The cheapest house whose prerequisites the plan builds or begins with, if any is."""
    houses = rules.houses(plan.house)
    planned = rules.starting().union(rules.all_named((step.type for step in plan.build), *BUILT))
    return next(
        (kind for kind in houses if not rules.lacking(kind.id, planned)), next(iter(houses), None)
    )


def given(plan: Plan, rules: Rules) -> set[str]:
    """What a faction has without a build step: units, headquarters and buildings on demand."""
    house, carriers = (
        house_of(plan, rules),
        rules.named(plan.transport.type if plan.transport else ""),
    )
    on_demand = [
        *(plan.drop_sites.types if plan.drop_sites else ()),
        *([plan.farms.type] if plan.farms else ()),
    ]
    return rules.starting().union(
        rules.all_named(on_demand, *BUILT),
        [house.id] if house and plan.supply_margin else (),
        (yard for id in carriers for yard in rules.makers[id]),
        (troop.unit for troop in plan.army),
    )


def untagged(plan: Plan, rules: Rules) -> Plan:
    """Each tag that it builds or trains becomes the best type that its build order allows."""
    have = given(plan, rules)

    def best(ids: Sequence[str], name: str) -> str:
        return next((id for id in ids if not rules.lacking(id, have)), ids[-1] if ids else name)

    def building(name: str, fact: str = "id") -> str:
        ids = rules.named(name, *BUILT)
        return best([id for id in ids if getattr(rules.types[id], fact)] or ids, name)

    build = []
    for step in plan.build:
        build.append(evolve(step, type=building(step.type)))
        have.add(build[-1].type)
    farms, sites = plan.farms, plan.drop_sites
    return evolve(
        plan,
        build=tuple(build),
        army=tuple(evolve(t, unit=best(rules.named(t.unit, *UNITS), t.unit)) for t in plan.army),
        house=plan.house and building(plan.house, "provides"),
        farms=farms and evolve(farms, type=building(farms.type, "yields")),
        drop_sites=sites
        and evolve(sites, types=tuple(building(name, "accepts") for name in sites.types)),
    )
