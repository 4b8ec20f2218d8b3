"""What a faction's tree had on its blackboard at its last think, for a page to draw."""

from typing import Any, TypeVar, cast

from rtsai.core.blackboard import Key
from rtsai.core.nodes import Node
from rtsai.skirmish import keys
from rtsai.skirmish.opponent import RtsAi

T = TypeVar("T")


def squads_of(ai: RtsAi, faction: str) -> list[dict[str, Any]]:
    """The squads that have a task. `goal` lists the places that one is going to, in order."""
    state = _read(ai, faction, keys.STATE)
    return [
        {"name": squad.name, "phase": squad.phase, "units": squad.units.copy()}
        | {"goal": [(round(goal.x), round(goal.z))] if (goal := squad.goal) else []}
        for squad in (state.squads if state else ())
        if squad.kind != "reserve"
    ]


def danger_of(ai: RtsAi, faction: str) -> list[tuple[float, float, float]]:
    """The circles that it takes to be dangerous, each as its centre and its radius."""
    danger = _read(ai, faction, keys.DANGER)
    return [(threat.x, threat.z, threat.radius) for threat in danger.threats] if danger else []


def _read(ai: RtsAi, faction: str, key: Key[T]) -> T | None:
    root = ai.tree(faction)
    return cast(T | None, root.tree_values.get(key.name)) if isinstance(root, Node) else None
