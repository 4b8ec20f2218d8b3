"""What a faction remembers: the enemies that fog has hidden, and who has died on each side.

While an enemy's base is out of sight, it is taken to train as fast as its known buildings can, or
as fast as this faction does if that is more. A unit that is seen comes off that count.
"""

from collections.abc import Collection, Iterable
from math import inf

from attrs import Factory, define, evolve

from rtsai.core.geometry import Point, nearest, point, within
from rtsai.skirmish.host.catalogue import Role
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.host.services import Entity, Faction
from rtsai.skirmish.state import FactionState, Sighting
from rtsai.skirmish.view.fights import Edge
from rtsai.skirmish.view.sight import Enemy, View

UNIT_MEMORY_SECONDS = 150
"""How long an enemy unit that has gone out of sight is still counted."""
BOARDING = 0.4
"""In the game's `near`: how close to a transport a unit is seen before it boards."""
USUAL_SECONDS = 20
"""The time to train a unit, where the catalogue does not say."""


@define
class Intel:
    sightings: list[Sighting] = Factory(list)
    unseen: dict[str, dict[str, float]] = Factory(dict)
    """For each enemy whose base is out of sight, the workers and soldiers that it may hide."""
    own: dict[int, str] = Factory(dict)
    theirs: dict[int, str] = Factory(dict)
    """The types of the units and finished buildings that it knew of at the last think."""
    lost: dict[str, int] = Factory(dict)
    killed: dict[str, int] = Factory(dict)
    grown_at: float = 0.0
    """When it last gained a unit or a building."""
    research: set[str] = Factory(set)
    """What its enemies have been seen to have."""


def unseen(state: FactionState, role: Role, rivals: Collection[str] = ()) -> int:
    """How many these enemies, or all, may have besides those that it knows of."""
    hidden = state.record(Intel).unseen
    return round(sum(hidden.get(id, {}).get(role, 0) for id in rivals or sorted(hidden)))


def remember(rules: Rules, view: View, state: FactionState) -> None:
    """Keep a hidden building until it is seen to be gone, and a hidden unit for a while."""
    intel = state.record(Intel)
    transports = [e for e in view.enemies if e.type in rules.transports] if rules.transports else []
    _follow_passengers(rules, view, state, transports)
    forgotten = _look_through_fog(rules, view, state) if view.has_fog else []
    watched = view.enemies if view.has_fog or transports else ()
    intel.sightings = view.remembered + [
        Sighting(e.id, e.type, e.faction, e.x, e.z, e.health, view.now) for e in watched
    ]
    if rules.improvements or rules.hidden:
        view.edge = _edge(rules, view, intel)
    own = {thing.id: thing.type for thing in view.units + view.finished}
    theirs = {e.id: e.type for e in view.enemies if e.progress >= 1}
    theirs |= {last.id: last.type for last in view.remembered}
    for last in forgotten:
        intel.theirs.pop(last.id, None)
    for before, now, dead in ((intel.own, own, intel.lost), (intel.theirs, theirs, intel.killed)):
        for id in sorted(before.keys() - now.keys()):
            dead[before[id]] = dead.get(before[id], 0) + 1
    if not own.keys() <= intel.own.keys():
        intel.grown_at = view.now
    intel.own, intel.theirs = own, theirs


def _edge(rules: Rules, view: View, intel: Intel) -> Edge:
    """In a game that does not show their research, the enemies are taken to keep pace."""
    shown = view.enemy_research() if rules.improvements else ()
    intel.research.update(rules.improvements.intersection(shown or ()))
    theirs = view.figures if shown is None else rules.figures(frozenset(intel.research))
    return Edge(view.figures, theirs, not rules.detectors.isdisjoint(view.done))


def _follow_passengers(
    rules: Rules, view: View, state: FactionState, transports: list[Entity]
) -> None:
    """An unhurt unit that vanishes beside a transport is in it, until it is seen again."""
    if not transports:
        return
    visible, by_id = {e.id for e in view.enemies}, {each.id: each for each in transports}
    for last in (s for s in state.record(Intel).sightings if s.id not in visible):
        transport = None if last.aboard is None else by_id.get(last.aboard)
        walked = last.at == state.last_think and last.type in rules.units
        if last.aboard is None and walked and last.health >= 1:
            own = [each for each in transports if each.faction == last.faction]
            transport = nearest(within(own, BOARDING * rules.near, last), last)
        if transport and last.type not in rules.transports:
            x, z = transport.x, transport.z
            view.remembered.append(evolve(last, x=x, z=z, at=view.now, aboard=transport.id))


def _look_through_fog(rules: Rules, view: View, state: FactionState) -> list[Sighting]:
    """Remember those that fog hides, and return those that are forgotten."""
    intel, now = state.record(Intel), view.now
    visible = {enemy.id for enemy in view.enemies} | {last.id for last in view.remembered}
    rivals = {rival.id for rival in view.rivals}
    hidden = [s for s in intel.sightings if s.id not in visible and s.faction in rivals]
    looks = [(s.id, place) for s in hidden for place in _whereabouts(rules, view, state, s)]
    seen = view.in_sight([place for _, place in looks])
    # One that would be in sight if it were still there is gone.
    gone = {id for id, _ in looks} - {id for (id, _), s in zip(looks, seen, strict=True) if not s}
    forgotten: list[Sighting] = []
    for last in (s for s in hidden if s.id not in gone):
        fresh = last.type in rules.buildings or now - last.at < UNIT_MEMORY_SECONDS
        (view.remembered if fresh else forgotten).append(last)
    met = {s.id for s in intel.sightings} if intel.unseen else visible
    _count_unseen(rules, view, state, [e for e in view.enemies if e.id not in met], forgotten)
    return forgotten


def _whereabouts(rules: Rules, view: View, state: FactionState, last: Sighting) -> list[Point]:
    """Where it may be. A hurt unit that vanishes has died, more often than walked away."""
    kind = rules.types[last.type]
    if kind.role != "building" and last.at != state.last_think:
        return []
    if kind.role == "building" or last.health < 1:
        return [point(last)]
    step = kind.speed * (view.now - last.at) + rules.catalogue.cell
    return [view.on_map(last.x + i, last.z + j) for i in (-step, step) for j in (-step, step)]


def _count_unseen(
    rules: Rules, view: View, state: FactionState, new: list[Entity], forgotten: list[Sighting]
) -> None:
    intel = state.record(Intel)
    earlier, intel.unseen = intel.unseen, {}
    for rival in view.rivals:
        if not _is_hidden(rules, view, rival):
            continue
        if state.last_think is None:
            intel.unseen[rival.id] = {role: _count(rules, view.units, role) for role in UNITS}
            continue
        intel.unseen[rival.id] = hidden = earlier.get(rival.id, {})
        most = view.supply.cap if view.supply else inf
        for role in UNITS:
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
