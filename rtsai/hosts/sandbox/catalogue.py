"""What the sandbox tells its players about the rules."""

from typing import Any

from attrs import asdict

from rtsai.hosts.sandbox.rules import POINT_RADIUS, Building, Rules, Technology, Unit
from rtsai.skirmish.host.catalogue import Ability, Catalogue, EntityType, Race, Territory

NEAR = 10.0
"""Cells. How far from a building is still at home, and how far a gatherer looks for a new node."""
_ALIKE = (
    *("cost", "seconds", "makes", "queue", "consumed", "upgrade_of", "requires", "limit", "tags"),
    *("provides", "gives", "needs", "income", "carries", "sight", "hidden", "detects"),
    *("hp", "armour", "reload", "min_range", "bonus", "can_hit", "splash"),
)
"""The fields that the rules and the catalogue share."""


def catalogue_of(rules: Rules) -> Catalogue:
    types = [
        *map(_building, rules.buildings),
        *(_unit(kind, rules) for kind in rules.units),
        *map(_technology, rules.research),
    ]
    races = tuple(Race(race.id, (race.base, *race.start)) for race in rules.races)
    items = tuple(item.id for item in rules.items)
    points = Territory(POINT_RADIUS, **asdict(rules.points)) if rules.points else None
    return Catalogue(items, tuple(types), near=NEAR, races=races, points=points)


def _building(kind: Building) -> EntityType:
    return EntityType(
        kind.id,
        "building",
        size=kind.size,
        accepts=kind.accepts,
        yields=kind.yields,
        stands_on=kind.stands_on,
        shore=kind.shore,
        **_body(kind),
    )


def _unit(kind: Unit, rules: Rules) -> EntityType:
    return EntityType(
        kind.id,
        "worker" if rules.is_worker(kind) else "soldier",
        supply=kind.supply,
        gathers=kind.gathers,
        repairs=kind.repairs,
        speed=kind.speed,
        moves=kind.moves,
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
        improves=kind.improves,
        damage=kind.damage,
        armour=kind.armour,
        load=kind.load,
    )


def _body(kind: Building | Unit) -> dict[str, Any]:
    return {name: getattr(kind, name) for name in _ALIKE} | {
        "dps": kind.damage / kind.reload,
        "range": kind.range if kind.damage else 0.0,
        "abilities": tuple(Ability(**asdict(ability)) for ability in kind.abilities),
    }
