"""What the sandbox tells its players about the rules."""

from typing import Any

from attrs import asdict

from rtsai.hosts.sandbox.rules import Building, Rules, Technology, Unit
from rtsai.skirmish.host.catalogue import Ability, Catalogue, EntityType, Race

NEAR = 10.0
"""Cells. How far from a building is still at home, and how far a gatherer looks for a new node."""


def catalogue_of(rules: Rules) -> Catalogue:
    types = [
        *map(_building, rules.buildings),
        *map(_unit, rules.units),
        *map(_technology, rules.research),
    ]
    races = tuple(Race(race.id, (race.base, *race.start)) for race in rules.races)
    return Catalogue(tuple(item.id for item in rules.items), tuple(types), near=NEAR, races=races)


def _building(kind: Building) -> EntityType:
    return EntityType(
        kind.id,
        "building",
        size=kind.size,
        queue=kind.queue,
        provides=kind.provides,
        accepts=kind.accepts,
        yields=kind.yields,
        upgrade_of=kind.upgrade_of,
        shore=kind.shore,
        **_body(kind),
    )


def _unit(kind: Unit) -> EntityType:
    return EntityType(
        kind.id,
        "worker" if kind.gathers or kind.makes else "soldier",
        supply=kind.supply,
        gathers=kind.gathers,
        repairs=kind.repairs,
        speed=kind.speed,
        moves=kind.moves,
        carries=kind.carries,
        **_body(kind),
    )


def _technology(kind: Technology) -> EntityType:
    return EntityType(
        kind.id,
        "research",
        cost=kind.cost,
        requires=kind.requires,
        limit=1,
        seconds=kind.seconds,
        tags=kind.tags,
    )


def _body(kind: Building | Unit) -> dict[str, Any]:
    return {
        "cost": kind.cost,
        "makes": kind.makes,
        "requires": kind.requires,
        "limit": kind.limit,
        "seconds": kind.seconds,
        "tags": kind.tags,
        "hp": kind.hp,
        "dps": kind.damage / kind.reload,
        "range": kind.range if kind.damage else 0.0,
        "bonus": kind.bonus,
        "can_hit": kind.can_hit,
        "splash": kind.splash,
        "abilities": tuple(Ability(**asdict(ability)) for ability in kind.abilities),
    }


def multipliers(rules: Rules) -> dict[str, dict[str, float]]:
    """Each type's `bonus`, with 0 against all that move where its weapon cannot hit."""
    catalogue = catalogue_of(rules)
    return {
        kind.id: {**kind.bonus, **{v.id: 0 for v in catalogue.types if v.moves not in targets}}
        for kind in catalogue.types
        for targets in [catalogue.targets_of(kind)]
    }
