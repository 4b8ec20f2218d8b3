"""Allowing for the enemy units that fog hides.

While an enemy's base is out of sight, it is taken to train as fast as its known buildings can, or
as fast as this faction does if that is more. A unit that is seen comes off that count.
"""

from collections.abc import Iterable

from rtsai.core.geometry import Point, nearest
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Faction
from rtsai.skirmish.state import FactionState, Sighting
from rtsai.skirmish.view.sight import Enemy, View

ROLES = ("worker", "soldier")
USUAL_SECONDS = 20
"""The time to train a unit, where the catalogue does not say."""


def count_unseen(
    rules: Rules, view: View, state: FactionState, new: list[Entity], forgotten: list[Sighting]
) -> None:
    """Bring `state.unseen` up to date, given who has been seen or forgotten in this think."""
    earlier, state.unseen = state.unseen, {}
    for rival in view.rivals:
        if not _is_hidden(rules, view, rival):
            continue
        if state.last_think is None:
            state.unseen[rival.id] = {role: _count(rules, view.units, role) for role in ROLES}
            continue
        state.unseen[rival.id] = hidden = earlier.get(rival.id, {})
        most = view.supply.cap if view.supply else float("inf")
        for role in ROLES:
            change = (view.now - state.last_think) * _rate(rules, view, rival, role)
            change += _count(rules, (e for e in forgotten if e.faction == rival.id), role)
            change -= _count(rules, (e for e in new if e.faction == rival.id), role)
            hidden[role] = round(min(max(hidden.get(role, 0) + change, 0), most), 6)


def _is_hidden(rules: Rules, view: View, rival: Faction) -> bool:
    """Its base is the building nearest to its start. With none known, any sight of it will do."""
    if not view.remembered:
        return all(enemy.faction != rival.id for enemy in view.enemies)
    theirs = [enemy for enemy in view.known if enemy.faction == rival.id]
    base = nearest((e for e in theirs if e.type in rules.buildings), Point(*rival.start))
    return not isinstance(base, Entity)


def _rate(rules: Rules, view: View, rival: Faction, role: str) -> float:
    def of(made: Iterable[str]) -> float:
        kinds = (rules.types[id] for id in made if rules.types[id].role == role)
        return next((1 / (kind.seconds or USUAL_SECONDS) for kind in kinds), 0)

    ours = sum(of(building.queue[:1]) for building in view.finished if building.queue)
    if role == "worker":
        return ours
    buildings = (e for e in view.remembered if e.faction == rival.id and e.type in rules.buildings)
    return max(ours, sum(of(rules.types[building.type].makes) for building in buildings))


def _count(rules: Rules, things: Iterable[Enemy], role: str) -> int:
    return sum(rules.types[thing.type].role == role for thing in things)
