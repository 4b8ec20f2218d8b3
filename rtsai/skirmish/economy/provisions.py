"""What a plan provides for: the types that it builds or trains, sooner or later."""

from typing import Self

from attrs import frozen

from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import BUILT, Rules
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Step


@frozen
class Provisions:
    steps: tuple[Step, ...]
    troops: frozenset[str]
    named_house: str | None
    builds_houses: bool
    as_needed: frozenset[str]
    """Its drop sites and farms."""
    rebuilds: bool
    transport: str

    @classmethod
    def of(cls, plan: Plan) -> Self:
        sites = plan.drop_sites.types if plan.drop_sites else ()
        as_needed = frozenset([*sites, *([plan.farms.type] if plan.farms else ())])
        troops = frozenset(troop.unit for troop in plan.army)
        houses, transport = bool(plan.supply_margin), plan.transport.type if plan.transport else ""
        return cls(plan.build, troops, plan.house, houses, as_needed, plan.rebuild, transport)

    def house(self, rules: Rules) -> EntityType | None:
        """The cheapest house whose prerequisites the plan builds or begins with, if any is."""
        houses = rules.houses(self.named_house)
        planned = rules.starting() | set(rules.all_named((s.type for s in self.steps), *BUILT))
        in_reach = (
            kind
            for kind in houses
            if planned.issuperset(kind.requires) and planned.intersection(rules.makers[kind.id])
        )
        return next(in_reach, houses[0] if houses else None)

    def on_demand(self, rules: Rules) -> frozenset[str]:
        """The buildings that are put up when they are needed, without a build step."""
        house = self.house(rules) if self.builds_houses else None
        yards = (yard for id in rules.named(self.transport) for yard in rules.makers[id])
        as_needed = rules.all_named(self.as_needed, *BUILT)
        return frozenset([*as_needed, *yards, *([house.id] if house else ())])
