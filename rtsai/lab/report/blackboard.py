"""What a faction's tree had on its blackboard at its last think, for a page to draw."""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

from py_trees.common import Status

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Spot
from rtsai.core.located import SourceLocation
from rtsai.core.nodes import Leaf, Node
from rtsai.skirmish import nodes
from rtsai.skirmish.army.waves import DEPARTURE, Assemble, HoldBack, WaveGate
from rtsai.skirmish.command.orders import ORDERS
from rtsai.skirmish.economy.wants import Want
from rtsai.skirmish.mechanics.casting import Casts
from rtsai.skirmish.opponent import RtsAi
from rtsai.skirmish.state import Squad
from rtsai.skirmish.view.places import Place
from rtsai.skirmish.view.sight import View

T = TypeVar("T")


def squads_of(ai: RtsAi, faction: str) -> list[dict[str, Any]]:
    """The squads that have a task. `goal` lists the places that one is going to, in order."""
    state, view = _read(ai, faction, nodes.STATE), _read(ai, faction, nodes.VIEW)
    return [
        {"name": squad.name, "kind": squad.kind, "phase": squad.phase, "units": squad.units.copy()}
        | {"goal": [(round(stop.x), round(stop.z)) for stop in _route(squad, view)]}
        for squad in (state.squads if state else ())
    ]


def _route(squad: Squad, view: View | None) -> list[Spot]:
    """A goal follows its target only now and then, so the route goes to the target itself."""
    if not squad.goal:
        return []
    target = view.known_by_id.get(squad.goal.target) if view else None
    return [target or squad.goal, *squad.task.later_stops]


def places_of(ai: RtsAi, faction: str) -> dict[str, tuple[int, int]]:
    """Where the places are that its plan names."""
    plan, places = ai.plan(faction), _read(ai, faction, nodes.PLACES)
    found = {name: places.find(Place(name=name)) for name in plan.places} if plan and places else {}
    return {name: (round(at.x), round(at.z)) for name, at in found.items() if at}


def casts_of(ai: RtsAi, faction: str) -> list[dict[str, Any]]:
    """The abilities that it has ordered to be used, and those that still have an effect."""
    state, rules = _read(ai, faction, nodes.STATE), _read(ai, faction, nodes.RULES)
    casts = state and state.shared.get(Casts.__name__)
    return [
        {"name": each.ability, "caster": each.caster, "radius": ability.radius}
        | {"x": round(each.x, 1), "z": round(each.z, 1)}
        for each in (casts.orders if isinstance(casts, Casts) else ())
        if rules and (ability := rules.ability(each.type, each.ability))
    ]


def wanted_by(ai: RtsAi, faction: str) -> set[str]:
    """The types that its nodes asked for. Each that posts a want has it in its reason."""
    values = (value for node in _nodes(ai, faction) for value in node.reason[1])
    return {id for want in values if isinstance(want, Want) for id in want.mix or [want.kind.id]}


def passed_in(ai: RtsAi, faction: str) -> set[SourceLocation]:
    """Where the leaves that passed are written."""
    leaves = (node for node in _nodes(ai, faction) if isinstance(node, Leaf))
    return {leaf.place for leaf in leaves if leaf.place and leaf.status is Status.SUCCESS}


def hold_on_a_wave(ai: RtsAi, faction: str) -> dict[float, str]:
    """If a wave is due and has not left: when it was due, and why it waits."""
    wave = _read(ai, faction, DEPARTURE)
    if not (wave and wave.count and wave.count.behind < wave.number):
        return {}
    for node in _nodes(ai, faction):
        its_gate = isinstance(node, WaveGate) and node.peek() is wave.count
        if (
            its_gate or isinstance(node, Assemble | HoldBack)
        ) and node.status is not Status.SUCCESS:
            return {wave.due: node.feedback_message}
    return {}


def orders_of(ai: RtsAi, faction: str) -> list[tuple[str, int]]:
    """The kind and the receiver of each order."""
    orders = _read(ai, faction, ORDERS)
    return [(method, id) for method, ids in (orders.given if orders else ()) for id in ids]


def danger_of(ai: RtsAi, faction: str) -> list[tuple[float, float, float]]:
    """The circles that it takes to be dangerous, each as its centre and its radius."""
    danger = _read(ai, faction, nodes.DANGER)
    return [(threat.x, threat.z, threat.radius) for threat in danger.threats] if danger else []


def _nodes(ai: RtsAi, faction: str) -> Iterator[Node]:
    """Those that its last think reached."""
    root = ai.tree(faction)
    every = root.iterate() if root else ()
    return (node for node in every if isinstance(node, Node) and node.status is not Status.INVALID)


def _read(ai: RtsAi, faction: str, key: Key[T]) -> T | None:
    root = ai.tree(faction)
    return cast(T | None, root.tree_values.get(key.name)) if isinstance(root, Node) else None
