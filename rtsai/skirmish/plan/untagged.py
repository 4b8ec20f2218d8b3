"""A plan with types in place of its tags, for those who judge it without playing it."""

from collections.abc import Sequence

from attrs import evolve

from rtsai.skirmish.economy.provisions import Provisions
from rtsai.skirmish.host.rules import BUILT, UNITS, Rules
from rtsai.skirmish.plan.fields import Plan


def untagged(plan: Plan, rules: Rules) -> Plan:
    """Each tag that it builds or trains becomes the best type that its build order allows."""
    have = rules.starting() | Provisions.of(plan).on_demand(rules)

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
