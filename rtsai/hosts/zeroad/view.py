"""One player's sight of one turn, in the terms of the services."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import define, field

from rtsai.hosts.zeroad.rules import Rules
from rtsai.skirmish.host.services import Entity, Faction, Supply


@define
class View:
    own: dict[int, Entity] = field(factory=dict)
    enemies: dict[int, Entity] = field(factory=dict)
    handles: dict[int, int] = field(factory=dict)
    """The game's present number for each id. Ours outlast promotion and completion."""
    slipping: Sequence[int] = ()
    """Own buildings that are cut off from the faction's territory, and so are being lost."""
    stock: Mapping[str, float] = field(factory=dict)
    supply: Supply = field(factory=lambda: Supply(0, 0, 0))
    researched: tuple[str, ...] = ()


def read_view(
    seen: Mapping[str, Any], faction: Faction, factions: Sequence[Faction], rules: Rules
) -> View:
    """Turn the answer of `look` in `queries.js` into a view. Livestock and such are left out."""
    view = View(slipping=seen["slipping"], stock=seen["stock"])

    def add(group: dict[int, Entity], owner: Faction, row: Sequence[Any]) -> Entity:
        id, handle, template, x, z, health, progress = row[:7]
        entity = Entity(id, rules.name(template, owner.race), owner.id, x, z, health, progress)
        if entity.type in rules.types:
            group[id] = entity
            view.handles[id] = handle
        return entity

    used, capacity, cap = seen["supply"]
    for row in seen["buildings"]:
        building = add(view.own, faction, row)
        for template, count, begun in row[7]:
            if kind := rules.types.get(rules.name(template, faction.race)):
                building.queue += (kind.id,) * count
                # The game counts a batch from when its training begins.
                used += 0 if begun else kind.supply * count
    for row in seen["units"]:
        unit = add(view.own, faction, row)
        unit.order, unit.target, unit.item, unit.aboard = row[7:]
    for row in seen["enemies"]:
        add(view.enemies, factions[row[7] - 1], row)

    view.own = dict(sorted(view.own.items()))
    view.enemies = dict(sorted(view.enemies.items()))
    view.supply = Supply(used, capacity, cap)
    researched = {rules.name(template, faction.race) for template in seen["researched"]}
    view.researched = tuple(sorted(rules.types.keys() & researched))
    return view
