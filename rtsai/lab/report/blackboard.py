"""What a faction's tree had on its blackboard at its last think, for a page to draw."""

from typing import Any, TypeVar, cast

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Spot, distance
from rtsai.core.nodes import Node
from rtsai.skirmish import keys
from rtsai.skirmish.opponent import RtsAi
from rtsai.skirmish.plan.places import Place
from rtsai.skirmish.squad_state import Squad

T = TypeVar("T")


def squads_of(ai: RtsAi, faction: str) -> list[dict[str, Any]]:
    """The squads that have a task. `goal` lists the places that one is going to, in order."""
    state = _read(ai, faction, keys.STATE)
    return [
        {"name": squad.name, "kind": squad.kind, "phase": squad.phase, "units": squad.units.copy()}
        | {"goal": [(round(stop.x), round(stop.z)) for stop in _route(ai, faction, squad)]}
        for squad in (state.squads if state else ())
        if squad.kind != "reserve"
    ]


def _route(ai: RtsAi, faction: str, squad: Squad) -> list[Spot]:
    """A squad that falls back still has the goal that it has given up."""
    places, recruitment = _read(ai, faction, keys.PLACES), _read(ai, faction, keys.RECRUITMENT)
    if crossing := squad.crossing:
        stop = crossing.mooring if squad.phase == "gathering" else crossing.landing
        return [stop] if stop else []
    if not (places and squad.goal):
        return []
    if squad.phase == "returning":
        return [rally] if (rally := places.find(Place(name="rally"))) else []
    plan = recruitment.plans.get(squad.name) if recruitment and squad.kind == "plan" else None
    for patrol in (task.patrol for _, task in (plan.tasks() if plan else ()) if task.patrol):
        leg = squad.errand.leg % len(patrol)
        stops: list[Spot] = [*filter(None, map(places.find, patrol[leg:] + patrol[:leg]))]
        if stops and distance(stops[0], squad.goal) < 1:
            return stops
    return [squad.goal]


def places_of(ai: RtsAi, faction: str) -> dict[str, tuple[int, int]]:
    """Where the places are that its plan names."""
    plan, places = ai.plan(faction), _read(ai, faction, keys.PLACES)
    found = {name: places.find(Place(name=name)) for name in plan.places} if plan and places else {}
    return {name: (round(at.x), round(at.z)) for name, at in found.items() if at}


def casts_of(ai: RtsAi, faction: str) -> list[dict[str, Any]]:
    """The abilities that it has ordered to be used, and those that still have an effect."""
    state, rules = _read(ai, faction, keys.STATE), _read(ai, faction, keys.RULES)
    return [
        {"name": each.ability, "caster": each.caster, "radius": ability.radius}
        | {"x": round(each.x, 1), "z": round(each.z, 1)}
        for each in (state.casts if state else ())
        if rules and (ability := rules.ability(each.type, each.ability))
    ]


def danger_of(ai: RtsAi, faction: str) -> list[tuple[float, float, float]]:
    """The circles that it takes to be dangerous, each as its centre and its radius."""
    danger = _read(ai, faction, keys.DANGER)
    return [(threat.x, threat.z, threat.radius) for threat in danger.threats] if danger else []


def _read(ai: RtsAi, faction: str, key: Key[T]) -> T | None:
    root = ai.tree(faction)
    return cast(T | None, root.tree_values.get(key.name)) if isinstance(root, Node) else None
